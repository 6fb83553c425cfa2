// The columns of users' own tables, which each post keeps as a JSON object in `extra`.
import { OWN_PREFIX } from "../model/columns.ts";
import type { Lake } from "../storage/lake/reader.ts";
import { literal } from "../storage/lake/sql.ts";
import { UsageError } from "../util/errors.ts";
import { keptForRange } from "./kept-for-range.ts";

export interface OwnColumn {
  name: string;
  /** Its names in the files, which may differ in letter case. */
  spellings: string[];
}

const MOST_NAMED = 40;

export const comparableName = (name: string): string => name.normalize("NFC").trim().toLowerCase();

export const jsonPointer = (key: string): string => literal(`/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`);

/** SQL for a column's cell as text, or NULL where it is empty. */
export const cellOf = ({ spellings }: OwnColumn): string =>
  `coalesce(${spellings.map((key) => `json_extract_string(extra, ${jsonPointer(key)})`)})`;

/** `lists` is a query for the different lists of names, as `keys`. The columns come roughly in the order of their files. */
async function columnsNamedIn(lake: Lake, lists: string): Promise<OwnColumn[]> {
  const keys = await lake.rows<{ key: string }>(
    `SELECT key FROM (SELECT unnest(keys) AS key, generate_subscripts(keys, 1) AS place FROM (${lists}))
    WHERE trim(key) <> '' AND NOT contains(key, chr(0)) GROUP BY key ORDER BY max(place), key`,
  );
  const columns = new Map<string, OwnColumn>();
  for (const { key } of keys) {
    const column = columns.get(comparableName(key)) ?? { name: key.trim(), spellings: [] };
    column.spellings.push(key);
    columns.set(comparableName(key), column);
  }
  return [...columns.values()];
}

/** The own columns of a table of posts. Grouping by a hash of the names is a third quicker than comparing the lists. */
export const ownColumnsIn = (lake: Lake, table: string): Promise<OwnColumn[]> =>
  columnsNamedIn(
    lake,
    `SELECT json_keys(any_value(extra)) AS keys FROM ${table} WHERE extra IS NOT NULL GROUP BY hash(json_keys(extra))`,
  );

/** The own columns of the times that the lake covers. */
export const ownColumnsInRange = keptForRange((lake) =>
  columnsNamedIn(
    lake,
    `SELECT from_json(extra_names, '["VARCHAR"]') AS keys FROM (SELECT DISTINCT extra_names FROM lake.stored)`,
  ),
);

/**
 * Whether many posts have the very same `extra`, going by a sample, as where a table's own columns are all categories.
 * A cell is then far quicker to read once for each different `extra` than once for each post.
 */
export const extrasRepeat = keptForRange(async (lake) => {
  const [found] = await lake.rows<{ repeat: boolean }>(
    "SELECT 4 * count(DISTINCT extra) < count(extra) AS repeat FROM lake.stored WHERE drawn_first",
  );
  return found?.repeat === true;
});

/** The same as `test`, a condition on `extra` that NULL does not meet, but tried once for each different `extra`. */
export const onceForEachExtra = (test: string): string =>
  // As a WHERE, DuckDB would move the test before the DISTINCT.
  `extra IN (SELECT if(${test}, extra, NULL) FROM (SELECT DISTINCT extra FROM lake.stored))`;

/** The own columns of the whole collection. */
export async function ownColumns(lake: Lake): Promise<OwnColumn[]> {
  await lake.widen();
  return ownColumnsInRange(lake);
}

export function columnNamed(columns: readonly OwnColumn[], typed: string): OwnColumn | undefined {
  const find = (prefix: string) => columns.find(({ name }) => prefix + comparableName(name) === comparableName(typed));
  return find("") ?? find(OWN_PREFIX);
}

/** Own columns among which to look for this name. Other times are fetched only if those that the lake covers lack it. */
export async function ownColumnsFor(lake: Lake, typed: string): Promise<OwnColumn[]> {
  const near = await ownColumnsInRange(lake);
  return columnNamed(near, typed) ? near : ownColumns(lake);
}

/** A sentence for a message about a name that was not found. */
export function listOwnColumns(columns: readonly OwnColumn[]): string {
  if (columns.length === 0) return "No loaded table has a column of its own.";
  const more = columns.length > MOST_NAMED ? ` and ${columns.length - MOST_NAMED} more` : "";
  const names = columns.slice(0, MOST_NAMED).map(({ name }) => name);
  return `Your tables' own columns are ${names.join(", ")}${more}.`;
}

/** For an option that takes only a column of the user's. */
export async function findOwnColumn(lake: Lake, name: string): Promise<OwnColumn> {
  const columns = await ownColumnsFor(lake, name);
  const column = columnNamed(columns, name);
  if (!column) throw new UsageError(`There is no column "${name}". ${listOwnColumns(columns)}`);
  return column;
}
