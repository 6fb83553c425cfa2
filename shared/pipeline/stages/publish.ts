import type { BoardRow } from "../../model/board/row.ts";
import type { Ports } from "../../ports/index.ts";
import { BUSY_BATCHES, BUSY_COUNTERS, readEras } from "../../storage/bookkeeping/eras.ts";
import { markParentDirty } from "../../storage/roll-up.ts";
import { counterKey } from "../counting/counters.ts";

export async function publish(row: BoardRow, { board, keyValues }: Ports): Promise<void> {
  await board.write(row);
  // The roll-up is told even if the board already had this row: an earlier delivery may have crashed after writing it.
  await markParentDirty(keyValues, row);
  if (row.version > 0 && row.version % BUSY_BATCHES === 0)
    await keyValues.put(BUSY_COUNTERS, counterKey(row.period, row.shard), (await readEras(keyValues)).current);
}
