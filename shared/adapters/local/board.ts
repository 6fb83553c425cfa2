import type { BoardRow } from "../../model/board/row.ts";
import type { Board, BoardStores } from "../../ports/board.ts";
import type { KeyValueStore } from "../../ports/key-values.ts";
import type { Database } from "./database.ts";
import { localKeyValues } from "./key-values.ts";

type Stored = Omit<BoardRow, "tally"> & { tally: string };

const TOTALS_ALONE = `'{"totals":' || (tally -> 'totals') || ',"breakdowns":{},"lists":{}}'`;

function rowsOfBoard(database: Pick<Database, "run" | "pages">): Board {
  return {
    async write({ level, period, shard, version, tally }) {
      database.run(
        `INSERT INTO board VALUES (?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET version = excluded.version, tally = excluded.tally WHERE excluded.version >= version`,
        ...[level, period, shard, version, JSON.stringify(tally)],
      );
    },

    async *read(level, from = "", to = "~", only = undefined) {
      const sql = `SELECT level, period, shard, version, ${only ? TOTALS_ALONE : "tally"} AS tally FROM board
        WHERE level = ? AND (period, shard) > (?, ?) AND period < ? ORDER BY period, shard`;
      for (const page of database.pages<Stored>(sql, (last) => [level, last?.period ?? from, last?.shard ?? "", to])) {
        for (const row of page) yield { ...row, tally: JSON.parse(row.tally) };
      }
    },

    async remove({ level, period, shard }) {
      database.run("DELETE FROM board WHERE level = ? AND period = ? AND shard = ?", level, period, shard);
    },
  };
}

/** Few enough that other writers wait only milliseconds. */
const WRITES_A_COMMIT = 500;

async function inBatches(database: Database, work: (stores: BoardStores) => Promise<void>): Promise<void> {
  const waiting: Parameters<Database["run"]>[] = [];
  function commit(): void {
    if (waiting.length === 0) return;
    database.transaction(() => {
      for (const write of waiting.splice(0)) database.run(...write);
    });
  }
  const batched: Pick<Database, "run" | "get" | "pages"> = {
    get: database.get.bind(database),
    pages: database.pages.bind(database),
    run(...write) {
      if (waiting.push(write) >= WRITES_A_COMMIT) commit();
      return { changes: 0, lastInsertRowid: 0 };
    },
  };
  // A swap must say at once whether it wrote.
  const swap: KeyValueStore["swap"] = async (...values) => {
    commit();
    return localKeyValues(database).swap(...values);
  };
  await work({ board: rowsOfBoard(batched), keyValues: { ...localKeyValues(batched), swap } });
  commit();
}

export const localBoard = (database: Database): Board => ({
  ...rowsOfBoard(database),
  inBatches: (work) => inBatches(database, work),
});
