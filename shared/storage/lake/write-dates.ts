import { mkdtemp, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { slices } from "../../util/iterables.ts";
import { type Connection, parquetFiles } from "./duckdb.ts";
import { PARQUET_OPTIONS, PARTITION } from "./files.ts";
import { copyToSlices, withinMemory } from "./long-rows.ts";
import { literal } from "./sql.ts";

const DATES_AT_ONCE = 50;
const FEW_POSTS = 1000;

/** DuckDB buffers every date that it is writing, and thousands at once spill to disk, so they go a few at a time. */
async function copyByDate(
  connection: Connection,
  rows: string,
  partitions: readonly string[],
  folder: string,
): Promise<void> {
  const dated = `SELECT *, ${PARTITION} AS date FROM (${rows})`;
  const copy = (query: string, options: string): Promise<unknown> =>
    connection.run(`COPY (${query}) TO ${literal(folder)} (${options}, PARTITION_BY date, APPEND)`);
  if (partitions.length <= DATES_AT_ONCE) {
    await copy(dated, PARQUET_OPTIONS);
    return;
  }
  const made = await connection.runAndReadAll(`CREATE OR REPLACE TABLE lake.dated AS ${dated} ORDER BY date`);
  // Setting up dictionaries costs a small file more than its rows do.
  const isSmall = Number(made.value(0, 0)) / partitions.length < FEW_POSTS;
  for (const dates of slices(partitions.toSorted(), DATES_AT_ONCE)) {
    await copy(
      `FROM lake.dated WHERE date BETWEEN ${literal(dates[0] as string)} AND ${literal(dates.at(-1) as string)}`,
      isSmall ? `${PARQUET_OPTIONS}, DICTIONARY_SIZE_LIMIT 0` : PARQUET_OPTIONS,
    );
  }
}

/** The one file of each partition that has any rows. */
async function wholeFiles(connection: Connection, folder: string): Promise<Map<string, string>> {
  const written = new Map<string, string>();
  for (const name of await readdir(folder)) {
    const pieces = (await readdir(join(folder, name))).map((piece) => join(folder, name, piece));
    let [path] = pieces as [string];
    // Each slice makes a piece, and DuckDB starts another for a date that it had to close.
    if (pieces.length > 1) {
      path = join(folder, name, "whole.parquet");
      await connection.run(`
        COPY (FROM ${parquetFiles(pieces)}) TO ${literal(path)} (${PARQUET_OPTIONS})`);
      for (const piece of pieces) await rm(piece);
    }
    written.set(name.slice("date=".length), path);
  }
  return written;
}

/** Writes the rows into one file for each date, and returns those files by partition. */
export function writeDates(
  connection: Connection,
  rows: string,
  partitions: readonly string[],
  scratch: string,
): Promise<Map<string, string>> {
  async function inNewFolder(fill: (folder: string) => Promise<void>): Promise<Map<string, string>> {
    const folder = await mkdtemp(join(scratch, "posts-"));
    await fill(folder);
    return wholeFiles(connection, folder);
  }
  async function sliceBySlice(folder: string): Promise<void> {
    for (const path of await copyToSlices((sql) => connection.run(sql), rows, scratch)) {
      const slice = `FROM ${parquetFiles([path])}`;
      const dates = await connection.runAndReadAll(`SELECT DISTINCT ${PARTITION} ${slice}`);
      await copyByDate(connection, slice, dates.getRows().map(String), folder);
      await rm(path);
    }
  }
  return withinMemory(
    connection,
    () => inNewFolder((folder) => copyByDate(connection, rows, partitions, folder)),
    () => inNewFolder(sliceBySlice),
  );
}
