// What a mood model reads, whatever the language.

/** What every emoticon is read as. */
export const SMILE = ":)";
export const FROWN = ":(";

export const PLAIN = 0;
export const NEGATED = 1;
/** The context of words before a "but", which count for less than those after it. */
export const CONCEDED = 2;
export const CONTEXTS = 3;

/** What is known of a word without its context, and so can be cached. */
export interface Word {
  text: string;
  /** Its entry in the vocabulary, or those of its parts. None if it is unknown. */
  entries: number[];
  hash: number;
  /** The hashes of its short runs of letters. */
  pieceHashes: number[];
  /** False for punctuation and numbers. */
  saysSomething: boolean;
}

export interface Token<Kind extends Word = Word> {
  word: Kind;
  /** As the author wrote it. */
  written: string;
  context: number;
}

export type Tokeniser = (text: string) => Token[];
