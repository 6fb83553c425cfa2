// Decides which row stands for each key and partition in `lake.fresh` (the segments): the highest revision, wherever it is.
import { STORED_COLUMNS } from "./columns.ts";
import type { Connection } from "./duckdb.ts";
import { type LakeFile, PARTITION, parquetOf, tombstonesIn } from "./files.ts";

/** Makes the table `lake.keys`, and gives the partitions that the segments touch. */
export async function listFreshKeys(connection: Connection): Promise<Set<string>> {
  await connection.run(
    "CREATE OR REPLACE TABLE lake.keys AS SELECT key, partition, revision, hidden, segment FROM lake.fresh",
  );
  return new Set((await connection.runAndReadAll("SELECT DISTINCT partition FROM lake.keys")).getRows().map(String));
}

/** The columns of posts that `rivalsIn` reads. */
export const RIVAL_COLUMNS: readonly string[] = ["key", "revision", "created_at"];

/** SQL for the rows of these files that have a key of the segments. A post's `path` comes back in `lake.superseded`. */
export function rivalsIn(posts: readonly LakeFile[], tombstones: readonly LakeFile[]): string {
  const isFresh = "key IN (SELECT key FROM lake.keys)";
  const hidden = `SELECT key, partition, revision, true AS hidden, '' AS path FROM ${tombstonesIn(tombstones)} WHERE ${isFresh}`;
  if (posts.length === 0) return hidden;
  // A row that is on its way out of a date folder is in two files, and must not beat itself.
  return `${hidden} UNION ALL
    SELECT key, ${PARTITION}, revision, false, min(filename) FROM ${parquetOf(posts)} WHERE ${isFresh} GROUP BY ALL`;
}

/** Notes the rows that lose in `lake.superseded`, so that the rest can be streamed. A file wins a tie with a segment. */
export async function findSuperseded(connection: Connection, rivals: string): Promise<void> {
  await connection.run(`
    CREATE OR REPLACE TABLE lake.superseded AS
    SELECT key, revision, segment, partition, path FROM (FROM lake.keys UNION ALL BY NAME (${rivals}))
    QUALIFY row_number() OVER (PARTITION BY key, partition ORDER BY revision DESC, hidden DESC, segment NULLS FIRST) > 1
      AND NOT hidden`);
}

/** SQL for those that stand of some rows of files, after `findSuperseded`. */
export async function standingInFiles(connection: Connection, rows: string): Promise<string> {
  const replaced = "FROM lake.superseded WHERE segment IS NULL";
  // The join reads every key, so it is left out where it would remove nothing.
  const any = (await connection.runAndReadAll(`${replaced} LIMIT 1`)).currentRowCount > 0;
  return `FROM ${rows} ${any ? `ANTI JOIN (${replaced}) USING (key, revision)` : ""}`;
}

/** SQL for the visible rows that stand, out of some of `lake.fresh`, after `findSuperseded`. Conditions may follow, after AND. */
export const standingAmong = (fresh: string, columns: string = STORED_COLUMNS): string =>
  `SELECT ${columns} FROM ${fresh} ANTI JOIN lake.superseded USING (key, revision, segment) WHERE NOT hidden`;
