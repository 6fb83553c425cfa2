// The posts that a run labels, copied out of the lake so that a long run is not disturbed by what arrives meanwhile.
import { join } from "node:path";
import type { Filter } from "../../reports/filter.ts";
import type { Note } from "../../reports/notes.ts";
import { selectionOf } from "../../reports/selection.ts";
import { parquetFiles, withDuckDB } from "../../storage/lake/duckdb.ts";
import { TEXT_HASH } from "../../storage/lake/label-files.ts";
import type { Lake } from "../../storage/lake/reader.ts";
import { pagesOf } from "../../storage/lake/results.ts";
import { identifier, literal } from "../../storage/lake/sql.ts";

export interface SelectedPost {
  key: string;
  text: string;
  lang: string | null;
}

/** More to read of each post: a name, and its SQL on the `revisions` view. */
export type MoreColumns = Readonly<Record<string, string>>;

export interface SelectedPosts {
  /** SQL for them, on any connection. They also have `text_hash`. */
  table: string;
  count: number;
  notes: Note[];
}

/** The posts are in the order of their keys' hashes: the same every time, and any first part is a random sample. */
export async function copySelection(
  lake: Lake,
  filter: Filter,
  columns: MoreColumns,
  folder: string,
): Promise<SelectedPosts> {
  const { where, parameters, notes } = await selectionOf(lake, filter);
  const more = Object.entries(columns).map(([name, sql]) => `, ${sql} AS ${identifier(name)}`);
  const sorted = await lake.holdSorted(
    `SELECT key, text, lang, ${TEXT_HASH} AS text_hash ${more.join("")} FROM revisions WHERE ${where}`,
    { by: "md5_number_lower(key), key", limit: filter.limit },
    parameters,
  );
  const path = join(folder, "selection.parquet");
  await lake.connection.run(`
    SET preserve_insertion_order = true;
    COPY (FROM ${sorted.table}) TO ${literal(path)} (FORMAT parquet, COMPRESSION lz4, ROW_GROUP_SIZE 8192)`);
  return { table: parquetFiles([path]), count: sorted.count, notes };
}

/** Streams a query's rows in batches of up to 2,048 rows and a few megabytes. */
export function readInBatches<Post>(sql: string, use: (batch: Post[]) => Promise<void> | void): Promise<void> {
  return withDuckDB({ lean: true }, async (connection) => {
    const count = Number((await connection.runAndReadAll(`SELECT count(*) FROM (${sql})`)).value(0, 0));
    for await (const batch of pagesOf<Post>(await connection.stream(sql), count)) await use(batch);
  });
}
