import type { Blobs } from "../../ports/blobs.ts";
import { damageError } from "../../storage/lake/damage.ts";
import { fileList, withDuckDB } from "../../storage/lake/duckdb.ts";
import { fetchFolder } from "../../storage/lake/files.ts";
import { POSTS, TOMBSTONES } from "../../storage/lake/layout.ts";

/** Reads every value of each Parquet file, to name one that is corrupt inside. That is slow, so it waits for a failure. */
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
