// Names each theme by the words and phrases that set its posts apart.
import { lemmaOf } from "../../analysers/text/english.ts";
import { WORD_SEPARATOR } from "../../model/labels.ts";
import { Corpus } from "../keywords/distinctive-terms.ts";
import { type Candidate, pickKeywords } from "../keywords/phrases.ts";
import { type TermsPost, tally } from "../keywords/term-counts.ts";
import { shareScore } from "../significance.ts";
import type { Sample } from "./sample.ts";

/** The theme of the posts that fit none. */
export const OTHER = "other";

const MOST_WORDS = 10;
const WORDS_IN_A_NAME = 4;
const TEXTS_READ_FOR_A_FORM = 30;
/** A word with less than these shares, of the first word's score and of the theme's posts, would only blur a name. */
const LEAST_SHARE_OF_SCORE = 0.1;
const LEAST_SHARE_OF_POSTS = 0.08;

export interface ThemeName {
  name: string;
  /** Words and phrases, most telling first. */
  words: string[];
}

const corpusOf = (posts: readonly TermsPost[]): Corpus => new Corpus(posts, Array(posts.length).fill(1));

/** English topics are lemmas, and "shooting" names a theme better than "shoot". */
function usualForm(lemma: string, texts: readonly string[]): string {
  const words = texts.slice(0, TEXTS_READ_FOR_A_FORM).flatMap((text) => text.toLowerCase().match(/\p{L}+/gu) ?? []);
  const forms = tally(words.filter((word) => word === lemma || lemmaOf(word) === lemma));
  return [...forms].sort(([, a], [, b]) => b - a)[0]?.[0] ?? lemma;
}

/** Two Latin letters, such as "st", are seldom a word that a reader knows. */
const isSound = ({ terms: [term = ""] }: Candidate): boolean => !/^[a-z]{1,2}$/.test(term);

/** No two names are the same. */
export function nameThemes({ posts, everydayWords }: Sample, clusters: readonly (readonly number[])[]): ThemeName[] {
  const termsPosts = posts.map(({ words, pairs, lang }, at): TermsPost => {
    const telling = pairs.filter((pair) => pair.split(" ").some((word) => !everydayWords.has(word)));
    return { terms: [...words, ...telling], lang, account: at, wording: at };
  });
  const all = corpusOf(termsPosts);
  const taken = new Set([OTHER]);
  return clusters.map((rows) => {
    const own = corpusOf(rows.map((row) => termsPosts[row] as TermsPost));
    function measure(terms: readonly string[]): Candidate {
      const having = own.having(terms);
      const inside = { hits: having.length, posts: own.size };
      const outside = { hits: all.having(terms).length - having.length, posts: all.size - own.size };
      const score = outside.posts > 0 ? shareScore(inside, outside) : having.length;
      return { terms, posts: having, score, share: inside.hits / inside.posts, shareElsewhere: null };
    }
    const repeated = own.index.termsWith(2);
    const candidates = (repeated.length > 0 ? repeated : own.index.termsWith(1))
      .map((term) => measure([term]))
      .sort((a, b) => b.score - a.score || (String(a.terms) < String(b.terms) ? -1 : 1));
    const keywords = pickKeywords(candidates, { limit: MOST_WORDS, isSound, measure }).map((keyword) => ({
      ...keyword,
      text: usualForm(
        keyword.text,
        keyword.posts.map((at) => posts[rows[at] as number]?.text ?? ""),
      ),
    }));
    const leastScore = LEAST_SHARE_OF_SCORE * (keywords[0]?.score ?? 0);
    const chosen = keywords
      .slice(0, WORDS_IN_A_NAME)
      .filter(({ score, share }, at) => at === 0 || (score >= leastScore && share >= LEAST_SHARE_OF_POSTS));
    const stem = chosen.map(({ text }) => text).join(WORD_SEPARATOR) || "unnamed";
    let name = stem;
    for (let copy = 2; taken.has(name); copy++) name = `${stem} (${copy})`;
    taken.add(name);
    return { name, words: keywords.map(({ text }) => text) };
  });
}
