import { countsOf, type Facts } from "./facts.ts";
import { type Counts, MEASURES } from "./measures.ts";

/**
 * Exact breakdowns. A slot is `0` to `5`, the ten seconds within a minute, and only minute rows have slots.
 * A region is named `US/Texas`. Posts for which the value is not known are in no entry.
 */
export const BREAKDOWNS = ["slots", "moods", "languages", "countries", "regions"] as const;
export type Breakdown = (typeof BREAKDOWNS)[number];

/** Top lists. `swearers` and `swearWords` count swear words, the others posts. All but `hashtags` leave out reposts. */
export const LISTS = ["hashtags", "cursedHashtags", "cursedTopics", "swearers", "swearWords"] as const;
export type ListName = (typeof LISTS)[number];

export interface TopList {
  entries: [name: string, count: number][];
  /** Set once the list has been cut: any name's true count, listed or not, is at most this much above the one shown. */
  error?: number;
  /** Set if this was its first cut, so that only the names that are left out are in doubt. */
  exactCounts?: true;
}

/** Plain JSON. Empty breakdowns and lists are left out. */
export interface Tally {
  totals: Counts;
  breakdowns: Partial<Record<Breakdown, [name: string, counts: Counts][]>>;
  lists: Partial<Record<ListName, TopList>>;
}

/** How many entries of a long list reach the board. */
export const LIST_LENGTH = 100;
/** A list that takes no more characters than this as JSON, about 1,000 names, reaches it whole. */
const SMALL_LIST = 16_000;

function addCounts(sum: Counts, counts: Counts, times: number): void {
  for (let index = 0; index < sum.length; index++) sum[index] = (sum[index] as number) + (counts[index] ?? 0) * times;
}

const noCounts = (): Counts => MEASURES.map(() => 0);
const byName = (a: [string, unknown], b: [string, unknown]): number => (a[0] < b[0] ? -1 : 1);

/** Adds up posts and other tallies. */
export class TallySum {
  readonly #totals: Counts = noCounts();
  readonly #breakdowns: Partial<Record<Breakdown, Map<string, Counts>>> = {};
  readonly #lists: Partial<Record<ListName, Map<string, number>>> = {};
  readonly #errors: Partial<Record<ListName, number>> = {};
  /** How many of the measures everything that was added had. The sums of the rest would be too low. */
  #known: number = MEASURES.length;

  addPost(facts: Facts, sign: 1 | -1 = 1): this {
    const counts = countsOf(facts);
    this.#addTotals(counts, sign);
    this.#group("slots", facts.at?.[17], counts, sign);
    this.#group("moods", facts.sentiment, counts, sign);
    this.#group("languages", facts.lang, counts, sign);
    this.#group("countries", facts.country, counts, sign);
    this.#group("regions", facts.country && facts.region && `${facts.country}/${facts.region}`, counts, sign);
    this.#countEach("hashtags", facts.hashtags, sign);
    if (!facts.repost && facts.swears?.length) {
      this.#countEach("cursedHashtags", facts.hashtags, sign);
      this.#countEach("cursedTopics", facts.topics, sign);
      this.#countEach("swearWords", facts.swears, sign);
      if (facts.author) this.#count("swearers", facts.author, facts.swears.length * sign);
    }
    return this;
  }

  add({ totals, breakdowns, lists }: Tally): this {
    this.#addTotals(totals, 1);
    for (const breakdown of BREAKDOWNS) {
      for (const [name, counts] of breakdowns[breakdown] ?? []) this.#group(breakdown, name, counts, 1);
    }
    for (const list of LISTS) {
      const { entries = [], error } = lists[list] ?? {};
      for (const [name, count] of entries) this.#count(list, name, count);
      if (error) this.#errors[list] = (this.#errors[list] ?? 0) + error;
    }
    return this;
  }

