// One run of a command that labels posts: it reads the selection, collects rows, and publishes them all at once.
import { appendFile, copyFile, rm } from "node:fs/promises";
import { join } from "node:path";
import type { LabelDescription, LabelMethod, LabelRow } from "../../model/labels.ts";
import type { Ports } from "../../ports/index.ts";
import { type FilterText, filterTextOf, parseFilter } from "../../reports/filter.ts";
import type { Note } from "../../reports/notes.ts";
import { withLease } from "../../storage/archive/lease.ts";
import { fileList, parquetFiles, withDuckDB } from "../../storage/lake/duckdb.ts";
import { labelFileOf, writeLabelFile } from "../../storage/lake/label-files.ts";
import { lakeStamp } from "../../storage/lake/listing.ts";
import { type Lake, readLake } from "../../storage/lake/reader.ts";
import { withScratch } from "../../storage/lake/scratch.ts";
import { InputError } from "../../util/errors.ts";
import { slices } from "../../util/iterables.ts";
import { storeLabelFile } from "./erase.ts";
import { classNames, parseLabelName, refuseClashingName } from "./names.ts";
import { copySelection, type MoreColumns, readInBatches, type SelectedPost } from "./selection.ts";
import { copySavedRows, dropSavedRows, newPartName } from "./unfinished.ts";

export interface LabelRequest {
  /** As typed after `--as`. */
  name: string;
  command: string;
  /** Other options may be mixed in. */
  filter: FilterText;
  /** More to read of each post. The function may look up fields, and may be called more than once. */
  columns?: MoreColumns | ((lake: Lake) => Promise<MoreColumns>);
  /** For a command to which the order of the posts makes no difference. It spares sorting them. */
  inAnyOrder?: boolean;
  /** Saves rows as the run goes. A later run with an equal value here, such as the model and its settings, keeps them. */
  resume?: unknown;
  signal?: AbortSignal;
  onProgress?(step: string, done: number, total?: number): void;
}

export interface ReadRequest {
  /** A condition on `key`, `text`, `lang` and the run's other columns. */
  where?: string;
  /** Only so many, which are a random sample that is the same every time. */
  limit?: number;
  /** What the progress bar calls it. */
  step?: string;
}

export interface LabelBatches {
  size?: number;
  /** Columns that the posts will lack. Reading fewer is much quicker. */
  without?: readonly string[];
}

export interface LabelRun<Post = SelectedPost> {
  name: string;
  /** How many posts are selected: at least one. */
  count: number;
  /** How many of them have a row from an unfinished run. */
  resumed: number;
  /** On how the filter was understood. */
  notes: Note[];
  /** Passes the selection to `use` in its fixed order, in batches. It may be called any number of times. */
  read(use: (batch: Post[]) => Promise<void> | void, request?: ReadRequest): Promise<void>;
  /** Asks for the rows of every post that has none yet, `size` posts at a time at most. A post may be left out. */
  label(rowsOf: (batch: Post[]) => Promise<LabelRow[]> | LabelRow[], options?: LabelBatches): Promise<void>;
  /** Shows the progress of a step of the command's own. It throws if the run has been interrupted. */
  progress(step: string, done?: number, total?: number): void;
  /** Replaces any earlier label of the name, in one write. Until then, nothing that can be seen has changed. */
  publish<Details>(method: LabelMethod<Details>): Promise<LabelDescription<Details>>;
}

/** A kill loses little of a short run, and a run of a day leaves only some hundreds of files. */
const SAVE_AFTER_MS = { first: 2000, longest: 120_000 };

// DuckDB refuses a whole file for half an emoji.
const lineOf = ({ key, value, score, scores, detail }: LabelRow): string =>
  `${JSON.stringify({ key, value: value.replace(/\p{Cs}|\0/gu, "\ufffd"), score, scores, detail })}\n`;

