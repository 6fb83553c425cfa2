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

/**
 * The posts are in the order of their keys' hashes: the same every time, and any first part is a random sample.
 * With `inAnyOrder`, they are sorted only if the filter has a limit.
 */
export async function copySelection(
  lake: Lake,
  filter: Filter,
  { columns, inAnyOrder }: { columns: MoreColumns; inAnyOrder?: boolean },
  folder: string,
): Promise<SelectedPosts> {
  const { where, parameters, notes } = await selectionOf(lake, filter);
  const more = Object.entries(columns).map(([name, sql]) => `, ${sql} AS ${identifier(name)}`);
  const posts = `SELECT key, text, lang, ${TEXT_HASH} AS text_hash ${more.join("")} FROM revisions WHERE ${where}`;
  const order = { by: "md5_number_lower(key), key", limit: filter.limit };
  const sorted = inAnyOrder && !filter.limit ? undefined : await lake.holdSorted(posts, order, parameters);
  const path = join(folder, "selection.parquet");
  await lake.connection.run(`SET preserve_insertion_order = ${sorted !== undefined}`);
  // DuckDB can bound a row group's bytes only where it need not keep the order.
  const rowGroups = `ROW_GROUP_SIZE 8192${sorted ? "" : ", ROW_GROUP_SIZE_BYTES '16MB'"}`;
  const copy = (rows: string): string =>
    `COPY (${rows}) TO ${literal(path)} (FORMAT parquet, COMPRESSION lz4, ${rowGroups})`;
  await (sorted ? lake.connection.run(copy(`FROM ${sorted.table}`)) : lake.rows(copy(posts), parameters));
  const table = parquetFiles([path]);
  return { table, count: (await lake.view(`FROM ${table}`)).count, notes };
}

/** Streams a query's rows in batches of up to 2,048 rows and a few megabytes. */
export function readInBatches<Post>(sql: string, use: (batch: Post[]) => Promise<void> | void): Promise<void> {
  return withDuckDB({ lean: true }, async (connection) => {
    const count = Number((await connection.runAndReadAll(`SELECT count(*) FROM (${sql})`)).value(0, 0));
    for await (const batch of pagesOf<Post>(await connection.stream(sql), count)) await use(batch);
  });
}
