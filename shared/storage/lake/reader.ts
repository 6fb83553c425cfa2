import { totalmem } from "node:os";
import { setTimeout } from "node:timers/promises";
import type {
  DuckDBDataChunk,
  DuckDBMaterializedResult,
  DuckDBPreparedStatement,
  DuckDBResult,
} from "@duckdb/node-api";
import { COLUMNS } from "../../model/columns.ts";
import type { BlobEntry, Blobs } from "../../ports/blobs.ts";
import { backOff } from "../../util/back-off.ts";
import { digest } from "../../util/digest.ts";
import { InputError, messageOf, UnavailableError } from "../../util/errors.ts";
import { POST_COLUMNS } from "./columns.ts";
import { type Connection, duckdb, type EngineOptions, parquetFiles, withDuckDB } from "./duckdb.ts";
import { describeFiles, fetchFiles, fetchFolder, type LakeFile, postsIn, segmentsIn } from "./files.ts";
import { HANDLES } from "./handle-files.ts";
import { createHandles, withHandles, withMentionedHandles } from "./handles.ts";
import { fetchLabelFiles, LABELS } from "./label-files.ts";
import { createLabels, type Labels } from "./label-views.ts";
import { filesOfPartitions, listFolder, overlaps, POSTS, spanning, type TimeRange, TOMBSTONES } from "./layout.ts";
import { copyToSlices, sortSlices, withinMemory } from "./long-rows.ts";
import { findSuperseded, listFreshKeys, rivalsIn, standingAmong, standingInFiles } from "./newest.ts";
import { SEGMENTS } from "./segments.ts";
import { literal } from "./sql.ts";
import { type Row, toJson, type Value } from "./values.ts";

/** Values for a query's `$name` parameters. Those that it does not name are ignored. */
export type Parameters = Readonly<Record<string, string | number | boolean | null | readonly string[]>>;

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

/** The views `posts`, `topics`, `labels`, `handles` and `revisions` (the posts with `revision`, `shard` and `topics`). */
export interface Lake {
  rows<Shape = Row>(sql: string, parameters?: Parameters): Promise<Shape[]>;
  /** For results of any size. If the lake is read no further, the job will not be started again after this. */
  hold(sql: string, parameters?: Parameters): Promise<Held>;
  /** As `hold`, for whole posts in an order of their columns: memory stays flat however long the posts are. */
  holdSorted(sql: string, order: Order, parameters?: Parameters): Promise<Held>;
  /** Like `hold`, for a query that reads only what is held. It keeps no copy. */
  view(sql: string): Promise<Held>;
  /** The pages of `hold`. */
  pages<Shape = Row>(sql: string, parameters?: Parameters): AsyncIterable<Shape[]>;
  /** A query's `count` rows in any order, as DuckDB's own chunks. It keeps no copy. Run no other query meanwhile. */
  eachChunk(sql: string, parameters: Parameters, count: number, take: (chunk: DuckDBDataChunk) => void): Promise<void>;
  /** From now on, DuckDB spills to disk whatever it cannot hold in so many bytes. */
  spillBeyond(bytes: number): Promise<void>;
  /** Runs `work`, and then frees whatever it held. */
  holdOnlyDuring<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Runs statements that a user wrote, and gives the last one's result, from memory. */
  script(sql: string): Promise<QueryResult>;
  labels: Labels;
  /** The times that the views cover: at first, the `range` that the lake was opened with. */
  range(): TimeRange;
  /** Has the views cover these times too, or else all posts. Call it before any query that looks beyond the filter's times. */
  widen(to?: TimeRange): Promise<void>;
  /** For statements that read only what is held. */
  connection: Connection;
  /** A temporary folder that lasts as long as the job. */
  scratch: string;
}

export interface ReadOptions extends EngineOptions {
  /** For a job that writes labels, which would otherwise be started again by its own writes. */
  withoutLabels?: boolean;
  /** The views have only the posts of this range, and only the files that can hold them are fetched, until it is widened. */
  range?: TimeRange;
  /** For a job that brings its own rows: nothing is fetched, and the views are empty. */
  isEmpty?: boolean;
}

interface Listing {
  segments: LakeFile[];
  /** Those of the range. */
  posts: LakeFile[];
  allPosts: BlobEntry[];
  tombstones: LakeFile[];
  handles: LakeFile[];
  labels: LakeFile[];
}

/** For errors in SQL that a user wrote: DuckDB's message is the best there is. */
export function blameQuery(cause: unknown): never {
  throw cause instanceof LakeChanged ? cause : new InputError(messageOf(cause), { cause });
}

class LakeChanged extends Error {}

const ATTEMPTS = 40;
const LONGEST_PAUSE_MS = 5000;

const EMPTY: Listing = { segments: [], posts: [], allPosts: [], tombstones: [], handles: [], labels: [] };

