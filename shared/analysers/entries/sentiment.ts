import { attempt } from "../../model/findings.ts";
import type { Mood } from "../../model/post.ts";
import { analyser } from "../analyser.ts";
import { hasMood, MOOD_LANGUAGES } from "../sentiment/languages.ts";

const load = async (lang: string) => (await import("../sentiment.ts")).moodReader(lang);

/** One analyser for each language, so that a model loads only when its language turns up. */
export const sentimentModels = [...MOOD_LANGUAGES].map(([lang, accuracy]) =>
  analyser({
    name: `sentiment-${lang}`,
    version: "2",
    stage: "sentiment",
    task: "sentiment",
    columns: ["sentiment", "sentiment_score", "scored_by"],
    languages: [lang],
    accuracy: [{ ...accuracy, lang }],
    async analyse(posts) {
      const reader = await load(lang);
      // An empty finding records that the post was looked at, so that no question asks for a replay.
      return posts.map(({ text }) => (hasMood(text, lang) ? attempt(() => reader.moodOf(text)) : ({} as Mood)));
    },
    explain: async ({ text }) => (hasMood(text, lang) ? { sentiment: (await load(lang)).explain(text).words } : {}),
  }),
);
