// For the Latin alphabet. Each word votes, by how often each language's posts use it or else by its spelling. Where
// the vote is not sure, a small regression weighs it against a general detector, which knows more languages.
import { pieceHashesOf, slotOf } from "../hash.ts";
import { memoise } from "../memoise.ts";
import type { QuantisedWeights, Table } from "../model-file.ts";
import type { Ranks } from "../vocabulary.ts";
import { detect } from "./detector.ts";

/** The languages that there were posts to learn from, and a class for all the rest. */
export const CLASSES = "en es pt fr de it ca gl eu id tr tl nl pl other".split(" ");
export const ENGLISH = 0;
export const OTHER = CLASSES.length - 1;

const PIECE_BITS = 13;
export const PIECE_SLOTS = 2 ** PIECE_BITS;
/** The chance that a word is a name or a loan, and says nothing of its post. */
const LOAN = 0.06;
const SURE_LEAD = 7;
const SURE_SHARE_KNOWN = 0.7;

export interface Lexicon {
  ranks: Ranks;
  /** For each known word, a vote for each class. */
  votes: Table;
  /** For each slot, the log odds of each class. */
  pieces: Table;
}

export interface LanguageModelFile {
  vocabulary: string;
  votes: QuantisedWeights;
  pieces: QuantisedWeights;
  regression: number[];
}

export interface Tally {
  /** By class. */
  votes: number[];
  words: number;
  known: number;
}

export const pieceSlotsOf = (word: string): number[] =>
  pieceHashesOf(word, 2, 4).map((hash) => slotOf(hash, PIECE_BITS));

export function softmax(odds: readonly number[]): number[] {
  const most = Math.max(...odds);
  const shares = odds.map((value) => Math.exp(value - most));
  const all = shares.reduce((sum, share) => sum + share);
  return shares.map((share) => share / all);
}

export const votesFrom = (chances: readonly number[]): number[] =>
  chances.map((chance) => Math.log(1 + ((1 - LOAN) / LOAN) * chance * CLASSES.length));

export function chancesBySpelling(slots: readonly number[], { values, step }: Table): number[] {
  const scale = step / Math.sqrt(slots.length);
  const sums = new Float64Array(CLASSES.length);
  // A slot's weights lie side by side, so each is fetched from memory once.
  for (const slot of slots)
    for (let at = 0; at < sums.length; at++)
      sums[at] = (sums[at] as number) + (values[slot * sums.length + at] as number);
  return softmax(CLASSES.map((_, at) => (sums[at] as number) * scale));
}

export function voteCounter({ ranks, votes, pieces }: Lexicon): (words: readonly string[]) => Tally {
  const votesBySpelling = memoise((word) => votesFrom(chancesBySpelling(pieceSlotsOf(word), pieces)));
  const { values, step } = votes;
  const sums = new Float64Array(CLASSES.length);
  return (words) => {
    sums.fill(0);
    const distinct = new Set(words);
    let known = 0;
    for (const word of distinct) {
      const rank = ranks.get(word) ?? (word.at(-1) === word.at(-2) ? ranks.get(word.slice(0, -1)) : undefined);
      if (rank === undefined) {
        const own = votesBySpelling(word);
        for (let at = 0; at < sums.length; at++) sums[at] = (sums[at] as number) + (own[at] as number);
        continue;
      }
      known++;
      for (let at = 0; at < sums.length; at++)
        sums[at] = (sums[at] as number) + (values[rank * sums.length + at] as number) * step;
    }
    return { votes: CLASSES.map((_, at) => sums[at] as number), words: distinct.size, known };
  };
}

/** The class that the words alone settle, if they do. */
export function sureClass({ votes, words, known }: Tally): number | undefined {
  const most = Math.max(...votes);
  const best = votes.indexOf(most);
  const isAlone = votes.every((vote, at) => at === best || most - vote >= SURE_LEAD);
  return isAlone && best !== OTHER && known >= SURE_SHARE_KNOWN * words ? best : undefined;
}

/** The detector's view of some words, and the best language that has no class of its own. */
export function secondOpinion(words: readonly string[]): { scores: Map<string, number>; other: string | undefined } {
  const scores = detect(words.join(" "));
  for (const lang of scores.keys()) if (!CLASSES.includes(lang)) return { scores, other: lang };
  return { scores, other: undefined };
}

const SIGNS = 7;
/** Weights for the signs that all classes share, English's own on top of those, and a constant for each class. */
export const REGRESSION_SIZE = 2 * SIGNS + CLASSES.length;

/** For each class, the signs that a post is in it. */
export function signsOf(
  { votes, words, known }: Tally,
  { scores, other }: ReturnType<typeof secondOpinion>,
): number[][] {
  // The detector has no Galician, which it takes for Portuguese.
  const detected = CLASSES.map(
    (lang) => scores.get(lang === "other" ? (other ?? "") : lang === "gl" ? "pt" : lang) ?? 0,
  );
  const [mostVotes, mostDetected] = [Math.max(...votes), Math.max(...detected)];
  const root = Math.sqrt(words);
  return CLASSES.map((_, at) => {
    const behind = (votes[at] as number) - mostVotes;
    const detectedBehind = (detected[at] as number) - mostDetected;
    const unknown = at === OTHER || at === ENGLISH ? 1 - known / words : 0;
    const support = (votes[at] as number) / words - 3;
    return [
      behind / 4,
      behind / root / 2,
      support,
      3 * detectedBehind,
      3 * detectedBehind * root,
      unknown * root,
      1 / words,
    ];
  });
}

/** Visits the weight and value of each of a class's signs. */
export function eachSign(
  signs: readonly number[],
  ofClass: number,
  visit: (weight: number, value: number) => void,
): void {
  for (let at = 0; at < SIGNS; at++) {
    visit(at, signs[at] as number);
    if (ofClass === ENGLISH) visit(SIGNS + at, signs[at] as number);
  }
  visit(2 * SIGNS + ofClass, 1);
}

export function oddsOf(signs: readonly number[][], regression: readonly number[]): number[] {
  return signs.map((own, ofClass) => {
    let odds = 0;
    eachSign(own, ofClass, (weight, value) => {
      odds += (regression[weight] as number) * value;
    });
    return odds;
  });
}
