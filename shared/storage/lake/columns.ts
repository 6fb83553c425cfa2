import { COLUMN_LIST, type ColumnDefinition, type ColumnName } from "../../model/columns.ts";
import { SHORTCUTS } from "./shortcuts.ts";

export interface StoredColumn extends Pick<ColumnDefinition, "privacy"> {
  name: string;
  /** DuckDB's name for its type in a Parquet file. */
  type: string;
  /** SQL that works it out from the other columns, wherever a segment or a file lacks it. */
  derived?: string;
}

/** The columns that a post itself carries into the lake. */
export const POST_FIELDS: readonly StoredColumn[] = COLUMN_LIST.map(({ name, type, privacy }) => ({
  name,
  type: type === "JSON" ? "VARCHAR" : type,
  privacy,
}));

/** The columns of the `revisions` view. A Parquet file has these and `date`. */
export const STORED: readonly StoredColumn[] = [
  ...POST_FIELDS,
  { name: "key", type: "VARCHAR", privacy: "post" },
  { name: "revision", type: "INTEGER", privacy: "keep" },
  { name: "shard", type: "VARCHAR", privacy: "drop" },
  ...SHORTCUTS.map((column) => ({ ...column, privacy: "drop" as const })),
];

export const STORED_COLUMNS: string = STORED.map(({ name }) => name).join(", ");

export type PostColumn = Exclude<ColumnName, "topics"> | "key";

/** The columns of the `posts` view, and of an export. Two posts may have one `id`, but never one `key`. */
export const POST_COLUMNS: readonly PostColumn[] = [
  ...COLUMN_LIST.map(({ name }) => name).filter((name) => name !== "topics"),
  "key",
];

/** SQL for the stored columns of rows that hold only the `present` ones. The rest are derived, or else NULL. */
export const storedColumnsFrom = (present: readonly string[]): string =>
  STORED.map(({ name, type, derived }) =>
    present.includes(name) ? name : `${derived ?? `NULL::${type}`} AS ${name}`,
  ).join(", ");
