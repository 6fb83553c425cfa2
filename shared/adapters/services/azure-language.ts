import { z } from "zod";
import { type Mood, SENTIMENTS } from "../../model/post.ts";
import type { Clock } from "../../ports/clock.ts";
import type { Service } from "../../ports/services.ts";
import { azureApi } from "./azure-api.ts";

const LONGEST_TEXT = 5120;
const CHARACTERS_IN_BILLED_UNIT = 1000;
/** A mixed post that leans less than this is neutral. */
const LEAST_LEAN = 0.25;

const chance = z.number().min(0).max(1);
const scored = z.object({
  id: z.string(),
  sentiment: z.enum([...SENTIMENTS, "mixed"]),
  confidenceScores: z.object({ positive: chance, negative: chance }),
});
const refused = z.object({ id: z.string(), error: z.object({ code: z.string() }) });
const reply = z.object({ results: z.object({ documents: z.array(scored), errors: z.array(refused).default([]) }) });

function moodOf({ sentiment, confidenceScores: { positive, negative } }: z.infer<typeof scored>): Mood {
  const score = Math.round((positive - negative) * 1000) / 1000;
  const leaning = Math.abs(score) < LEAST_LEAN ? "neutral" : score > 0 ? "positive" : "negative";
  return {
    sentiment: sentiment === "mixed" ? leaning : sentiment,
    sentiment_score: score,
    scored_by: "azure-language",
  };
}

export function azureLanguage(env: NodeJS.ProcessEnv, clock: Clock): Service<"sentiment"> {
  const post = azureApi(
    {
      name: "Azure AI Language",
      endpointVariable: "TATTLETALE_LANGUAGE_ENDPOINT",
      keyVariable: "TATTLETALE_LANGUAGE_KEY",
      keyHeader: "Ocp-Apim-Subscription-Key",
      path: "/language/:analyze-text?api-version=2023-04-01",
      callsPerMinute: 1000,
      reply,
    },
    env,
    clock,
  );
  return {
    batchSize: 10,
    unitsOf: ({ text }) => Math.ceil(Math.min(text.length, LONGEST_TEXT) / CHARACTERS_IN_BILLED_UNIT),
    async call(requests, signal) {
      const documents = requests.map(({ text, lang }, at) => ({
        id: String(at),
        language: lang === "tl" ? "fil" : lang,
        text: text.slice(0, LONGEST_TEXT).replace(/\p{Surrogate}/gu, ""),
      }));
      const body = { kind: "SentimentAnalysis", parameters: { loggingOptOut: true }, analysisInput: { documents } };
      const { results } = await post(body, signal);
      return documents.map(({ id }) => {
        const result = results.documents.find((document) => document.id === id);
        if (result) return moodOf(result);
        const fault = results.errors.find((error) => error.id === id)?.error.code;
        return fault?.startsWith("Invalid") ? null : undefined;
      });
    },
  };
}
