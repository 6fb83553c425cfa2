// Changes to a stored label.
import { join } from "node:path";
import type { LabelDescription, ValueDescription } from "../../model/labels.ts";
import type { Ports } from "../../ports/index.ts";
import { findLabel } from "../../reports/label-fields.ts";
import { comparableName } from "../../reports/own-columns.ts";
import { withLease } from "../../storage/archive/lease.ts";
import { parquetFiles } from "../../storage/lake/duckdb.ts";
import { LABELS, labelFileOf, renamedValue, writeLabelFile } from "../../storage/lake/label-files.ts";
import { type Lake, readLake } from "../../storage/lake/reader.ts";
import { withScratch } from "../../storage/lake/scratch.ts";
import { UsageError } from "../../util/errors.ts";
import { parseLabelName } from "./names.ts";
import { dropSavedRows } from "./unfinished.ts";

const LONGEST_VALUE = 200;

export type Renames = readonly (readonly [from: string, to: string])[];

/** From each stored value to its new name. Values are compared as fields compare them, ignoring letter case. */
function resolve(label: string, stored: readonly string[], renames: Renames): Map<string, string> {
  const renamed = new Map<string, string>();
  const spelling = (values: readonly string[], typed: string): string | undefined =>
    values.find((value) => comparableName(value) === comparableName(typed));
  for (const [from, typed] of renames) {
    const value = spelling(stored, from);
    if (value === undefined) throw new UsageError(`${label} has no value "${from}". It has: ${stored.join("; ")}.`);
    if (renamed.has(value)) throw new UsageError(`"${value}" was given two new names.`);
    const to = typed.normalize("NFC").trim();
    if (to === "" || to.length > LONGEST_VALUE || /\p{Cc}|\p{Cs}/u.test(to))
      throw new UsageError(`The new name of "${value}" must be one line of 1 to ${LONGEST_VALUE} characters.`);
    renamed.set(value, to);
  }
  const names = [...stored.filter((value) => !renamed.has(value)), ...renamed.values()];
  return new Map([...renamed].map(([from, to]) => [from, spelling(names, to) ?? to]));
}

/** Takes from each list in turn, so that the first items of a merged value speak for all its parts. */
function interleaved(lists: readonly (string[] | undefined)[]): string[] | undefined {
  const longest = Math.max(...lists.map((list) => list?.length ?? 0));
  const items = Array.from({ length: longest }, (_, at) => lists.flatMap((list) => list?.[at] ?? []));
  return longest > 0 ? [...new Set(items.flat())] : undefined;
}

function mergeValues(values: readonly ValueDescription[], renamed: ReadonlyMap<string, string>): ValueDescription[] {
  const nameOf = ({ value }: ValueDescription): string => renamed.get(value) ?? value;
  return [...new Set(values.map(nameOf))].map((value) => {
    const parts = values.filter((part) => nameOf(part) === value);
    // A name that was made from words stays one when other values are merged into it.
    const namesake = values.find((part) => part.value === value);
    return {
      value,
      words: interleaved(parts.map(({ words }) => words)),
      examples: interleaved(parts.map(({ examples }) => examples)),
      isRenamed: namesake ? namesake.isRenamed : true,
    };
  });
}

/** Renames some of a label's values, all at once. Those that then have one name are one value. */
export function renameValues(ports: Ports, name: string, renames: Renames): Promise<LabelDescription> {
  async function writeRenamed(lake: Lake, path: string): Promise<LabelDescription> {
    const label = findLabel(lake, name);
    const rows = parquetFiles([label.path]);
    const stored = await lake.rows<{ value: string }>(`SELECT DISTINCT value FROM ${rows} ORDER BY value`);
    const { values, ...rest } = label.description;
    const renamed = resolve(
      rest.name,
      stored.map(({ value }) => value),
      renames,
    );
    const description = { ...rest, values: mergeValues(values ?? stored, renamed) };
    await writeLabelFile(
      lake.connection,
      `SELECT * REPLACE (${renamedValue(renamed)} AS value) FROM ${rows}`,
      description,
      path,
    );
    return description;
  }
  return withLease(ports, () =>
    withScratch(async (folder) => {
      const path = join(folder, "label.parquet");
      const description = await readLake(ports.blobs, (lake) => writeRenamed(lake, path), { lean: true });
      await ports.blobs.putFile(labelFileOf(description.name), path);
      return description;
    }),
  );
}

/** Removes a label with its classes and any unfinished run. Says whether there was either. */
export function removeLabel(ports: Ports, typed: string): Promise<boolean> {
  const name = parseLabelName(typed);
  return withLease(ports, async () => {
    const file = (await ports.blobs.list(LABELS)).find((entry) => entry.name === labelFileOf(name));
    if (file) await ports.blobs.delete(file.name);
    return (await dropSavedRows(ports, name)) || file !== undefined;
  });
}
