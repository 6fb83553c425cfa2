// Takes deleted posts out of labels: their rows, their keys among the examples, and words that only they had.

import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { type LabelDescription, type ValueDescription, WORD_SEPARATOR } from "../../model/labels.ts";
import { isIdle } from "../../pipeline/backlog.ts";
import { DELETED } from "../../pipeline/counting/version.ts";
import type { Ports } from "../../ports/index.ts";
import { readCutOff } from "../../storage/bookkeeping/cut-off.ts";
import { parquetFiles } from "../../storage/lake/duckdb.ts";
import type { LakeFile } from "../../storage/lake/files.ts";
import {
  describeLabelFile,
  isLabelFile,
  LABELS,
  renamedValue,
  TEXT_HASH,
  UNFINISHED_LABELS,
  writeLabelFile,
} from "../../storage/lake/label-files.ts";
import { type PostScan, scanOfFoldedPosts, withCopies } from "../../storage/lake/pieces.ts";
import { type Lake, readLake } from "../../storage/lake/reader.ts";
import { SEGMENTS } from "../../storage/lake/segments.ts";
import { InputError } from "../../util/errors.ts";
import { slices } from "../../util/iterables.ts";
import { isRebuilding } from "../rebuilding.ts";

const DOCUMENTS_AT_ONCE = 500;
const WORDS_IN_A_NEW_NAME = 3;

/** DuckDB, and a way to go through the posts. Its views may be empty. */
type Erasing = Lake & { scan: PostScan };

interface LabelFile {
  /** The blob that it is, or is to be. */
  name: string;
  path: string;
  description: LabelDescription | null;
}

/**
 * Fills `lake.erased` with the keys whose rows must go. That a post is missing from the lake is not enough:
 * a rebuild empties the lake for a while, and a replay may hide a post that the next one brings back.
 */
async function findErased(lake: Erasing, ports: Ports, rows: string, withEdited: boolean): Promise<void> {
  const { blobs, keyValues, posts } = ports;
  await lake.rows("CREATE OR REPLACE TABLE lake.erased (key VARCHAR)");
  // A row's number takes far less room than its key.
  await lake.rows("CREATE OR REPLACE TABLE lake.shown (row_number BIGINT, is_edited BOOLEAN)");
  const numbered = `(SELECT key, text_hash, file_row_number AS row_number FROM ${rows})`;
  await lake.scan(withEdited ? ["key", "text"] : ["key"], (some) =>
    lake.rows(`
      INSERT INTO lake.shown SELECT row_number, text_hash <> current_hash FROM ${numbered}
      JOIN (SELECT key, ${withEdited ? TEXT_HASH : "NULL"} AS current_hash FROM ${some}) USING (key)`),
  );
  const isBusy = !withEdited && (!(await isIdle(ports)) || (await blobs.list(SEGMENTS)).length > 0);
  // An expired post leaves no document.
  const hasExpiry = (await readCutOff(keyValues)) !== undefined && !(await isRebuilding(ports));
  // Rows' numbers with commas between them, since millions may expire at once.
  const deleted: string[] = [];
  for await (const page of lake.pages<{ key: string; row_number: number }>(
    `SELECT key, row_number FROM ${numbered} ANTI JOIN lake.shown USING (row_number)`,
  )) {
    for (const slice of slices(page, DOCUMENTS_AT_ONCE)) {
      const stored = await posts.read(slice.map(({ key }) => key));
      const numbers: number[] = [];
      for (const { key, row_number } of slice) {
        const document = stored.get(key)?.document;
        if (document ? document.version === DELETED : hasExpiry) numbers.push(row_number);
        // A rebuild is under way. Words would be lost for want of the posts that have them, so erasing waits its turn.
        else if (isBusy && (!document || document.post)) return;
      }
      if (numbers.length > 0) deleted.push(numbers.join());
    }
  }
  await lake.rows(
    `INSERT INTO lake.erased SELECT key FROM ${numbered}
    SEMI JOIN (SELECT unnest(string_split(list, ','))::BIGINT AS row_number FROM unnest($deleted::VARCHAR[]) AS lists(list)) USING (row_number)`,
    { deleted },
  );
  await lake.rows(
    `INSERT INTO lake.erased SELECT key FROM ${numbered} SEMI JOIN (FROM lake.shown WHERE is_edited) USING (row_number)`,
  );
}

