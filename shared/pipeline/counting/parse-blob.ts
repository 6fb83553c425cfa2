import { crc32 } from "node:zlib";
import { type Decision, decideLanguage, mayBeIn } from "../../analysers/language.ts";
import { attempt, failed } from "../../model/findings.ts";
import type { BlobJob, Item } from "../../model/messages.ts";
import type { PlaceHints, Post } from "../../model/post.ts";
import type { ReadOptions } from "../../model/read-options.ts";
import { handlesIn } from "../../platforms/bluesky/handles.ts";
import { readRecord } from "../../platforms/read.ts";
import type { HandleSighting, Notice, PostReading, Reading } from "../../platforms/reading.ts";
import { deletableAccountOf } from "../../platforms/registry.ts";
import { eraseFromPost } from "../../platforms/table/erase.ts";
import { likelyTagOf, outlineOfTweet } from "../../platforms/twitter/outline.ts";
import { RecordTimes } from "../../storage/archive/blob-times.ts";
import { accountKey, type KeyLists } from "../../storage/archive/key-index.ts";
import type { BlobSource } from "../../storage/archive/manifests.ts";
import { textOf } from "../../storage/archive/raw.ts";
import type { Limit } from "../../storage/bookkeeping/limits.ts";
import { addCounts, countExpired, noCounts, type RecordCounts } from "../../storage/bookkeeping/receipts.ts";
import type { Reject } from "../../storage/bookkeeping/rejects.ts";
import { DELETED, stubVersion, versionOf } from "./version.ts";

export interface Candidate {
  item: Item<Post>;
  hints?: PlaceHints;
}

/** What a blob's records turned out to be. `counts` leaves out the candidates, which the store stage counts. */
export interface ParsedBlob {
  /** The highest version of each key. */
  candidates: Map<string, Candidate>;
  /** Where a pack's tables have a key in common, the second of each key, then the third, and so on. Rows are merged, so all go on. */
  repeats: Candidate[][];
  /** What `counts` and `leftOut` hold of each of the job's `origins`. */
  files: Pick<ParsedBlob, "counts" | "leftOut">[];
  deletedAccounts: string[];
  forgotten: string[];
  counts: RecordCounts;
  /** Posts that the filter left out, by language; the empty name is for posts with none. */
  leftOut: Map<string, number>;
  rejects: Reject[];
  limits: Limit[];
  /** The newest sighting of each Bluesky account's handle, by DID. */
  handles: Map<string, HandleSighting>;
  index: KeyLists;
  recordTimes: RecordTimes;
  /** The collection's cut-off, or else a text below every time. */
  keptFrom: string;
}

/** The lines of one source, and what they add to. `origin` is its place in the job's `origins`. */
type Section = ParsedBlob & { origin?: number };

function offer({ candidates, counts, files, origin }: Section, candidate: Candidate): void {
  const { item } = candidate;
  const rival = candidates.get(item.key)?.item;
  const wins = !rival || item.version > rival.version;
  if (wins) candidates.set(item.key, candidate);
  if (origin !== undefined) item.origin = origin;
  if (!(wins ? rival : item)?.post) return;
  // Of two files, the earlier one's record is the one that is stored, whichever has the better copy.
  if (origin !== undefined && (item.post || item.version === DELETED)) item.origin = rival?.origin;
  if (item.version === DELETED) item.overtakes = true;
  else if (rival?.version === DELETED) counts.filtered++;
  else (item.post ? counts : (files[rival?.origin ?? -1]?.counts ?? counts)).duplicates++;
}

function takeNotice(parsed: Section, notice: Notice): void {
  const remove = (key: string): void => {
    offer(parsed, { item: { key, version: DELETED } });
    parsed.index.deleted.push(key);
  };
  parsed.counts[notice.type === "erased" ? "filtered" : "notices"]++;
  if (notice.type === "delete") remove(notice.key);
  else if (notice.type === "limit") parsed.limits.push(notice);
  else if (notice.type === "delete-account") {
    parsed.deletedAccounts.push(notice.accountId);
    parsed.index.deleted.push(accountKey(notice.accountId));
  } else if (notice.type === "forget") {
    for (const ban of notice.bans) parsed.forgotten.push(ban);
    notice.keys.forEach(remove);
  }
}

