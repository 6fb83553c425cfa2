// Reads the lake a piece at a time, for compaction, whose machine may have far less disk than the lake takes.
// Of a large Parquet file only the wanted bytes are copied, into their own places in a file that is otherwise a hole.
// DuckDB reads that as it would the whole, as long as a query keeps to the rows and columns that are there.
import { mkdtemp, open, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import type { BlobEntry, Blobs, ByteRange } from "../../ports/blobs.ts";
import { eachAtOnce } from "../../util/concurrency.ts";
import { UnavailableError } from "../../util/errors.ts";
import { groupsBySize } from "../../util/iterables.ts";
import { damageError, refuseDamagedFiles } from "./damage.ts";
import { type Connection, fileList } from "./duckdb.ts";
import { describeFiles, type LakeFile, type PostsFile, postsIn } from "./files.ts";
import { listFolder, numberOfFile, POSTS } from "./layout.ts";

export interface Workspace {
  blobs: Blobs;
  connection: Connection;
  scratch: string;
}

/** A file of posts as it is listed, before it is copied. */
export type PostsEntry = Omit<PostsFile, "path">;

const COPIES_AT_ONCE = 8;
/** A Parquet file ends with its footer, the footer's length in four bytes, and "PAR1". */
const TRAILER_BYTES = 8;
/** About what a Parquet file of one post takes. */
const SMALLEST_FILE_BYTES = 16_000;

/**
 * How much is taken at once, of segments or of files to read. A fold has about seven times this on disk at worst. The rest
 * is left for DuckDB to spill to, and for the host. Even on a large disk it has a limit, which keeps memory level.
 */
export const pieceBytes = ({ diskBytes }: Blobs): number => Math.min(diskBytes / 32, 400e6);

/** The size at which a file is full. Adding a post to a file, or taking one out, means writing all of it again. */
export const partBytes = (blobs: Blobs): number => Math.min(pieceBytes(blobs), 25e6);

/** Of a series of numbered files, the last if it is not full, and the number that new rows go to. */
export function nextFile<Entry extends BlobEntry>(
  blobs: Blobs,
  files: readonly Entry[],
): { number: number; open?: Entry } | undefined {
  const last = files.toSorted((a, b) => numberOfFile(a) - numberOfFile(b)).at(-1);
  if (!last) return undefined;
  const number = numberOfFile(last);
  return last.size < partBytes(blobs) ? { number, open: last } : { number: number + 1 };
}

/** Copying all of such a file is quicker than finding out which bytes are wanted. */
const isSmall = (blobs: Blobs, { size }: BlobEntry): boolean => size <= pieceBytes(blobs) / 16;

export const inPieces = <Entry extends BlobEntry>(blobs: Blobs, entries: readonly Entry[]): Entry[][] =>
  groupsBySize(entries, ({ size }) => Math.max(size, SMALLEST_FILE_BYTES), pieceBytes(blobs));

async function copyBytes(blobs: Blobs, entry: BlobEntry, ranges: readonly ByteRange[], to: string): Promise<string> {
  const path = await blobs.localBytes(entry, ranges, to);
  if (!path) throw new UnavailableError(`${entry.name} went missing during compaction. Try again.`);
  return path;
}

type Copier<Entry> = (entry: Entry, to: string) => Promise<string>;

async function withFiles<Entry extends BlobEntry, Result>(
  scratch: string,
  entries: readonly Entry[],
  copy: Copier<Entry>,
  use: (files: (Entry & LakeFile)[]) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(scratch, "piece-"));
  try {
    const files: (Entry & LakeFile)[] = [];
    await eachAtOnce(entries.entries(), COPIES_AT_ONCE, async ([at, entry]) => {
      files[at] = { ...entry, path: await copy(entry, join(folder, `${at}-${basename(entry.name)}`)) };
    });
    return await use(files);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

const copyWhole = (blobs: Blobs, entry: BlobEntry, to: string): Promise<string> =>
  copyBytes(blobs, entry, [{ start: 0, end: entry.size }], to);

/** Lends whole copies of these blobs, unchecked. */
export const withCopies = <Entry extends BlobEntry, Result>(
  { blobs, scratch }: Pick<Workspace, "blobs" | "scratch">,
  entries: readonly Entry[],
  use: (files: (Entry & LakeFile)[]) => Promise<Result>,
): Promise<Result> => withFiles(scratch, entries, (entry, to) => copyWhole(blobs, entry, to), use);

async function copyFooter(blobs: Blobs, entry: BlobEntry, to: string): Promise<string> {
  const end = entry.size - TRAILER_BYTES;
  if (end < 0) throw damageError(entry.name);
  const file = await open(await copyBytes(blobs, entry, [{ start: end, end: entry.size }], to));
  const { buffer } = await file.read(Buffer.alloc(TRAILER_BYTES), 0, TRAILER_BYTES, end).finally(() => file.close());
  const start = end - buffer.readUInt32LE();
  if (start < 0 || buffer.toString("latin1", 4) !== "PAR1") throw damageError(entry.name);
  return copyBytes(blobs, entry, [{ start, end }], to);
}

interface RowGroup {
  firstRow: number;
  rows: number;
  chunks: (ByteRange & { column: string })[];
}

async function rowGroupsOf(connection: Connection, path: string): Promise<RowGroup[]> {
  const found = await connection.runAndReadAll(`
    SELECT row_group_id, row_group_num_rows, split_part(path_in_schema, ',', 1),
      least(nullif(dictionary_page_offset, 0), data_page_offset) AS start, start + total_compressed_size
    FROM parquet_metadata(${fileList([path])}) ORDER BY row_group_id, start`);
  const groups: RowGroup[] = [];
  for (const [id, rows, column, start, end] of found.getRows()) {
    const last = groups.at(-1);
    groups[Number(id)] ??= { firstRow: last ? last.firstRow + last.rows : 0, rows: Number(rows), chunks: [] };
    groups[Number(id)]?.chunks.push({ column: String(column), start: Number(start), end: Number(end) });
  }
  return groups;
}

/** Makes one range of those that touch. They are in order. */
function joined(ranges: readonly ByteRange[]): ByteRange[] {
  const result: ByteRange[] = [];
  for (const { start, end } of ranges) {
    const last = result.at(-1);
    if (last?.end === start) last.end = end;
    else if (start < end) result.push({ start, end });
  }
  return result;
}

const chunksOf = (groups: readonly RowGroup[], columns?: readonly string[]): ByteRange[] =>
  groups.flatMap(({ chunks }) => chunks).filter(({ column }) => !columns || columns.includes(column));

const bytesOf = (ranges: readonly ByteRange[]): number => ranges.reduce((sum, { start, end }) => sum + end - start, 0);

/** A file's row groups, and the bytes that follow them: its Bloom filters and its footer. */
function outlineOf(
  { blobs, connection, scratch }: Workspace,
  entry: BlobEntry,
): Promise<{ groups: RowGroup[]; tail: ByteRange }> {
  return withFiles(
    scratch,
    [entry],
    (_, to) => copyFooter(blobs, entry, to),
    async ([file]) => {
      const groups = await rowGroupsOf(connection, (file as LakeFile).path);
      return { groups, tail: { start: groups.at(-1)?.chunks.at(-1)?.end ?? 0, end: entry.size } };
    },
  );
}

/**
 * Gives `use` every row of these Parquet files once, a piece at a time. A piece is some small files, or some row groups
 * of a large one. If `columns` are named, `use` may read no others.
 */
export async function eachPiece<Entry extends BlobEntry>(
  workspace: Workspace,
  entries: readonly Entry[],
  columns: readonly string[] | undefined,
  use: (files: (Entry & LakeFile)[]) => Promise<unknown>,
): Promise<void> {
  const { blobs, scratch } = workspace;
  const small = entries.filter((entry) => isSmall(blobs, entry));
  for (const piece of inPieces(blobs, small)) {
    await withCopies(workspace, piece, (files) => {
      refuseDamagedFiles("piece", files);
      return use(files);
    });
  }
  for (const entry of entries.filter((each) => !isSmall(blobs, each))) {
    const { groups, tail } = await outlineOf(workspace, entry);
    for (const run of groupsBySize(groups, (group) => bytesOf(chunksOf([group], columns)), pieceBytes(blobs))) {
      const [first, last] = [run[0], run.at(-1)] as [RowGroup, RowGroup];
      const rows = { from: first.firstRow, to: last.firstRow + last.rows };
      const ranges = joined([...chunksOf(run, columns), tail]);
      await withFiles(scratch, [{ ...entry, rows }], (_, to) => copyBytes(blobs, entry, ranges, to), use);
    }
  }
}

/** Finds each file's columns from its footer, and refuses a file that is damaged or that a newer version wrote. */
export async function describeEntries(workspace: Workspace, entries: readonly BlobEntry[]): Promise<PostsEntry[]> {
  const { blobs, connection, scratch } = workspace;
  const copy: Copier<BlobEntry> = (entry, to) =>
    isSmall(blobs, entry) ? copyWhole(blobs, entry, to) : copyFooter(blobs, entry, to);
  const shared = new Map<string, readonly string[]>();
  const described: PostsEntry[] = [];
  for (const piece of inPieces(blobs, entries)) {
    await withFiles(scratch, piece, copy, async (files) => {
      refuseDamagedFiles("piece", files);
      const isOfPosts = ({ name }: BlobEntry): boolean => name.startsWith(POSTS);
      const others = files.filter((file) => !isOfPosts(file));
      for (const { name, size, etag, columns } of await describeFiles(connection, files.filter(isOfPosts), others)) {
        if (!shared.has(columns.join())) shared.set(columns.join(), columns);
        described.push({ name, size, etag, columns: shared.get(columns.join()) ?? columns });
      }
    });
  }
  return described;
}

/** Gives `use` SQL for some of the posts, as often as it takes to cover them all. It may read only these columns. */
export type PostScan = (columns: readonly string[], use: (rows: string) => Promise<unknown>) => Promise<unknown>;

/** Scans the posts that have been folded. The caller holds the lease, so that the files stay as they are. */
export async function scanOfFoldedPosts(workspace: Workspace): Promise<PostScan> {
  const entries = await describeEntries(workspace, await listFolder(workspace.blobs, POSTS));
  return (columns, use) =>
    eachPiece(workspace, entries, columns, (files) => use(`(SELECT ${columns.join(", ")} FROM ${postsIn(files)})`));
}