/** SQL for a text with a space on each side of every word, so that "ada" is not found in "Canada". */
const spaced = (text: string): string =>
  String.raw`' ' || trim(regexp_replace(lower(nfc_normalize(${text})), '[\pP\pZ\s]+', ' ', 'g')) || ' '`;

/** By value, those of its words that one of its remaining posts has. A phrase needs all its words in one post. */
async function remainingWords(
  lake: Erasing,
  rows: string,
  values: readonly ValueDescription[],
): Promise<Map<string, string[]>> {
  const remaining = new Map<string, string[]>();
  if (!values.some(({ words }) => words?.length)) return remaining;
  await lake.scan(["key", "text", "lemmas", "topics"], async (some) => {
    const pairs = values.flatMap(({ value, words = [] }) =>
      words.filter((word) => !remaining.get(value)?.includes(word)).map((word) => ({ value, word })),
    );
    if (pairs.length === 0) return;
    const found = await lake.rows<{ value: string; words: string[] }>(
      `SELECT value, list(DISTINCT word) AS words FROM (
        SELECT value, ${spaced("concat_ws(' ', text, array_to_string(lemmas, ' '), array_to_string(topics, ' '))")} AS said
        FROM ${some} JOIN (SELECT key, value FROM ${rows} ANTI JOIN lake.erased USING (key)
          WHERE value IN (SELECT unnest($values))) USING (key))
      JOIN (SELECT value, word, [' ' || part || ' ' FOR part IN string_split(trim(${spaced("word")}), ' ')] AS parts
        FROM (SELECT unnest($values) AS value, unnest($words) AS word)) USING (value)
      WHERE contains(said, parts[1]) AND list_bool_and([contains(said, part) FOR part IN parts]) GROUP BY value`,
      { values: pairs.map(({ value }) => value), words: pairs.map(({ word }) => word) },
    );
    for (const { value, words } of found) remaining.set(value, [...(remaining.get(value) ?? []), ...words]);
  });
  return remaining;
}

function nameWithout(described: ValueDescription, words: readonly string[], taken: ReadonlySet<string>): string {
  const { value, isRenamed } = described;
  const parts = value.replace(/ \(\d+\)$/, "").split(WORD_SEPARATOR);
  const kept = parts.filter((word) => words.includes(word) || !described.words?.includes(word));
  if (isRenamed || kept.length === parts.length) return value;
  const stem = (kept.length > 0 ? kept : words.slice(0, WORDS_IN_A_NEW_NAME)).join(WORD_SEPARATOR) || "unnamed";
  let name = stem;
  // Two values with one name would become one.
  for (let copy = 2; taken.has(name); copy++) name = `${stem} (${copy})`;
  return name;
}

