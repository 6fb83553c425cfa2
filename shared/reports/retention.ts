// What the cut-off and `retainDays` have erased, and what they have yet to.
import { countsByName } from "../model/board/measures.ts";
import type { Board } from "../ports/board.ts";
import type { Ports } from "../ports/index.ts";
import { holdsExpired, RecordTimes } from "../storage/archive/blob-times.ts";
import { listManifests } from "../storage/archive/manifests.ts";
import {
  type CutOff,
  cutOffText,
  RETENTION_WAIT,
  type RetentionWait,
  readCutOff,
} from "../storage/bookkeeping/cut-off.ts";
import { loadSettings } from "../storage/settings.ts";
import { DAY, HOUR } from "../util/durations.ts";
import { collect } from "../util/iterables.ts";
import { grouped, plural } from "../util/numbers.ts";
import { summed } from "./board.ts";
import { counters } from "./counters.ts";

/** How long a new or shorter `retainDays` leaves for a slip to be noticed, before it erases what is already stored. */
export const GRACE_HOURS = 24;

export interface Retention {
  /** Posts from before this time are erased and kept out. Null while `retainDays` has yet to take effect. */
  before: string | null;
  retainDays: number | null;
  /** What a user must know or do, if older posts are still in the collection. */
  warning: string | null;
}

/** It moves in whole hours, so that erasing is not done again for every minute. */
export const retentionCutOff = (retainDays: number, now: number): string =>
  new Date(Math.floor(now / HOUR) * HOUR - retainDays * DAY).toISOString();

export const undatedPosts = async (board: Board): Promise<number> =>
  countsByName(summed(await collect(board.read("undated", undefined, undefined, "totals")), "totals").totals).posts;

/** What a new or shorter `retainDays` would erase at once. */
export interface PendingErasure {
  retainDays: number;
  /** In words, with the number of posts. */
  what: string;
  /** When its wait ends. Left out until a command that writes, or upkeep, has seen the setting. */
  until?: number;
}

/** Nothing, if the setting is in force or has nothing to erase yet. */
export async function pendingErasure(ports: Ports, retainDays: number): Promise<PendingErasure | undefined> {
  const { board, clock, keyValues } = ports;
  const cutOff = await readCutOff(keyValues);
  const before = retentionCutOff(retainDays, clock.now());
  if (cutOff && (retainDays >= (cutOff.retainDays ?? Infinity) || before <= cutOff.before)) return undefined;
  // The board lacks what was filtered out, is queued or is being rebuilt. A blob that has yet to be read may hold anything.
  const due = (await listManifests(keyValues)).filter(({ times }) => !times || holdsExpired(times, before));
  const dated = (await counters(board, { until: before })).posts;
  if (due.length + dated === 0) return undefined;

  const mayUndatedGo = due.some(
    ({ name, times }) => (!times || times.hasUndated) && new RecordTimes(name).arrival < before,
  );
  const undated = mayUndatedGo ? await undatedPosts(board) : 0;
  const what =
    dated + undated > 0
      ? `${undated > 0 ? "up to " : ""}${grouped(dated + undated)} of ${plural((await counters(board)).posts, "stored post")}`
      : "any older records in the raw archive";
  const wait = (await keyValues.get<RetentionWait>(...RETENTION_WAIT))?.value;
  return { retainDays, what, until: wait?.retainDays === retainDays ? wait.until : undefined };
}

export function describePendingErasure({ retainDays, what, until }: PendingErasure, now: number): string {
  let when = `in ${GRACE_HOURS} hours at the earliest`;
  if (until !== undefined)
    when = until > now ? `from ${new Date(until).toISOString().slice(0, 16)}Z` : "as soon as a command writes";
  return `Warning: the setting retainDays (${retainDays}) will erase ${what} for good, ${when}. To keep them, change the setting first. To erase them now, run "tattletale expire".`;
}

async function warningOf(
  ports: Ports,
  cutOff: CutOff | undefined,
  retainDays: number | undefined,
): Promise<string | null> {
  const { board, clock, keyValues } = ports;
  const stillHere = (what: string): string =>
    `Some posts ${what} have yet to be erased. If nothing is running, "tattletale compact" does that.`;
  if (cutOff?.isThorough) return stillHere(`from before ${cutOffText(cutOff.before)}`);
  if (retainDays === undefined) return null;
  const pending = await pendingErasure(ports, retainDays);
  if (pending) return describePendingErasure(pending, clock.now());
  // A running pipeline has an hour to catch up.
  const until = retentionCutOff(retainDays, clock.now() - HOUR);
  if (cutOff?.erasedBefore && cutOff.erasedBefore >= until) return null;
  const isOverdue =
    (await counters(board, { until })).posts > 0 ||
    (await listManifests(keyValues)).some(({ times }) => times && holdsExpired(times, until));
  return isOverdue ? stillHere(`older than retainDays (${plural(retainDays, "day")})`) : null;
}

/** Null for a collection in which nothing expires. Faulty settings are reported elsewhere. */
export async function retentionOf(ports: Ports): Promise<Retention | null> {
  const [cutOff, retainDays] = await Promise.all([
    readCutOff(ports.keyValues),
    loadSettings(ports.blobs).then(
      (settings) => settings.retainDays,
      () => undefined,
    ),
  ]);
  if (!cutOff && retainDays === undefined) return null;
  return {
    before: cutOff?.before ?? null,
    retainDays: (retainDays && cutOff?.retainDays) ?? null,
    warning: await warningOf(ports, cutOff, retainDays),
  };
}
