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
  ["ar", macroF1(65.3, 1087, "tweets from ArSarcasm and UMSAB")],
  ["de", macroF1(67.2, 1200, "posts from five German corpora")],
  ["es", macroF1(64.8, 1135, "posts from TASS, UMSAB and BRIGHTER")],
  ["fr", macroF1(68.2, 901, "tweets from DEFT and UMSAB")],
  ["hi", macroF1(88.5, 292, "BRIGHTER's sentences, which are not posts")],
  ["id", macroF1(72.2, 1200, "reviews from SmSA and tweets from IDSA")],
  ["it", macroF1(60.0, 792, "tweets from SENTIPOLC and UMSAB")],
  ["ja", macroF1(60.2, 491, "sentences from JRTE's hotel reviews")],
  ["pt", macroF1(66.7, 1090, "posts from AfriSenti, BRIGHTER and UMSAB")],
  ["ru", macroF1(71.5, 1200, "posts from RuSentiment and BRIGHTER")],
  ["th", macroF1(71.7, 1147, "posts from Wisesight")],
  ["tr", macroF1(58.5, 1115, "tweets about a phone company")],
  ["zh", macroF1(70.3, 1200, "posts from SMP2020 and BRIGHTER")],
]);

/** Hindi in Latin letters scores little better than chance, so it has no mood. */
export const hasMood = (text: string, lang: string): boolean =>
  MOOD_LANGUAGES.has(lang) && (lang !== "hi" || /\p{sc=Devanagari}/u.test(text));
