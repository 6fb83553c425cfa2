import type { Masker } from "../analysers/text/masker.ts";
import { POST_COLUMNS } from "../storage/lake/columns.ts";
import { blameQuery } from "../storage/lake/queries.ts";
import type { Held, Lake, Order, Parameters } from "../storage/lake/reader.ts";
import { csv } from "./export/csv.ts";
import { csvLines } from "./export/csv-lines.ts";
import type { ExportFormat } from "./export/formats.ts";
import { geojson, idLines, ndjson } from "./export/json.ts";
import { type ExportedLabel, exportedLabels } from "./export/labels.ts";
import { maskedPosts } from "./export/masked.ts";
import { findOwnColumns, type WithOwnColumns } from "./export/own-columns.ts";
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

/** The posts to export: a query on the stored columns and `labels`, and its order. */
interface ChosenPosts extends Order {
  sql: string;
  parameters: Parameters;
  labels: readonly ExportedLabel[];
}

/** Posts that are ready to be written, once the user's columns are known. */
interface Source {
  /** A table in which to find the user's columns. */
  extras: string;
  write(own: WithOwnColumns): Promise<Omit<Export, "notes">>;
}

/** For CSV, whose lines are made straight from the lake and sorted afterwards: one text moves much faster than forty cells. */
async function asLines(lake: Lake, { sql, parameters, by, limit }: ChosenPosts): Promise<Source> {
  const first = limit && (await lake.hold(`SELECT key FROM (${sql}) ORDER BY ${by} LIMIT ${limit}`, parameters));
  const from = first ? `(FROM (${sql}) WHERE key IN (FROM ${first.table}))` : `(${sql})`;
  // A cell of CSV has no type, so one example of each list of names is enough.
  const { table } = await lake.hold(
    `SELECT any_value(extra) AS extra, count(*) AS posts FROM ${from} GROUP BY hash(json_keys(extra))`,
    parameters,
  );
  async function write(own: WithOwnColumns): Promise<Omit<Export, "notes">> {
    const count = Number((await lake.rows(`SELECT sum(posts) AS posts FROM ${table}`))[0]?.posts);
    const whole = own.sqlOf(from);
    const columns = own.typed((await lake.hold(`${whole} LIMIT 0`, parameters)).columns);
    return { rows: count, content: await csvLines(lake, { sql: whole, parameters, columns, count }, by.split(", ")) };
  }
  return { extras: table, write };
}

/** For the writers that take rows, which wait for them in order. */
async function asRows(lake: Lake, posts: ChosenPosts, format: ExportFormat, mask?: Masker): Promise<Source> {
  const columns = [...POST_COLUMNS, ...posts.labels.map(({ column }) => column)];
  const { table } = await lake.holdSorted(`SELECT ${columns} FROM (${posts.sql})`, posts, posts.parameters);
  async function write(own: WithOwnColumns): Promise<Omit<Export, "notes">> {
    const whole = await lake.view(own.sqlOf(table));
    const held = { ...whole, columns: own.typed(whole.columns) };
    return { rows: held.count, content: WRITERS[format](mask ? maskedPosts(held, mask) : held, lake) };
  }
  return { extras: table, write };
}

async function exportWhole(lake: Lake, posts: ChosenPosts, format: ExportFormat, mask?: Masker): Promise<Export> {
  const isByLine = format === "csv" && !mask && posts.by === OLDEST_FIRST;
  const { extras, write } = await (isByLine ? asLines(lake, posts) : asRows(lake, posts, format, mask));
  const own = await findOwnColumns(lake, extras, format, posts.labels);
  return { ...(await write(own)), notes: own.notes };
}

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

  let held: Held;
  if (sql) {
    if (isNarrowed) await lake.labels.replaceRevisions(`FROM ${(await lake.hold(posts, parameters)).table}`);
    held = await lake.hold(`FROM (\n${sql.trimEnd().replace(/;$/, "")}\n) ${limit}`).catch(blameQuery);
  } else if (ids || !format) {
    held = await lake.hold(`SELECT id FROM (${posts}) ORDER BY ${by} ${limit}`, parameters);
  } else {
    const whole = await exportWhole(lake, { sql: posts, parameters, by, limit: filter.limit, labels }, format, mask);
    return { ...whole, notes: [...notes, ...whole.notes] };
  }
  return { rows: held.count, notes, content: format ? WRITERS[format](held, lake) : idLines(held) };
}