/**
 * The segments are listed after the Parquet files, which `isAsListed` later finds unchanged. So at that moment the files
 * were as listed, and any fold that was part way through them still had its segments, since it deletes those last.
 */
async function listLake(blobs: Blobs, { withoutLabels, range = {} }: ReadOptions): Promise<Listing> {
  const [allPosts, allTombstones] = await Promise.all([listFolder(blobs, POSTS), listFolder(blobs, TOMBSTONES)]);
  const segments = await fetchFolder(blobs, SEGMENTS);
  const inRange = allPosts.filter((file) => overlaps(file, range));
  const posts = segments && (await fetchFiles(blobs, POSTS, allPosts, inRange));
  const tombstones = posts && (await fetchFiles(blobs, TOMBSTONES, allTombstones));
  const handles = tombstones && (await fetchFolder(blobs, HANDLES));
  const labels = handles && (withoutLabels ? [] : await fetchLabelFiles(blobs, LABELS));
  if (!segments || !posts || !tombstones || !handles || !labels) throw new LakeChanged();
  return { segments, posts, allPosts, tombstones, handles, labels };
}

async function isAsListed(
  blobs: Blobs,
  folder: string,
  files: readonly BlobEntry[],
  range: TimeRange = {},
): Promise<boolean> {
  const now = (await listFolder(blobs, folder)).filter((file) => overlaps(file, range));
  return (
    now.length === files.length &&
    now.every(({ name, etag }, at) => files[at]?.name === name && files[at].etag === etag)
  );
}

async function stillThere(blobs: Blobs, folder: string, files: readonly BlobEntry[]): Promise<boolean> {
  if (files.length === 0) return true;
  const now = new Map((await blobs.list(folder)).map(({ name, etag }) => [name, etag]));
  return files.every(({ name, etag }) => now.get(name) === etag);
}

/** Makes, or makes again, the view of the posts that every other view reads. */
async function defineStored(
  connection: Connection,
  { segments, posts, tombstones }: Listing,
  { since, until }: TimeRange,
): Promise<void> {
  const files = await describeFiles(connection, posts, tombstones);
  let rows = `FROM ${postsIn(files)}`;
  if (segments.length > 0) {
    const touched = filesOfPartitions(files, await listFreshKeys(connection));
    await findSuperseded(connection, rivalsIn(touched, tombstones));
    rows = `${await standingInFiles(connection, files)} UNION ALL ${standingAmong("lake.fresh")}`;
  }
  if (since) rows = `FROM (${rows}) WHERE created_at >= ${literal(since)}::TIMESTAMPTZ`;
  if (until) rows = `FROM (${rows}) WHERE created_at < ${literal(until)}::TIMESTAMPTZ`;
  await connection.run(`CREATE OR REPLACE VIEW lake.stored AS ${rows}`);
}

async function createViews(
  connection: Connection,
  listing: Listing,
  range: TimeRange,
  scratch: string,
): Promise<Labels> {
  const { segments, handles, labels } = listing;
  await connection.run("SET parquet_metadata_cache = true; CREATE SCHEMA lake");
  if (segments.length > 0) {
    const run = (sql: string): Promise<unknown> => connection.run(sql);
    const fresh = `FROM ${segmentsIn(segments)}`;
    await withinMemory(
      connection,
      () => run(`CREATE TABLE lake.fresh AS ${fresh}`),
      async () => run(`CREATE VIEW lake.fresh AS FROM ${parquetFiles(await copyToSlices(run, fresh, scratch))}`),
    );
  }
  await defineStored(connection, listing, range);
  const columns = POST_COLUMNS.map((name) =>
    name !== "key" && COLUMNS[name].type === "JSON" ? `${name}::JSON AS ${name}` : name,
  );
  await createHandles(connection, handles);
  const hasHandles = handles.length > 0;
  await connection.run(`CREATE VIEW lake.named AS ${hasHandles ? withHandles("lake.stored") : "FROM lake.stored"}`);
  const unlabelled = hasHandles ? withMentionedHandles("lake.named", "lake.stored") : "FROM lake.stored";
  // An export filters and pseudonymises by replacing `revisions`, so every other view must read that one.
  await connection.run(`
    CREATE VIEW revisions AS ${unlabelled};
    CREATE VIEW posts AS SELECT ${columns.join(", ")} FROM revisions;
    CREATE VIEW topics AS
      SELECT post_id, topic, 1 + contains(topic, ' ')::INTEGER AS words, created_at, kind, country, sentiment, vulgar, key
      FROM (
        SELECT key, id AS post_id, unnest(topics) AS topic, created_at, kind, country, sentiment, swear_count > 0 AS vulgar
        FROM revisions)`);
  return createLabels(connection, labels, unlabelled);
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
  for await (const chunk of chunksOf(result, count)) {
    const { rowCount } = chunk;
    for (let index = 0; index < rowCount; ) {
      const page: Shape[] = [];
      for (let bytes = 0; index < rowCount && bytes < PAGE_BYTES; index++) {
        const row = chunk.convertRowValues<Value>(index, toJson);
        for (const cell of row) bytes += sizeOf(cell);
        page.push(Object.fromEntries(row.map((cell, at) => [names[at], cell])) as Shape);
      }
      yield page;
    }
  }
}

