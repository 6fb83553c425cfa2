import { attempt } from "../../model/findings.ts";
import { SWEAR_LANGUAGES } from "../../model/swear-languages.ts";
import { analyser, type Context } from "../analyser.ts";

const load = async ({ settings }: Context) => (await import("../text/analyser.ts")).textAnalyser(settings);

/** Clean text, lemmas, topics and swearing are one analyser, because one pass over a post gives them all. */
export const textFeatures = analyser({
  name: "text",
  version: "2",
  stage: "profanity",
  task: "text",
  columns: ["clean_text", "lemmas", "topics", "swear_count", "swear_words"],
  swearLanguages: SWEAR_LANGUAGES,
  accuracy: [
    { measure: "vulgar texts found", percent: 98.2, data: "vulgar tweets", size: 2408, lang: "en" },
    { measure: "false alarms", percent: 0, data: "innocent sentences", size: 954, lang: "en" },
    { measure: "vulgar texts found", percent: 89.8, data: "vulgar comments", size: 725, lang: "es" },
    {
      measure: "flagged",
      percent: 7.9,
      data: "comments rated inoffensive, some of which swear",
      size: 1718,
      lang: "es",
    },
    { measure: "vulgar texts found", percent: 94.3, data: "obscene tweets", size: 785, lang: "pt" },
    { measure: "false alarms", percent: 0.5, data: "inoffensive tweets", size: 1722, lang: "pt" },
    { measure: "vulgar texts found", percent: 83.6, data: "profane tweets", size: 165, lang: "de" },
    { measure: "flagged", percent: 2.7, data: "tweets rated inoffensive, some of which swear", size: 2223, lang: "de" },
  ],
  async analyse(posts, context) {
    const reader = await load(context);
    return posts.map(({ text, lang }) => attempt(() => reader.analyse(text, lang)));
  },
  explain: async ({ text, lang, swear_count }, context) =>
    swear_count === undefined ? {} : { swears: (await load(context)).explainSwears(text, lang) },
});
