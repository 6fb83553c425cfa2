import { crc32 } from "node:zlib";
import type { ReplayCounts } from "../../model/messages.ts";
import type { ReadOptions } from "../../model/read-options.ts";
import { rememberingLast } from "../../platforms/fields.ts";
import type { PostReading } from "../../platforms/reading.ts";

// A version is text that sorts by, in turn:
//   1. the time of the edit, and the number of replays of the whole archive: together, the "reading"
//   2. kept, above filtered out
//   3. a whole text, above a cut one, above a row of an export
//   4. a platform's record, above a table's row; and of two rows, the one that was loaded later
//   5. the fuller copy, then the hash of the raw record, and then the hash of its file's name
//   6. the number of replays of any kind
//   7. with names, above without, above retracted
// Two copies of a post therefore rank the same in any order of arrival.

/** Above every other version: a delete is final. */
export const DELETED = "~";

/** Final too, and below a delete. It hides a post that has expired, until its document is removed. */
export const EXPIRED = "}";

/** Below every other version: an item that brings nothing, and only has the stored post checked against the bans. */
export const RECHECK = "";

/** A whole number in base 36, prefixed by its number of digits, so that sorting as text sorts by value. */
function sortable(value: number): string {
  if (!(value >= 1)) return "0";
  const digits = Math.min(Math.floor(value), Number.MAX_SAFE_INTEGER).toString(36);
  return digits.length.toString(36) + digits;
}

/** Comes before the load number in a table row's version. It sorts below every digit, so a row ranks below a platform's record. */
const ROW = "-";

/** Comes before the hash of a file's name. It sorts above every digit, so a copy from a known file ranks above one without. */
const FILE = "_";
const markOfFile = rememberingLast((name: string) => FILE + sortable(crc32(name)));

function fullness({ post, hints }: PostReading): string {
  const engagement = (post.likes ?? 0) + (post.reposts ?? 0) + (post.replies ?? 0);
  const details = [post.created_at, post.author, post.author_id, post.lang, hints?.point, hints?.place, hints?.profile];
  return `${sortable(engagement)}${details.filter(Boolean).length}`;
}

const headOf = (editedAt: number | undefined, { fullReplayCount }: ReplayCounts): string =>
  `${sortable(editedAt ?? 0)}.${sortable(fullReplayCount)}`;

/** For a post that the filter leaves out: below every copy of the same edit that is kept. */
export const stubVersion = (editedAt: number | undefined, replayCounts: ReplayCounts): string =>
  `${headOf(editedAt, replayCounts)}0`;

/**
 * `retracted` is for a record that gave a post under earlier read options and no longer does. That version is just
 * above the old one, so it hides that copy of the post but not a better one.
 */
export function versionOf(
  reading: PostReading,
  recordHash: number,
  job: ReplayCounts & { options?: ReadOptions; load?: number },
  fate: "kept" | "retracted" | "filtered",
): string {
  const { post, row, editedAt } = reading;
  const wholeness = row?.isExported ? ROW : Number(!post.truncated);
  const head = fate === "filtered" ? stubVersion(editedAt, job) : `${headOf(editedAt, job)}1${wholeness}`;
  const load = row ? ROW + sortable(job.load ?? 0) : "";
  const file = post.file === undefined ? "" : markOfFile(post.file);
  const shown = fate !== "kept" ? 0 : job.options?.entities ? 2 : 1;
  return `${head}${load}${fullness(reading)}${sortable(recordHash)}${file}${sortable(job.replayCount)}${shown}`;
}

export const isSameEdit = (a: string, b: string): boolean => b.startsWith(a.slice(0, a.indexOf(".") + 1));

function headIn(version: string): string {
  const start = version.indexOf(".") + 1;
  return version.slice(0, start + 1 + Number.parseInt(version.charAt(start), 36));
}

export const isSameReading = (a: string, b: string): boolean => headIn(a) === headIn(b);

export const fullReplaysOf = (version: string): number =>
  Number.parseInt(headIn(version).slice(version.indexOf(".") + 2) || "0", 36);

/** Orders the cells of two rows: by load, whatever else is true of the rows. */
export const cellRank = (version: string): string => version.slice(version.lastIndexOf(ROW) + 1);

export const isOfLoad = (version: string, load: number): boolean =>
  version.includes(ROW) && cellRank(version).startsWith(sortable(load));

/** Format 1 ranked rows as it did records. This ranks such a row as loaded before all others. */
export function asRowVersion(version: string): string {
  const end = headIn(version).length + "11".length;
  return version.slice(0, end) + ROW + sortable(0) + version.slice(end);
}
