import type { Post } from "../../../model/post.ts";
import type { ReadOptions } from "../../../model/read-options.ts";
import type { RecordCounts } from "../../../storage/bookkeeping/receipts.ts";

export interface UploadedFile {
  /** What the user calls it. It is never part of a path. */
  name: string;
  /** In a private folder, which is removed with all that a reader puts in it. */
  path: string;
  size: number;
}

/** The options of `ingest` that the page can set. */
export type Choices = Partial<Omit<ReadOptions, "entities">> & {
  encoding?: string;
  sheet?: string;
  table?: "same" | "new";
};

export interface PreviewColumn {
  name: string;
  /** What it is read as. Left out for one of the user's own columns. */
  field?: string;
  samples: string[];
}

/** How the start of a file would be read. Nothing is stored. */
export interface FilePreview {
  /** The file, or the sheet or member of it that this is about. */
  file: string;
  /** Empty for a platform's records. */
  columns: PreviewColumn[];
  isExport: boolean;
  posts: Pick<Post, "created_at" | "author" | "text">[];
  rejected: { line: number; cause: string }[];
  /** Of the first posts: how many are in each language (the empty name is for none), and how many the filter leaves out. */
  languages: { kept: ReadOptions["lang"]; seen: [lang: string, posts: number][]; leftOut: number };
  sheets: string[];
  /** The choices that would change the first posts' times. */
  timesDependOn: ("tz" | "dateOrder")[];
  warnings: string[];
  /** Why it cannot be loaded with these choices. */
  fault?: string;
}

/** What `ingest` prints at its end. */
export interface LoadSummary {
  counts: RecordCounts;
  heading: string;
  lines: [count: number, meaning: string][];
  removed?: string;
  notes: string[];
}

export interface LoadProgress {
  /** From 0 to 1. */
  share: number;
  records: number;
  warnings: string[];
}

export interface LoadOutcome {
  /** Left out if no record could be read. */
  summary?: LoadSummary;
  warnings: string[];
  faults: string[];
}

/** `ingest --dry-run` and `ingest`, for an uploaded file. Each settles only when it has let go of the file. */
export interface UploadReader {
  preview(file: UploadedFile, choices: Choices, signal: AbortSignal): Promise<FilePreview>;
  load(
    file: UploadedFile,
    choices: Choices,
    signal: AbortSignal,
    onProgress: (progress: LoadProgress) => void,
  ): Promise<LoadOutcome>;
}
