import { type Chunk, linesOf } from "../../shared/model/chunk.ts";
import type { Post } from "../../shared/model/post.ts";
import type { ReadOptions } from "../../shared/model/read-options.ts";
import { keyedRowIn } from "../../shared/operations/ingest/fingerprints.ts";
import { readRecord } from "../../shared/platforms/read.ts";
import { isExported } from "../../shared/platforms/table/export.ts";

/** How a table's columns are read, as its first rows show it. */
export interface ColumnReport {
  /** Each field, and the column that it is taken from. */
  fields: Record<string, string>;
  /** The columns whose cells go to `extra`. */
  extra: string[];
  isExport: boolean;
  warnings: string[];
}

const ROWS_LOOKED_AT = 200;
/** Of the tables that have the same columns. */
const TABLES_LOOKED_AT = 50;
const MOST_NAMES_SHOWN = 30;

/** Gives nothing for a chunk with no table's rows. */
export function columnReportOf(chunk: Chunk, options: ReadOptions): ColumnReport | undefined {
  const fields: Record<string, string> = {};
  const columns = new Set<string>();
  const inExtra = new Set<string>();
  const posts: Post[] = [];
  let isExport = false;
  for (const line of linesOf(chunk, ROWS_LOOKED_AT)) {
    const row = keyedRowIn(line, options.map)?.row;
    if (!row) continue;
    for (const [field, index] of Object.entries(row.columns.at)) {
      const column = row.names[index] as string;
      if (!Object.values(fields).includes(column)) fields[field] ??= column;
    }
    isExport = isExported(row);
    const [reading] = readRecord(line, options);
    // An export's own columns are all known, and a row's `columns` leaves them out.
    const names = reading?.kind === "post" && isExport ? reading.row?.columns.cells : row.names;
    for (const name of names ?? []) columns.add(name);
    if (reading?.kind !== "post") continue;
    posts.push(reading.post);
    for (const name of Object.keys(JSON.parse(reading.post.extra ?? "{}"))) inExtra.add(name);
  }
  if (!fields.text) return undefined;

  const taken = new Set(Object.values(fields));
  const lacks = (field: string, has: (post: Post) => unknown) =>
    !isExport && options.map?.[field] !== "" && posts.length > 0 && !posts.some(has);
  const warnings = [
    lacks("created_at", (post) => post.created_at) &&
      "No time was found, so these posts are in no timeline or trend. If a column has it, load the file again with --map created_at=COLUMN.",
    lacks("author", (post) => post.author ?? post.author_id) &&
      "No author was found. If a column has one, load the file again with --map author=COLUMN.",
  ].filter((warning) => warning !== false);
  return { fields, extra: [...columns].filter((name) => inExtra.has(name) || !taken.has(name)), isExport, warnings };
}

function listed(items: readonly string[]): string {
  const more = items.length - MOST_NAMES_SHOWN;
  return items.slice(0, MOST_NAMES_SHOWN).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

const quoted = (name: string): string => JSON.stringify(name.length > 60 ? `${name.slice(0, 60)}…` : name);

export function describeColumns(file: string, { fields, extra, isExport, warnings }: ColumnReport): string[] {
  const taken = Object.entries(fields).map(([field, column]) => `${field} from ${quoted(column)}`);
  return [
    isExport
      ? `${file}: an export. Columns that were added to it go onto its posts. Stored ones get them in any language, even if they are counted as filtered. Changes to its own columns do not.`
      : `${file}: ${listed(taken)}.`,
    ...(extra.length > 0 ? [`  Kept in extra: ${listed(extra.map(quoted))}.`] : []),
    ...warnings.map((warning) => `  Warning: ${warning}`),
  ];
}

/** Reports on each table that it is given, but only once for all those that are read alike. */
export function columnReporter(options: ReadOptions, say: (line: string) => void): (firstChunk: Chunk) => void {
  const reported = new Set<string>();
  const tablesByNames = new Map<string, number>();
  return (chunk) => {
    const names = keyedRowIn(linesOf(chunk, 1)[0] ?? "", options.map)?.row.names.join("\0") ?? "";
    const tables = tablesByNames.get(names) ?? 0;
    if (tables === TABLES_LOOKED_AT) return;
    if (names !== "") tablesByNames.set(names, tables + 1);
    const report = columnReportOf(chunk, options);
    if (!report || reported.has(JSON.stringify(report))) return;
    reported.add(JSON.stringify(report));
    for (const line of describeColumns(chunk.origin.file, report)) say(line);
  };
}
