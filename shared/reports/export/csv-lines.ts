// Posts as CSV, with each line made by DuckDB. That is several times faster than `csv.ts`, and gives the same cells.
// It is only for the types that posts and labels have, since DuckDB spells others in its own way.
import type { Column, Lake, Parameters } from "../../storage/lake/reader.ts";
import { identifier, literal } from "../../storage/lake/sql.ts";
import { FORMULA, headerOf, NEGATIVE_NUMBER } from "./csv.ts";

const inQuotes = (text: string): string => `'"' || replace(${text}, '"', '""') || '"'`;

function quotedIfNeeded(text: string): string {
  const isNeeded = [...',"\r\n'].map((character) => `contains(${text}, chr(${character.charCodeAt(0)}))`).join(" OR ");
  return `if(${isNeeded}, ${inQuotes(text)}, ${text})`;
}

/** Looking at the first character first spares most cells the patterns. */
function textCell(text: string, mayBeNumber: boolean): string {
  // DuckDB would make a join of each IN.
  const mayBeFormula = `list_contains([${[..."'=+-@\t\r"].map((first) => first.charCodeAt(0))}], ascii(${text}))`;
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

/** The CSV of a query's `count` rows, in rising order of the columns `by`. */
export async function csvLines(
  lake: Lake,
  {
    sql,
    parameters,
    columns,
    count,
  }: { sql: string; parameters: Parameters; columns: readonly Column[]; count: number },
  by: readonly string[],
): Promise<AsyncIterable<string | Buffer>> {
  const line = `concat(${columns.map(cellOf).join(", ',', ")}, chr(10))`;
  const lines = await lake.holdLines(`SELECT ${by}, ${line} AS line FROM (${sql})`, parameters, count, by);
  async function* content(): AsyncIterable<string | Buffer> {
    yield headerOf(columns);
    yield* lines;
  }
  return content();
}
