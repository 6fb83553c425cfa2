import type { Token } from "../tokens.ts";

/** How one language's writing is turned into words. */
export interface LanguageRules {
  /** Cuts, joins and respells the tokens of a text that has no white space. */
  wordsIn?(tokens: Token[]): Token[];
  /** Noise that no list could hold, such as every word with a verb's ending. `isListed` looks in the language's list. */
  isNoise?(word: string, isListed: (word: string) => boolean): boolean;
}

/** A part that was cut from a word and means nothing alone: an elided article, a clitic or a particle. */
export const affix = (text: string): Token => ({ kind: "word", raw: text, word: text, isAffix: true });

export const plainWord = (text: string): Token => ({ kind: "word", raw: text, word: text });

/** Applies `cut` to each word, and leaves hashtags and the rest as they are. */
export const eachWord =
  (cut: (token: Token) => Token | Token[]) =>
  (tokens: Token[]): Token[] =>
    tokens.flatMap((token) => (token.kind === "word" ? cut(token) : token));

/** The longest run that is joined into one word. It also keeps joining linear in a text's length. */
const LONGEST_JOINED = 30;

/** Joins each word to the one before it where `belongTogether` says so. */
export function joinWords(tokens: readonly Token[], belongTogether: (left: string, right: string) => boolean): Token[] {
  const joined: Token[] = [];
  for (const token of tokens) {
    const last = joined.at(-1);
    const areWords = last?.kind === "word" && token.kind === "word" && !last.isAffix && !token.isAffix;
    if (areWords && last.word.length < LONGEST_JOINED && belongTogether(last.word, token.word))
      joined[joined.length - 1] = plainWord(last.word + token.word);
    else joined.push(token);
  }
  return joined;
}
