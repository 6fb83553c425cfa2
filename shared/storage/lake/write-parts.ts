import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import type { BlobEntry, Blobs } from "../../ports/blobs.ts";
import { STORED_COLUMNS } from "./columns.ts";
import { DATE, PARQUET_OPTIONS } from "./files.ts";
import { postsFileOf } from "./layout.ts";
import { withinMemory } from "./long-rows.ts";
import { partBytes, type Workspace } from "./pieces.ts";
import { literal } from "./sql.ts";
import { indexPrefixOf, WORD_INDEXES } from "./words/format.ts";

/** Writes the rows on this machine, in one file or in files of about `fileBytes`, and lends those that are not empty. */
async function withWritten(
  { connection, scratch }: Workspace,
  rows: string,
  fileBytes: number | undefined,
  use: (paths: string[]) => Promise<void>,
): Promise<void> {
  const folder = await mkdtemp(join(scratch, "written-"));
  const rotation = fileBytes ? `, FILE_SIZE_BYTES ${Math.ceil(fileBytes)}, OVERWRITE` : "";
  const written = await withinMemory(connection, () =>
    connection.runAndReadAll(`
      COPY (SELECT ${STORED_COLUMNS}, ${DATE} AS date FROM (${rows})) TO ${literal(join(folder, "posts.parquet"))}
      (${PARQUET_OPTIONS}${rotation}, RETURN_STATS)`),
  );
  const paths = written.getRows().flatMap(([path, count]) => (Number(count) > 0 ? [String(path)] : []));
  await use(paths.sort(new Intl.Collator("en", { numeric: true }).compare));
  await rm(folder, { recursive: true });
}

/** Comes before any change to these parts, so that no stop can leave an index with words that its part has lost. */
async function deleteIndexes(blobs: Blobs, parts: readonly Pick<BlobEntry, "name">[]): Promise<void> {
  const prefixes = parts.map(({ name }) => indexPrefixOf(name));
  for (const { name } of await blobs.list(WORD_INDEXES))
    if (prefixes.some((prefix) => name.startsWith(prefix))) await blobs.delete(name);
}

export async function deleteParts(blobs: Blobs, parts: readonly BlobEntry[]): Promise<void> {
  await deleteIndexes(blobs, parts);
  for (const { name } of parts) await blobs.delete(name);
}

/** Makes a query's rows, which have the stored columns, the whole of this file. With no rows, the file is deleted. */
export function rewritePart(workspace: Workspace, part: BlobEntry, rows: string): Promise<void> {
  const { blobs } = workspace;
  return withWritten(workspace, rows, undefined, async ([path]) => {
    await deleteIndexes(blobs, [part]);
    await (path ? blobs.putFile(part.name, path) : blobs.delete(part.name));
  });
}

/** Stores a query's rows as new parts of a period, numbered from `first`. */
export function addParts(workspace: Workspace, period: string, first: number, rows: string): Promise<void> {
  const { blobs } = workspace;
  return withWritten(workspace, rows, partBytes(blobs), async (paths) => {
    const parts = paths.map((path, at) => ({ name: postsFileOf(period, first + at), path }));
    // A rebuild that was stopped may have left the index of an earlier part of that name.
    await deleteIndexes(blobs, parts);
    for (const { name, path } of parts) await blobs.putFile(name, path);
  });
}
