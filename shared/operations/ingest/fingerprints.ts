import { isObject, object, withParsed } from "../../platforms/json.ts";
import { everyCell, minuteOf, wholeIdOf, withSingleSpaces } from "../../platforms/table/keys.ts";
import { TableRow } from "../../platforms/table/row.ts";
import { keyHash } from "../../storage/archive/key-index.ts";

/** What a row is recognised by when its table is loaded again: its key, and hashes, which are 0 for what it lacks. */
export interface Fingerprint {
  key: string;
  text: number;
  id: number;
  author: number;
  time: number;
}

export interface KeyedRow {
  key: string;
  row: TableRow;
}

/** Gives nothing for a record that is no row of a file. */
export function keyedRowIn(record: string, map: Record<string, string> | undefined): KeyedRow | undefined {
  if (record === "") return undefined;
  try {
    return withParsed(record, (value) => {
      const { key } = object(object(object(value).tattletale).row);
      return isObject(value) && typeof key === "string" ? { key, row: TableRow.of(value, map) } : undefined;
    });
  } catch {
    // The pipeline rejects it, with its cause.
    return undefined;
  }
}

const hashOf = (text: string | undefined): number => (text ? keyHash(text.normalize()) : 0);

export function fingerprintOf({ key, row }: KeyedRow): Fingerprint {
  const time = minuteOf(row);
  const text = row.cell("text");
  return {
    key,
    // Exports and spreadsheets put an apostrophe before a text that looks like a formula.
    text: hashOf(text && withSingleSpaces(text.replace(/^'+/, ""))),
    id: hashOf(wholeIdOf(row)),
    author: hashOf(row.cell("author")),
    time: hashOf(time && `${time.day} ${time.minute}`),
  };
}

/** The row as a table with only these columns would have it. Their order and letter case make no difference. */
export function inColumns({ names, values }: TableRow, columns: readonly string[]): Pick<TableRow, "names" | "values"> {
  const wanted = new Set(columns.map((name) => name.toLowerCase()));
  const isWanted = (_: unknown, index: number) => wanted.has(names[index]?.toLowerCase() ?? "");
  return { names: names.filter(isWanted), values: values.filter(isWanted) };
}

export const cellsHashOf = (row: Pick<TableRow, "values">): number => hashOf(everyCell(row));
