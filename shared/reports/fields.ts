// What posts can be selected and grouped by: the built-in fields, then labels, then the columns of the user's own tables.

import { KINDS, OWN_PREFIX, SENTIMENTS } from "../model/columns.ts";
import type { Lake } from "../storage/lake/reader.ts";
import { AUTHOR_NAME, comparableColumn, comparableText } from "../storage/lake/shortcuts.ts";
import { literal } from "../storage/lake/sql.ts";
import { UsageError } from "../util/errors.ts";
import { lazy } from "../util/lazy.ts";
import { lowerCase } from "../util/lower-case.ts";
import { nameOfCountry } from "./countries.ts";
import { fieldNamesOf, isLabelField, type LabelField, labelFieldNamed, listLabels } from "./label-fields.ts";
import { notesOnLearning } from "./learning/learnt-label.ts";
import { STANDARD_LINKS, standardLink } from "./links.ts";
import { methodNote, type Note } from "./notes.ts";
import {
  cellOf,
  columnNamed,
  comparableName,
  listOwnColumns,
  type OwnColumn,
  ownColumns,
  ownColumnsFor,
  ownColumnsInRange,
} from "./own-columns.ts";
import { type Parser, parseChoice, parseCount, parseCountry, parseLanguage, refuse, UNKNOWN } from "./parse.ts";
import { parseZone } from "./periods.ts";

interface Definition {
  /** SQL on the `revisions` view for a post's value as text, or NULL if it has none. */
  value: string;
  /** `value` is then a list of distinct texts, which are compared exactly. */
  isList?: true;
  /** `value` takes long enough to read or work out that a question does so only once. */
  isCostly?: boolean;
  /** Turns a typed value into the form that posts have, or into "" if it asks for posts with none. */
  parse?: Parser<string>;
  format?: "country";
  /** Every value, for a field whose values have an order of their own. */
  order?: readonly string[];
}

/** A label's field also has `label`, `part`, `score` and `detail`. */
export interface Field extends Definition, Partial<Pick<LabelField, "label" | "part" | "score" | "detail">> {
  /** The name that finds this field again. */
  name: string;
  /** For any answer that uses the field. */
  notes: Note[];
  /** It is a column of the user's, so `value` reads nothing but `extra`. */
  isOwn?: true;
}

export const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"] as const;

function parseWeekday(text: string, name: string): string {
  const day = WEEKDAYS.find((day) => text.length > 1 && day.toLowerCase().startsWith(text.toLowerCase()));
  return day ?? refuse(name, "a day such as Monday or Mon", text);
}

/** DuckDB's regular expressions know no emoji, so the class is spelt out. ©, ® and ™ are left as punctuation. */
const emojiPattern = lazy(() => {
  const block = (first: number, last: number): string =>
    String.fromCodePoint(...Array.from({ length: last - first }, (_, at) => first + at));
  const pictures = (block(0x2000, 0x3300) + block(0x1f000, 0x1fb00)).match(/(?!™)\p{Extended_Pictographic}/gu);
  const withSkinToneOrTags = String.raw`[${pictures?.join("")}][\x{1F3FB}-\x{1F3FF}\x{E0020}-\x{E007F}]*`;
  const [flag, keycap] = [String.raw`[\x{1F1E6}-\x{1F1FF}]{2}`, String.raw`[#*0-9]\x{20E3}`];
  return String.raw`${flag}|${keycap}|${withSkinToneOrTags}(?:\x{200D}${withSkinToneOrTags})*`;
});

/** U+FE0F only asks for the coloured form of an emoji, and posts have it or not by chance. */
const EMOJI_STYLE = "\ufe0f";

const HOST = String.raw`^(?:[a-z][a-z0-9+.-]*://)?(?:[^/?#@]*@)?(?:www\.)?([^/:?#]*)`;

const isNamedZone = (tz: string): boolean => !/^(?:UTC$|[-+−])/.test(tz);

/** SQL for a post's time on a zone's clock. Only a named zone needs DuckDB's calendar library, which is far slower. */
const clockIn = (tz: string): string =>
  !isNamedZone(tz)
    ? `make_timestamp(epoch_us(created_at) + ${parseZone(tz, "tz")(0) * 1000})`
    : `timezone(${literal(tz)}, created_at)`;

const orUnknown =
  (parse: Parser<string>): Parser<string> =>
  (text, name) =>
    text.toLowerCase() === UNKNOWN ? "" : parse(text, name);

const withoutAt = (text: string): string => text.replace(/^@/, "");

