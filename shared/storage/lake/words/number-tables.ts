// Hands DuckDB what a pass over the word indexes has found.
import type { DuckDBVector } from "@duckdb/node-api";
import { type Connection, duckdb } from "../duckdb.ts";

const CHUNK_ROWS = 2048;

let tables = 0;

/** Makes an empty table, and gives its name within the schema `lake`. */
export async function createTable(connection: Connection, columns: string): Promise<string> {
  const name = `from_indexes_${++tables}`;
  await connection.run(`CREATE TABLE lake.${name} (${columns})`);
  return name;
}

export const PLACED_ROWS = "index_row INTEGER, place INTEGER";

/** Adds to a table of `PLACED_ROWS` whatever `find` finds. There may be millions, so they go a chunk at a time. */
export async function addPlacedRows(
  connection: Connection,
  table: string,
  find: (add: (row: number, place: number) => void) => Promise<void> | void,
): Promise<void> {
  const appender = await connection.createAppender(table, "lake");
  const chunk = duckdb.DuckDBDataChunk.create([duckdb.INTEGER, duckdb.INTEGER], CHUNK_ROWS);
  const rows = chunk.getColumnVector(0) as DuckDBVector<number>;
  const places = chunk.getColumnVector(1) as DuckDBVector<number>;
  let count = 0;
  function flush(): void {
    rows.flush();
    places.flush();
    chunk.rowCount = count;
    appender.appendDataChunk(chunk);
    count = 0;
  }
  try {
    await find((row, place) => {
      rows.setItem(count, row);
      places.setItem(count, place);
      if (++count === CHUNK_ROWS) flush();
    });
    flush();
  } finally {
    appender.closeSync();
  }
}
