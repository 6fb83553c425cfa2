// What the cut-off and `retainDays` have erased, and what they have yet to.
import { countsByName } from "../model/board/measures.ts";
import type { Board } from "../ports/board.ts";
import type { Ports } from "../ports/index.ts";
import { holdsExpired } from "../storage/archive/blob-times.ts";
import { listManifests } from "../storage/archive/manifests.ts";
import { arrivalDateOf, listRawBlobs } from "../storage/archive/raw.ts";
import { type CutOff, cutOffText, readCutOff } from "../storage/bookkeeping/cut-off.ts";
import { loadSettings } from "../storage/settings.ts";
import { DAY, HOUR } from "../util/durations.ts";
import { collect } from "../util/iterables.ts";
import { plural } from "../util/numbers.ts";
import { summed } from "./board.ts";
import { counters } from "./counters.ts";

const NEARLY_ALL = 0.9;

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

/** Whether the setting is new or shorter, and would at once erase nearly every stored post. */
export async function wouldEraseNearlyAll(
  { blobs, board, clock }: Ports,
  retainDays: number,
  cutOff: CutOff | undefined,
): Promise<boolean> {
  if (retainDays >= (cutOff?.retainDays ?? Infinity)) return false;
  const before = retentionCutOff(retainDays, clock.now());
  const [all, old, undated] = await Promise.all([
    counters(board),
    counters(board, { until: before }),
    undatedPosts(board),
  ]);
  const [first] = undated > 0 ? await listRawBlobs(blobs) : [];
  const mayUndatedGo = first !== undefined && (arrivalDateOf(first.name) ?? before) < before.slice(0, 10);
  return all.posts > 0 && old.posts + (mayUndatedGo ? undated : 0) >= NEARLY_ALL * all.posts;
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
  if (await wouldEraseNearlyAll(ports, retainDays, cutOff)) {
    return `The setting retainDays (${retainDays}) would erase all or nearly all of this collection, so it is not in force. "tattletale expire" says what would go, and asks.`;
  }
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
