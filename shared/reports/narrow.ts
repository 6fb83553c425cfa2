// Adds one filter to another. The page imports this too, so it must stay free of Node and of the lake.
import { KINDS } from "../model/post.ts";
import { conditionFor } from "./condition-text.ts";
import type { FilterText } from "./filter.ts";
import { parseSearch, searchText } from "./search.ts";
import { parseTime } from "./times.ts";

/** The options that are also fields, so that a second value can be required through `where`. */
const FIELDS = [
  "hashtag",
  "author",
  "lang",
  "country",
  "region",
  "sentiment",
  "topic",
  "mention",
  "link",
  "swear",
] as const;

/**
 * What a figure adds to the filter that it was counted under. Each option holds one value, taken literally, but
 * `kind`, which may be a list. `county`, `locality` and `placeBasis` must be those of a selected post.
 */
export type Narrowing = Omit<FilterText, "tz" | "limit">;

/** As an option, such a value would be read as a list, or be trimmed. */
const isMisread = (value: string): boolean => /[,"]|^\s|\s$/.test(value);

/** The filter for the posts that meet both. Nothing in `filter` is ever widened or replaced by another value. */
export function narrow(filter: FilterText, by: Narrowing): FilterText {
  const { since, until, words, kind, vulgar, county, locality, placeBasis } = by;
  const both: FilterText = { ...filter };
  const where = [...(filter.where ?? []), ...(by.where ?? [])];
  const isBefore = (one: string, other: string): boolean => parseTime(one, "since") < parseTime(other, "until");

  if (since && (!filter.since || isBefore(filter.since, since))) both.since = since;
  if (until && (!filter.until || isBefore(until, filter.until))) both.until = until;
  for (const field of FIELDS) {
    const value = by[field];
    if (!value) continue;
    if (isMisread(value) || (filter[field] && filter[field] !== value)) where.push(conditionFor(field, value));
    else both[field] = value;
  }
  if (words && words !== filter.words) {
    both.words = filter.words
      ? searchText({ all: [filter.words, words].map((each) => parseSearch(each, "words")) })
      : words;
  }
  if (kind && kind !== filter.kind) {
    const ruledOut = KINDS.filter((each) => !kind.split(",").includes(each));
    if (filter.kind) where.push(...ruledOut.map((each) => conditionFor("kind", each, "!=")));
    else both.kind = kind;
  }
  if (vulgar && vulgar !== filter.vulgar) {
    if (filter.vulgar) where.push(conditionFor("swear", "", vulgar === "yes" ? "!=" : "="));
    else both.vulgar = vulgar;
  }
  return {
    ...both,
    ...(county && { county }),
    ...(locality && { locality }),
    ...(placeBasis && { placeBasis }),
    ...(where.length > 0 && { where: [...new Set(where)] }),
  };
}