const BUILT_IN: Readonly<Record<string, Definition | ((clock: string) => Definition)>> = {
  hashtag: { value: "hashtags", isList: true, parse: (text) => lowerCase(text.replace(/^[#＃]/, "")) },
  topic: { value: "topics", isList: true, isCostly: true, parse: lowerCase },
  author: { value: AUTHOR_NAME, parse: withoutAt },
  mention: {
    value: "list_distinct(list_append(mentions, lower(refers_to_author)))",
    isList: true,
    isCostly: true,
    parse: (text) => withoutAt(text).toLowerCase(),
  },
  account: {
    value: `list_distinct(list_concat(mentions, [lower(refers_to_author), lower(${AUTHOR_NAME})]))`,
    isList: true,
    isCostly: true,
    parse: (text) => withoutAt(text).toLowerCase(),
  },
  swear: { value: "list_distinct(swear_words)", isList: true, isCostly: true, parse: (text) => text.toLowerCase() },
  link: { value: STANDARD_LINKS, isList: true, isCostly: true, parse: standardLink },
  domain: {
    value: `list_distinct([nullif(regexp_extract(lower(link), '${HOST}', 1), '') FOR link IN urls])`,
    isList: true,
    isCostly: true,
    parse: (text) => new RegExp(HOST).exec(text.toLowerCase())?.[1] || text,
  },
  emoji: {
    get value() {
      return `list_distinct(regexp_extract_all(replace(text, '${EMOJI_STYLE}', ''), '${emojiPattern()}'))`;
    },
    isList: true,
    isCostly: true,
    parse: (text) => text.replaceAll(EMOJI_STYLE, ""),
  },
  lang: { value: "lang", parse: orUnknown(parseLanguage) },
  country: { value: "country", parse: orUnknown(parseCountry), format: "country" },
  region: { value: "region", parse: orUnknown((text) => text) },
  kind: { value: "kind", parse: (text, name) => parseChoice(text, name, KINDS) },
  sentiment: { value: "sentiment", parse: orUnknown((text, name) => parseChoice(text, name, SENTIMENTS)) },
  source: { value: "source" },
  file: { value: "file", parse: orUnknown((text) => text) },
  channel: { value: "channel", parse: (text) => text.replace(/^\/?r\//i, "") },
  weekday: (clock) => ({ value: `dayname(${clock})`, parse: parseWeekday, order: WEEKDAYS }),
  hour: (clock) => ({
    value: `hour(${clock})::VARCHAR`,
    parse: (text, name) => String(parseCount(text, name, 0)),
    order: Array.from({ length: 24 }, (_, hour) => String(hour)),
  }),
  likes: { value: "likes::VARCHAR" },
  reposts: { value: "reposts::VARCHAR" },
  replies: { value: "replies::VARCHAR" },
};

export const BUILT_IN_FIELDS: readonly string[] = Object.keys(BUILT_IN);

function fieldNameOf(lake: Lake, { name }: OwnColumn): string {
  const isTaken = BUILT_IN_FIELDS.includes(comparableName(name)) || isLabelField(lake, name);
  return (isTaken ? OWN_PREFIX : "") + name;
}

/**
 * A built-in field or a label keeps its name whatever is loaded, so a user's column of the same name is `extra.NAME`.
 * Pass the filter's `tz`, which `hour` and `weekday` follow.
 */
export async function findField(lake: Lake, typed: string, tz = "UTC"): Promise<Field> {
  const name = comparableName(typed);
  // Beside a built-in field or a label, a column of the same name only earns a note, which is not worth fetching every date for.
  const isTaken = BUILT_IN_FIELDS.includes(name) || isLabelField(lake, typed);
  const columns = await (isTaken ? ownColumnsInRange(lake) : ownColumnsFor(lake, typed));
  const column = columnNamed(columns, typed);
  function notesOnColumn(what: string): Note[] {
    const own = OWN_PREFIX + column?.name;
    const text = `"${name}" is ${what}. Your table's column of that name is ${own}.`;
    return column ? [{ kind: "caution", text, values: { field: name, column: own } }] : [];
  }
  if (BUILT_IN_FIELDS.includes(name)) {
    const notes = notesOnColumn("Tattletale's own field");
    const definition = BUILT_IN[name];
    if (typeof definition !== "function") return { ...(definition as Definition), name, notes };
    const onZone = methodNote(`Times of day and week are in ${tz}.`);
    return { ...definition(clockIn(tz)), isCostly: isNamedZone(tz), name, notes: [...notes, onZone] };
  }
  const label = await labelFieldNamed(lake, typed);
  if (label) return { ...label, isCostly: true, notes: [...notesOnColumn("a label"), ...notesOnLearning(label.label)] };
  if (column) return { name: fieldNameOf(lake, column), value: cellOf(column), notes: [], isOwn: true };
  const labels = lake.labels.all.length > 0 ? `${listLabels(lake)} ` : "";
  throw new UsageError(
    `There is no field "${typed}". The built-in fields are ${BUILT_IN_FIELDS.join(", ")}. ${labels}${listOwnColumns(columns)}`,
  );
}

/** The name of every field of the collection: labels and the user's own columns first. */
export async function fieldNames(lake: Lake): Promise<string[]> {
  const labels = lake.labels.all.flatMap(({ description }) => fieldNamesOf(description));
  return [...labels, ...(await ownColumns(lake)).map((column) => fieldNameOf(lake, column)), ...BUILT_IN_FIELDS];
}

/** A group as a sentence names it. A bare number would say nothing there. */
export function nameOfGroup({ name, format }: Field, value: string): string {
  if (format === "country") return nameOfCountry(value) ?? value;
  if (name === "hashtag") return `#${value}`;
  return /^[-\d.]+$/.test(value) || name === "lang" ? `${name} ${value}` : value;
}

/** SQL that is equal for two values of a field when they are the same value. */
export const comparable = ({ isList }: Field, value: string): string => (isList ? value : comparableText(value));

/** The same, but quicker, for the name of a column. */
export const groupKeyOf = ({ isList }: Field, name: string): string => (isList ? name : comparableColumn(name));

/**
 * A query for the posts that meet `where`, with their columns and two more: `group_key` to group by, and
 * `group_name` to show, as `min(group_name)`. A post comes once for each item of a list, and not at all with no value.
 */
export function postsByGroup(field: Field, where: string): string {
  const name = field.isList ? `unnest(${field.value})` : field.value;
  return `SELECT ${groupKeyOf(field, "group_name")} AS group_key, *
    FROM (SELECT ${name} AS group_name, * FROM revisions WHERE ${where}) WHERE group_name IS NOT NULL`;
}
