// Folds one piece of new rows into the files. A new row joins the last part of a period, and one that is superseded
// leaves the file that it is in. No row moves between parts, so each write stands alone.
import type { BlobEntry } from "../../ports/blobs.ts";
import type { Connection } from "./duckdb.ts";
import { PARTITION, parquetOf, postsIn } from "./files.ts";
import { storeTombstones } from "./fold-tombstones.ts";
import { type FreshRows, type Share, shareOut } from "./fresh-rows.ts";
import {
  filesOfPartitions,
  isInDateFolder,
  listFolder,
  numberOfFile,
  POSTS,
  periodOfFile,
  TOMBSTONES,
} from "./layout.ts";
import { findSuperseded, listFreshKeys, RIVAL_COLUMNS, rivalsIn, standingAmong, standingInFiles } from "./newest.ts";
import { describeEntries, eachPiece, nextFile, partBytes, type Workspace, withCopies } from "./pieces.ts";
import { placeDates } from "./placement.ts";
import { addParts, rewritePart } from "./write-parts.ts";

async function postsByDate(connection: Connection, partitions: string): Promise<[string, number][]> {
  const found = await connection.runAndReadAll(`SELECT partition, count(*) FROM (${partitions}) GROUP BY ALL`);
  return found.getRows().map(([partition, posts]) => [String(partition), Number(posts)]);
}

/** Makes `lake.superseded`. It gives the names of the parts that lose a row, and each date's posts in the shared parts. */
async function compareWithFiles(
  workspace: Workspace,
  parts: readonly BlobEntry[],
  tombstones: readonly BlobEntry[],
  isShared: (part: BlobEntry) => boolean,
): Promise<{ withLosses: Set<string | undefined>; shared: Map<string, number> }> {
  const { connection } = workspace;
  const note = (rivals: string): Promise<unknown> => connection.run(`INSERT INTO lake.rivals ${rivals}`);
  const namesByPath = new Map<unknown, string>();
  const shared = new Map<string, number>();
  await connection.run(`CREATE TABLE lake.rivals AS ${rivalsIn([], [])}`);
  await eachPiece(workspace, tombstones, undefined, (files) => note(rivalsIn([], files)));
  await eachPiece(workspace, parts, RIVAL_COLUMNS, async (files) => {
    for (const { path, name } of files) namesByPath.set(path, name);
    await note(rivalsIn(files, []));
    if (!files.some(isShared)) return;
    const partitions = `SELECT ${PARTITION} AS partition FROM ${parquetOf(files.filter(isShared))}`;
    for (const [date, posts] of await postsByDate(connection, partitions))
      shared.set(date, (shared.get(date) ?? 0) + posts);
  });
  await findSuperseded(connection, "FROM lake.rivals");
  await connection.run("DROP TABLE lake.rivals");
  const paths = await connection.runAndReadAll("SELECT DISTINCT path FROM lake.superseded");
  return { withLosses: new Set(paths.getRows().map(([path]) => namesByPath.get(path))), shared };
}

/** Writes a part again, without its superseded rows and with any new ones. */
async function revisePart(workspace: Workspace, part: BlobEntry, added?: Share): Promise<void> {
  await withCopies(workspace, await describeEntries(workspace, [part]), async (files) => {
    const kept = await standingInFiles(workspace.connection, postsIn(files));
    await rewritePart(workspace, part, added ? `${kept} UNION ALL ${added.rows}` : kept);
  });
}

/** Gives the partitions that the rows touched. */
export async function foldPiece(workspace: Workspace, fresh: FreshRows, busyPosts: number): Promise<Set<string>> {
  const { blobs, connection } = workspace;
  await connection.run(`CREATE OR REPLACE VIEW lake.fresh AS FROM ${fresh.rowsOf()}`);
  // Reading the rows twice, first for their keys alone, is quicker than spilling them.
  const partitions = await listFreshKeys(connection);
  const allParts = (await listFolder(blobs, POSTS)).filter((file) => !isInDateFolder(file));
  const parts = filesOfPartitions(allParts, partitions);
  const tombstones = await listFolder(blobs, TOMBSTONES);
  const isShared = (part: BlobEntry): boolean => !partitions.has(periodOfFile(part));
  const { withLosses, shared } = await compareWithFiles(workspace, parts, tombstones, isShared);
  const standing = new Map(await postsByDate(connection, standingAmong("lake.keys", "partition")));
  const placed = placeDates({ fresh: standing, shared, periods: new Set(parts.map(periodOfFile)) }, busyPosts);

  const partsOf = ({ period }: Share): BlobEntry[] => parts.filter((part) => periodOfFile(part) === period);
  const shares = await shareOut(workspace, fresh, placed);
  const joined = shares.map((share) => share.bytes <= partBytes(blobs) && nextFile(blobs, partsOf(share))?.open);

  await storeTombstones(workspace, tombstones);
  for (const part of parts) if (withLosses.has(part.name) && !joined.includes(part)) await revisePart(workspace, part);
  for (const [at, share] of shares.entries()) {
    const part = joined[at];
    if (part) await revisePart(workspace, part, share);
    else await addParts(workspace, share.period, 1 + Math.max(0, ...partsOf(share).map(numberOfFile)), share.rows);
  }
  return partitions;
}
