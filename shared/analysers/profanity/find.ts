import type { Token } from "../text/tokens.ts";
import type { Phrase, Swear } from "./swear-list.ts";

/** A token with all that can be known of it out of context. */
export interface JudgedToken extends Token {
  lemma: string;
  swears: readonly Swear[];
  phrases: readonly Phrase[] | undefined;
}

/** Tokens from `start` up to `end` that read as a swear word. */
export interface Match extends Swear {
  start: number;
  end: number;
  /** Why it does not count. */
  excuse?: string;
}

/** What one language's list knows. */
export interface Swearing {
  /** The swear words in one word or hashtag, as it was written. */
  inWord(raw: string, inHashtag?: boolean): readonly Swear[];
  /** The phrases that may start at a word, longest first. */
  phrasesAt(token: Pick<JudgedToken, "word" | "lemma">): readonly Phrase[] | undefined;
  /** Whether a token is this word of a phrase. */
  spells(token: JudgedToken, word: string): boolean;
  /** Why the listed word at `at` is innocent there, if it is. */
  excuse(tokens: readonly Token[], at: number): string | undefined;
}

const MOST_SPACED_LETTERS = 40;

/** Where a phrase that starts at `start` ends, if it is there. Its words may be joined by hyphens. */
function phraseEnd(
  tokens: readonly JudgedToken[],
  start: number,
  { words }: Phrase,
  swearing: Swearing,
): number | undefined {
  let at = start;
  for (const word of words) {
    if (tokens[at]?.raw === "-") at++;
    const token = tokens[at++];
    if (!token || !swearing.spells(token, word)) return undefined;
  }
  return at;
}

const phraseAt = (tokens: readonly JudgedToken[], start: number, swearing: Swearing): Phrase | undefined =>
  tokens[start]?.phrases?.find((phrase) => phraseEnd(tokens, start, phrase, swearing));

const isLetter = (token: Token | undefined): boolean => token?.raw.length === 1 && /[a-z\d$@!*]/i.test(token.raw);

/** A quick test, since "a" and "I" are in most posts. */
const startsLetters = (tokens: readonly Token[], at: number): boolean =>
  at + 2 < tokens.length &&
  tokens[at]?.raw.length === 1 &&
  tokens[at + 1]?.raw.length === 1 &&
  tokens[at + 2]?.raw.length === 1;

/** Whether punctuation at `at` stands between letters, as in "f/u/c/k". */
const isSpacer = (tokens: readonly Token[], at: number): boolean =>
  at > 0 && /^[.,/\\~_:-]$/.test(tokens[at]?.raw ?? "") && isLetter(tokens[at - 1]) && isLetter(tokens[at + 1]);

/** A word spelt out letter by letter from `start`, perhaps after "a" or "I", or before "u". */
function spaced(tokens: readonly JudgedToken[], start: number, swearing: Swearing): Match[] {
  if (start > 0 && (isLetter(tokens[start - 1]) || isSpacer(tokens, start - 1))) return [];
  let letters = "";
  let end = start;
  for (; letters.length < MOST_SPACED_LETTERS; end++) {
    if (isLetter(tokens[end])) letters += tokens[end]?.raw.toLowerCase();
    else if (!isSpacer(tokens, end)) break;
  }
  if (letters.length < 3) return [];
  const readings = [
    letters,
    letters.replace(/!+$/, ""),
    letters.replace(/^[aiu](?=.{3})/, ""),
    letters.replace(/[aiu]$/, ""),
  ];
  const found = readings.map((reading) => swearing.inWord(reading, true)).find((swears) => swears.length > 0) ?? [];
  return found.map(({ word }) => ({ word, spelling: "spaced", start, end }));
}

/** Everything in a post that reads as a swear word, whether or not its context excuses it. */
export function findSwears(tokens: readonly JudgedToken[], swearing: Swearing): Match[] {
  const matches: Match[] = [];
  let innocentUntil = 0;
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] as JudgedToken;
    if (!token.phrases && token.swears.length === 0 && !startsLetters(tokens, at)) continue;
    const start = at;
    const phrase = token.phrases && phraseAt(tokens, start, swearing);
    const end = phrase ? (phraseEnd(tokens, start, phrase, swearing) as number) : start + 1;
    if (phrase?.plain && at >= innocentUntil) {
      matches.push({ word: phrase.plain, spelling: "phrase", start, end });
      at = end - 1;
      continue;
    }
    if (phrase && !phrase.plain) innocentUntil = Math.max(innocentUntil, end);
    for (const swear of token.swears) {
      const inContext = swearing.excuse(tokens, at);
      matches.push({
        ...swear,
        start,
        end: start + 1,
        excuse: at < innocentUntil ? "part of an innocent phrase" : inContext,
      });
    }
    if (startsLetters(tokens, at) && isLetter(token)) matches.push(...spaced(tokens, at, swearing));
  }
  return matches;
}
