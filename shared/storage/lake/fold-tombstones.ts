import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { BlobEntry } from "../../ports/blobs.ts";
import { PARQUET_OPTIONS, tombstonesIn } from "./files.ts";
import { firstOpenTombstones, numberOfFile, tombstonesFileOf } from "./layout.ts";
import { nextFile, type Workspace, withCopies } from "./pieces.ts";
import { literal } from "./sql.ts";

/** Adds those of `lake.keys`. They stay while an older revision of their post may be on its way: see `eras.ts`. */
export async function storeTombstones(workspace: Workspace, files: readonly BlobEntry[]): Promise<void> {
  const { blobs, connection, scratch } = workspace;
  const fresh = "SELECT key, revision, partition FROM lake.keys WHERE hidden";
  if ((await connection.runAndReadAll(`${fresh} LIMIT 1`)).currentRowCount === 0) return;
  const first = await firstOpenTombstones(blobs);
  const unclosed = files.filter((file) => numberOfFile(file) >= first);
  const { number = first, open } = nextFile(blobs, unclosed) ?? {};
  const path = join(scratch, "tombstones.parquet");
  await withCopies(workspace, open ? [open] : [], (kept) =>
    connection.run(`
      COPY (SELECT key, max(revision) AS revision, partition FROM (${fresh} UNION ALL FROM ${tombstonesIn(kept)}) GROUP BY ALL)
      TO ${literal(path)} (${PARQUET_OPTIONS})`),
  );
  await blobs.putFile(tombstonesFileOf(number), path);
  await rm(path, { force: true });
}