const columnsOf = (result: DuckDBResult): Column[] =>
  result.deduplicatedColumnNames().map((name, at) => ({ name, type: String(result.columnType(at)) }));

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

async function readOnce<Result>(
  blobs: Blobs,
  job: (lake: Lake) => Promise<Result>,
  options: ReadOptions,
): Promise<Result> {
  const listing = options.isEmpty ? EMPTY : await listLake(blobs, options);
  let { range = {} } = options;
  let widening = Promise.resolve();
  let unconfirmed = true;
  let tables = 0;
  const heldNow: string[] = [];

  async function confirm(): Promise<void> {
    if (!unconfirmed || options.isEmpty) return;
    const same = await Promise.all([
      isAsListed(blobs, POSTS, listing.posts, range),
      isAsListed(blobs, TOMBSTONES, listing.tombstones),
      stillThere(blobs, LABELS, listing.labels),
    ]);
    if (same.includes(false)) throw new LakeChanged();
    unconfirmed = false;
  }

  return withDuckDB(options, async (connection, scratch) => {
    const labels = await createViews(connection, listing, range, scratch).catch(async (error: unknown) => {
      await confirm();
      // A segment that has gone may be back already, under the same name, so the error is asked too.
      const gone = /No files found|No such file|cannot find the file/i.test(String(error));
      throw gone || !(await stillThere(blobs, SEGMENTS, listing.segments)) ? new LakeChanged() : error;
    });

    async function widen(to: TimeRange): Promise<void> {
      const wider = spanning(range, to);
      if (wider.since === range.since && wider.until === range.until) return;
      const wanted = listing.allPosts.filter((file) => overlaps(file, wider));
      const posts = await fetchFiles(blobs, POSTS, listing.allPosts, wanted);
      if (!posts) throw new LakeChanged();
      [listing.posts, range, unconfirmed] = [posts, wider, true];
      await defineStored(connection, listing, range);
    }

    async function query<Shape>(sql: string, parameters: Parameters = {}): Promise<Shape[]> {
      unconfirmed = true;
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
      await confirm();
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

    const eachChunk: Lake["eachChunk"] = async (sql, parameters, count, take) => {
      unconfirmed = true;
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

    let mayBeLimited = !options.lean;
    async function spillBeyond(bytes: number): Promise<void> {
      if (!mayBeLimited) return;
      // Once only, since `withinMemory` may have had to lift the limit.
      mayBeLimited = false;
      const available = Math.min(totalmem(), process.constrainedMemory() || Infinity);
      await connection.run(`SET memory_limit = '${Math.floor(Math.min(bytes, available / 2))}B'`);
    }

    async function script(sql: string): Promise<QueryResult> {
      unconfirmed = true;
      const result = await runEach(connection, sql).catch(blameQuery);
      await confirm();
      return { columns: columnsOf(result), count: result.rowCount, pages: () => pagesOf(result, result.rowCount) };
    }

    async function* pages<Shape>(sql: string, parameters?: Parameters): AsyncIterable<Shape[]> {
      yield* (await hold(sql, parameters)).pages<Shape>();
    }

    // A file replaced under a query can give a wrong answer or an error: neither counts.
    return job({
      rows,
      hold,
      holdSorted,
      holdOnlyDuring,
      eachChunk,
      spillBeyond,
      view: (sql) => keep("VIEW", sql),
      pages,
      script,
      labels,
      range: () => range,
      widen: (to = {}) => (widening = widening.then(() => widen(to))),
      connection,
      scratch,
    }).finally(confirm);
  });
}

/** Runs `job` on the lake as it stands. If a compaction gets in its way, the job is run again from the start. */
export async function readLake<Result>(
  blobs: Blobs,
  job: (lake: Lake) => Promise<Result>,
  options: ReadOptions = {},
): Promise<Result> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    try {
      return await readOnce(blobs, job, options);
    } catch (error) {
      if (!(error instanceof LakeChanged)) throw error;
      await setTimeout(backOff(10, attempt + 1, LONGEST_PAUSE_MS));
    }
  }
  throw new UnavailableError("The lake kept changing while it was read. Try again when compaction has finished.");
}

/** Changes whenever the lake does, and costs only a listing. */
export async function lakeStamp(blobs: Blobs): Promise<string> {
  const listings: BlobEntry[][] = [];
  for (const folder of [SEGMENTS, POSTS, HANDLES, LABELS]) listings.push(await blobs.list(folder));
  return digest(JSON.stringify(listings));
}
