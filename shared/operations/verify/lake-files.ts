import type { BlobEntry, Blobs } from "../../ports/blobs.ts";
import { damageError, refuseDamagedFiles } from "../../storage/lake/damage.ts";
import { fileList, withDuckDB } from "../../storage/lake/duckdb.ts";
import { fetchFolder } from "../../storage/lake/files.ts";
import { withWorkspace } from "../../storage/lake/fold.ts";
import { HANDLES } from "../../storage/lake/handle-files.ts";
import { listFolder, POSTS, TOMBSTONES } from "../../storage/lake/layout.ts";
import { describeEntries, inPieces, withCopies } from "../../storage/lake/pieces.ts";
import { SEGMENTS } from "../../storage/lake/segments.ts";

/** Reads the segments, the handles, and only the ends of the Parquet files. The caller holds the lease. */
export async function refuseCutFiles(blobs: Blobs): Promise<void> {
  const listed = async (...folders: string[]): Promise<BlobEntry[]> =>
    (await Promise.all(folders.map((folder) => listFolder(blobs, folder)))).flat();
  const [parquet, zipped] = [await listed(POSTS, TOMBSTONES), await listed(SEGMENTS, HANDLES)];
  if (parquet.length + zipped.length === 0) return;
  await withWorkspace(blobs, async (workspace) => {
    await describeEntries(workspace, parquet);
    for (const piece of inPieces(blobs, zipped))
      await withCopies(workspace, piece, async (files) => refuseDamagedFiles("piece", files));
  });
}

/** Reads every value of each Parquet file, to name one that is corrupt inside. That is too slow for most commands. */
export function refuseUnreadableParquet(blobs: Blobs): Promise<void> {
  return withDuckDB({}, async (connection) => {
    for (const folder of [POSTS, TOMBSTONES]) {
      for (const { name, path } of (await fetchFolder(blobs, folder)) ?? []) {
        await connection
          .run(`SELECT max(hash(COLUMNS(*))) FROM read_parquet(${fileList([path])}, hive_partitioning = false)`)
          .catch(() => Promise.reject(damageError(name)));
      }
    }
  });
}
