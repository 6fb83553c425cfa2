import { stringify } from "csv-stringify/sync";
import type { Column, QueryResult } from "../../storage/lake/reader.ts";
import { textOf, type Value } from "../../storage/lake/values.ts";

export const FORMULA = /^'*[=+\-@\t\r]/;

/** An apostrophe stops a spreadsheet running a cell. Text that already looks guarded gets one too, so `ingest` can undo it. */
const guarded = (text: string): string => (FORMULA.test(text) ? `'${text}` : text);

export const NEGATIVE_NUMBER = /^-\d+(?:\.\d+)?$/;

function cellOf(value: Value | undefined, type: string): string {
  if (typeof value !== "string") return textOf(value);
  // A number too long for JSON comes as text, and its minus sign is no formula.
  return type !== "VARCHAR" && NEGATIVE_NUMBER.test(value) ? value : guarded(value);
}

const lines = (records: string[][]): string =>
  stringify(records, { quoted_match: /\r/, quoted_empty: records[0]?.length === 1 });

export const headerOf = (columns: readonly Column[]): string => lines([columns.map(({ name }) => guarded(name))]);

export async function* csv({ columns, pages }: Pick<QueryResult, "columns" | "pages">): AsyncIterable<string> {
  yield headerOf(columns);
  for await (const page of pages())
    yield lines(page.map((row) => columns.map(({ name, type }) => cellOf(row[name], type))));
}

/** Without the mark, Excel reads a CSV in an old encoding. It waits for the first piece, which may fail. */
export async function* withByteOrderMark<Piece>(content: AsyncIterable<Piece>): AsyncIterable<Piece | string> {
  let isFirst = true;
  for await (const piece of content) {
    if (isFirst) yield "\ufeff";
    isFirst = false;
    yield piece;
  }
}
