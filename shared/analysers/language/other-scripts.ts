import { detect, isDetected } from "./detector.ts";
import { chineseOrJapanese } from "./han.ts";
import { ARABIC, CYRILLIC, DEVANAGARI, markedLanguage, type Neighbours } from "./markers.ts";

// Scripts that one language all but owns.
const OWNERS = Object.entries({
  ko: "Hangul",
  th: "Thai",
  el: "Greek",
  he: "Hebrew",
  hy: "Armenian",
  ka: "Georgian",
  am: "Ethiopic",
  bn: "Bengali",
  gu: "Gujarati",
  pa: "Gurmukhi",
  or: "Oriya",
  ta: "Tamil",
  te: "Telugu",
  kn: "Kannada",
  ml: "Malayalam",
  si: "Sinhala",
  lo: "Lao",
  km: "Khmer",
  my: "Myanmar",
  bo: "Tibetan",
  dv: "Thaana",
}).map(([lang, script]) => ({ lang, letters: new RegExp(`\\p{sc=${script}}`, "u") }));

interface SharedScript {
  /** The commonest in posts, which wins a close call. */
  lang: string;
  letters: RegExp;
  neighbours: Neighbours;
  /** Matches a text that has no letter peculiar to the script's other languages, for which the detector need not run. */
  settled?: RegExp;
}

const SHARED: SharedScript[] = [
  { lang: "ar", letters: /\p{sc=Arabic}/u, neighbours: ARABIC, settled: /^[^\u0672-\u06d5]*$/ },
  { lang: "ru", letters: /\p{sc=Cyrillic}/u, neighbours: CYRILLIC },
  { lang: "hi", letters: /\p{sc=Devanagari}/u, neighbours: DEVANAGARI },
];

const KANA = /[\p{sc=Hiragana}\p{sc=Katakana}]/gu;
const HAN = /\p{sc=Han}/u;
const HANGUL = /[가-힣]/g;
const CLOSE_CALL = 0.03;
/** With this much kana a text is Japanese. Less may be a face or a borrowed の. */
const KANA_SHARE = 0.3;

const scriptOf = (lang: string): string | undefined => new Intl.Locale(lang).maximize().script;

/** The language, or the two that it could be. */
type Verdict = { lang: string | undefined; candidates?: string[] };

function byCharacters(text: string, hint: string | undefined): Verdict {
  // Cantonese and the like can only be known by their tags.
  const isChineseTag = hint !== undefined && scriptOf(hint)?.startsWith("Han");
  const lang = chineseOrJapanese(text, isChineseTag ? "zh" : hint === "ja" ? hint : undefined);
  if (!lang) return { lang, candidates: ["ja", "zh"] };
  return { lang: lang === "zh" && isChineseTag ? hint : lang };
}

function byDetector(text: string, hint: string | undefined, usual: string | undefined): string | undefined {
  const scores = detect(text);
  const [best, top] = scores.entries().next().value ?? [usual, 0];
  const isClose = (lang: string | undefined): boolean => top - (scores.get(lang ?? "") ?? -1) <= CLOSE_CALL;
  return [hint, usual].find(isClose) ?? best;
}

/** The language of words that are not in the Latin alphabet. */
export function languageOfScript(text: string, tag: string | undefined): Verdict {
  const kana = text.match(KANA)?.length ?? 0;
  if (kana > 0 && (text.match(HANGUL)?.length ?? 0) > kana) return { lang: "ko" };
  if (kana >= KANA_SHARE * text.length) return { lang: "ja" };
  const middle = text.slice(text.length / 2 - 1, text.length / 2 + 2);
  const shared = SHARED.find(({ letters }) => letters.test(middle));
  const owner = shared ? undefined : OWNERS.find(({ letters }) => letters.test(middle))?.lang;
  const usual = owner ?? shared?.lang;
  if (!usual && (kana > 0 || HAN.test(middle))) return byCharacters(text, tag);
  // A setting for a language of another script says nothing of this post.
  const hint = tag && (usual ? scriptOf(tag) === scriptOf(usual) : scriptOf(tag) !== "Latn") ? tag : undefined;
  // Only the tag can name a language that neither the detector nor the markers know.
  if (hint && !isDetected(hint) && !shared?.neighbours[hint]) return { lang: hint };
  if (!shared) return { lang: owner ?? byDetector(text, hint, usual) };
  const words = text.replaceAll("ی", "ي").replaceAll("ک", "ك").split(" ");
  const marked = markedLanguage(words, shared.neighbours);
  if (marked) return { lang: marked };
  if (hint && !isDetected(hint)) return { lang: hint };
  return { lang: (hint ?? usual) === usual && shared.settled?.test(text) ? usual : byDetector(text, hint, usual) };
}
