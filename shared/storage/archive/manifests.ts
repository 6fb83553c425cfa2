import { isDeepStrictEqual } from "node:util";
import type { BlobJob } from "../../model/messages.ts";
import type { ReadOptions } from "../../model/read-options.ts";
import { type KeyValueStore, updateValue } from "../../ports/key-values.ts";
import type { BlobTimes } from "./blob-times.ts";
import { blobIdOf } from "./raw.ts";

export const MANIFESTS = "manifests";

/**
 * The file or stream that a blob's records came from, starting at the line `from` (counted from 0). In a pack, a table
 * also has here what the manifest of its own blob would say.
 */
export interface BlobSource extends Pick<Manifest, "load" | "scope" | "hasPlatformKeysOnly"> {
  /** As the user gave it, for messages. */
  file?: string;
  /** Its posts' `file`. */
  name?: string;
  from: number;
  /** In a pack: the digest of its records, by which they are known when they are loaded again. */
  id?: string;
  /** Another pack answers for these lines now. They give no posts, and are still erased from. */
  moved?: true;
}

/** What is kept with a raw blob, under its id. It is written before the blob, and removed after it. */
export interface Manifest {
  name: string;
  options: ReadOptions;
  /** In the order of their lines. Format 1 kept none. */
  sources?: BlobSource[];
  /** Many small files of one load share it. `compact` never merges it. */
  isPack?: true;
  /** Other options that it has been read with since the last whole replay, whose posts a new reading must outrank. */
  former?: ReadOptions[];
  /** It holds a file's rows, which loading the file with other options corrects. So `compact` never merges it. */
  table?: true;
  /** Orders the loads of tables, so that a later row wins. A file's blobs share one, which rises if it is loaded again. */
  load?: number;
  /** Names the table that its rows belong to, through all its loads. New rows' keys are made from it. */
  scope?: string;
  /** Each of its rows is under a platform's id, so a file of such rows need not be compared with it. */
  hasPlatformKeysOnly?: true;
  /** Runs that are still to read the blob. Until then `compact` leaves it where it is. */
  unread: string[];
  claimedAt: number;
  /** Its records are now in another blob. */
  merged?: true;
  /** The blobs that it was merged from, until they are deleted. */
  parts?: string[];
  /** How many of `forget`'s bans it has been searched for. */
  searched?: number;
  /** Left out until it has been read. */
  times?: BlobTimes;
  /** Expired records have been taken out of it, so loading the same bytes again writes it again. */
  isTrimmed?: true;
}

export type TableFacts = Pick<Manifest, "load" | "scope">;

/** Format 1 did not number its loads, but the time at which a blob was last read orders them as well as can be known. */
export const loadOf = ({ load, table, claimedAt }: Manifest): number | undefined => load ?? (table && claimedAt);

/** What `rebuild` needs of a manifest: every field but those that track work under way or that a reading gives. A merged blob needs nothing. */
export function lastingFields({
  unread: _,
  searched: __,
  times: ___,
  ...lasting
}: Manifest): Partial<Manifest> | undefined {
  return lasting.merged ? undefined : lasting;
}

/** Those of the blobs that have not been merged into others. */
export async function listManifests(keyValues: KeyValueStore): Promise<Manifest[]> {
  const manifests: Manifest[] = [];
  for await (const { value } of keyValues.list<Manifest>(MANIFESTS)) if (!value.merged) manifests.push(value);
  return manifests;
}

export const DEFAULT_LANGUAGES: string[] = ["en"];

export const widest = (a: ReadOptions["lang"], b: ReadOptions["lang"]): ReadOptions["lang"] =>
  a === "all" || b === "all" ? "all" : [...new Set([...a, ...b])].sort();

export const narrows = (from: ReadOptions["lang"], to: ReadOptions["lang"]): boolean =>
  to !== "all" && (from === "all" || from.some((code) => !to.includes(code)));

/** Options that are given replace those that were kept. */
export const overlayOptions = (kept: ReadOptions, given: Partial<ReadOptions>): ReadOptions => ({
  ...kept,
  ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
});

/** Whether a record that both filters keep gives the same post under both. */
export const readsAlike = (a: ReadOptions, b: ReadOptions): boolean =>
  isDeepStrictEqual(a.map, b.map) &&
  a.tz === b.tz &&
  a.dateOrder === b.dateOrder &&
  Boolean(a.entities) === Boolean(b.entities);

/** The manifest of a blob that `run` is about to read with `options`. */
export function claimManifest(
  old: Manifest | undefined,
  name: string,
  options: ReadOptions,
  run: string,
  now: number,
): Manifest {
  const isReread = old && !readsAlike(old.options, { ...options, entities: old.options.entities });
  return {
    ...old,
    name: old?.name ?? name,
    options,
    load: old && loadOf(old),
    former: isReread ? [...(old.former ?? []), old.options] : old?.former,
    unread: [...new Set([...(old?.unread ?? []), run])],
    claimedAt: now,
  };
}

export async function markRead(
  keyValues: KeyValueStore,
  { blob, run, former, wholeReplay }: BlobJob,
  times?: BlobTimes,
): Promise<void> {
  await updateValue<Manifest>(keyValues, MANIFESTS, blobIdOf(blob), (manifest) => {
    if (!manifest?.unread.includes(run)) return undefined;
    const isOutranked = wholeReplay && JSON.stringify(manifest.former) === JSON.stringify(former);
    return {
      ...manifest,
      unread: manifest.unread.filter((other) => other !== run),
      former: isOutranked ? undefined : manifest.former,
      times: times ?? manifest.times,
    };
  });
}

const FILES_NAMED = 5;

/** The files that a blob's records came from, for a message. */
export function filesIn({ sources = [] }: Pick<Manifest, "sources">): string {
  const files = [...new Set(sources.flatMap(({ file, moved }) => (file && !moved ? file : [])))];
  const more = files.length - FILES_NAMED;
  return files.slice(0, FILES_NAMED).join(", ") + (more > 0 ? ` and ${more} more, up to ${files.at(-1)}` : "");
}
