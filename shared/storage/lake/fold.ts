// Folds the segments into Parquet, with disk and memory that depend on `pieceBytes` and not on the lake.
// No row ever moves between files, but for the one split of a date's `posts.parquet`, which is atomic. A new row joins
// its date's last file, and one that is superseded leaves the file that it is in. So each write stands alone, and the
// segments, which outrank whatever they replace, go last: a stop at any point changes no answer.
import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import type { BlobEntry, Blobs } from "../../ports/blobs.ts";
import { eachAtOnce } from "../../util/concurrency.ts";
import { groupsBySize } from "../../util/iterables.ts";
import { refuseDamagedFiles } from "./damage.ts";
import { withDuckDB } from "./duckdb.ts";
import { lacksColumns, PARQUET_OPTIONS, postsIn, segmentsIn, tombstonesIn } from "./files.ts";
import {
  listFolder,
  listPosts,
  numberOfFile,
  POSTS,
  partitionOfFile,
  postsFileOf,
  TOMBSTONES,
  tombstonesFileOf,
} from "./layout.ts";
import {
  findSuperseded,
  listFreshKeys,
  RIVAL_COLUMNS,
  rivalsIn,
  STANDING_IN_SEGMENTS,
  standingInFiles,
} from "./newest.ts";
import {
  describeEntries,
  eachPiece,
  type PostsEntry,
  pieceBytes,
  SMALLEST_FILE_BYTES,
  type Workspace,
  withCopies,
} from "./pieces.ts";
import { SEGMENTS } from "./segments.ts";
import { literal } from "./sql.ts";
import { writeDates } from "./write-dates.ts";

const WRITES_AT_ONCE = 16;

/** Where the new rows of a date, or the new tombstones, go: into the last file if it is not full, or else a new one. */
function nextFile<Entry extends BlobEntry>(blobs: Blobs, files: readonly Entry[]): { number: number; open?: Entry } {
  const last = files.toSorted((a, b) => numberOfFile(a) - numberOfFile(b)).at(-1);
  if (!last) return { number: 0 };
  const number = numberOfFile(last);
  return last.size < pieceBytes(blobs) ? { number, open: last } : { number: number + 1 };
}

/** Makes each partition's rows the blob that `names` gives it, and deletes that blob if it has none. */
async function storeDates(
  { blobs, connection, scratch }: Workspace,
  rows: string,
  names: ReadonlyMap<string, string>,
): Promise<void> {
  const folder = await mkdtemp(join(scratch, "written-"));
  const written = await writeDates(connection, rows, [...names.keys()], folder);
  await eachAtOnce(names, WRITES_AT_ONCE, ([partition, name]) => {
    const file = written.get(partition);
    return file ? blobs.putFile(name, file) : blobs.delete(name);
  });
  await rm(folder, { recursive: true });
}

/** The file may be larger than the disk, if an earlier version wrote it. */
async function splitIntoParts(workspace: Workspace, whole: PostsEntry): Promise<void> {
  const partition = partitionOfFile(whole);
  let number = 0;
  await eachPiece(workspace, [whole], undefined, (files) =>
    storeDates(workspace, `FROM ${postsIn(files)}`, new Map([[partition, postsFileOf(partition, ++number)]])),
  );
  await workspace.blobs.delete(whole.name);
}

/** Tombstones are kept for good, since an older revision of their post may still be on its way. */
async function storeTombstones(workspace: Workspace, files: readonly BlobEntry[]): Promise<void> {
  const { blobs, connection, scratch } = workspace;
  const fresh = "SELECT key, revision, partition FROM lake.keys WHERE hidden";
  if ((await connection.runAndReadAll(`${fresh} LIMIT 1`)).currentRowCount === 0) return;
  const { number, open } = nextFile(blobs, files);
  const path = join(scratch, "tombstones.parquet");
  await withCopies(workspace, open ? [open] : [], (kept) =>
    connection.run(`
      COPY (SELECT key, max(revision) AS revision, partition FROM (${fresh} UNION ALL FROM ${tombstonesIn(kept)}) GROUP BY ALL)
      TO ${literal(path)} (${PARQUET_OPTIONS})`),
  );
  await blobs.putFile(tombstonesFileOf(number), path);
  await rm(path, { force: true });
}

/** Lists the dates' files with their columns. Each version of a file has its footer read once. */
function postsLister(): (workspace: Workspace) => Promise<PostsEntry[]> {
  const known = new Map<string, PostsEntry>();
  return async (workspace) => {
    const listing = await listFolder(workspace.blobs, POSTS);
    const changed = listing.filter(({ name, etag }) => known.get(name)?.etag !== etag);
    for (const entry of await describeEntries(workspace, changed)) known.set(entry.name, entry);
    return listing.map(({ name }) => known.get(name) as PostsEntry);
  };
}

interface Destination {
  partition: string;
  number: number;
  open?: PostsEntry;
}

