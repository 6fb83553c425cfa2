// The views that queries read, made from a listing of the lake's files.
import { COLUMNS } from "../../model/columns.ts";
import { POST_COLUMNS } from "./columns.ts";
import { type Connection, parquetFiles } from "./duckdb.ts";
import { describeFiles, postsIn, segmentsIn } from "./files.ts";
import { createHandles, withHandles, withMentionedHandles } from "./handles.ts";
import { createLabels, type Labels } from "./label-views.ts";
import { filesOfPartitions, type TimeRange } from "./layout.ts";
import type { Listing } from "./listing.ts";
import { copyToSlices, withinMemory } from "./long-rows.ts";
import { findSuperseded, listFreshKeys, rivalsIn, standingAmong, standingInFiles } from "./newest.ts";
import { literal } from "./sql.ts";
import { inNoIndex, withIndexRows } from "./words/index-rows.ts";
import type { IndexedParts } from "./words/indexed-parts.ts";

/** Makes, or makes again, the view of the posts that every other view reads. */
export async function defineStored(
  connection: Connection,
  { segments, posts, tombstones }: Listing,
  { since, until }: TimeRange,
  indexed?: IndexedParts,
): Promise<void> {
  const files = await describeFiles(connection, posts, tombstones);
  const inFiles = indexed?.isOpen ? withIndexRows(files, indexed) : postsIn(files);
  let rows = `FROM ${inFiles}`;
  if (segments.length > 0) {
    const touched = filesOfPartitions(files, await listFreshKeys(connection));
    await findSuperseded(connection, rivalsIn(touched, tombstones));
    const fresh = standingAmong("lake.fresh");
    rows = `${await standingInFiles(connection, inFiles)} UNION ALL ${indexed?.isOpen ? inNoIndex(`(${fresh})`) : fresh}`;
  }
  if (since) rows = `FROM (${rows}) WHERE created_at >= ${literal(since)}::TIMESTAMPTZ`;
  if (until) rows = `FROM (${rows}) WHERE created_at < ${literal(until)}::TIMESTAMPTZ`;
  await connection.run(`CREATE OR REPLACE VIEW lake.stored AS ${rows}`);
}

export async function createViews(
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
