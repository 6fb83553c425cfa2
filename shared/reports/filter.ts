import { KINDS, PLACE_BASES, SENTIMENTS } from "../model/post.ts";
import { UsageError } from "../util/errors.ts";
import { lowerCase } from "../util/lower-case.ts";
import { type Condition, parseCondition } from "./condition-text.ts";
import {
  type Parser,
  parseChoice,
  parseCount,
  parseCountry,
  parseLanguage,
  parseYesNo,
  refuse,
  UNKNOWN,
} from "./parse.ts";
import { parseZoneName } from "./periods.ts";
import { parseSearch, type Search } from "./search.ts";
import { parseTime } from "./times.ts";

/** Each field's placeholder and meaning, for `--help` and for forms. */
export const FILTER_FIELDS = {
  since: ["time", "posts from this time on (UTC unless it names an offset)"],
  until: ["time", "posts before this time"],
  words: ["words", 'posts with all of these words; also a OR b, -without, prefix* and "a phrase"'],
  hashtag: ["tags", "posts with any of these hashtags"],
  author: ["names", "posts by any of these names or account ids"],
  lang: ["codes", "posts in any of these languages, such as en,fr"],
  kind: ["kinds", `any of ${KINDS.join(", ")}`],
  country: ["codes", "posts from any of these countries, such as US,GB"],
  region: ["name", "posts from this state or province"],
  county: ["name", "posts from this county"],
  locality: ["name", "posts from this town"],
  sentiment: ["moods", `any of ${SENTIMENTS.join(", ")}`],
  placeBasis: ["bases", `posts placed by any of ${PLACE_BASES.join(", ")}`],
  topic: ["topic", "posts with this topic, as `ask topics` spells it"],
  mention: ["name", "posts that mention, answer, quote or repost this account"],
  link: ["url", "posts with this link"],
  swear: ["word", "posts with this swear word, in its plain form"],
  vulgar: ["yes|no", "posts with, or without, a swear word"],
  where: ["condition", "posts for which NAME=VALUE holds (or !=, <, >), for any field or own column; may be repeated"],
  tz: ["zone", "the time zone of hour, weekday and a timeline's periods (default: UTC)"],
  limit: ["number", "the most rows to give"],
} as const;

export type FilterField = keyof typeof FILTER_FIELDS;

type SingleField = Exclude<FilterField, "where">;

/** A filter as it is typed, on a command line or in a URL. */
export type FilterText = Partial<Record<SingleField, string>> & { where?: readonly string[] };

export interface Filter {
  /** ISO 8601 in UTC. */
  since?: string;
  until?: string;
  words?: Search;
  hashtag?: string[];
  author?: string[];
  lang?: string[];
  kind?: string[];
  country?: string[];
  region?: string;
  county?: string;
  locality?: string;
  sentiment?: string[];
  placeBasis?: string[];
  topic?: string;
  mention?: string;
  link?: string;
  swear?: string;
  vulgar?: boolean;
  /** All must hold. */
  where?: Condition[];
  /** Selects nothing itself: it sets the clock of the fields and periods that need one. */
  tz?: string;
  limit?: number;
}

const LONGEST_VALUE = 20_000;
const MOST_CONDITIONS = 50;

/** As in CSV, an item in double quotes may hold commas. */
const ITEM = /\s*"((?:[^"]|"")*)"\s*(?=,|$)|[^,]+/g;

const itemsOf = (text: string): string[] =>
  [...text.matchAll(ITEM)].flatMap(([item, quoted]) => (quoted?.replaceAll('""', '"') ?? item).trim() || []);

const listOf =
  (parse: Parser<string>): Parser<string[]> =>
  (text, name) => {
    const items = itemsOf(text).map((item) => parse(item, name));
    return items.length > 0 ? items : refuse(name, "one or more values with commas between", text);
  };

const anyOf = (choices: readonly string[]): Parser<string[]> =>
  listOf((item, name) => parseChoice(item, name, choices));

const PARSERS: { [Field in SingleField]: Parser<Filter[Field]> } = {
  since: parseTime,
  until: parseTime,
  words: parseSearch,
  hashtag: listOf((tag) => lowerCase(tag.replace(/^[#＃]/, ""))),
  // A table's author may be "Example, Ada", so the whole text comes first, as a name of its own.
  author: (text, name) => [...new Set([text, ...listOf((author) => author.replace(/^@/, ""))(text, name)])],
  lang: (text, name) => (text.toLowerCase() === "all" ? undefined : listOf(parseLanguage)(text, name)),
  kind: anyOf(KINDS),
  country: listOf(parseCountry),
  region: (text) => text,
  county: (text) => text,
  locality: (text) => text,
  sentiment: anyOf([...SENTIMENTS, UNKNOWN]),
  placeBasis: anyOf([...PLACE_BASES, UNKNOWN]),
  topic: lowerCase,
  mention: (text) => text.replace(/^@/, ""),
  link: (text) => text,
  swear: (text) => text.toLowerCase(),
  vulgar: parseYesNo,
  tz: parseZoneName,
  limit: parseCount,
};

/** The filter's own fields out of a command's options or a URL's query, without the blank ones. */
export function filterTextOf(given: FilterText): FilterText {
  const singles = (Object.keys(PARSERS) as SingleField[]).map((field) => [field, given[field]?.trim()]);
  const where = given.where?.filter((condition) => condition.trim());
  return Object.fromEntries([...singles, ["where", where]].filter(([, text]) => text?.length));
}

/** The part of a query that says which posts are counted, and on which clock. */
export function selectingPart(given: FilterText): FilterText {
  const { limit: _, ...filter } = filterTextOf(given);
  return filter;
}

function parseWithinLimit<Value>(parse: Parser<Value>, text: string, name: string): Value {
  if (text.length <= LONGEST_VALUE) return parse(text, name);
  throw new UsageError((option) => `${option(name)} takes at most ${LONGEST_VALUE} characters.`);
}

/** Throws a `UsageError` of one sentence for a value that cannot be read. */
export function parseFilter(given: FilterText): Filter {
  const { where, ...singles } = filterTextOf(given);
  const filter: Filter = Object.fromEntries(
    Object.entries(singles).map(([field, text]) => [
      field,
      parseWithinLimit<unknown>(PARSERS[field as SingleField], text, field),
    ]),
  );
  if (where && where.length > MOST_CONDITIONS) {
    throw new UsageError((option) => `${option("where")} can be given at most ${MOST_CONDITIONS} times.`);
  }
  filter.where = where?.map((text) => parseWithinLimit(parseCondition, text, "where"));
  if (filter.since && filter.until && filter.since >= filter.until) {
    throw new UsageError(
      (option) => `${option("until")} must be later than ${option("since")}, because it is the first moment left out.`,
    );
  }
  return filter;
}
