// The ways in which a job runs SQL on the lake's views, and keeps the results.
import { totalmem } from "node:os";
import { join } from "node:path";
import type { DuckDBDataChunk, DuckDBMaterializedResult, DuckDBPreparedStatement } from "@duckdb/node-api";
import { InputError, messageOf } from "../../util/errors.ts";
import { type Connection, duckdb, type EngineOptions, parquetFiles } from "./duckdb.ts";
import { LineSorter } from "./line-sorter.ts";
import { LakeChanged } from "./listing.ts";
import { copyToSlices, sortSlices, withinMemory } from "./long-rows.ts";
import { chunksOf, columnsOf, pagesOf, type QueryResult } from "./results.ts";
import { TextCells } from "./text-cells.ts";
import { type Row, toJson, type Value } from "./values.ts";

/** Values for a query's `$name` parameters. Those that it does not name are ignored. */
export type Parameters = Readonly<Record<string, string | number | boolean | null | readonly string[]>>;

/** A result that DuckDB keeps, on disk if it is large. */
export interface Held extends QueryResult {
  /** Its name in further queries. */
  table: string;
}

export interface Order {
  /** What follows ORDER BY. */
  by: string;
  limit?: number;
}

export interface Queries {
  rows<Shape = Row>(sql: string, parameters?: Parameters): Promise<Shape[]>;
  /** For results of any size. If the lake is read no further, the job will not be started again after this. */
  hold(sql: string, parameters?: Parameters): Promise<Held>;
  /** As `hold`, for whole posts in an order of their columns: memory stays flat however long the posts are. */
  holdSorted(sql: string, order: Order, parameters?: Parameters): Promise<Held>;
  /** Holds the `line` of each of a query's `count` rows, in rising order of the columns `by`, and gives their bytes. */
  holdLines(sql: string, parameters: Parameters, count: number, by: readonly string[]): Promise<AsyncIterable<Buffer>>;
  /** Like `hold`, for a query that reads only what is held. It keeps no copy. */
  view(sql: string): Promise<Held>;
  /** The pages of `hold`. */
  pages<Shape = Row>(sql: string, parameters?: Parameters): AsyncIterable<Shape[]>;
  /** A query's `count` rows in any order, as DuckDB's own chunks. It keeps no copy. Run no other query meanwhile. */
  eachChunk(sql: string, parameters: Parameters, count: number, take: (chunk: DuckDBDataChunk) => void): Promise<void>;
  /** Resolves once the query is running, so that this thread can work meanwhile. Run no other query until it ends. */
  start(sql: string, parameters: Parameters): Promise<{ result: Promise<DuckDBMaterializedResult> }>;
  /** From now on, DuckDB spills to disk whatever it cannot hold in so many bytes. A `lean` lake keeps its own limit. */
  spillBeyond(bytes: number): Promise<void>;
  /** Runs `work`, and then frees whatever it held. */
  holdOnlyDuring<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Runs statements that a user wrote, and gives the last one's result, from memory. */
  script(sql: string): Promise<QueryResult>;
}

/** Keeps track of whether what has been read from the lake's files can be trusted. */
export interface Watch {
  /** Says that the files are about to be read. */
  reading(): void;
  /** Throws `LakeChanged` if they changed while they were read. */
  confirm(): Promise<void>;
}

/** For errors in SQL that a user wrote: DuckDB's message is the best there is. */
export function blameQuery(cause: unknown): never {
  throw cause instanceof LakeChanged ? cause : new InputError(messageOf(cause), { cause });
}

function bind(statement: DuckDBPreparedStatement, parameters: Parameters): DuckDBPreparedStatement {
  for (let index = 1; index <= statement.parameterCount; index++) {
    const name = statement.parameterName(index);
    const value = Object.hasOwn(parameters, name) ? parameters[name] : undefined;
    if (Array.isArray(value)) statement.bindList(index, value, duckdb.LIST(duckdb.VARCHAR));
    else if (value !== undefined) statement.bind({ [name]: value as Exclude<typeof value, readonly string[]> });
  }
  return statement;
}

/** Given several queries at once, DuckDB answers with the first. */
async function runEach(connection: Connection, sql: string): Promise<DuckDBMaterializedResult> {
  const statements = await connection.extractStatements(sql).catch(() => undefined);
  // Run whole, a statement that fails gets DuckDB's own message, with its place marked.
  if (!statements || statements.count < 2) return connection.run(sql);
  for (let at = 0; ; at++) {
    const statement = await statements.prepare(at);
    const result = await statement.run().finally(() => statement.destroySync());
    if (at === statements.count - 1) return result;
  }
}

