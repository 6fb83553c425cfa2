import { Readable } from "node:stream";
import { escapeUTF8 } from "entities";
import { ZipFile } from "yazl";
import type { Column, QueryResult } from "../../storage/lake/reader.ts";
import { textOf, type Value } from "../../storage/lake/values.ts";
import { DAY } from "../../util/durations.ts";
import { InputError } from "../../util/errors.ts";
import { figure } from "../notes.ts";

const MOST_ROWS = 1_048_575;
const LONGEST_CELL = 32_767;
/** Excel keeps 15 digits. */
const LARGEST_EXACT = 1e15;
/** Excel's day numbers are right from 1 March 1900, and 1970 begins on day 25,569. */
const FIRST_DAY = 61;
const DAY_OF_1970 = 25_569;

const XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = "http://schemas.openxmlformats.org";
const SPREADSHEET = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;

const relationships = (...targets: [type: string, target: string][]): string =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${targets
    .map(([type, target]) => `<Relationship Id="${type}" Type="${RELATIONS}/${type}" Target="${target}"/>`)
    .join("")}</Relationships>`;

const override = (part: string, type: string): string =>
  `<Override PartName="/xl/${part}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;

/** Style 1 is text that stays text even when the cell is edited; style 2 is a time. */
const FIXED_PARTS = {
  "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
${override("workbook", "sheet.main")}${override("worksheets/sheet1", "worksheet")}${override("styles", "styles")}</Types>`,
  "_rels/.rels": relationships(["officeDocument", "xl/workbook.xml"]),
  "xl/_rels/workbook.xml.rels": relationships(["worksheet", "worksheets/sheet1.xml"], ["styles", "styles.xml"]),
  "xl/workbook.xml": `<workbook ${SPREADSHEET} xmlns:r="${RELATIONS}">
<sheets><sheet name="Tattletale" sheetId="1" r:id="worksheet"/></sheets></workbook>`,
  "xl/styles.xml": `<styleSheet ${SPREADSHEET}>
<numFmts count="1"><numFmt numFmtId="164" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>
<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>
<cellXfs count="3"><xf numFmtId="0"/><xf numFmtId="0" quotePrefix="1"/><xf numFmtId="164" applyNumberFormat="1"/></cellXfs>
</styleSheet>`,
};

const lettersOf = (index: number): string =>
  (index < 26 ? "" : lettersOf(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

/** The format spells what XML cannot hold as `_x0007_`, so text that looks like that is itself escaped. */
const escaped = (text: string): string =>
  escapeUTF8(text)
    .replace(
      /_(?=x[\da-fA-F]{4})|[^\t\n\r -\ufffd]/g,
      (unit) => `_x${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`,
    )
    .replaceAll("\r", "&#13;");

function cellOf(value: Value | undefined, { name, type }: Column, place: string): string {
  if (value === null || value === undefined) return "";
  if (typeof value === "boolean") return `<c r="${place}" t="b"><v>${Number(value)}</v></c>`;
  if (typeof value === "number" && (type === "DOUBLE" || Math.abs(value) < LARGEST_EXACT)) {
    return `<c r="${place}"><v>${value}</v></c>`;
  }
  const text = textOf(value);
  const day = /^(?:TIMESTAMP[^[]*|DATE)$/.test(type) ? Date.parse(text) / DAY + DAY_OF_1970 : 0;
  if (day >= FIRST_DAY) return `<c r="${place}" s="2"><v>${day}</v></c>`;
  if (text.length > LONGEST_CELL) {
    throw new InputError(
      `Cell ${place} (${name}) is longer than the ${figure(LONGEST_CELL)} characters that xlsx allows; export CSV instead.`,
    );
  }
  return `<c r="${place}" s="1" t="inlineStr"><is><t xml:space="preserve">${escaped(text)}</t></is></c>`;
}

async function* sheetOf({ columns, pages }: QueryResult): AsyncIterable<string> {
  const letters = columns.map((_, index) => lettersOf(index));
  let number = 0;
  const rowOf = (cell: (column: Column, place: string) => string): string =>
    `<row r="${++number}">${columns.map((column, index) => cell(column, `${letters[index]}${number}`)).join("")}</row>`;
  yield `${XML}<worksheet ${SPREADSHEET}><sheetViews><sheetView workbookViewId="0">
<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
<cols><col min="1" max="${columns.length}" width="21" customWidth="1"/></cols><sheetData>`;
  yield rowOf(({ name }, place) => cellOf(name, { name, type: "VARCHAR" }, place));
  for await (const page of pages()) {
    yield page.map((row) => rowOf((column, place) => cellOf(row[column.name], column, place))).join("");
  }
  yield "</sheetData></worksheet>";
}

/** `longest` is the length of the longest text, where that is known before the cells are written. */
export function refuseOverlargeSheet(rows: number, longest = 0): void {
  if (rows > MOST_ROWS) {
    throw new InputError(
      `The result has ${figure(rows)} rows and xlsx holds ${figure(MOST_ROWS)}; narrow the filter, or export CSV or Parquet.`,
    );
  }
  if (longest > LONGEST_CELL) {
    throw new InputError(
      `A post is longer than the ${figure(LONGEST_CELL)} characters that xlsx allows in a cell; export CSV instead.`,
    );
  }
}

/** Strings are written in their cells, so nothing grows with the number of rows. */
export async function* xlsx(result: QueryResult): AsyncIterable<Buffer> {
  refuseOverlargeSheet(result.count);
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  for (const [name, xml] of Object.entries(FIXED_PARTS)) zip.addBuffer(Buffer.from(XML + xml), name);
  const sheet = Readable.from(sheetOf(result), { objectMode: false }).on("error", (error) => output.destroy(error));
  zip.addReadStream(sheet, "xl/worksheets/sheet1.xml", { compressionLevel: 3 });
  zip.end();
  try {
    yield* output;
  } finally {
    // If the reader stops early, a page may still be on its way from DuckDB, which must not be closed under it.
    if (!sheet.closed) await new Promise((resolve) => sheet.once("close", resolve).destroy());
  }
}
