// Takes deleted posts out of labels: their rows, their keys among the examples, and words that only they had.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { type LabelDescription, type ValueDescription, WORD_SEPARATOR } from "../../model/labels.ts";
import { DELETED } from "../../pipeline/counting/version.ts";
import type { Ports } from "../../ports/index.ts";
import { parquetFiles } from "../../storage/lake/duckdb.ts";
import {
  describeLabelFile,
  fetchLabelFiles,
  LABELS,
  renamedValue,
  TEXT_HASH,
  UNFINISHED_LABELS,
  writeLabelFile,
} from "../../storage/lake/label-files.ts";
import { type Lake, readLake } from "../../storage/lake/reader.ts";
import { InputError, UnavailableError } from "../../util/errors.ts";
import { slices } from "../../util/iterables.ts";

const DOCUMENTS_AT_ONCE = 500;
const WORDS_IN_A_NEW_NAME = 3;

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
async function findErased(lake: Lake, { posts }: Ports, rows: string, withEdited: boolean): Promise<void> {
  await lake.rows("CREATE OR REPLACE TABLE lake.erased (key VARCHAR)");
  const deleted: string[] = [];
  for await (const page of lake.pages<{ key: string }>(`SELECT key FROM ${rows} ANTI JOIN revisions USING (key)`)) {
    for (const slice of slices(page, DOCUMENTS_AT_ONCE)) {
      for (const [key, { document }] of await posts.read(slice.map(({ key }) => key)))
        if (document.version === DELETED) deleted.push(key);
    }
  }
  await lake.rows("INSERT INTO lake.erased SELECT unnest($deleted)", { deleted });
  if (!withEdited) return;
  await lake.rows(`
    INSERT INTO lake.erased SELECT key FROM ${rows}
    JOIN (SELECT key, ${TEXT_HASH} AS current_hash FROM revisions) USING (key) WHERE text_hash <> current_hash`);
}

/** Those of a value's words that one of its remaining posts has. */
async function remainingWords(lake: Lake, rows: string, { value, words }: ValueDescription): Promise<string[]> {
  const found = await lake.rows<{ word: string }>(
    `SELECT DISTINCT unnest([word FOR word IN $words IF contains(said, word)]) AS word FROM (
      SELECT concat_ws(chr(10), lower(nfc_normalize(text)), lower(clean_text), array_to_string(lemmas, ' ')) AS said
      FROM revisions WHERE key IN (SELECT key FROM ${rows} ANTI JOIN lake.erased USING (key) WHERE value = $value))`,
    { value, words: words ?? [] },
  );
  return (words ?? []).filter((word) => found.some((row) => row.word === word));
}

function nameWithout(described: ValueDescription, words: readonly string[], taken: ReadonlySet<string>): string {
  const { value, isRenamed } = described;
  const kept = value.split(WORD_SEPARATOR).filter((word) => words.includes(word) || !described.words?.includes(word));
  if (isRenamed || kept.join(WORD_SEPARATOR) === value) return value;
  const stem = (kept.length > 0 ? kept : words.slice(0, WORDS_IN_A_NEW_NAME)).join(WORD_SEPARATOR) || "unnamed";
  let name = stem;
  // Two values with one name would become one.
  for (let copy = 2; taken.has(name); copy++) name = `${stem} (${copy})`;
  return name;
}

async function valuesWithout(
  lake: Lake,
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
  const taken = new Set(values.map(({ value }) => value));
  const result = { values: [] as ValueDescription[], renamed: new Map<string, string>() };
  for (const described of values) {
    const loss = losses.find(({ value }) => value === described.value);
    if (loss?.left === 0) continue;
    const words = loss && described.words ? await remainingWords(lake, rows, described) : described.words;
    const value = nameWithout(described, words ?? [], taken);
    if (value !== described.value) result.renamed.set(described.value, value);
    taken.add(value);
    const examples = described.examples?.filter((example) => !gone.some(({ key }) => key === example));
    result.values.push({ ...described, value, words, examples });
  }
  return result;
}

/** Stores the file without what is erased, or deletes the blob if no row is left. False if there is nothing to erase. */
async function storeErased(lake: Lake, ports: Ports, file: LabelFile, withEdited: boolean): Promise<boolean> {
  const rows = parquetFiles([file.path]);
  await findErased(lake, ports, rows, withEdited);
  if ((await lake.rows("FROM lake.erased LIMIT 1")).length === 0) return false;
  const { description } = file;
  const { values, renamed } = await valuesWithout(lake, rows, description?.values ?? []);
  const kept = await lake.hold(
    `SELECT * REPLACE (${renamedValue(renamed)} AS value) FROM ${rows} ANTI JOIN lake.erased USING (key)`,
  );
  const path = join(lake.scratch, `${randomUUID()}.parquet`);
  const changed = description?.values ? { ...description, values } : description;
  await writeLabelFile(lake.connection, `FROM ${kept.table}`, changed, path);
  await (kept.count > 0 ? ports.blobs.putFile(file.name, path) : ports.blobs.delete(file.name));
  return true;
}

/** Stores a run's file, without the posts that were deleted while it ran. The caller holds the lease. */
export async function storeLabelFile(ports: Ports, file: LabelFile): Promise<void> {
  const isStored = await readLake(ports.blobs, (lake) => storeErased(lake, ports, file, true), {
    lean: true,
    withoutLabels: true,
  });
  if (!isStored) await ports.blobs.putFile(file.name, file.path);
}

/**
 * Erases deleted posts from every label and unfinished run. The caller holds the lease. `withEdited` also drops the
 * rows of posts whose text has changed, which is safe only once the queues have drained: a replay passes through old texts.
 */
export async function eraseFromLabels(ports: Ports, withEdited: boolean): Promise<void> {
  const { blobs } = ports;
  if ((await blobs.list("labels/")).length === 0) return;
  async function eraseFromEach(lake: Lake): Promise<string[]> {
    const problems: string[] = [];
    for (const folder of [LABELS, UNFINISHED_LABELS]) {
      const files = await fetchLabelFiles(blobs, folder);
      if (!files) throw new UnavailableError(`A file in ${folder} went missing during compaction. Try again.`);
      for (const file of files) {
        const label = await describeLabelFile(lake.connection, file);
        if ("description" in label) await lake.holdOnlyDuring(() => storeErased(lake, ports, label, withEdited));
        else if (folder === UNFINISHED_LABELS && !label.isNewerFormat) await blobs.delete(file.name);
        else problems.push(label.problem);
      }
    }
    return problems;
  }
  const problems = await readLake(blobs, eraseFromEach, { lean: true, withoutLabels: true });
  if (problems.length > 0)
    throw new InputError(`Deleted posts could not be erased from a label. ${problems.join(" ")}`);
}
