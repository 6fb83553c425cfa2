import type { FilePreview, PreviewColumn } from "../../shared/adapters/http/uploads/reader.ts";
import type { FileOptions } from "../../shared/inputs/files/member.ts";
import { type Input, readInput } from "../../shared/inputs/files.ts";
import { type Chunk, linesOf } from "../../shared/model/chunk.ts";
import type { ReadOptions } from "../../shared/model/read-options.ts";
import { keyedRowIn } from "../../shared/operations/ingest/fingerprints.ts";
import { parseBlob, readingsOf } from "../../shared/pipeline/counting/parse-blob.ts";
import { isKnownName } from "../../shared/platforms/table/columns.ts";
import { orderShownBy } from "../../shared/platforms/table/dates.ts";
import { asText, type TableRow } from "../../shared/platforms/table/row.ts";
import { UserError } from "../../shared/util/errors.ts";
import { previewOf } from "../dry-run.ts";

const RECORDS_LOOKED_AT = 200;
const SAMPLES = 3;
const LONGEST = { sample: 80, text: 400 };

interface Start {
  chunk?: Chunk;
  sheets: string[];
  /** The columns of the first table in which none was found to hold the text. */
  withoutText?: readonly string[];
  warnings: string[];
  fault?: string;
}

async function startOf(input: Input, options: FileOptions): Promise<Start> {
  const start: Start = { sheets: [], warnings: [] };
  const watcher: FileOptions["watcher"] = {
    onSheets: (names) => (start.sheets = names),
    onNoText: (names) => (start.withoutText ??= names),
  };
  try {
    for await (const event of readInput(input, { ...options, watcher })) {
      if (event.type === "chunk") return { ...start, chunk: event.chunk };
      start.warnings.push(event.message);
    }
    return { ...start, fault: `No record could be read from ${input.name}.` };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { ...start, fault: error.message };
  }
}

/** Cuts at a space where it can, since half a swear word would not be masked. */
const shortened = (text: string, most: number): string =>
  text.length > most
    ? `${text
        .slice(0, most)
        .replace(/\s\S{0,20}$/, "")
        .toWellFormed()}…`
    : text;

const rowsOf = (chunk: Chunk, { map }: ReadOptions): TableRow[] =>
  linesOf(chunk, RECORDS_LOOKED_AT).flatMap((line) => keyedRowIn(line, map)?.row ?? []);

function columnsIn(rows: readonly TableRow[], fields: Record<string, string> = {}): PreviewColumn[] {
  const samples = new Map<string, Set<string>>();
  for (const { names, values } of rows) {
    for (const [at, name] of names.entries()) {
      const seen = samples.get(name) ?? new Set();
      const cell = asText(values[at] ?? "").trim();
      samples.set(name, cell && seen.size < SAMPLES ? seen.add(shortened(cell, LONGEST.sample)) : seen);
    }
  }
  const fieldOf = new Map(Object.entries(fields).map(([field, column]) => [column, field]));
  return [...samples].map(([name, seen]) => ({ name, field: fieldOf.get(name), samples: [...seen] }));
}

/** A table is read only once it has a text column, so any column stands in for that while the cells are fetched. */
async function columnsWithoutText(
  names: readonly string[],
  input: Input,
  given: FileOptions,
): Promise<PreviewColumn[]> {
  const mapped = Object.values(given.map ?? {});
  const standIn = names.find((name) => name.trim() && !isKnownName(name) && !mapped.includes(name)) ?? names[0] ?? "";
  const options = { ...given, dateOrder: given.dateOrder ?? "dmy", map: { ...given.map, text: standIn.trim() } };
  const { chunk } = await startOf(input, options);
  if (!chunk) return names.map((name) => ({ name, samples: [] }));
  const { text: _, ...fields } = previewOf(chunk, options).columns?.fields ?? {};
  return columnsIn(rowsOf(chunk, options), fields);
}

function languagesIn(records: readonly Buffer[], options: ReadOptions): FilePreview["languages"] {
  const job = { blob: "", run: "", shard: "", replayCount: 0, fullReplayCount: 0, options };
  const { candidates, leftOut } = parseBlob(records, job);
  const seen = new Map(leftOut);
  for (const { item } of candidates.values())
    if (item.post) seen.set(item.post.lang ?? "", (seen.get(item.post.lang ?? "") ?? 0) + 1);
  return {
    kept: options.lang,
    seen: [...seen].sort((a, b) => b[1] - a[1]),
    leftOut: [...leftOut.values()].reduce((sum, posts) => sum + posts, 0),
  };
}

function timesDependOn(
  records: readonly Buffer[],
  rows: readonly TableRow[],
  options: ReadOptions,
): FilePreview["timesDependOn"] {
  const timesIn = (tz: string): string =>
    records
      .flatMap((record) => readingsOf(record, { ...options, tz }))
      .map((reading) => reading.kind === "post" && reading.post.created_at)
      .join();
  const orders = new Set(rows.map((row) => orderShownBy(row.cell("created_at") ?? "")));
  // One date such as 31/01 settles the order for the whole column.
  const isOrderOpen = orders.has("either") && !orders.has("dmy") && !orders.has("mdy");
  return [
    ...(timesIn("UTC") === timesIn("Asia/Tokyo") ? [] : ["tz" as const]),
    ...(isOrderOpen ? ["dateOrder" as const] : []),
  ];
}

/** What `ingest --dry-run` shows of a file's start, and what a person needs in order to correct it. */
export async function previewFile(input: Input, options: FileOptions): Promise<FilePreview> {
  const { chunk, sheets, withoutText, warnings, fault } = await startOf(input, options);
  if (!chunk) {
    return {
      file: input.name ?? input.path,
      columns: withoutText ? await columnsWithoutText(withoutText, input, options) : [],
      isExport: false,
      posts: [],
      rejected: [],
      languages: { kept: options.lang, seen: [], leftOut: 0 },
      sheets,
      timesDependOn: [],
      warnings,
      fault,
    };
  }
  const { file, columns, posts, rejected } = previewOf(chunk, options);
  const records = linesOf(chunk, RECORDS_LOOKED_AT).map((line) => Buffer.from(line));
  const rows = rowsOf(chunk, options);
  return {
    file,
    columns: columnsIn(rows, columns?.fields),
    isExport: columns?.isExport ?? false,
    posts: posts.map(({ created_at, author, text }) => ({ created_at, author, text: shortened(text, LONGEST.text) })),
    rejected,
    languages: languagesIn(records, options),
    sheets,
    timesDependOn: timesDependOn(records, rows, options),
    warnings: [...warnings, ...(columns?.warnings ?? [])],
  };
}
