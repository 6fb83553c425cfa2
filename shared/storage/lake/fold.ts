// Folds the segments into Parquet, with disk and memory that depend on `pieceBytes` and not on the lake.
// The segments, which outrank whatever they replace, are deleted last: a stop at any point changes no answer.
import type { BlobEntry, Blobs } from "../../ports/blobs.ts";
import { eachAtOnce } from "../../util/concurrency.ts";
import { groupsBySize } from "../../util/iterables.ts";
import { refuseDamagedFiles } from "./damage.ts";
import { withDuckDB } from "./duckdb.ts";
import { type LakeFile, lacksColumns, PARTITION, type PostsFile, postsIn, segmentsIn } from "./files.ts";
import { foldPiece } from "./fold-piece.ts";
import type { FreshRows } from "./fresh-rows.ts";
import { isInDateFolder, listFolder, listPosts, periodOfFile, TOMBSTONES } from "./layout.ts";
import { describeEntries, eachPiece, inPieces, pieceBytes, type Workspace, withCopies } from "./pieces.ts";
import { BUSY_POSTS } from "./placement.ts";
import { SEGMENTS } from "./segments.ts";
import { rewritePart } from "./write-parts.ts";

const DELETES_AT_ONCE = 16;

export function withWorkspace(blobs: Blobs, use: (workspace: Workspace) => Promise<void>): Promise<void> {
  return withDuckDB({ lean: true }, async (connection, scratch) => {
    await connection.run(`
      SET preserve_insertion_order = false;
      -- The planner cannot tell how large segments are, and must never hold the posts in a join.
      -- With statistics, a column that happens to have no NULL is written as required, and files' schemas differ.
      SET disabled_optimizers = 'build_side_probe_side,join_order,statistics_propagation';
      CREATE SCHEMA lake`);
    await use({ blobs, connection, scratch });
  });
}

/** A copy of some of a large file's rows is no more than a piece. */
const bytesOf = (blobs: Blobs, files: readonly BlobEntry[]): number =>
  Math.min(
    files.reduce((sum, { size }) => sum + size, 0),
    pieceBytes(blobs),
  );

const ofSegments = (blobs: Blobs, files: readonly LakeFile[]): FreshRows => ({
  bytes: bytesOf(blobs, files),
  rowsOf: (paths) => segmentsIn(files.filter(({ path }) => paths?.has(path) ?? true)),
});

/** Each date stands in for a segment. */
const ofDateFolders = (blobs: Blobs, files: readonly PostsFile[]): FreshRows => ({
  bytes: bytesOf(blobs, files),
  rowsOf: (dates) => `(
    SELECT *, ${PARTITION} AS partition, false AS hidden, ${PARTITION} AS segment
    FROM ${postsIn(files.filter((file) => dates?.has(periodOfFile(file)) ?? true))})`,
});

/**
 * Refuses a lake that a newer version wrote, and gives every part the columns of this one, as other programs expect.
 * They are written in order, so the last part tells whether any need it.
 */
async function addMissingColumns(workspace: Workspace, parts: readonly BlobEntry[]): Promise<void> {
  const tombstones = await listFolder(workspace.blobs, TOMBSTONES);
  if (!(await describeEntries(workspace, [...parts.slice(-1), ...tombstones])).some(lacksColumns)) return;
  for (const part of (await describeEntries(workspace, parts)).filter(lacksColumns))
    await withCopies(workspace, [part], (files) => rewritePart(workspace, part, `FROM ${postsIn(files)}`));
}

/**
 * Folds in the segments that are there now, a piece at a time. Before them come any files in the date folders of formats
 * 1 and 2, which may be larger than the disk. The caller holds the lease.
 */
export async function foldLake(
  blobs: Blobs,
  busyPosts: number = BUSY_POSTS,
): Promise<{ segments: number; dates: number }> {
  const segments = await listFolder(blobs, SEGMENTS);
  const { files: posts, unfinished } = await listPosts(blobs);
  const [old, parts] = [posts.filter(isInDateFolder), posts.filter((file) => !isInDateFolder(file))];
  if (segments.length + old.length === 0) return { segments: 0, dates: 0 };

  const dates = new Set<string>();
  let isChecked = false;
  const remove = (entries: readonly BlobEntry[]): Promise<void> =>
    eachAtOnce(entries, DELETES_AT_ONCE, ({ name }) => blobs.delete(name));
  async function foldIn(workspace: Workspace, fresh: FreshRows): Promise<void> {
    if (!isChecked) await addMissingColumns(workspace, parts);
    isChecked = true;
    for (const partition of await foldPiece(workspace, fresh, busyPosts)) dates.add(partition);
  }

  await remove(unfinished);
  for (const piece of inPieces(blobs, old)) {
    await withWorkspace(blobs, async (workspace) =>
      eachPiece(workspace, await describeEntries(workspace, piece), undefined, (files) =>
        foldIn(workspace, ofDateFolders(blobs, files)),
      ),
    );
    await remove(piece);
  }
  for (const piece of groupsBySize(segments, ({ size }) => size, pieceBytes(blobs))) {
    await withWorkspace(blobs, (workspace) =>
      withCopies(workspace, piece, (files) => {
        refuseDamagedFiles(SEGMENTS, files);
        return foldIn(workspace, ofSegments(blobs, files));
      }),
    );
    await remove(piece);
  }
  return { segments: segments.length, dates: dates.size };
}
