// Counts the terms of a set of posts so that no account and no repeated text can carry a term alone.
import { NearCopies } from "../copies/near-copies.ts";

/** A long post is read by its beginning, which bounds the memory that a sample takes. */
const MOST_TERMS = 120;

/** The SQL columns of a `TermsRow`. A list comes out of DuckDB far more slowly than a text does. */
export const TERMS_COLUMNS = `array_to_string(topics[:${MOST_TERMS}], chr(9)) AS terms, lang,
  lower(coalesce(author, author_id)) AS account`;

/** The same `terms`, from a list. */
export const termsOf = (topics: readonly string[]): string => topics.slice(0, MOST_TERMS).join("\t");

export interface TermsRow {
  terms: string | null;
  lang: string | null;
  account: string | null;
}

export interface TermsPost {
  /** Its topics: words, and pairs of words with a space between. */
  terms: string[];
  lang: string | null;
  /** A post with no author has a number of its own here. */
  account: string | number;
  /** Equal for posts with the same or nearly the same words. */
  wording: number;
}

export const isPair = (term: string): boolean => term.includes(" ");

export function readPosts<Row extends TermsRow>(rows: readonly Row[]): (Omit<Row, keyof TermsRow> & TermsPost)[] {
  const copies = new NearCopies(rows.length);
  const firstWith = new Map<string | null, number>();
  const lists = rows.map(({ terms }, at) => {
    const list = terms ? terms.split("\t") : [];
    if (!firstWith.has(terms)) firstWith.set(terms, at);
    copies.add(firstWith.get(terms) === at ? list.filter((term) => !isPair(term)) : []);
    return list;
  });
  return rows.map((row, at) => ({
    ...row,
    terms: lists[at] as string[],
    account: row.account ?? at,
    wording: copies.groupOf(firstWith.get(row.terms) as number),
  }));
}

export function tally<Key>(keys: readonly Key[]): Map<Key, number> {
  const counts = new Map<Key, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/**
 * Weights under which the posts with one key weigh no more than those of the average key. The average is taken twice,
 * the second time with the largest keys cut down to the first, so that one huge key does not raise its own ceiling.
 */
function evenWeights(keys: readonly unknown[]): number[] {
  const counts = tally(keys);
  const mean = keys.length / counts.size;
  const ceiling = [...counts.values()].reduce((sum, count) => sum + Math.min(count, mean), 0) / counts.size;
  return keys.map((key) => Math.min(1, ceiling / (counts.get(key) as number)));
}

/** Each post's weight, from 0 to 1: low if its account wrote much, or if its text is much repeated. */
export function weigh(posts: readonly TermsPost[]): number[] {
  const byText = evenWeights(posts.map(({ wording }) => wording));
  return evenWeights(posts.map(({ account }) => account)).map((weight, at) => Math.min(weight, byText[at] as number));
}
