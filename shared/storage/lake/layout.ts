// The names of the lake's Parquet files. A date is one file, `posts.parquet`, until that is full, and numbered parts
// from then on. Tombstones go on in numbered files in the same way.
import type { BlobEntry, Blobs } from "../../ports/blobs.ts";
import { UNDATED } from "./segments.ts";

export const POSTS = "lake/posts/";
export const TOMBSTONES = "lake/tombstones/";

/** Spark, Fabric and DuckDB all read this folder name as a NULL date. */
const NO_DATE = "__HIVE_DEFAULT_PARTITION__";

const numbered = (stem: string, number: number): string =>
  `${stem}${number > 0 ? `-${String(number).padStart(5, "0")}` : ""}.parquet`;

/** Number 0 is the file of a date that has no parts. */
export const postsFileOf = (partition: string, number: number): string =>
  numbered(`${POSTS}date=${partition === UNDATED ? NO_DATE : partition}/posts`, number);

export const tombstonesFileOf = (number: number): string => numbered(`${TOMBSTONES}tombstones`, number);

export const numberOfFile = ({ name }: BlobEntry): number => Number(/-(\d+)\.parquet$/.exec(name)?.[1] ?? 0);

export const partitionOfFile = ({ name }: BlobEntry): string =>
  (name.slice(`${POSTS}date=`.length).split("/")[0] as string).replace(NO_DATE, UNDATED);

/** Leaves out what other programs drop in a folder that they browse, such as `.DS_Store` and `_SUCCESS`. */
const isLakeFile = ({ name }: BlobEntry): boolean =>
  /\/(?:[0-9a-f]+\.ndjson\.gz|(?:posts|tombstones)(?:-\d{5,})?\.parquet)$/.test(name);

/**
 * A date's parts count only once its `posts.parquet` has gone, which makes splitting that file atomic.
 * Until then they are `unfinished`.
 */
export async function listPosts(blobs: Blobs): Promise<{ files: BlobEntry[]; unfinished: BlobEntry[] }> {
  const entries = (await blobs.list(POSTS)).filter(isLakeFile);
  const unsplit = new Set(entries.filter((entry) => numberOfFile(entry) === 0).map(partitionOfFile));
  const isUnfinished = (entry: BlobEntry): boolean => numberOfFile(entry) > 0 && unsplit.has(partitionOfFile(entry));
  return { files: entries.filter((entry) => !isUnfinished(entry)), unfinished: entries.filter(isUnfinished) };
}

/** The files that count in one of the lake's folders. */
export const listFolder = async (blobs: Blobs, folder: string): Promise<BlobEntry[]> =>
  folder === POSTS ? (await listPosts(blobs)).files : (await blobs.list(folder)).filter(isLakeFile);

/** ISO 8601 times in UTC. `until` is the first moment left out. */
export interface TimeRange {
  since?: string;
  until?: string;
}

/** The shortest range that covers both. */
export const spanning = (a: TimeRange, b: TimeRange): TimeRange => ({
  since: a.since && b.since && (Date.parse(b.since) < Date.parse(a.since) ? b : a).since,
  until: a.until && b.until && (Date.parse(b.until) > Date.parse(a.until) ? b : a).until,
});

/** Whether a file can hold posts of this range. A range with either end has no undated posts. */
export function overlaps(file: BlobEntry, { since, until }: TimeRange): boolean {
  if (!since && !until) return true;
  const partition = partitionOfFile(file);
  if (partition === UNDATED) return false;
  const isBefore = since && Date.parse(`${partition}T24:00Z`) <= Date.parse(since);
  const isAfter = until && Date.parse(`${partition}T00:00Z`) >= Date.parse(until);
  return !isBefore && !isAfter;
}
