// Rows that `export` wrote. Their cells are a post's own fields, so nothing is decoded or worked out again.
import { COLUMN_LIST, type ColumnType, OWN_PREFIX } from "../../model/columns.ts";
import { SCORE_SUFFIX } from "../../model/labels.ts";
import type { PlaceHints, Post } from "../../model/post.ts";
import { OPTIONAL_PARTS, type Part } from "../../model/row-columns.ts";
import { unlessThrown } from "../../util/errors.ts";
import { label, labels, point, postReading } from "../fields.ts";
import { isObject, type Json } from "../json.ts";
import type { PostReading } from "../reading.ts";
import { splitKey } from "../registry.ts";
import { tagsAndLinks } from "../text.ts";
import { countCell, flagCell, isRoundedId, listCell, mayBeRoundedId } from "./cells.ts";
import { asExtra, asText, type TableRow } from "./row.ts";

const RECORD_COLUMNS = COLUMN_LIST.filter(({ from }) => from === "record");

const namesOf = (columns: { name: string }[]): Set<string> => new Set(["key", ...columns.map(({ name }) => name)]);
const IN_WHOLE_EXPORT = namesOf(COLUMN_LIST.filter(({ name }) => name !== "topics"));
/** Beside a few chosen columns, one such as `sentiment` may well have been filled in by hand. */
const IN_PART_OF_EXPORT = namesOf(RECORD_COLUMNS);

const CELL_READERS: Record<ColumnType, (cell: string) => unknown> = {
  VARCHAR: label,
  "VARCHAR[]": (cell) => (cell ? labels(listCell(cell) ?? []) : undefined),
  JSON: (cell) => cell || undefined,
  TIMESTAMPTZ: (cell) => new Date(cell).toJSON() ?? undefined,
  BOOLEAN: flagCell,
  INTEGER: countCell,
  // A score on Reddit can be below zero.
  BIGINT: (cell) => (/^-\d{1,9}$/.test(cell) ? Number(cell) : countCell(cell)),
  DOUBLE: (cell) => (cell && Number.isFinite(Number(cell)) ? Number(cell) : undefined),
  // Only analysers make these, and they run again.
  "STRUCT(name VARCHAR, type VARCHAR)[]": () => undefined,
};

/** CSV puts an apostrophe before a cell that a spreadsheet would run as a formula. */
const withoutGuard = (cell: string): string => cell.replace(/^'(?='*[=+\-@\t\r])/, "");

/** The key that says which post a row was exported from, whatever a spreadsheet has done to its id. */
export function exportedKeyOf(row: TableRow): string | undefined {
  const key = row.cell("key");
  return key && splitKey(key) && key;
}

export const isExported = (row: TableRow): boolean =>
  row.columns.layout === "export" || exportedKeyOf(row) !== undefined;

/** Whether a cell is as it was exported, but for what a typed column does to it: 1.50 is 1.5, and a long id is rounded. */
function isUnchanged(cell: string, exported: string): boolean {
  if (cell === exported) return true;
  if (/^(?:true|false)$/i.test(exported)) return cell.toLowerCase() === exported.toLowerCase();
  if (!/^-?\d+(?:\.\d+)?$/.test(exported)) return false;
  const isRounded = isRoundedId(cell) || mayBeRoundedId(cell);
  return isRounded ? Math.abs(Number(cell) / Number(exported) - 1) < 1e-5 : cell === String(Number(exported));
}

/**
 * The headings, in lower case, of the labels in a whole export. Like its mood, they are results, and are not read back.
 * A label is told by its column of scores, unless that is one of the user's own.
 */
function labelHeadings(headings: readonly string[], inExtra: ReadonlyMap<string, string>): Set<string> {
  const scores = headings.filter((name) => name.endsWith(SCORE_SUFFIX) && !name.startsWith(OWN_PREFIX));
  return new Set(
    scores.flatMap((score) => {
      const name = score.slice(0, -SCORE_SUFFIX.length);
      const isOwn = inExtra.has(score) && !headings.includes(OWN_PREFIX + score);
      return headings.includes(name) && !isOwn ? [name, score] : [];
    }),
  );
}

