// Patterns that find a phrase however its letters are written. The pattern lists each letter's other forms, since
// matching that costs a quarter as much as folding every post's text.
import { isWholeArabicWord, plainArabic } from "../analysers/text/languages/arabic.ts";
import type { WordSearch } from "../storage/lake/words/search.ts";
import { lazy } from "../util/lazy.ts";
import type { Phrase } from "./search.ts";

// These scripts put no spaces between words, or join particles to them.
const UNSPACED = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"];
const UNSPACED_LETTER = new RegExp(`[ー${UNSPACED.map((script) => `\\p{sc=${script}}`).join("")}]`, "u");
const UNSPACED_CLASS = `[ー${UNSPACED.map((script) => `\\p{${script}}`).join("")}]`;

/** Accents, Hebrew and Arabic vowel points, and Arabic's stretching stroke. Other scripts' marks are part of the spelling. */
const ACCENTS = "\u0300-\u036f\u05b0-\u05bd\u05c1\u05c2\u0640\u064b-\u065f";
/** Russian й is a letter of its own, though Unicode takes it for и with an accent. */
const ACCENT = new RegExp(`(?!(?<=и)\u0306)[${ACCENTS}]`, "g");

/** The vowel signs of India's scripts are inside words, though Unicode does not class them as letters. */
const INDIC = "\u0900-\u0963\u0966-\u0dff";

const BEFORE = `(?:^|[^\\pL\\pN_${ACCENTS}${INDIC}]|${UNSPACED_CLASS})`;
const AFTER = `(?:$|[^\\pL\\pN\\pM_]|${UNSPACED_CLASS})`;

/** What Unicode does not take apart, but people type as the plain letters. */
// biome-ignore format: one row
const PLAIN: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", "’": "'", "＃": "#", "＠": "@", ة: "ه", ى: "ي", ی: "ي", ک: "ك", ٱ: "ا" };

/** The blocks with accented, joined, full-width and styled letters, such as é, ﬁ, Ａ and 𝐀. */
// biome-ignore format: one row
const VARIANT_BLOCKS = [[0xa0, 0x31ff], [0xfb00, 0xffef], [0x1d400, 0x1d7ff]] as const;

/** One character, or a pair that may be written as one. */
const UNIT = /ss|ae|oe|f[fil]|\s+|./gisu;

function plainForm(unit: string): string {
  const isLetters = /^[\p{L}\p{M}\p{Nd}]+$/u.test(unit);
  const bare = isLetters ? unit.normalize("NFKD").toLowerCase().replace(ACCENT, "") : unit;
  return PLAIN[bare] ?? bare;
}

const variants = lazy(() => {
  const byPlainForm = new Map<string, string>();
  for (const [first, last] of VARIANT_BLOCKS) {
    for (let code = first; code <= last; code++) {
      const character = String.fromCodePoint(code);
      const plain = plainForm(character);
      if (plain !== character) byPlainForm.set(plain, (byPlainForm.get(plain) ?? "") + character);
    }
  }
  return byPlainForm;
});

const classOf = (characters: string): string => `[${characters.replace(/[\\^[\]-]/g, "\\$&")}]`;

function patternOfUnit(unit: string): string {
  if (/^\s/.test(unit)) return "[\\s\\pZ]+";
  const plain = plainForm(unit);
  if (plain === "") return "";
  const inParts = [...plain].map((part) => `${classOf(part + (variants().get(part) ?? ""))}[${ACCENTS}]*`).join("");
  const asOne = ([...unit].length === 1 ? unit : "") + (variants().get(plain) ?? "");
  return [...plain].length > 1 && asOne ? `(?:${inParts}|${classOf(asOne)})` : inParts;
}

const patternOf = (text: string): string => text.replace(UNIT, patternOfUnit);

/** Arabic joins "and", "with", "for" and "the" to the next word. Gives their pattern, and the word without its article. */
function withClitics(text: string): { clitics: string; bare: string } {
  const word = /^\p{sc=Arabic}+/u.exec(plainArabic(text))?.[0];
  if (!word || word.length < 3) return { clitics: "", bare: text };
  const anyOf = (starts: string[]): string => `(?:${starts.map(patternOf).join("|")})`;
  const withArticle = ["ال", "وال", "فال", "بال", "كال", "وبال", "لل", "ولل"];
  if (/^ال/.test(text) && word.length > 4) return { clitics: anyOf(withArticle), bare: text.slice(2) };
  const alone = ["و", "ب", "ل"].filter((clitic) => !isWholeArabicWord(clitic + word));
  return { clitics: `${anyOf([...withArticle, ...alone])}?`, bare: text };
}

const needsEdge = (character = ""): boolean =>
  /[\p{L}\p{N}\p{M}_]/u.test(character) && !UNSPACED_LETTER.test(character);

/** RE2 patterns for any of the phrases, in any letter case and with any accents: anywhere, and only where one stands whole. */
export function patternsOf(phrases: readonly Phrase[]): { anywhere: string; whole: string } {
  const patterns = phrases.map(({ text, isPrefix }) => {
    const characters = [...text];
    const { clitics, bare } = withClitics(text.normalize("NFC"));
    // `1,000` also finds `1000`.
    const body = bare
      .split(/(?<=\d),(?=\d{3}(?!\d))/)
      .map(patternOf)
      .join(",?");
    const before = needsEdge(characters[0]) ? BEFORE : "";
    return { before, body: clitics + body, after: !isPrefix && needsEdge(characters.at(-1)) ? AFTER : "" };
  });
  const anyOf = (some: typeof patterns): string => `(?:${some.map(({ body }) => body).join("|")})`;
  // An edge is a very large pattern, so phrases share theirs.
  const whole = [BEFORE, ""].flatMap((before) =>
    [AFTER, ""].flatMap((after) => {
      const alike = patterns.filter((pattern) => pattern.before === before && pattern.after === after);
      return alike.length > 0 ? before + anyOf(alike) + after : [];
    }),
  );
  return { anywhere: `(?i)${anyOf(patterns)}`, whole: `(?i)${whole.join("|")}` };
}

/**
 * The same search for the word indexes, if they can answer it. They part a text at ASCII spaces and punctuation, and
 * leave out ASCII words that have a digit or an underscore.
 */
export function wordSearchOf(phrases: readonly Phrase[]): WordSearch | undefined {
  const asciiWords: string[] = [];
  for (const { text, isPrefix } of phrases) {
    const plain = text.normalize("NFC").replace(UNIT, plainForm);
    if (plain === "" || /\s/.test(text) || /[^a-z\x80-\uffff]/.test(plain)) return undefined;
    if (/[^a-z]/.test(plain)) continue;
    const characters = [...text];
    if (isPrefix || !needsEdge(characters[0]) || !needsEdge(characters.at(-1))) return undefined;
    asciiWords.push(plain);
  }
  const { anywhere, whole } = patternsOf(phrases);
  return { pattern: whole, asciiWords, sign: new RegExp(anywhere.replace("(?i)", ""), "giu") };
}
