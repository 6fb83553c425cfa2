import { SOURCES, type Source } from "../../model/sources.ts";
import type { PostIdentity } from "../../platforms/reading.ts";
import { eraseFromPost, type Holdings } from "../../platforms/table/erase.ts";
import type { KeyValueStore } from "../../ports/key-values.ts";
import { digest } from "../../util/digest.ts";
import { DAY } from "../../util/durations.ts";
import { slices } from "../../util/iterables.ts";
import { HASHES_AN_ENTRY, type NumberedEntry, nextNumber, readEntries, sortOut, writeEntry } from "./ban-log.ts";

// A ban deletes posts that are known by something other than their key, whether they came before it or come after.
// Bans are hashes, so that keeping one keeps nobody's name.

/** A handle is the same in any letter case, and with or without its `@`. */
export const plainHandle = (name: string): string => name.replace(/^@/, "").toLowerCase();

export const accountBan = (id: string): string => digest(`account:${id}`);
export const authorBan = (name: string): string => digest(`author:${plainHandle(name)}`);
export const postBan = (id: string): string => digest(`post:${id}`);
/** For the cells of one row that copy another post. */
export const cellsBan = (place: string): string => digest(`cells:${place}`);

/** Narrows one of the bans above, which hold on every platform, to one. */
export const onSource = (ban: string, source: Source): string => digest(`${source}:${ban}`);

/** A table's own ids mean nothing outside its file, so they are never banned. */
export const hasPlatformIds = (key: string | undefined): boolean => !key?.startsWith("table:");

export function isBanned(bans: ReadonlySet<string>, post: PostIdentity, key: string | undefined): boolean {
  if (bans.size === 0) return false;
  if (post.cells && bans.has(cellsBan(post.cells.place))) return true;
  const sources = post.source ? [post.source] : SOURCES;
  const has = (banOf: (value: string) => string, value: string | undefined): boolean => {
    if (value === undefined) return false;
    const ban = banOf(value);
    return bans.has(ban) || sources.some((source) => bans.has(onSource(ban, source)));
  };
  const isRepost = post.kind === "repost";
  if (has(authorBan, post.author) || (isRepost && has(authorBan, post.refers_to_author))) return true;
  if (!hasPlatformIds(key)) return false;
  return (
    has(postBan, post.id) ||
    has(accountBan, post.author_id) ||
    has(authorBan, post.author_id) ||
    (isRepost && has(postBan, post.refers_to))
  );
}

/** What the fields of a post that stays become, if they hold copies of banned posts or profiles. */
export const withoutBannedCopies = (
  bans: ReadonlySet<string>,
  post: Holdings & PostIdentity,
  key: string,
): Holdings | undefined =>
  bans.size === 0 ? undefined : eraseFromPost({ ...post, key }, (copy) => isBanned(bans, copy, undefined));

export interface Bans {
  all: Set<string>;
  /** Those that `forget` made, which never expire. */
  requested: Set<string>;
  /** For each deleted account, the last day on which a notice of it arrived. */
  days: Map<string, number>;
  /** The number of the first entry that has not been read. */
  next: number;
}

/** Counted from 1970, in UTC. */
export const dayOf = (time: number): number => Math.floor(time / DAY);

/** Later than any day. */
const UNDATED = 2 ** 30 - 1;

function takeIn(bans: Bans, entries: readonly NumberedEntry[]): Bans {
  for (const { hashes, requested, days } of entries) {
    for (const [at, hash] of hashes.entries()) {
      bans.all.add(hash);
      if (requested) bans.requested.add(hash);
      else bans.days.set(hash, Math.max(days?.[at] ?? UNDATED, bans.days.get(hash) ?? 0));
    }
  }
  bans.next = Math.max(bans.next, nextNumber(entries));
  return bans;
}

const known = new WeakMap<KeyValueStore, Bans>();

/** Reads only what is new to this process, unless there has been a merge, which may have dropped some. */
export async function readBans(keyValues: KeyValueStore): Promise<Bans> {
  const old = known.get(keyValues);
  if (old) {
    const added = await readEntries(keyValues, old.next);
    if (!added.some(({ retires }) => retires)) return takeIn(old, added);
  }
  const { live } = sortOut(await readEntries(keyValues));
  const bans = takeIn({ all: new Set(), requested: new Set(), days: new Map(), next: 0 }, live);
  known.set(keyValues, bans);
  return bans;
}

/** With a `day`, they are a platform's, and expire by it. Without, they are `forget`'s. */
export async function addBans(keyValues: KeyValueStore, hashes: readonly string[], day?: number): Promise<void> {
  const requested = day === undefined;
  for (const slice of slices([...new Set(hashes)], HASHES_AN_ENTRY)) {
    // Only reading an entry back shows that it counts, since a merge may have retired its number meanwhile.
    for (;;) {
      const bans = await readBans(keyValues);
      const missing = slice.filter((hash) =>
        requested ? !bans.requested.has(hash) : (bans.days.get(hash) ?? -1) < day,
      );
      if (missing.length === 0) break;
      const days = requested ? undefined : missing.map(() => day);
      await writeEntry(keyValues, bans.next, { hashes: missing, requested, days });
    }
  }
}
