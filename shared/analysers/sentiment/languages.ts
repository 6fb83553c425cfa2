import type { Accuracy } from "../analyser.ts";

const macroF1 = (percent: number, size: number, data: string): Accuracy => ({
  measure: "macro F1",
  percent,
  data,
  size,
});

/** The languages that have a mood model in `data/`, with what `npm run accuracy` gave for each. */
export const MOOD_LANGUAGES: ReadonlyMap<string, Accuracy> = new Map([
  ["en", { measure: "mean recall", percent: 71.6, data: "TweetEval's validation tweets", size: 2000 }],
  ["ar", macroF1(65.5, 1087, "tweets from ArSarcasm and UMSAB")],
  ["de", macroF1(67.7, 1200, "posts from five German corpora")],
  ["es", macroF1(64.9, 1135, "posts from TASS, UMSAB and BRIGHTER")],
  ["fr", macroF1(66.6, 901, "tweets from DEFT and UMSAB")],
  ["hi", macroF1(88.1, 292, "BRIGHTER's sentences, which are not posts")],
  ["id", macroF1(72.1, 1200, "reviews from SmSA and tweets from IDSA")],
  ["it", macroF1(58.9, 792, "tweets from SENTIPOLC and UMSAB")],
  ["ja", macroF1(61.3, 491, "sentences from JRTE's hotel reviews")],
  ["pt", macroF1(65.6, 1090, "posts from AfriSenti, BRIGHTER and UMSAB")],
  ["ru", macroF1(70.7, 1200, "posts from RuSentiment and BRIGHTER")],
  ["th", macroF1(71.1, 1147, "posts from Wisesight")],
  ["tr", macroF1(58.1, 1115, "tweets about a phone company")],
  ["zh", macroF1(70.5, 1200, "posts from SMP2020 and BRIGHTER")],
]);

const lettersIn = (text: string, script: RegExp): number => text.match(script)?.length ?? 0;

function isMostlyDevanagari(text: string): boolean {
  const words = text.replace(/https?:\S+|[@#]\S+/g, "");
  return lettersIn(words, /\p{sc=Devanagari}/gu) > lettersIn(words, /[a-z]/gi);
}

/** Hindi in Latin letters scores little better than chance, so it has no mood. */
export const hasMood = (text: string, lang: string): boolean =>
  MOOD_LANGUAGES.has(lang) && (lang !== "hi" || isMostlyDevanagari(text));
