// How every language but English is read. A word that the vocabulary lacks is read as the longest parts that it has.
// In a script written without spaces, each of those parts is a word.
import { hashOf, pieceHashesOf } from "../hash.ts";
import { memoise } from "../memoise.ts";
import type { Ranks } from "../vocabulary.ts";
import { FROWN, PLAIN, SMILE, type Token, type Tokeniser, type Word } from "./token.ts";

/** Starts a vocabulary entry that starts a word, as in SentencePiece. */
export const WORD_START = "▁";

const UNSPACED_LETTER = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー`;
export const UNSPACED = new RegExp(`^[${UNSPACED_LETTER}]`, "u");
const LINK_OR_MENTION = /(?:https?:\/\/|www\.\w+\.|pic\.twitter\.com\/)[!-~]*|@\w+(?:[.@]\w+)*|^RT\b/g;
const HAPPY = String.raw`[:;=]['-]?(?:\)+|[dp]+(?![\p{L}\p{N}]))|\){2,}|\^[_.o-]{0,3}\^|<3+(?!\d)|xd+(?!\p{L})`;
const SAD = String.raw`[:=]['-]?(?:\(+|\/(?![\w/]))|\({2,}|<\/3|-[_.]{1,9}-|t[_.]t(?!\p{L})`;
const SPACED_WORD = String.raw`(?:(?![${UNSPACED_LETTER}])[\p{L}\p{M}]){1,40}`;
const PIECES = new RegExp(
  String.raw`${HAPPY}|${SAD}|[${UNSPACED_LETTER}]+|${SPACED_WORD}|\d+|[!?]+|\.+|[\p{S},、。;()"«“؟،]`,
  "gu",
);
const IS_HAPPY = new RegExp(`^(?:${HAPPY})$`, "u");
const IS_SAD = new RegExp(`^(?:${SAD})$`, "u");
const LONGEST_PART = 16;
const LONGEST_UNSPACED_PART = 10;

/** A word without what writers put in or leave out at will: accents, the dots of ё, Arabic marks, stretched letters. */
const plainWord = (lowered: string): string =>
  lowered
    .normalize("NFD")
    .replace(/(?<=[\p{sc=Latin}е])\p{M}+|[\u064b-\u065f\u0670]|\u0640|\ufe0f/gu, "")
    .normalize("NFC")
    .replaceAll("ى", "ي")
    .replaceAll("ة", "ه")
    .replace(/(.)\1{2,}/gu, "$1$1");

/** A text's words, emoji and punctuation, in lower case. A run of a script without spaces stays whole. */
export const piecesOf = (text: string): string[] =>
  text
    .replace(LINK_OR_MENTION, " ")
    .replace(/#\S+/g, (tag) => tag.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " "))
    .normalize("NFKC")
    .toLowerCase()
    .match(PIECES) ?? [];

/** The form in which the vocabulary lists a piece. */
export function plainPiece(piece: string): string {
  if (IS_HAPPY.test(piece)) return SMILE;
  if (IS_SAD.test(piece)) return FROWN;
  // A row of fives is laughter in Thai.
  if (/^\d/.test(piece)) return /^5{3}/.test(piece) ? "555" : "0";
  if (/^[!?.]/.test(piece)) return piece.slice(0, 2);
  return plainWord(piece);
}

export function tokeniser(ranks: Ranks): Tokeniser {
  // The hashes of the entries' beginnings, so that a search for a longer entry can stop as soon as there is none.
  const beginnings = new Set<number>();
  for (const entry of ranks.keys())
    if (UNSPACED.test(entry)) for (let end = 2; end <= entry.length; end++) beginnings.add(hashOf(entry, 0, end));

  function entriesOf(word: string): number[] {
    const entries: number[] = [];
    for (let start = 0; start < word.length; ) {
      let end = start === 0 ? word.length : Math.min(word.length, start + LONGEST_PART);
      while (end > start && !ranks.has(word.slice(start, end))) end--;
      if (end > start) entries.push(ranks.get(word.slice(start, end)) as number);
      start = Math.max(end, start + 1);
    }
    return entries;
  }

  const wordOf = (text: string, entries: number[], pieceHashes: number[]): Word => ({
    text,
    entries,
    hash: hashOf(text),
    pieceHashes,
    saysSomething: text === SMILE || text === FROWN || /[\p{L}\p{Extended_Pictographic}♡]|555/u.test(text),
  });
  const spacedWord = memoise((piece) => {
    const text = plainPiece(piece);
    return wordOf(text, entriesOf(WORD_START + text), pieceHashesOf(text, 3, 5));
  });
  const unspacedWord = memoise((text) => wordOf(text, entriesOf(text), pieceHashesOf(text, 1, 3)));

  function addUnspaced(run: string, tokens: Token[]): void {
    for (let start = 0; start < run.length; ) {
      let end = start + 1;
      const last = Math.min(run.length, start + LONGEST_UNSPACED_PART);
      for (let next = end + 1; next <= last && beginnings.has(hashOf(run, start, next)); next++)
        if (ranks.has(run.slice(start, next))) end = next;
      const word = unspacedWord(run.slice(start, end));
      tokens.push({ word, written: word.text, context: PLAIN });
      start = end;
    }
  }

  return (text) => {
    const tokens: Token[] = [];
    for (const piece of piecesOf(text))
      if (piece.charCodeAt(0) >= 0xe00 && UNSPACED.test(piece))
        addUnspaced(piece.replace(/(.)\1{2,}/g, "$1$1"), tokens);
      else tokens.push({ word: spacedWord(piece), written: piece, context: PLAIN });
    return tokens;
  };
}
