import type { Ports } from "../../ports/index.ts";
import { LATE_ARRIVALS, readCutOff } from "../../storage/bookkeeping/cut-off.ts";
import { countsExpiredPosts } from "./board.ts";

/** Whether anything from before the cut-off may still be in the collection. */
export async function isExpiryDue({ board, keyValues }: Ports): Promise<boolean> {
  const cutOff = await readCutOff(keyValues);
  if (!cutOff) return false;
  if (cutOff.isThorough || cutOff.erasedBefore !== cutOff.before) return true;
  return (await keyValues.get(...LATE_ARRIVALS)) !== undefined || countsExpiredPosts(board, cutOff.before);
}
