import { availableParallelism } from "node:os";
import { join } from "node:path";
import type * as DuckDB from "@duckdb/node-api";
import { loadLibrary } from "../../util/late-libraries.ts";
import { withScratch } from "./scratch.ts";
import { literal } from "./sql.ts";

/** Required, since importing makes Node scan each of the package's many files for exports first. */
export const duckdb: typeof DuckDB = loadLibrary("@duckdb/node-api");

export type Connection = DuckDB.DuckDBConnection;

export interface EngineOptions {
  /** Keeps memory flat by spilling to disk early, for jobs that pass every post through. */
  lean?: boolean;
}

const LEAN = { memory_limit: "384MB", threads: String(Math.min(2, availableParallelism())) };

/** Lends an empty in-memory database, and a temporary folder that goes with it. */
export function withDuckDB<Result>(
  { lean }: EngineOptions,
  use: (connection: Connection, scratch: string) => Promise<Result>,
): Promise<Result> {
  return withScratch(async (scratch) => {
    const instance = await duckdb.DuckDBInstance.create(":memory:", {
      autoinstall_known_extensions: "false",
      autoload_known_extensions: "false",
      custom_extension_repository: scratch,
      // Reading ahead takes 32 MB for each small segment, and runs out of memory.
      read_ahead_depth: "0",
      temp_directory: join(scratch, "spill"),
      ...(lean && LEAN),
    });
    const connection = await instance.connect();
    try {
      await connection.run(`
        SET TimeZone = 'UTC';
        SET Calendar = 'gregorian';
        -- Every file is local, and with thousands of small ones prefetching triples the time.
        SET disable_parquet_prefetching = true`);
      return await use(connection, scratch);
    } finally {
      connection.closeSync();
      instance.closeSync();
    }
  });
}

/** A list of exactly these files: DuckDB takes any path that it reads as a pattern. */
export const fileList = (paths: readonly string[]): string =>
  `[${paths.map((path) => literal(path.replace(/[*?[]/g, "[$&]"))).join(", ")}]`;

/** SQL for the rows of these files, with no column taken from a folder's name. */
export const parquetFiles = (paths: readonly string[]): string =>
  `read_parquet(${fileList(paths)}, hive_partitioning = false)`;
