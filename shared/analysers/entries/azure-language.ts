import { serviceAnalyser } from "../analyser.ts";

export const azureLanguage = serviceAnalyser(
  {
    name: "azure-language",
    version: "2023-04-01",
    stage: "sentiment",
    task: "sentiment",
    provider: "azure",
    columns: ["sentiment", "sentiment_score", "scored_by"],
  },
  {
    name: "sentiment",
    subject: "text",
    reads: ["text", "lang"],
    requestsOf: ({ text, lang }) => (lang && text.trim() !== "" ? [{ text, lang }] : []),
    apply: ({ text, lang }, resultOf) => (lang ? (resultOf({ text, lang }) ?? null) : null),
  },
);
