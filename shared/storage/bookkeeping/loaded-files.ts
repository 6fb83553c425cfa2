import type { KeyValue, KeyValueStore } from "../../ports/key-values.ts";
import { digest } from "../../util/digest.ts";
import { collect } from "../../util/iterables.ts";
import type { RecordCounts } from "./receipts.ts";

export const LOADED_FILES = "files";

/** What a report says of a file. A file that is loaded again replaces its entry, unless its bytes have changed. */
export interface LoadedFile {
  /** Its posts' `file`. Posts from an archive have this, a slash and the member's path. */
  name: string;
  /** A digest of its path, which tells it from another file of the same name. */
  place: string;
  /** Of the file as it lay on disk. Left out, as is `bytes`, for a pipe. */
  sha256?: string;
  bytes?: number;
  loadedAt: number;
  /** The languages that `leftOut` is for, and the options that only a file's reader takes. Its manifests have the rest. */
  options: Record<string, unknown>;
  /** Left out if the load was interrupted. */
  counts?: RecordCounts;
  /** Posts that the language filter left out; the empty name is for posts with no language. */
  leftOut?: [lang: string, posts: number][];
  /** It could not be read to its end. */
  isIncomplete?: true;
}

/** A row has one file's entry, or those of many files from one load. */
type Row = LoadedFile | LoadedFile[];

const identityOf = ({ name, sha256, loadedAt }: LoadedFile): string => `${name} ${sha256 ?? loadedAt}`;

export const saveLoadedFile = (keyValues: KeyValueStore, file: LoadedFile): Promise<void> =>
  keyValues.put(LOADED_FILES, digest(identityOf(file)), file);

export const saveLoadedFiles = (keyValues: KeyValueStore, row: string, files: LoadedFile[]): Promise<void> =>
  keyValues.put(LOADED_FILES, digest(row), files);

/** Each file's newest entry, with the key of its row. */
function newestIn(rows: readonly KeyValue<Row>[]): { key: string; file: LoadedFile }[] {
  const entries = rows.flatMap(({ key, value }) => [value].flat().map((file) => ({ key, file })));
  entries.sort((a, b) => a.file.loadedAt - b.file.loadedAt);
  return [...new Map(entries.map((entry) => [identityOf(entry.file), entry])).values()];
}

/** In the order of loading. */
export async function listLoadedFiles(keyValues: KeyValueStore): Promise<LoadedFile[]> {
  const files = newestIn(await collect(keyValues.list<Row>(LOADED_FILES))).map(({ file }) => file);
  return files.sort((a, b) => a.loadedAt - b.loadedAt || a.name.localeCompare(b.name));
}

/** Deletes the rows whose files have all been loaded again since. */
export async function dropReplacedFiles(keyValues: KeyValueStore): Promise<void> {
  const rows = await collect(keyValues.list<Row>(LOADED_FILES));
  const needed = new Set(newestIn(rows).map(({ key }) => key));
  for (const { key, etag } of rows) if (!needed.has(key)) await keyValues.delete(LOADED_FILES, key, etag);
}