  /** Every entry that is not zero, in no promised order. */
  exact(): Tally {
    const tally: Tally = { totals: this.#totals.slice(0, this.#known), breakdowns: {}, lists: {} };
    for (const breakdown of BREAKDOWNS) {
      const entries = [...(this.#breakdowns[breakdown] ?? [])].filter(([, counts]) => {
        counts.length = this.#known;
        return counts.some(Boolean);
      });
      if (entries.length > 0) tally.breakdowns[breakdown] = entries;
    }
    for (const list of LISTS) {
      const entries = [...(this.#lists[list] ?? [])].filter(([, count]) => count !== 0);
      const error = this.#errors[list];
      if (entries.length > 0) tally.lists[list] = error ? { entries, error } : { entries };
    }
    return tally;
  }

  #addTotals(counts: Counts, sign: number): void {
    this.#known = Math.min(this.#known, counts.length);
    addCounts(this.#totals, counts, sign);
  }

  #group(breakdown: Breakdown, name: string | undefined, counts: Counts, sign: number): void {
    if (!name) return;
    this.#breakdowns[breakdown] ??= new Map();
    const groups = this.#breakdowns[breakdown];
    let sum = groups.get(name);
    if (!sum) {
      sum = noCounts();
      groups.set(name, sum);
    }
    addCounts(sum, counts, sign);
  }

  #countEach(list: ListName, names: readonly string[] | undefined, sign: number): void {
    if (names) for (const name of names) this.#count(list, name, sign);
  }

  #count(list: ListName, name: string, count: number): void {
    this.#lists[list] ??= new Map();
    const counts = this.#lists[list];
    counts.set(name, (counts.get(name) ?? 0) + count);
  }
}

/** The list ranked and cut, with the bound on what the cut hides. Nothing, if no name in it has a count. */
export function topOf(list: TopList | undefined, length: number = LIST_LENGTH): TopList | undefined {
  // A count is negative only while a subtraction is ahead of its addition.
  const sorted = list?.entries.filter(([, count]) => count > 0).sort((a, b) => b[1] - a[1] || byName(a, b));
  if (!sorted?.length) return undefined;
  const error = (list?.error ?? 0) + (sorted[length]?.[1] ?? 0);
  const entries = sorted.slice(0, length);
  return error > 0 ? { entries, error } : { entries };
}

/** `Ada` and `ada` are one author, shown by the spelling that sorts first. An exact tally keeps them apart, to subtract either. */
function withSpellingsMerged(list: TopList): TopList {
  const merged = new Map<string, [name: string, count: number]>();
  for (const [name, count] of list.entries) {
    const [first, sum] = merged.get(name.toLowerCase()) ?? [name, 0];
    merged.set(name.toLowerCase(), [[name, first].sort()[0] as string, sum + count]);
  }
  return { ...list, entries: [...merged.values()] };
}

function forBoard(list: TopList): TopList | undefined {
  const size = list.entries.reduce((sum, [name, count]) => sum + (count > 0 ? name.length + 7 : 0), 0);
  const top = topOf(list, size <= SMALL_LIST ? Infinity : LIST_LENGTH);
  return top?.error && !list.error ? { ...top, exactCounts: true } : top;
}

/** A tally as the board holds it: breakdowns by name, and each list ranked and, if it is long, cut. */
export function ranked({ totals, breakdowns, lists }: Tally): Tally {
  const tally: Tally = { totals, breakdowns: {}, lists: {} };
  for (const breakdown of BREAKDOWNS) {
    const entries = breakdowns[breakdown];
    if (entries) tally.breakdowns[breakdown] = entries.toSorted(byName);
  }
  for (const name of LISTS) {
    const list = lists[name];
    const top = list && forBoard(name === "swearers" ? withSpellingsMerged(list) : list);
    if (top) tally.lists[name] = top;
  }
  return tally;
}

export const isEmpty = ({ totals, breakdowns, lists }: Tally): boolean =>
  !totals.some(Boolean) && Object.keys(breakdowns).length === 0 && Object.keys(lists).length === 0;
