// The user's own columns in an export: taken out of `extra`, to stand after the post's.
import { OWN_PREFIX } from "../../model/columns.ts";
import { POST_COLUMNS } from "../../storage/lake/columns.ts";
import type { Column, Lake } from "../../storage/lake/reader.ts";
import { identifier, literal } from "../../storage/lake/sql.ts";
import { figure, type Note } from "../notes.ts";
import { cellOf, comparableName, jsonPointer, type OwnColumn, ownColumnsIn } from "../own-columns.ts";
import type { ExportFormat } from "./formats.ts";
import type { ExportedLabel } from "./labels.ts";

const FORMATS: readonly ExportFormat[] = ["csv", "xlsx", "parquet"];
const MOST_COLUMNS = 500;

// Neither has a leading zero, which marks a code, or more digits than a spreadsheet keeps, which marks an id.
const INTEGER = String.raw`'-?(0|[1-9]\d{0,14})'`;
const DECIMAL = String.raw`'-?(0|[1-9]\d{0,14})(\.\d+)?'`;

/** SQL for an `extra` that holds only these columns. */
export const extraWith = (columns: readonly OwnColumn[]): string =>
  `nullif(json_merge_patch('{}', json_object(${columns.map((column) => `${literal(column.name)}, ${cellOf(column)}`)}))::VARCHAR, '{}')`;

export interface WithOwnColumns {
  /** SQL for these posts with the user's columns, before their labels. */
  sqlOf(posts: string): string;
  /** Corrects the types that DuckDB gives that query's columns. */
  typed(columns: readonly Column[]): Column[];
  notes: Note[];
}

/** Finds the user's columns in a table that has the posts' `extra`. One in which every cell is a plain number is numeric, except in CSV. */
export async function findOwnColumns(
  lake: Lake,
  table: string,
  format: ExportFormat,
  labels: readonly ExportedLabel[],
): Promise<WithOwnColumns> {
  const found = FORMATS.includes(format) ? await ownColumnsIn(lake, table) : [];
  const columns = found.slice(0, MOST_COLUMNS);

  // One call reads all of a post's cells, so that its JSON is parsed once.
  const keys = columns.flatMap(({ spellings }) => spellings);
  const withCells = (posts: string): string =>
    keys.length > 0
      ? `(SELECT *, json_extract_string(extra, [${keys.map(jsonPointer)}]) AS own_cells FROM ${posts})`
      : posts;
  const cells = columns.map(
    ({ spellings }) => `coalesce(${spellings.map((key) => `own_cells[${keys.indexOf(key) + 1}]`)})`,
  );
  const typeOf = (cell: string): string =>
    `CASE WHEN bool_and(regexp_full_match(${cell}, ${INTEGER})) THEN 'BIGINT'
      WHEN bool_and(regexp_full_match(${cell}, ${DECIMAL})) THEN 'DOUBLE' END`;
  const [row] =
    format === "csv" || cells.length === 0
      ? []
      : await lake.rows<{ types: string[] }>(`SELECT [${cells.map(typeOf)}] AS types FROM ${withCells(table)}`);
  const taken = new Set<string>([...POST_COLUMNS, ...labels.map(({ heading }) => comparableName(heading))]);
  const own = columns.map(({ name }, at) => {
    const heading = taken.has(comparableName(name)) ? OWN_PREFIX + name : name;
    return `${cells[at]}::${row?.types[at] ?? "VARCHAR"} AS ${identifier(heading)}`;
  });
  const labelled = labels.map(({ column, heading }) => `${column} AS ${identifier(heading)}`);
  const isOwn = (at: number): boolean => at >= POST_COLUMNS.length && at < POST_COLUMNS.length + own.length;
  const text = `Only ${MOST_COLUMNS} of your ${figure(found.length)} columns are written as columns. All are in extra.`;
  return {
    sqlOf: (posts) => `SELECT ${[...POST_COLUMNS, ...own, ...labelled]} FROM ${withCells(posts)}`,
    // CSV keeps each cell's text. It may be a number, whose minus sign must not be guarded as that of a VARCHAR is.
    typed: (all) => all.map((column, at) => (format === "csv" && isOwn(at) ? { ...column, type: "VARIANT" } : column)),
    notes: found.length > MOST_COLUMNS ? [{ kind: "left-out", text, values: { columns: found.length } }] : [],
  };
}
