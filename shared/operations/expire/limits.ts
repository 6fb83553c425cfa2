// How far expiry reaches, for posts and for what keeps deleted posts out.
import type { Ports } from "../../ports/index.ts";
import { dayOf } from "../../storage/bookkeeping/bans.ts";
import { type CutOff, readCutOff } from "../../storage/bookkeeping/cut-off.ts";
import { DAY } from "../../util/durations.ts";

export interface Limits {
  before: string;
  /** Platforms' deletes that arrived before this go too. */
  deletesBefore?: string;
}

/** A delete comes after its post, so the cut-off can take over from it, once compaction has acted on it. */
export async function limitsOf({ clock, keyValues }: Ports, { before, retainDays }: CutOff): Promise<Limits> {
  if (retainDays === undefined) return { before };
  const compactedAt = (await keyValues.get<number>("state", "compacted-at"))?.value ?? 0;
  const earliest = Math.min(Date.parse(before), clock.now() - retainDays * DAY, compactedAt);
  return { before, deletesBefore: new Date(earliest).toISOString() };
}

/** Deleted accounts' bans of earlier days go, as their notices do, but not before `expire --lift` knows to warn of it. */
export async function firstDayOfBans(ports: Ports): Promise<number | undefined> {
  const cutOff = await readCutOff(ports.keyValues);
  if (!cutOff?.hasDroppedDeletes) return undefined;
  const { deletesBefore } = await limitsOf(ports, cutOff);
  return deletesBefore === undefined ? undefined : dayOf(Date.parse(deletesBefore));
}
