import type { FileOptions } from "../shared/inputs/files/member.ts";
import { findInputs, type Input, readInput } from "../shared/inputs/files.ts";
import { type Chunk, linesOf } from "../shared/model/chunk.ts";
import type { Post } from "../shared/model/post.ts";
import type { ReadOptions } from "../shared/model/read-options.ts";
import { readRecord } from "../shared/platforms/read.ts";
import { InputError } from "../shared/util/errors.ts";
import type { IngestOptions } from "./load.ts";
import { fileOptionsOf } from "./options/read.ts";
import { type ColumnReport, columnReportOf, describeColumns } from "./output/column-report.ts";
import { printTable } from "./output/table.ts";
import { print, printJson, say } from "./output/terminal.ts";

const POSTS_SHOWN = 5;
const LONGEST_CELL = 100;
const SHOWN_FIELDS = ["id", "source", "created_at", "author", "kind", "text", "extra"] as const;

interface Preview {
  file: string;
  /** Left out for a platform's records, which have no columns. */
  columns?: ColumnReport;
  posts: Post[];
  /** The records among those first ones that would be rejected. */
  rejected: { line: number; cause: string }[];
}

export function previewOf(chunk: Chunk, options: ReadOptions): Preview {
  const { file, lines } = chunk.origin;
  const preview: Preview = { file, columns: columnReportOf(chunk, options), posts: [], rejected: [] };
  for (const [index, record] of linesOf(chunk).entries()) {
    if (preview.posts.length >= POSTS_SHOWN) break;
    const line = typeof lines === "number" ? lines + index : (lines[index] ?? 0);
    for (const reading of record === "" ? [] : readRecord(record, options)) {
      if (reading.kind === "post" && preview.posts.length < POSTS_SHOWN) preview.posts.push(reading.post);
      if (reading.kind === "rejected" && preview.rejected.length < POSTS_SHOWN)
        preview.rejected.push({ line, cause: reading.cause });
    }
  }
  return preview;
}

/** One for each file in the input, up to the first large one: reading past that could take minutes. */
async function* previewsOf(input: Input, options: FileOptions): AsyncIterable<Preview> {
  let file: string | undefined;
  for await (const event of readInput(input, options)) {
    if (event.type === "warning") say(event.message);
    else if (event.chunk.origin.file === file) return;
    else {
      file = event.chunk.origin.file;
      yield previewOf(event.chunk, options);
    }
  }
}

const shortened = (text = ""): string => (text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL)}…` : text);

function printPreview({ file, columns, posts, rejected }: Preview): void {
  print(columns ? describeColumns(file, columns).join("\n") : `${file}:`);
  printTable(
    SHOWN_FIELDS,
    posts.map((post) => SHOWN_FIELDS.map((field) => shortened(post[field]))),
  );
  for (const { line, cause } of rejected) print(`Line ${line} would be rejected: ${cause}`);
}

/** Shows how each file would be read. It opens no collection. */
export async function dryRun(paths: string[], options: IngestOptions): Promise<void> {
  const previews: Preview[] = [];
  const faults: string[] = [];
  for (const input of await findInputs(paths)) {
    try {
      for await (const preview of previewsOf(input, fileOptionsOf(options))) {
        if (options.json) previews.push(preview);
        else printPreview(preview);
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      faults.push(error.message);
    }
  }
  if (options.json) printJson(previews);
  if (faults.length > 0) throw new InputError(faults.join("\n"));
  say("This was a dry run: nothing was stored.");
}
