// The rows that a run has saved, so that the same run can go on after it was stopped or killed.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Ports } from "../../ports/index.ts";
import { withLease } from "../../storage/archive/lease.ts";
import { parquetFiles, withDuckDB } from "../../storage/lake/duckdb.ts";
import {
  describeLabelFile,
  fetchLabelFiles,
  UNFINISHED_LABELS,
  unfinishedFolderOf,
  writeLabelFile,
} from "../../storage/lake/label-files.ts";
import { digest } from "../../util/digest.ts";

/** Runs with equal identities give a text the same row, and so can share their work. */
const folderOf = (name: string, identity: unknown): string =>
  `${unfinishedFolderOf(name)}${digest(JSON.stringify(identity))}/`;

export const newPartName = (name: string, identity: unknown): string =>
  `${folderOf(name, identity)}${randomUUID()}.parquet`;

/** Copies what earlier runs saved for the selected posts into `folder`. Undefined if that is nothing. */
export function copySavedRows(
  ports: Ports,
  { name, identity }: { name: string; identity: unknown },
  selected: string,
  folder: string,
): Promise<{ path: string; count: number } | undefined> {
  return withLease(ports, () =>
    withDuckDB({ lean: true }, async (connection) => {
      const parts: string[] = [];
      for (const file of (await fetchLabelFiles(ports.blobs, UNFINISHED_LABELS)) ?? []) {
        const isOfThisRun = file.name.startsWith(folderOf(name, identity));
        if (isOfThisRun && "description" in (await describeLabelFile(connection, file))) parts.push(file.path);
      }
      if (parts.length === 0) return undefined;
      const path = join(folder, "saved.parquet");
      // Two runs at once may each have saved a post.
      const rows = `SELECT DISTINCT ON (key) * FROM ${parquetFiles(parts)} SEMI JOIN ${selected} AS selected USING (key, text_hash)`;
      const count = await writeLabelFile(connection, rows, null, path);
      return count > 0 ? { path, count } : undefined;
    }),
  );
}

/** Says whether there were any. The caller holds the lease. */
export async function dropSavedRows({ blobs }: Ports, name: string): Promise<boolean> {
  const parts = await blobs.list(unfinishedFolderOf(name));
  for (const part of parts) await blobs.delete(part.name);
  return parts.length > 0;
}