/** A tie goes to the handle that sorts first, as it does in the lake, so that the order of records never matters. */
function noteHandle({ handles }: ParsedBlob, seen: HandleSighting): void {
  const known = handles.get(seen.did);
  if (!known || seen.at > known.at || (seen.at === known.at && seen.handle < known.handle)) handles.set(seen.did, seen);
}

const isKept = (language: Decision, { lang }: ReadOptions): boolean => lang === "all" || mayBeIn(lang, language);

const detectLanguage = ({ post, row }: PostReading) =>
  attempt(() => decideLanguage(row?.doubtsLanguage ? { ...post, source: "table" } : post)) as
    | Decision
    | { failed: string };

function leaveOut(parsed: Section, reading: PostReading, lang: string | undefined, line: Buffer, job: BlobJob): void {
  const { key, post, row, editedAt } = reading;
  parsed.counts.filtered++;
  parsed.leftOut.set(lang ?? "", (parsed.leftOut.get(lang ?? "") ?? 0) + 1);
  // An earlier edit, or another load, may have stored this post, so a stub (an item with no post) goes on to hide it.
  if (row && post.extra) {
    const version = versionOf(reading, crc32(line), job, "filtered");
    // A stub does not say whom its row quotes, so `forget` could not find what the cells hold of other people.
    const { extra } = eraseFromPost(post, ({ id, author, author_id }) => Boolean(id ?? author ?? author_id)) ?? post;
    offer(parsed, { item: { key, version, columns: { ...row.columns, parts: [] }, extra } });
  } else if (job.wholeReplay || editedAt) offer(parsed, { item: { key, version: stubVersion(editedAt, job) } });
}

/** For a tweet whose own tag has it left out, which is worth no more reading than that. */
function outlineIfLeftOut(line: Buffer, { lang }: ReadOptions): [PostReading] | undefined {
  const likely = lang === "all" ? undefined : likelyTagOf(line);
  // `und` leaves the language to be found from the text.
  if (likely === undefined || likely === "un" || lang.includes(likely)) return undefined;
  const outline = outlineOfTweet(line);
  // An outline has no words, and a post without words is kept unless a trusted tag says otherwise.
  return outline && !mayBeIn(lang as string[], decideLanguage(outline.post)) ? [outline] : undefined;
}

function takeLine(parsed: Section, line: Buffer, position: number, file: string | undefined, job: BlobJob): void {
  let hash: number | undefined;
  const rejectsBefore = parsed.rejects.length;
  for (const reading of outlineIfLeftOut(line, job.options) ?? readingsOf(line, job.options)) {
    parsed.counts.records++;
    const hasExpired = (parsed.recordTimes.add(reading) ?? parsed.keptFrom) < parsed.keptFrom;
    if (!hasExpired) for (const seen of handlesIn(reading)) noteHandle(parsed, seen);
    if (reading.kind === "rejected") parsed.rejects.push({ position, cause: reading.cause });
    if (reading.kind === "notice") takeNotice(parsed, reading.notice);
    if (reading.kind !== "post") continue;

    const { key, post, hints } = reading;
    // A row of an export still names the file that it first came from.
    post.file ??= file;
    parsed.index.held.push(key);
    const account = deletableAccountOf(post);
    if (account) parsed.index.held.push(accountKey(account));
    if (hasExpired) {
      countExpired(parsed.counts, 1);
      continue;
    }
    const language = detectLanguage(reading);
    if (failed(language)) parsed.rejects.push({ position, cause: language.failed });
    else if (!isKept(language, job.options)) leaveOut(parsed, reading, language.lang, line, job);
    else {
      hash ??= crc32(line);
      post.lang = language.lang;
      const version = versionOf(reading, hash, job, "kept");
      offer(parsed, { item: { key, version, post, columns: reading.row?.columns }, hints });
    }
  }
  parsed.counts.rejected += parsed.rejects.length - rejectsBefore;
}

