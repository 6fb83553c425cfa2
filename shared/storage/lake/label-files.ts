// A label is one Parquet file, with its description in the file's metadata, so that one write replaces all of it.
// The files lie outside `lake/`, which `rebuild` deletes: they cannot be made again from the archive.
import type { LabelDescription } from "../../model/labels.ts";
import type { Blobs } from "../../ports/blobs.ts";
import { type Connection, fileList } from "./duckdb.ts";
import type { LakeFile } from "./files.ts";
import { literal } from "./sql.ts";

export const LABELS = "labels/current/";
/** Holds `NAME/RUN/PART.parquet`: rows that a run has saved to resume from. They have no description. */
export const UNFINISHED_LABELS = "labels/unfinished/";

const FORMAT_KEY = "tattletale_label_format";
const FORMAT = 1;
const DESCRIPTION_KEY = "tattletale_label";

/** A row keeps this of the text that it was made from, and counts only while the post still has that text. */
export const TEXT_HASH = "md5_number_lower(text)";

// Windows keeps some names, such as `con`, for itself, and ignores letter case.
const stemOf = (name: string): string => `label-${name.normalize("NFC").toLowerCase()}`;

export const labelFileOf = (name: string): string => `${LABELS}${stemOf(name)}.parquet`;

export const unfinishedFolderOf = (name: string): string => `${UNFINISHED_LABELS}${stemOf(name)}/`;

/** The name of the label, in lower case, that a finished or unfinished file belongs to. */
export const labelNameOf = (blob: string): string => /\/label-([^/.]+)/.exec(blob)?.[1] ?? blob;

export interface StoredLabel extends LakeFile {
  description: LabelDescription;
}

/** A file that cannot be read stops only what uses its label. */
export interface UnreadableLabel extends LakeFile {
  /** Its name, in lower case. */
  label: string;
  /** A sentence that says what to do. */
  problem: string;
  isNewerFormat: boolean;
}

/** The files of `LABELS` or `UNFINISHED_LABELS`, on this machine; undefined if one has gone since it was listed. */
export async function fetchLabelFiles(blobs: Blobs, folder: string): Promise<LakeFile[] | undefined> {
  const entries = (await blobs.list(folder)).filter(isLabelFile);
  const paths = await blobs.localPaths(folder, entries);
  return paths && entries.map((entry, index) => ({ ...entry, path: paths[index] as string }));
}

export const isLabelFile = ({ name }: { name: string }): boolean => /\/label-[^.]+\.parquet$/.test(name);

/** The `description` of an unfinished run's file is null. */
export async function describeLabelFile(
  connection: Connection,
  file: LakeFile,
): Promise<StoredLabel | UnreadableLabel> {
  const name = labelNameOf(file.name);
  try {
    const found = await connection.runAndReadAll(
      `SELECT decode(key), decode(value) FROM parquet_kv_metadata(${fileList([file.path])})`,
    );
    const metadata = Object.fromEntries(found.getRows());
    if (Number(metadata[FORMAT_KEY]) <= FORMAT) return { ...file, description: JSON.parse(metadata[DESCRIPTION_KEY]) };
    if (metadata[FORMAT_KEY]) {
      const problem = `The label ${name} is in format ${metadata[FORMAT_KEY]}, and this Tattletale reads format ${FORMAT}. Upgrade it.`;
      return { ...file, label: name, problem, isNewerFormat: true };
    }
  } catch (error) {
    if (!/Invalid Input Error|TProtocolException|SyntaxError|No files found/.test(String(error))) throw error;
  }
  const problem = `${file.name} is cut short or corrupt. Put it back from a backup, make the label again, or run "tattletale labels --remove ${name}".`;
  return { ...file, label: name, problem, isNewerFormat: false };
}

/** Writes a query's `key`, `text_hash`, `value`, `score`, `scores` and `detail` to a file on this machine. Gives their number. */
export async function writeLabelFile(
  connection: Connection,
  rows: string,
  description: LabelDescription | null,
  path: string,
): Promise<number> {
  const written = await connection.runAndReadAll(`
    COPY (SELECT key, text_hash, value, score, scores, detail FROM (${rows})) TO ${literal(path)} (
      FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1,
      KV_METADATA {${FORMAT_KEY}: '${FORMAT}', ${DESCRIPTION_KEY}: ${literal(JSON.stringify(description))}})`);
  return Number(written.value(0, 0));
}

/** SQL for a row's value, with each key of `renamed` replaced. */
export const renamedValue = (renamed: ReadonlyMap<string, string>): string =>
  renamed.size === 0
    ? "value"
    : `CASE value ${[...renamed].map(([from, to]) => `WHEN ${literal(from)} THEN ${literal(to)}`).join(" ")} ELSE value END`;