export function queriesOn(connection: Connection, scratch: string, watch: Watch, { lean }: EngineOptions): Queries {
  let tables = 0;
  const heldNow: string[] = [];

  async function query<Shape>(sql: string, parameters: Parameters = {}): Promise<Shape[]> {
    watch.reading();
    const statement = bind(await connection.prepare(sql), parameters);
    const result = await statement.runAndReadAll().finally(() => statement.destroySync());
    return result.convertRowObjects<Value>(toJson) as Shape[];
  }

  const rows = <Shape>(sql: string, parameters?: Parameters): Promise<Shape[]> =>
    withinMemory(connection, () => query<Shape>(sql, parameters));

  async function keep(as: "TABLE" | "VIEW", sql: string, parameters?: Parameters): Promise<Held> {
    const table = `lake.held_${++tables}`;
    await query(`CREATE ${as} ${table} AS ${sql}`, parameters);
    heldNow.push(`${as} ${table}`);
    await watch.confirm();
    const count = Number((await connection.runAndReadAll(`SELECT count(*) FROM ${table}`)).value(0, 0));
    const columns = columnsOf(await connection.run(`FROM ${table} LIMIT 0`));
    async function* pages<Shape>(): AsyncIterable<Shape[]> {
      yield* pagesOf<Shape>(await connection.stream(`FROM ${table}`), count);
    }
    return { table, columns, count, pages };
  }

  const hold = (sql: string, parameters?: Parameters): Promise<Held> =>
    withinMemory(connection, () => keep("TABLE", sql, parameters));

  function holdSorted(sql: string, { by, limit }: Order, parameters?: Parameters): Promise<Held> {
    const first = limit ? `LIMIT ${limit}` : "";
    async function sliceBySlice(): Promise<Held> {
      const slices = await copyToSlices((copy) => query(copy, parameters), sql, scratch);
      const sorted = await sortSlices(connection, slices, by, scratch);
      return keep("VIEW", `FROM ${parquetFiles(sorted.length > 0 ? sorted : slices)} ${first}`);
    }
    return withinMemory(
      connection,
      () => keep("TABLE", `FROM (${sql}) ORDER BY ${by} ${first}`, parameters),
      sliceBySlice,
    );
  }

  async function holdOnlyDuring<Value>(work: () => Promise<Value>): Promise<Value> {
    const before = heldNow.length;
    const value = await work();
    for (const held of heldNow.splice(before).reverse()) await connection.run(`DROP ${held}`);
    return value;
  }

  const eachChunk: Queries["eachChunk"] = async (sql, parameters, count, take) => {
    watch.reading();
    const wasOrdered = (await connection.runAndReadAll("SELECT current_setting('preserve_insertion_order')")).value(
      0,
      0,
    );
    await connection.run("SET preserve_insertion_order = false");
    const statement = bind(await connection.prepare(sql), parameters);
    try {
      for await (const chunk of chunksOf(await statement.stream(), count)) take(chunk);
    } finally {
      statement.destroySync();
      await connection.run(`SET preserve_insertion_order = ${wasOrdered}`);
    }
  };

  const holdLines: Queries["holdLines"] = (sql, parameters, count, by) =>
    withinMemory(connection, async () => {
      const sorter = new LineSorter(join(scratch, `lines-${++tables}`));
      const key = `create_sort_key(${by.map((column) => `${column}, 'ASC NULLS LAST'`)})`;
      await eachChunk(`SELECT ${key}, line FROM (${sql})`, parameters, count, (chunk) => {
        const [keys, lines] = [TextCells.inColumn(chunk, 0), TextCells.inColumn(chunk, 1)];
        for (let row = 0, { rowCount } = chunk; row < rowCount; row++)
          sorter.add(keys.textAt(row, "latin1") as string, lines.bytesAt(row));
      });
      await watch.confirm();
      return sorter.sorted();
    });

  const start: Queries["start"] = async (sql, parameters) => {
    watch.reading();
    const statement = bind(await connection.prepare(sql), parameters);
    return { result: statement.run().finally(() => statement.destroySync()) };
  };

  let mayBeLimited = !lean;
  async function spillBeyond(bytes: number): Promise<void> {
    if (!mayBeLimited) return;
    // Once only, since `withinMemory` may have had to lift the limit.
    mayBeLimited = false;
    const available = Math.min(totalmem(), process.constrainedMemory() || Infinity);
    await connection.run(`SET memory_limit = '${Math.floor(Math.min(bytes, available / 2))}B'`);
  }

  async function script(sql: string): Promise<QueryResult> {
    watch.reading();
    const result = await runEach(connection, sql).catch(blameQuery);
    await watch.confirm();
    return { columns: columnsOf(result), count: result.rowCount, pages: () => pagesOf(result, result.rowCount) };
  }

  async function* pages<Shape>(sql: string, parameters?: Parameters): AsyncIterable<Shape[]> {
    yield* (await hold(sql, parameters)).pages<Shape>();
  }

  const view = (sql: string): Promise<Held> => keep("VIEW", sql);

  return { rows, hold, holdSorted, holdLines, holdOnlyDuring, eachChunk, start, spillBeyond, view, pages, script };
}