/** Writes each date's last file, with the segments' rows and without those that they supersede. */
async function storeFreshRows(workspace: Workspace, destinations: readonly Destination[]): Promise<void> {
  const sizeOf = ({ open }: Destination): number => Math.max(open?.size ?? 0, SMALLEST_FILE_BYTES);
  for (const group of groupsBySize(destinations, sizeOf, pieceBytes(workspace.blobs))) {
    const names = new Map(group.map(({ partition, number }) => [partition, postsFileOf(partition, number)]));
    const ofGroup = group.length < destinations.length ? `AND partition IN (${[...names.keys()].map(literal)})` : "";
    const entries = group.flatMap(({ open }) => open ?? []);
    await withCopies(workspace, entries, async (files) => {
      const kept = await standingInFiles(workspace.connection, files);
      await storeDates(workspace, `${kept} UNION ALL ${STANDING_IN_SEGMENTS} ${ofGroup}`, names);
    });
  }
}

/** Folds in the view `lake.fresh`, and gives the partitions that it touched. */
async function foldFreshRows(workspace: Workspace, listPostFiles: () => Promise<PostsEntry[]>): Promise<Set<string>> {
  const { blobs, connection } = workspace;
  const valuesOf = async (sql: string): Promise<Set<string>> =>
    new Set((await connection.runAndReadAll(sql)).getRows().map(String));
  let posts = await listPostFiles();
  const tombstones = await listFolder(blobs, TOMBSTONES);
  const partitions = await listFreshKeys(connection);
  // A file that lacks a column is written again too, since other programs expect every date to have the same ones.
  for (const file of posts.filter(lacksColumns)) partitions.add(partitionOfFile(file));
  const isTouched = (file: BlobEntry): boolean => partitions.has(partitionOfFile(file));

  const full = posts.filter((file) => isTouched(file) && numberOfFile(file) === 0 && !nextFile(blobs, [file]).open);
  for (const file of full) await splitIntoParts(workspace, file);
  if (full.length > 0) posts = await listPostFiles();

  const byDate = new Map([...partitions].sort().map((partition) => [partition, [] as PostsEntry[]]));
  for (const file of posts) byDate.get(partitionOfFile(file))?.push(file);
  const destinations = [...byDate].map(([partition, files]) => ({ partition, ...nextFile(blobs, files) }));
  const open = new Set(destinations.flatMap((destination) => destination.open ?? []));
  const closed = posts.filter((file) => isTouched(file) && !open.has(file));

  const note = (rivals: string): Promise<unknown> => connection.run(`INSERT INTO lake.rivals ${rivals}`);
  await connection.run(`CREATE TABLE lake.rivals AS ${rivalsIn([], [])}`);
  await eachPiece(workspace, tombstones, undefined, (files) => note(rivalsIn([], files)));
  await eachPiece(workspace, [...open], RIVAL_COLUMNS, (files) => note(rivalsIn(files, [])));
  for (const part of closed)
    await eachPiece(workspace, [part], RIVAL_COLUMNS, (files) => note(rivalsIn(files, [], part.name)));
  await findSuperseded(connection, "FROM lake.rivals");
  await connection.run("DROP TABLE lake.rivals");

  await storeTombstones(workspace, tombstones);
  const withLosses = await valuesOf("SELECT DISTINCT part FROM lake.superseded");
  for (const part of closed.filter((file) => withLosses.has(file.name) || lacksColumns(file))) {
    await withCopies(workspace, [part], async (files) =>
      storeDates(workspace, await standingInFiles(connection, files), new Map([[partitionOfFile(part), part.name]])),
    );
  }
  const changed = await valuesOf(
    "SELECT partition FROM lake.keys WHERE NOT hidden UNION SELECT partition FROM lake.superseded WHERE part = ''",
  );
  await storeFreshRows(
    workspace,
    destinations.filter(({ partition, open }) => changed.has(partition) || (open && lacksColumns(open))),
  );
  return partitions;
}

/** Folds the segments that are there now, a piece at a time. The caller holds the lease. */
export async function foldLake(blobs: Blobs): Promise<{ segments: number; dates: number }> {
  const segments = await listFolder(blobs, SEGMENTS);
  if (segments.length === 0) return { segments: 0, dates: 0 };
  for (const { name } of (await listPosts(blobs)).unfinished) await blobs.delete(name);
  const listPostFiles = postsLister();
  const dates = new Set<string>();

  for (const [at, piece] of groupsBySize(segments, ({ size }) => size, pieceBytes(blobs)).entries()) {
    await withDuckDB({ lean: true }, async (connection, scratch) => {
      const workspace = { blobs, connection, scratch };
      await connection.run(`
        SET preserve_insertion_order = false;
        SET partitioned_write_flush_threshold = 16384;
        -- The planner cannot tell how large segments are, and must never hold the posts in a join.
        SET disabled_optimizers = 'build_side_probe_side,join_order';
        CREATE SCHEMA lake`);
      if (at === 0) await describeEntries(workspace, await listFolder(blobs, TOMBSTONES));
      await withCopies(workspace, piece, async (files) => {
        refuseDamagedFiles(SEGMENTS, files);
        // Reading the segments twice, first for their keys alone, is quicker than spilling them.
        await connection.run(`CREATE VIEW lake.fresh AS FROM ${segmentsIn(files)}`);
        for (const partition of await foldFreshRows(workspace, () => listPostFiles(workspace))) dates.add(partition);
      });
    });
    await eachAtOnce(piece, WRITES_AT_ONCE, ({ name }) => blobs.delete(name));
  }
  return { segments: segments.length, dates: dates.size };
}
