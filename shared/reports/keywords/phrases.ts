// Turns ranked words and pairs of words into findings, so that a phrase and its parts are one finding.
import { lemmaOf } from "../../analysers/text/english.ts";
import { isPair } from "./term-counts.ts";

export interface Candidate {
  /** Topics that a post must all have: one word, one pair, or the overlapping pairs of a longer phrase. */
  terms: readonly string[];
  /** The positions of those posts. */
  posts: readonly number[];
  score: number;
  share: number;
  shareElsewhere: number | null;
}

export interface Keyword extends Candidate {
  text: string;
}

/** A word is shown as a phrase if the phrase is in this much of its posts, and a phrase grows likewise. */
const WORD_TO_PHRASE = 0.5;
const PHRASE_TO_LONGER = 0.7;
const MOST_PAIRS = 4;

const UNSPACED = String.raw`[ー\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const UNSPACED_LETTER = new RegExp(UNSPACED, "gu");
const ADDED_SPACE = new RegExp(`(?<=${UNSPACED}) (?=${UNSPACED})`, "gu");

/** Equal for a term with and without accents, and for a phrase and its hashtag. */
export const foldTerm = (term: string): string =>
  term
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\s#_]/g, "")
    .toLowerCase();

const wordsOf = ({ terms: [first = "", ...others] }: Candidate): string[] => [
  ...first.split(" "),
  ...others.map((pair) => pair.split(" ")[1] as string),
];

/** Posts that an older analyser read have Thai's vowel ำ in two parts, and no Thai reader writes it so. */
const textOf = (candidate: Candidate): string =>
  wordsOf(candidate).join(" ").replace(ADDED_SPACE, "").replaceAll("\u0e4d\u0e32", "\u0e33");

/** Single words are stored as lemmas, and pairs as they were written. */
const baseOf = (word: string): string => foldTerm(lemmaOf(word));

function overlap(one: Candidate, other: Candidate): number {
  const posts = new Set(one.posts);
  return other.posts.filter((post) => posts.has(post)).length / other.posts.length;
}

/** Whether `next` says nothing that `listed` has not said. */
function repeats(next: Candidate, listed: Candidate): boolean {
  const [words, listedWords] = [wordsOf(next), wordsOf(listed)];
  const [text, listedText] = [foldTerm(words.join("")), foldTerm(listedWords.join(""))];
  if (text === listedText) return true;
  // Without spaces, a hashtag is stored as one word though it is a whole phrase.
  if (text.match(UNSPACED_LETTER) && (text.includes(listedText) || listedText.includes(text))) return true;
  const bases = listedWords.map(baseOf);
  const shared = words.filter((word) => bases.includes(baseOf(word))).length;
  return shared === Math.min(words.length, bases.length) || (shared > 0 && overlap(listed, next) >= WORD_TO_PHRASE);
}

interface Picking {
  limit: number;
  isSound(candidate: Candidate): boolean;
  measure(terms: readonly string[]): Candidate;
}

/** `candidates` are single words and pairs, best first. */
export function pickKeywords(candidates: readonly Candidate[], { limit, isSound, measure }: Picking): Keyword[] {
  const pairsWith = new Map<string, Candidate[]>();
  for (const pair of candidates.filter(({ terms }) => isPair(terms[0] as string))) {
    for (const base of wordsOf(pair).map(baseOf)) if (!pairsWith.get(base)?.push(pair)) pairsWith.set(base, [pair]);
  }
  const pairsNear = (candidate: Candidate, word: string, least: number): Candidate[] =>
    (pairsWith.get(baseOf(word)) ?? []).filter(
      (pair) =>
        pair.posts.length >= least * candidate.posts.length && overlap(pair, candidate) >= least && isSound(pair),
    );

  function grow(candidate: Candidate): Candidate {
    const words = wordsOf(candidate);
    const [first, last] = [words[0] as string, words.at(-1) as string];
    if (words.length === 1) {
      const [pair] = pairsNear(candidate, first, WORD_TO_PHRASE);
      return pair ? grow(pair) : candidate;
    }
    if (candidate.terms.length >= MOST_PAIRS) return candidate;
    const addedAt = (end: 0 | 1, word: string): Candidate | undefined =>
      pairsNear(candidate, word, PHRASE_TO_LONGER).find(
        (pair) => wordsOf(pair)[1 - end] === word && !words.includes(wordsOf(pair)[end] as string),
      );
    const before = addedAt(0, first);
    if (before) return grow(measure([...before.terms, ...candidate.terms]));
    const after = addedAt(1, last);
    return after ? grow(measure([...candidate.terms, ...after.terms])) : candidate;
  }

  const keywords: Keyword[] = [];
  // Only keywords that share a word or an unspaced letter can repeat one another, which keeps a long list quick.
  const listedWith = new Map<string, Candidate[]>();
  const keysOf = (candidate: Candidate): string[] => [
    ...wordsOf(candidate).map(baseOf),
    foldTerm(wordsOf(candidate).join("")),
    ...(candidate.terms.join().match(UNSPACED_LETTER) ?? []),
  ];
  const isNew = (next: Candidate): boolean =>
    !keysOf(next).some((key) => listedWith.get(key)?.some((listed) => repeats(next, listed)));
  for (const candidate of candidates) {
    // A phrase scores less than the word that it grew from, so later candidates may still overtake it.
    if (keywords.length >= limit && candidate.score <= (keywords[limit - 1] as Keyword).score) break;
    if (!isNew(candidate) || !isSound(candidate)) continue;
    const grown = grow(candidate);
    if (!isNew(grown)) continue;
    for (const key of keysOf(grown)) listedWith.set(key, [...(listedWith.get(key) ?? []), grown]);
    keywords.splice(keywords.findLastIndex(({ score }) => score >= grown.score) + 1, 0, {
      ...grown,
      text: textOf(grown),
    });
  }
  return keywords.slice(0, limit);
}
