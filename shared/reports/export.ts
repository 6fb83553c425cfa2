import type { Masker } from "../analysers/text/masker.ts";
import { POST_COLUMNS } from "../storage/lake/columns.ts";
import { blameQuery } from "../storage/lake/queries.ts";
import type { Held, Lake } from "../storage/lake/reader.ts";
import { csv } from "./export/csv.ts";
import { csvLines } from "./export/csv-lines.ts";
import type { ExportFormat } from "./export/formats.ts";
import { geojson, idLines, ndjson } from "./export/json.ts";
import { exportedLabels } from "./export/labels.ts";
import { maskedPosts } from "./export/masked.ts";
import { findOwnColumns } from "./export/own-columns.ts";
import { definePseudonyms, pseudonymised } from "./export/pseudonyms.ts";
import { avroFile, parquet } from "./export/typed.ts";
import { xlsx } from "./export/xlsx.ts";
import type { Filter } from "./filter.ts";
import { noteUnreadableLabels } from "./label-notes.ts";
import { findUnsurePosts } from "./learning/unsure-posts.ts";
import { type Note, noteMissing } from "./notes.ts";
import { findOwnColumn } from "./own-columns.ts";
import { drawSample, type RandomSample, sampleNote } from "./random-sample.ts";
import { selectionOf } from "./selection.ts";

export interface ExportRequest {
  filter: Filter;
  /** Left out only with `ids`, for one id on each line. */
  format?: ExportFormat;
  /** A query to export in place of the posts. Its views hold only the filter's posts. */
  sql?: string;
  ids?: boolean;
  sample?: RandomSample;
  /** A learnt label, for only the uncoded posts that it is least sure of. */
  unsure?: string;
  pseudonymKey?: string;
  /** The user's own columns that pseudonymising keeps. It drops the others, which may name anyone. */
  keep?: readonly string[];
  /** Stars out swear words, in CSV and xlsx. */
  mask?: Masker;
}

export interface Export {
  rows: number;
  notes: Note[];
  /** To be read before the job on the lake ends. */
  content: AsyncIterable<string | Buffer>;
}

const WRITERS: Record<ExportFormat, (held: Held, lake: Lake) => Export["content"]> = {
  csv,
  xlsx,
  ndjson,
  parquet,
  avro: avroFile,
  geojson,
};

const OLDEST_FIRST = "created_at, id, key";

/** Run it on a `lean` lake, and memory stays flat. */
export async function exportPosts(
  lake: Lake,
  { filter, format, sql, ids, sample, unsure, pseudonymKey, keep = [], mask }: ExportRequest,
): Promise<Export> {
  const selection = drawSample(await selectionOf(lake, filter), sample);
  const { where, parameters } = selection;
  const limit = filter.limit ? `LIMIT ${filter.limit}` : "";
  const mapped = format === "geojson" && !sql;
  const notes = [...selection.notes, ...(sample ? [sampleNote(sample)] : [])];
  if (mapped) notes.push(...(await noteMissing(lake, selection, "lat", "coordinates")));
  const isNarrowed = Boolean(pseudonymKey) || where !== "true";
  const labels = (sql ? isNarrowed : !ids) ? await exportedLabels(lake) : [];
  if (!ids) notes.push(...noteUnreadableLabels(lake));
  let posts = `FROM revisions WHERE ${where} ${mapped ? "AND lat IS NOT NULL" : ""}`;
  let by = OLDEST_FIRST;
  if (unsure !== undefined) {
    const found = await findUnsurePosts(lake, unsure, selection, filter.limit);
    [posts, by] = [found.posts, found.order];
    notes.push(...found.notes);
  }
  if (pseudonymKey) {
    await definePseudonyms(lake.connection, pseudonymKey);
    const kept = await Promise.all(keep.map((name) => findOwnColumn(lake, name)));
    posts = pseudonymised(posts, [...new Set(kept)], labels);
  }

  const order = { by, limit: filter.limit };
  let held: Held;
  if (sql) {
    if (isNarrowed) await lake.labels.replaceRevisions(`FROM ${(await lake.hold(posts, parameters)).table}`);
    held = await lake.hold(`FROM (\n${sql.trimEnd().replace(/;$/, "")}\n) ${limit}`).catch(blameQuery);
  } else if (ids || !format) {
    held = await lake.hold(`SELECT id FROM (${posts}) ORDER BY ${by} ${limit}`, parameters);
  } else if (format === "csv" && !mask && by === OLDEST_FIRST) {
    const extras = `SELECT extra FROM (${posts}) ${limit ? `ORDER BY ${by} ${limit}` : "WHERE extra IS NOT NULL"}`;
    const own = await lake.holdOnlyDuring(async () =>
      findOwnColumns(lake, (await lake.hold(extras, parameters)).table, format, labels),
    );
    const whole = own.sqlOf(`(${posts})`);
    const columns = own.typed((await lake.hold(`${whole} LIMIT 0`, parameters)).columns);
    return { ...(await csvLines(lake, { sql: whole, columns }, order, parameters)), notes: [...notes, ...own.notes] };
  } else {
    const columns = [...POST_COLUMNS, ...labels.map(({ column }) => column)];
    const sorted = await lake.holdSorted(`SELECT ${columns} FROM (${posts})`, order, parameters);
    const own = await findOwnColumns(lake, sorted.table, format, labels);
    const whole = await lake.view(own.sqlOf(sorted.table));
    held = { ...whole, columns: own.typed(whole.columns) };
    if (mask) held = maskedPosts(held, mask);
    notes.push(...own.notes);
  }
  return { rows: held.count, notes, content: format ? WRITERS[format](held, lake) : idLines(held) };
}
