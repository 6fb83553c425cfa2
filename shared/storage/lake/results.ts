// Takes a result out of DuckDB, a piece at a time.
import type { DuckDBDataChunk, DuckDBResult } from "@duckdb/node-api";
import { cellReader } from "./cells.ts";
import type { Row, Value } from "./values.ts";

export interface Column {
  name: string;
  /** DuckDB's name for it, such as `BIGINT` or `VARCHAR[]`. */
  type: string;
}

/** A query's result, which no later change to the lake can disturb. */
export interface QueryResult {
  columns: Column[];
  count: number;
  /** Its rows in order, a few megabytes at a time. Run no other query meanwhile. */
  pages<Shape = Row>(): AsyncIterable<Shape[]>;
}

/** Roughly the bytes of a page, which is copied a few times on its way out. */
const PAGE_BYTES = 4e6;

const sizeOf = (cell: Value): number =>
  typeof cell === "string" ? cell.length : Array.isArray(cell) ? 32 * cell.length : 8;

/** DuckDB's own pieces of a result that should have `count` rows. */
export async function* chunksOf(result: DuckDBResult, count: number): AsyncIterable<DuckDBDataChunk> {
  let left = count;
  for await (const chunk of result) {
    left -= chunk.rowCount;
    yield chunk;
  }
  // A stream that fails just ends.
  if (left > 0) throw new Error(`DuckDB stopped ${left} rows short of the result.`);
}

export async function* pagesOf<Shape>(result: DuckDBResult, count: number): AsyncIterable<Shape[]> {
  const names = result.deduplicatedColumnNames();
  const types = result.columnTypes();
  // A copy of it has every name as its own, even `__proto__`.
  const emptyRow: Row = Object.fromEntries(names.map((name) => [name, null]));
  for await (const chunk of chunksOf(result, count)) {
    const { rowCount } = chunk;
    const readers = types.map((type, column) => cellReader(chunk, column, type));
    for (let index = 0; index < rowCount; ) {
      const page: Shape[] = [];
      for (let bytes = 0; index < rowCount && bytes < PAGE_BYTES; index++) {
        const row = { ...emptyRow };
        for (let column = 0; column < readers.length; column++) {
          const cell = (readers[column] as (typeof readers)[number])(index);
          bytes += sizeOf(cell);
          row[names[column] as string] = cell;
        }
        page.push(row as Shape);
      }
      yield page;
    }
  }
}

export const columnsOf = (result: DuckDBResult): Column[] =>
  result.deduplicatedColumnNames().map((name, at) => ({ name, type: String(result.columnType(at)) }));