async function valuesWithout(
  lake: Erasing,
  rows: string,
  values: readonly ValueDescription[],
): Promise<{ values: ValueDescription[]; renamed: Map<string, string> }> {
  const losses = await lake.rows<{ value: string; left: number }>(
    `SELECT value, count(*) FILTER (NOT is_erased) AS "left"
    FROM (SELECT value, key IN (FROM lake.erased) AS is_erased FROM ${rows}) GROUP BY value HAVING bool_or(is_erased)`,
  );
  const gone = await lake.rows<{ key: string }>("FROM lake.erased WHERE key IN (SELECT unnest($examples))", {
    examples: values.flatMap(({ examples = [] }) => examples),
  });
  const withLosses = values.filter(({ value }) => losses.some((loss) => loss.value === value));
  const remaining = await remainingWords(lake, rows, withLosses);
  const taken = new Set(values.map(({ value }) => value));
  const result = { values: [] as ValueDescription[], renamed: new Map<string, string>() };
  for (const described of values) {
    const loss = losses.find(({ value }) => value === described.value);
    if (loss?.left === 0) continue;
    const words = described.words?.filter((word) => !loss || remaining.get(described.value)?.includes(word));
    const value = nameWithout(described, words ?? [], taken);
    if (value !== described.value) result.renamed.set(described.value, value);
    taken.add(value);
    const examples = described.examples?.filter((example) => !gone.some(({ key }) => key === example));
    result.values.push({ ...described, value, words, examples });
  }
  return result;
}

/** Stores the file without what is erased, or deletes the blob if no row is left. False if there is nothing to erase. */
async function storeErased(lake: Erasing, ports: Ports, file: LabelFile, withEdited: boolean): Promise<boolean> {
  const rows = parquetFiles([file.path]);
  await findErased(lake, ports, rows, withEdited);
  if ((await lake.rows("FROM lake.erased LIMIT 1")).length === 0) return false;
  const { description } = file;
  const { values, renamed } = await valuesWithout(lake, rows, description?.values ?? []);
  const kept = `SELECT * REPLACE (${renamedValue(renamed)} AS value) FROM ${rows} ANTI JOIN lake.erased USING (key)`;
  const path = join(lake.scratch, `${randomUUID()}.parquet`);
  const changed = description?.values ? { ...description, values } : description;
  const count = await writeLabelFile(lake.connection, kept, changed, path);
  await (count > 0 ? ports.blobs.putFile(file.name, path) : ports.blobs.delete(file.name));
  await rm(path, { force: true });
  return true;
}

/** Stores a run's file, without the posts that were deleted while it ran. The caller holds the lease. */
export async function storeLabelFile(ports: Ports, file: LabelFile): Promise<void> {
  const scan: PostScan = (_, use) => use("revisions");
  const isStored = await readLake(ports.blobs, (lake) => storeErased({ ...lake, scan }, ports, file, true), {
    lean: true,
    withoutLabels: true,
  });
  if (!isStored) await ports.blobs.putFile(file.name, file.path);
}

/**
 * Erases deleted posts from every label and unfinished run, one file at a time. The caller holds the lease, and has just
 * folded the lake. `withEdited` also drops the rows of posts whose text has changed, which is safe only once the queues
 * have drained: a replay passes through old texts.
 */
export async function eraseFromLabels(ports: Ports, withEdited: boolean): Promise<void> {
  const { blobs } = ports;
  const entries = [...(await blobs.list(LABELS)), ...(await blobs.list(UNFINISHED_LABELS))].filter(isLabelFile);
  if (entries.length === 0) return;
  const problems: string[] = [];
  async function eraseFrom(lake: Erasing, file: LakeFile): Promise<void> {
    const label = await describeLabelFile(lake.connection, file);
    if ("description" in label) await lake.holdOnlyDuring(() => storeErased(lake, ports, label, withEdited));
    else if (file.name.startsWith(UNFINISHED_LABELS) && !label.isNewerFormat) await blobs.delete(file.name);
    else problems.push(label.problem);
  }
  async function eraseFromEach(lake: Lake): Promise<void> {
    const workspace = { blobs, connection: lake.connection, scratch: lake.scratch };
    const scan = await scanOfFoldedPosts(workspace);
    for (const entry of entries)
      await withCopies(workspace, [entry], ([file]) => eraseFrom({ ...lake, scan }, file as LakeFile));
  }
  await readLake(blobs, eraseFromEach, { lean: true, isEmpty: true });
  if (problems.length > 0)
    throw new InputError(`Deleted posts could not be erased from a label. ${problems.join(" ")}`);
}
