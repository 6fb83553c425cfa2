import { columnsOf } from "../../../platforms/table/columns.ts";
import { InputError } from "../../../util/errors.ts";
import { Chunker, refusal, TOO_LARGE } from "../chunker.ts";
import { type FileOptions, listed, type Member, NotPostsError, type Piece, warning } from "../member.ts";
import { withTemporaryFile } from "../on-disk.ts";
import { TableRows } from "../table-rows.ts";
import { ROWS_SEARCHED, type Shape, shapeOfSheet } from "../table-shape.ts";
import { SharedStrings } from "./shared-strings.ts";
import { type Sheet, type SheetRow, Workbook, type Zip } from "./workbook.ts";

const TELLING_FIELDS = ["created_at", "author", "id"] as const;

const quoted = (sheets: readonly Sheet[]): string => listed(sheets.map(({ name }) => `"${name}"`));

/** By name in any letter case, or by number. */
function namedSheet({ sheets }: Workbook, file: string, wanted: string): Sheet {
  const sheet =
    sheets.find(({ name }) => name.trim().toLowerCase() === wanted.trim().toLowerCase()) ??
    sheets.filter(({ isHidden }) => !isHidden)[Number(wanted) - 1];
  if (!sheet)
    throw new InputError(`${file} has no sheet "${wanted}", which --sheet names (it has: ${quoted(sheets)}).`);
  return sheet;
}

async function shapeOf(workbook: Workbook, sheet: Sheet, file: string, options: FileOptions): Promise<Shape> {
  const rows: SheetRow[] = [];
  for await (const batch of workbook.rowsOf(sheet)) {
    rows.push(...batch);
    if (rows.length >= ROWS_SEARCHED) break;
  }
  return shapeOfSheet(
    rows.slice(0, ROWS_SEARCHED).map(({ number, cells = [] }) => ({ line: number, cells })),
    file,
    options,
  );
}

/** Sheets often hold the same posts again, so only one is read: that with most of a time, an author and an id, then the largest. */
async function* readSheet(workbook: Workbook, book: string, options: FileOptions): AsyncGenerator<Piece> {
  const fileOf = ({ name }: Sheet) => (workbook.sheets.length > 1 ? `${book}/${listed([name])}` : book);
  const sheets =
    options.sheet === undefined
      ? workbook.sheets.filter(({ isHidden }) => !isHidden)
      : [namedSheet(workbook, book, options.sheet)];
  const tables: { sheet: Sheet; shape: Shape; fields: number }[] = [];
  const faults: InputError[] = [];
  for (const sheet of sheets.toSorted((a, b) => b.size - a.size)) {
    try {
      const shape = await shapeOf(workbook, sheet, fileOf(sheet), options);
      const { at } = columnsOf(shape.names, options.map);
      tables.push({ sheet, shape, fields: TELLING_FIELDS.filter((field) => at[field] !== undefined).length });
    } catch (error) {
      // A fault with a cause is damage, and not just a sheet that lacks a column.
      if (!(error instanceof InputError) || error.cause) throw error;
      faults.push(error);
    }
  }
  const [best, ...others] = tables.sort((a, b) => b.fields - a.fields);
  if (!best) throw faults[0] ?? new NotPostsError(`${book} has no visible sheet. Name one with --sheet.`);
  const { sheet, shape } = best;
  if (workbook.sheets.length > 1 && options.sheet === undefined) {
    const rest = workbook.sheets.filter((other) => other !== sheet);
    const withPosts =
      others.length > 0 ? ` There seem to be posts in ${quoted(others.map((each) => each.sheet))} too.` : "";
    yield warning(
      `${book}: read the sheet ${quoted([sheet])}, and not ${quoted(rest)}.${withPosts} Name another with --sheet.`,
    );
  }

  const chunker = new Chunker(fileOf(sheet));
  const rows = new TableRows(chunker, fileOf(sheet), shape, options);
  let failure: unknown;
  let isWider = false;
  try {
    for await (const batch of workbook.rowsOf(sheet)) {
      for (const { number, cells } of batch) {
        if (number < shape.line) continue;
        if (!cells) rows.refuse(refusal(TOO_LARGE), number);
        else if (!rows.isFiller(cells)) rows.add(cells.slice(0, shape.names.length), number);
        if (isWider || !cells || cells.length <= shape.names.length) continue;
        isWider = true;
        chunker.warn(
          `${fileOf(sheet)}: cells to the right of the table, as in row ${number}, need a heading to be kept.`,
        );
      }
      yield* chunker.take();
    }
  } catch (error) {
    failure = error;
  }
  rows.end();
  chunker.close();
  yield* chunker.take();
  if (failure) throw failure;
}

/** Reads one sheet of an xlsx file, as its CSV would be read. `path` is that of the workbook's main part. */
export const readWorkbook = (zip: Zip, path: string, { name }: Member, options: FileOptions): AsyncIterable<Piece> =>
  withTemporaryFile(async function* (stringsFile) {
    const strings = new SharedStrings(stringsFile);
    try {
      const workbook = new Workbook(zip, name, strings);
      await workbook.open(path);
      options.watcher?.onSheets(workbook.sheets.map((sheet) => sheet.name));
      yield* readSheet(workbook, name, options);
    } finally {
      strings.close();
    }
  });
