// The names of the lake's Parquet files. A file of posts is a numbered part of one *period*: a year, a month, a date, or
// `UNDATED`. Its name says which, so a listing is enough to tell what it may hold. Tombstones are numbered in the same way.
import type { BlobEntry, Blobs } from "../../ports/blobs.ts";
import { DAY } from "../../util/durations.ts";
import { isRepeat, readLakeEras } from "./eras.ts";
import { SEGMENTS, UNDATED } from "./segments.ts";

export const POSTS = "lake/posts/";
export const TOMBSTONES = "lake/tombstones/";

const PART = /\/year=\d+\/posts_(undated|\d{4}(?:-\d\d){0,2})_\d{5,}\.parquet$/;
/** Formats 1 and 2 had a folder for each date, with one file or numbered parts. */
const DATE_FILE = /\/date=(?:(\d{4}-\d\d-\d\d)|__HIVE_DEFAULT_PARTITION__)\/posts(?:-\d{5,})?\.parquet$/;
const OTHER_FILE = /\/(?:(?:\d+-)?[0-9a-f]+(?:\.\d+)?\.ndjson\.gz|tombstones(?:-\d{5,})?\.parquet)$/;

type Named = Pick<BlobEntry, "name">;

const padded = (number: number): string => String(number).padStart(5, "0");

/** Undated posts are in year 0, because pandas cannot read a folder that has Hive's name for NULL. */
export const postsFileOf = (period: string, number: number): string =>
  `${POSTS}year=${period === UNDATED ? 0 : Number(period.slice(0, 4))}/posts_${period}_${padded(number)}.parquet`;

export const tombstonesFileOf = (number: number): string =>
  `${TOMBSTONES}tombstones${number > 0 ? `-${padded(number)}` : ""}.parquet`;

export const numberOfFile = ({ name }: Named): number => Number(/[-_](\d+)\.parquet$/.exec(name)?.[1] ?? 0);

export const periodOfFile = ({ name }: Named): string => (PART.exec(name) ?? DATE_FILE.exec(name))?.[1] ?? UNDATED;

export const isInDateFolder = ({ name }: Named): boolean => DATE_FILE.test(name);

export const monthOf = (date: string): string => date.slice(0, 7);
export const yearOf = (date: string): string => date.slice(0, 4);

/** Those of the files that can hold a post of one of these partitions. */
export function filesOfPartitions<File extends Named>(files: readonly File[], partitions: Iterable<string>): File[] {
  const periods = new Set([...partitions].flatMap((partition) => [partition, monthOf(partition), yearOf(partition)]));
  return files.filter((file) => periods.has(periodOfFile(file)));
}

/** Format 2 split a date's `posts.parquet` into parts, which count only once that has gone. Until then they are `unfinished`. */
export async function listPosts(blobs: Blobs): Promise<{ files: BlobEntry[]; unfinished: BlobEntry[] }> {
  const entries = (await blobs.list(POSTS)).filter((entry) => PART.test(entry.name) || isInDateFolder(entry));
  const unsplit = new Set(entries.filter((entry) => numberOfFile(entry) === 0).map(periodOfFile));
  const isUnfinished = (entry: BlobEntry): boolean =>
    isInDateFolder(entry) && numberOfFile(entry) > 0 && unsplit.has(periodOfFile(entry));
  return { files: entries.filter((entry) => !isUnfinished(entry)), unfinished: entries.filter(isUnfinished) };
}

/** The files that count in one of the lake's folders, without what other programs drop there, such as `_SUCCESS`. */
export async function listFolder(blobs: Blobs, folder: string): Promise<BlobEntry[]> {
  if (folder === POSTS) return (await listPosts(blobs)).files;
  const files = (await blobs.list(folder)).filter(({ name }) => OTHER_FILE.test(name));
  if (folder !== SEGMENTS || files.length === 0) return files;
  const eras = await readLakeEras(blobs);
  return files.filter((segment) => !isRepeat(segment, eras));
}

/** The lowest number that a file of tombstones must have to take new rows. */
export const firstOpenTombstones = async (blobs: Blobs): Promise<number> =>
  ((await readLakeEras(blobs)).closed?.lastFile ?? -1) + 1;

/** ISO 8601 times in UTC. `until` is the first moment left out. */
export interface TimeRange {
  since?: string;
  until?: string;
}

/** The range between two moments in milliseconds. An end that no post's time can lie beyond is left open. */
export function rangeBetween(start: number, end: number): TimeRange {
  const written = (moment: number): string | undefined =>
    moment > Date.parse("0001") && moment < Date.parse("9999-12-31") ? new Date(moment).toISOString() : undefined;
  return { since: written(start), until: written(end) };
}

/** The shortest range that covers both. */
export const spanning = (a: TimeRange, b: TimeRange): TimeRange => ({
  since: a.since && b.since && (Date.parse(b.since) < Date.parse(a.since) ? b : a).since,
  until: a.until && b.until && (Date.parse(b.until) > Date.parse(a.until) ? b : a).until,
});

/** The times that a file's posts lie within, in milliseconds; undefined if they are undated. */
export function timesOfFile(file: Named): { since: number; until: number } | undefined {
  const period = periodOfFile(file);
  if (period === UNDATED) return undefined;
  const since = Date.parse(period);
  if (period !== monthOf(period)) return { since, until: since + DAY };
  const start = new Date(since);
  return { since, until: start.setUTCMonth(start.getUTCMonth() + (period === yearOf(period) ? 12 : 1)) };
}

/** Whether a file can hold posts of this range. A range with either end has no undated posts. */
export function overlaps(file: Named, { since, until }: TimeRange): boolean {
  if (!since && !until) return true;
  const times = timesOfFile(file);
  if (!times) return false;
  return !(since && times.until <= Date.parse(since)) && !(until && times.since >= Date.parse(until));
}
