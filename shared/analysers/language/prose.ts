import { lazy } from "../../util/lazy.ts";
import { FragmentReader } from "../text/fragments.ts";

/** The part of a post that shows its language. */
export interface Prose {
  /** Its words in the Latin alphabet, in lower case. */
  words: readonly string[];
  /** Its words in other scripts, if they are enough to decide. */
  otherScript?: string;
}

const LETTERS_READ = 1000;
const NOISE =
  /(?:https?:\/\/|www\.|pic\.twitter\.com)\S*|@\w+(?:[.@]\w+)*|\bRT\b|\$[A-Z]{1,5}\b|\.(?:com|org|net|ly|co)\b\S*|[:;=]-?[DdPpOoSsv]+\b|\b[xX]D+\b/g;
// Hashtags, and the place that a check-in names after " @ ".
const ASIDES = /[#＃][\p{L}\p{M}\p{N}_]+|@ \p{Lu}.*/gu;
const WORD = /[\p{L}\d][\p{L}\p{M}\d]*(?:['’´`]\p{L}+)?/gu;
const PLAIN_WORD = /^(?!.*(..?)\1\1)[a-z]{1,30}$/;
const LATIN_RUN = /[\p{sc=Latin}\d][\p{sc=Latin}\p{sc=Inherited}\d']*/gu;
// Faces such as (ツ) and ಠ_ಠ borrow single letters, which make no word.
const OTHER_RUN = /[^\p{sc=Latin}\p{sc=Inherited}\d'][^\p{sc=Latin}\d']+|[\p{sc=Han}\p{sc=Hangul}]/gu;
const SYLLABLES = /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]/u;
/** Writers of other scripts borrow English names and words far more often than the other way round. */
const OTHER_SCRIPT_SHARE = 0.25;

interface Spelling {
  words: string[];
  letters: number;
  /** Each of its words in other scripts, and a space. */
  other: string;
  otherLetters: number;
}

function spellingOf(written: string): Spelling {
  const lowered = written.toLowerCase();
  if (PLAIN_WORD.test(lowered)) return { words: [lowered], letters: lowered.length, other: "", otherLetters: 0 };
  const word = written.replace(/[’´`]/, "'").normalize("NFKC").toLowerCase().replace("i\u0307", "i");
  const words = (word.match(LATIN_RUN) ?? [])
    .filter((run) => !/\d/.test(run))
    .map((run) => run.replace(/(.)\1{2,}/gu, "$1$1").replace(/(..)\1{2,}.?$/u, "$1$1"));
  const other = (word.match(OTHER_RUN) ?? []).join(" ");
  const otherLetters = other.length * (SYLLABLES.test(other) ? 2 : 1);
  return { words, letters: words.join("").length, other: other && `${other} `, otherLetters };
}

function together(spellings: readonly Spelling[]): Spelling {
  if (spellings.length === 1) return spellings[0] as Spelling;
  const all: Spelling = { words: [], letters: 0, other: "", otherLetters: 0 };
  for (const { words, letters, other, otherLetters } of spellings) {
    for (const word of words) all.words.push(word);
    all.letters += letters;
    all.other += other;
    all.otherLetters += otherLetters;
  }
  return all;
}

const reader = lazy(() => new FragmentReader((fragment) => together((fragment.match(WORD) ?? []).map(spellingOf))));

function read(text: string): Prose | undefined {
  const { words, letters, other, otherLetters } = together(reader().fragmentsOf(text));
  if (otherLetters > OTHER_SCRIPT_SHARE * (letters + otherLetters)) return { words, otherScript: other };
  return letters > 0 ? { words } : undefined;
}

/** Leaves out links and mentions, and also hashtags and check-ins unless they are all there is. Undefined if no word is left. */
export function proseOf(text: string): Prose | undefined {
  const bare = text.replace(NOISE, " ").slice(0, LETTERS_READ);
  return read(bare.replace(ASIDES, " ")) ?? read(bare.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2"));
}
