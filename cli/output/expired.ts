import type { KeyValueStore } from "../../shared/ports/key-values.ts";
import { cutOffText, readCutOff } from "../../shared/storage/bookkeeping/cut-off.ts";
import { plural } from "../../shared/util/numbers.ts";

/** Why a load or a stream did not keep some of its posts, and how to have them kept. */
export async function describeExpiredOnArrival(posts: number, keyValues: KeyValueStore): Promise<string> {
  const { before, retainDays } = (await readCutOff(keyValues)) ?? {};
  const expired = `${plural(posts, "post")} had expired, and ${posts === 1 ? "is" : "are"} not kept`;
  if (!before) return `${expired}.`;
  const [cause, first] = retainDays ? [` (retainDays is ${retainDays})`, "take out that setting, "] : ["", ""];
  return `${expired}: this collection holds nothing from before ${cutOffText(before)}${cause}. To keep older posts, ${first}run "tattletale expire --lift" and load them again.`;
}
