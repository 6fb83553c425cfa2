import { SOURCES, type Source } from "../../model/sources.ts";
import type { PostIdentity } from "../../platforms/reading.ts";
import { eraseFromPost, type Holdings } from "../../platforms/table/erase.ts";
import type { KeyValueStore } from "../../ports/key-values.ts";
import { digest } from "../../util/digest.ts";
import { slices } from "../../util/iterables.ts";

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

interface Entry {
  hashes: string[];
  /** Made by `forget`, not by a platform. */
  requested: boolean;
}

export interface Bans {
  all: Set<string>;
  requested: Set<string>;
  entries: number;
}

const HASHES_AN_ENTRY = 2000;
const entryKey = (index: number): string => String(index).padStart(10, "0");

// The table is a numbered log that only grows, so a process reads each entry once.
const known = new WeakMap<KeyValueStore, Bans>();

export async function readBans(keyValues: KeyValueStore): Promise<Bans> {
  const bans = known.get(keyValues) ?? { all: new Set(), requested: new Set(), entries: 0 };
  known.set(keyValues, bans);
  for await (const { key, value } of keyValues.list<Entry>("bans", { from: entryKey(bans.entries) })) {
    for (const hash of value.hashes) {
      bans.all.add(hash);
      if (value.requested) bans.requested.add(hash);
    }
    bans.entries = Math.max(bans.entries, Number(key) + 1);
  }
  return bans;
}

export async function addBans(keyValues: KeyValueStore, hashes: readonly string[], requested: boolean): Promise<void> {
  for (const slice of slices(hashes, HASHES_AN_ENTRY)) {
    for (;;) {
      const bans = await readBans(keyValues);
      const entry: Entry = {
        hashes: slice.filter((hash) => !(requested ? bans.requested : bans.all).has(hash)),
        requested,
      };
      if (entry.hashes.length === 0 || (await keyValues.swap("bans", entryKey(bans.entries), entry, undefined))) break;
    }
  }
}