/** The cells in the row's `extra`, and over them the user's own columns, which were exported or added afterwards. */
function ownCells(
  row: TableRow,
  extra: string,
  unguarded: (cell: string) => string,
): { names: string[]; cells: Map<string, unknown> } {
  const exported = row.columns.layout === "export" ? IN_WHOLE_EXPORT : IN_PART_OF_EXPORT;
  const lowerCase = row.names.map((name) => name.toLowerCase());
  const isAdded = (name: string) =>
    !exported.has(name.toLowerCase()) || row.names[lowerCase.indexOf(name.toLowerCase())] !== name;
  const cells = new Map(Object.entries(objectIn(extra) ?? { extra }));
  const inExtra = new Map([...cells.keys()].map((key) => [key.trim().toLowerCase(), key]));
  const filled = new Map(row.unusedCells());
  const names = new Set(cells.keys());
  const labels = row.columns.layout === "export" ? labelHeadings(lowerCase, inExtra) : new Set<string>();
  for (const heading of row.names.filter(isAdded)) {
    if (labels.has(heading.toLowerCase())) continue;
    const unprefixed = heading.startsWith(OWN_PREFIX) ? heading.slice(OWN_PREFIX.length) : "";
    const isTaken = [IN_WHOLE_EXPORT, labels].some((taken) => taken.has(unprefixed.toLowerCase()));
    const given = isTaken ? unprefixed : unguarded(heading);
    const name = inExtra.get(given.toLowerCase()) ?? given;
    const cell = filled.get(heading);
    const value = typeof cell === "string" ? unguarded(cell) : cell;
    names.add(name);
    // An unchanged cell keeps the JSON type that it has in `extra`.
    if (value === undefined) cells.delete(name);
    else if (!isUnchanged(asText(value), asText(cells.get(name)))) cells.set(name, value);
  }
  return { names: [...names], cells };
}

function objectIn(json: string): Json | undefined {
  const value: unknown = unlessThrown(() => JSON.parse(json || "{}"));
  return isObject(value) ? value : undefined;
}

export function readExportedRow(row: TableRow, key: string, createdAt: string | undefined): PostReading {
  // Reversed, so that of two columns with one name the export's own, which comes first, is read.
  const cells = new Map(row.names.map((name, index) => [name.toLowerCase(), row.values[index]] as const).reverse());
  const isCsv = row.values.every((value) => typeof value === "string");
  const unguarded = (text: string) => (isCsv ? withoutGuard(text) : text);
  const whole = (name: string) => unguarded(asText(cells.get(name)));
  const cell = (name: string) => label(whole(name));
  const read: Record<string, unknown> = {};
  for (const { name, type, oneOf } of RECORD_COLUMNS) {
    const value = CELL_READERS[type](whole(name));
    read[name] = !oneOf || oneOf.includes(value as string) ? value : undefined;
  }
  const fields: Partial<Post> = read;
  const { source = "table", localKey = key } = splitKey(key) ?? {};
  const isWhole = (id: string | undefined) => id && !isRoundedId(id) && (id === localKey || !mayBeRoundedId(id));
  const own = ownCells(row, fields.extra ?? "", unguarded);
  const post: Post = {
    ...fields,
    id: (isWhole(fields.id) && fields.id) || (source === "table" ? `row-${localKey}` : localKey),
    source: fields.source ?? source,
    extra: asExtra(own.cells),
    created_at: createdAt,
    text: whole("text").toWellFormed(),
    truncated: fields.truncated ?? false,
    kind: fields.kind ?? "post",
    ...tagsAndLinks(fields.hashtags ?? [], fields.mentions ?? [], fields.urls ?? []),
  };
  const hints: PlaceHints = { point: point(cell("lat"), cell("lon")), profile: post.author_location };
  const country = cell("country");
  if (country && cell("place_basis") === "place") {
    hints.area = { country, region: cell("region"), county: cell("county"), locality: cell("locality") };
  }
  const parts = (Object.keys(OPTIONAL_PARTS) as Part[]).filter((part) => cells.has(OPTIONAL_PARTS[part][0] as string));
  return {
    ...postReading(key, post, undefined, hints),
    row: { columns: { parts, cells: own.names }, isExported: true, doubtsLanguage: false },
  };
}
