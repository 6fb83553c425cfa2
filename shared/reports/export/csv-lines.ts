// Posts as CSV, with each line made by DuckDB. That is several times faster than `csv.ts`, and gives the same cells.
// It is only for the types that posts and labels have, since DuckDB spells others in its own way.
import type { Column, Lake, Order, Parameters } from "../../storage/lake/reader.ts";
import { identifier, literal } from "../../storage/lake/sql.ts";
import { FORMULA, headerOf, NEGATIVE_NUMBER } from "./csv.ts";

const inQuotes = (text: string): string => `'"' || replace(${text}, '"', '""') || '"'`;

function quotedIfNeeded(text: string): string {
  const isNeeded = [...',"\r\n'].map((character) => `contains(${text}, chr(${character.charCodeAt(0)}))`).join(" OR ");
  return `if(${isNeeded}, ${inQuotes(text)}, ${text})`;
}

/** Looking at the first character first spares most cells the patterns. */
function textCell(text: string, mayBeNumber: boolean): string {
  const mayBeFormula = `ascii(${text}) IN (${[..."'=+-@\t\r"].map((first) => first.charCodeAt(0))})`;
  const matches = ({ source }: RegExp): string => `regexp_matches(${text}, ${literal(source)})`;
  const isFormula = `${matches(FORMULA)} ${mayBeNumber ? `AND NOT ${matches(NEGATIVE_NUMBER)}` : ""}`;
  return `if(if(${mayBeFormula}, ${isFormula}, false), ${quotedIfNeeded(`'''' || ${text}`)}, ${quotedIfNeeded(text)})`;
}

function cellOf({ name, type }: Column): string {
  const cell = identifier(name);
  if (type === "VARCHAR" || type === "VARIANT") return textCell(cell, type === "VARIANT");
  if (type.endsWith("[]")) return `if(len(${cell}) = 0, '[]', ${inQuotes(`to_json(${cell})::VARCHAR`)})`;
  if (type === "DOUBLE")
    return `if(${cell} = floor(${cell}) AND abs(${cell}) < 1e18, ${cell}::BIGINT::VARCHAR, ${cell}::JSON::VARCHAR)`;
  if (type === "TIMESTAMP WITH TIME ZONE")
    return `strftime(make_timestamp(epoch_us(${cell})), '%Y-%m-%dT%H:%M:%S.%gZ')`;
  return cell;
}

/** The lines are made before they are sorted, since one text moves much faster than forty cells. `order` is a plain list of columns. */
export async function csvLines(
  lake: Lake,
  { sql, columns }: { sql: string; columns: readonly Column[] },
  order: Order,
  parameters: Parameters,
): Promise<{ rows: number; content: AsyncIterable<string> }> {
  const line = `concat(${columns.map(cellOf).join(", ',', ")}, chr(10))`;
  const sorted = await lake.holdSorted(`SELECT ${order.by}, ${line} AS line FROM (${sql})`, order, parameters);
  const lines = await lake.view(`SELECT line FROM ${sorted.table}`);
  async function* content(): AsyncIterable<string> {
    yield headerOf(columns);
    for await (const page of lines.pages<{ line: string }>()) yield page.map((row) => row.line).join("");
  }
  return { rows: lines.count, content: content() };
}