async function startRun<Post>(
  ports: Ports,
  request: LabelRequest,
  name: string,
  folder: string,
): Promise<LabelRun<Post>> {
  const { command, columns = {}, inAnyOrder, resume, signal, onProgress } = request;
  const filter = parseFilter(request.filter);
  function progress(step: string, done = 0, total?: number): void {
    signal?.throwIfAborted();
    onProgress?.(step, done, total);
  }

  progress("Selecting posts");
  const stamp = await lakeStamp(ports.blobs);
  const { table, count, notes } = await readLake(
    ports.blobs,
    async (lake) => {
      await refuseClashingName(lake, name);
      const more = typeof columns === "function" ? await columns(lake) : columns;
      return copySelection(lake, filter, { columns: more, inAnyOrder }, folder);
    },
    { lean: true, range: filter },
  );
  if (count === 0) throw new InputError("No post is selected, so nothing was labelled.");
  const isLakeAsItWas = async (): Promise<boolean> => stamp === (await lakeStamp(ports.blobs));
  const wasReadSteadily = await isLakeAsItWas();
  const saved =
    resume === undefined ? undefined : await copySavedRows(ports, { name, identity: resume }, table, folder);

  /** Finished rows, as Parquet files. The newest are in `pending`, as JSON lines. */
  const parts = saved ? [saved.path] : [];
  const pending = { path: join(folder, "pending.ndjson"), count: 0 };
  let labelled = saved?.count ?? 0;

  async function closePart(): Promise<void> {
    if (pending.count === 0) return;
    const path = join(folder, `part-${parts.length}.parquet`);
    const rows = `FROM read_json(${fileList([pending.path])}, format = 'newline_delimited',
        columns = {key: 'VARCHAR', value: 'VARCHAR', score: 'DOUBLE', scores: 'DOUBLE[]', detail: 'JSON'})
      JOIN (SELECT key, text_hash FROM ${table}) USING (key)`;
    await withDuckDB({ lean: true }, (connection) => writeLabelFile(connection, rows, null, path));
    await rm(pending.path);
    pending.count = 0;
    parts.push(path);
  }

  async function save(): Promise<void> {
    if (resume === undefined || pending.count === 0) return;
    await closePart();
    // Storing may take the file away.
    const path = join(folder, "saving.parquet");
    await copyFile(parts.at(-1) as string, path);
    await withLease(ports, () => storeLabelFile(ports, { name: newPartName(name, resume), path, description: null }));
  }

  const read: LabelRun<Post>["read"] = async (use, { where, limit, step = "Reading posts" } = {}) => {
    const total = where ? limit : Math.min(count, limit ?? count);
    let done = 0;
    const sql = `SELECT * EXCLUDE (text_hash) FROM ${table} WHERE ${where ?? true} LIMIT ${limit ?? "NULL"}`;
    await readInBatches<Post>(sql, async (batch) => {
      await use(batch);
      done += batch.length;
      progress(step, done, total);
    });
  };

  const label: LabelRun<Post>["label"] = async (rowsOf, { size, without = [] } = {}) => {
    const started = ports.clock.now();
    let [savedAt, done] = [started, labelled];
    await closePart();
    const rest = parts.length > 0 ? `ANTI JOIN ${parquetFiles(parts)} AS done USING (key)` : "";
    progress("Labelling", done, count);
    try {
      await readInBatches<Post>(
        `SELECT * EXCLUDE (${["text_hash", ...without]}) FROM ${table} ${rest}`,
        async (page) => {
          for (const batch of slices(page, size ?? page.length)) {
            const rows = await rowsOf(batch);
            await appendFile(pending.path, rows.map(lineOf).join(""));
            pending.count += rows.length;
            labelled += rows.length;
            done += batch.length;
            const wait = Math.min(SAVE_AFTER_MS.longest, Math.max(SAVE_AFTER_MS.first, savedAt - started));
            if (ports.clock.now() - savedAt >= wait) {
              await save();
              savedAt = ports.clock.now();
            }
            progress("Labelling", done, count);
          }
        },
      );
    } catch (error) {
      // The first failure is the one to report.
      await save().catch(() => undefined);
      throw error;
    }
  };

  async function publish<Details>(method: LabelMethod<Details>): Promise<LabelDescription<Details>> {
    progress("Storing the label");
    await closePart();
    if (parts.length === 0) throw new InputError("No post was given a value, so nothing was stored.");
    const description: LabelDescription<Details> = {
      name,
      command,
      madeAt: new Date(ports.clock.now()).toISOString(),
      filter: filterTextOf(request.filter),
      selected: count,
      posts: labelled,
      ...method,
      classes: method.classes && classNames(method.classes),
    };
    const path = join(folder, "label.parquet");
    await withDuckDB({ lean: true }, (connection) =>
      writeLabelFile(connection, `FROM ${parquetFiles(parts)}`, description, path),
    );
    async function replace(): Promise<void> {
      // If the lake is as it was, no post has been deleted or edited meanwhile, and none need be read again.
      if (wasReadSteadily && (await isLakeAsItWas())) await ports.blobs.putFile(labelFileOf(name), path);
      else await storeLabelFile(ports, { name: labelFileOf(name), path, description });
      await dropSavedRows(ports, name);
    }
    await withLease(ports, replace, signal);
    return description;
  }

  return { name, count, resumed: labelled, notes, read, label, progress, publish };
}

/** Lends a run to `job`. `More` is the type of the request's `columns`. */
export async function withLabelRun<Result, More = object>(
  ports: Ports,
  request: LabelRequest,
  job: (run: LabelRun<SelectedPost & More>) => Promise<Result>,
): Promise<Result> {
  const name = parseLabelName(request.name);
  return withScratch(async (folder) => job(await startRun(ports, request, name, folder)));
}
