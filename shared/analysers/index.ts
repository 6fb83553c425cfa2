// The analysers as a library. They need no collection, and load their data when they are first used.

import type { NamedEntity } from "../model/post.ts";

export type { Location, Mood, NamedEntity, PlaceHints, TaggedPlace, TextFeatures as Wording } from "../model/post.ts";
export { explainLanguage, type LanguageClues, type LanguageVerdict, languageOf } from "./language.ts";
export { locate } from "./places/locate.ts";
export { explainSentiment, type MoodExplanation, sentimentIn, sentimentOf } from "./sentiment.ts";
export {
  type SwearExplanation,
  TextAnalyser as WordingAnalyser,
  type TextSettings as WordingSettings,
} from "./text/analyser.ts";

/** The people, places and organisations in an English text. The first call loads a tagger. */
export const namesIn = async (text: string): Promise<NamedEntity[]> =>
  (await import("./text/names.ts")).findNames(text);