/** Replaces the posts that a line gave under earlier read options. If it gives no such post now, a stub hides the old one. */
function supersede(parsed: Section, line: Buffer, file: string | undefined, options: ReadOptions, job: BlobJob): void {
  for (const reading of readingsOf(line, options)) {
    if (reading.kind !== "post" || parsed.recordTimes.ofPost(reading.post.created_at) < parsed.keptFrom) continue;
    const { key, post, editedAt } = reading;
    const today = parsed.candidates.get(key)?.item;
    // A field that the other options filled and today's do not is to be cleared, not kept.
    if (today?.post && today.columns && reading.row)
      today.columns.parts = [...new Set([...today.columns.parts, ...reading.row.columns.parts])];
    if (job.wholeReplay) {
      if (!today) offer(parsed, { item: { key, version: stubVersion(editedAt, job) } });
      continue;
    }
    // The stored version depends on the language, so it must be detected as it was then.
    const language = detectLanguage(reading);
    if (failed(language) || !isKept(language, options)) continue;
    post.lang = language.lang;
    post.file ??= file;
    const version = versionOf(reading, crc32(line), job, today?.post ? "kept" : "retracted");
    if (!today) offer(parsed, { item: { key, version } });
    else if (version > today.version) today.version = version;
  }
}

export const isBlank = (line: string): boolean => !/\S/.test(line);

export function readingsOf(line: Buffer, options: ReadOptions): Reading[] {
  const text = textOf(line);
  return isBlank(text) ? [] : readRecord(text, options);
}

const nothingParsed = (kept: Pick<ParsedBlob, "index" | "recordTimes" | "keptFrom">): ParsedBlob => ({
  candidates: new Map(),
  repeats: [],
  files: [],
  deletedAccounts: [],
  forgotten: [],
  counts: noCounts(),
  leftOut: new Map(),
  rejects: [],
  limits: [],
  handles: new Map(),
  index: kept.index,
  recordTimes: kept.recordTimes,
  keptFrom: kept.keptFrom,
});

/** Adds one table's candidates. `copies` counts those of each key so far. */
function addTable(parsed: ParsedBlob, table: Section, copies: Map<string, number>): void {
  for (const [key, candidate] of table.candidates) {
    const earlier = copies.get(key) ?? 0;
    copies.set(key, earlier + 1);
    if (earlier === 0) parsed.candidates.set(key, candidate);
    else parsed.repeats[earlier - 1]?.push(candidate) ?? parsed.repeats.push([candidate]);
  }
}

export function parseBlob(
  lines: readonly Buffer[],
  job: BlobJob,
  sources: readonly BlobSource[] = [{ from: 0 }],
  keptFrom = "",
): ParsedBlob {
  const parsed = nothingParsed({ index: { held: [], deleted: [] }, recordTimes: new RecordTimes(job.blob), keptFrom });
  parsed.files = job.origins?.map(() => ({ counts: noCounts(), leftOut: new Map() })) ?? [];
  const origins = new Map(job.origins?.map(({ from }, origin) => [from, origin]));
  const sections = sources.map(({ name, from, load, moved }, index) => {
    const origin = origins.get(from);
    // Of lines that have moved, only the index and the times are kept, so that they are still found and erased.
    const section: Section = moved ? nothingParsed(parsed) : { ...parsed, ...parsed.files[origin ?? -1], origin };
    if (load !== undefined) section.candidates = new Map();
    const own = lines.slice(from, sources[index + 1]?.from);
    return { section, own, name, from, moved, job: load === undefined ? job : { ...job, load } };
  });
  for (const { section, own, name, from, job } of sections)
    for (const [at, line] of own.entries()) takeLine(section, line, from + at, name, job);
  for (const options of job.former ?? [])
    for (const { section, own, name, job } of sections)
      for (const line of own) supersede(section, line, name, options, job);

  const copies = new Map<string, number>();
  for (const { section, moved } of sections)
    if (!moved && section.candidates !== parsed.candidates) addTable(parsed, section, copies);
  for (const { counts, leftOut } of parsed.files) {
    addCounts(parsed.counts, counts);
    for (const [lang, posts] of leftOut) parsed.leftOut.set(lang, (parsed.leftOut.get(lang) ?? 0) + posts);
  }
  return parsed;
}
