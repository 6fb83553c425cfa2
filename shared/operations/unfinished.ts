import { deadIn, readBacklog } from "../pipeline/backlog.ts";
import type { Ports } from "../ports/index.ts";
import { readCutOff } from "../storage/bookkeeping/cut-off.ts";
import { hasDirtyPeriods } from "../storage/roll-up.ts";
import { isForgetting } from "./forget/in-progress.ts";
import { hasUnfinishedReplay } from "./replay.ts";

export interface Unfinished {
  /** Whether there is work that the pipeline will do when it runs. */
  queued: boolean;
  deadLetters: number;
}

export async function unfinishedWork(ports: Ports): Promise<Unfinished> {
  const [{ depths, waiting }, ...others] = await Promise.all([
    readBacklog(ports),
    hasDirtyPeriods(ports.keyValues),
    hasUnfinishedReplay(ports),
    isForgetting(ports),
    readCutOff(ports.keyValues).then((cutOff) => cutOff?.erasedBefore !== cutOff?.before),
  ]);
  return { queued: waiting > 0 || others.includes(true), deadLetters: deadIn(depths) };
}
