import type { ColumnName, ColumnsLike } from "../model/columns.ts";
import type { Settings } from "../model/settings.ts";
import { isNamedIn } from "./analyser.ts";
import { azureLanguage } from "./entries/azure-language.ts";
import { azureMaps } from "./entries/azure-maps.ts";
import { geocoder } from "./entries/geocoder.ts";
import { names } from "./entries/names.ts";
import { sentimentModels } from "./entries/sentiment.ts";
import { shortLinks } from "./entries/short-links.ts";
import { textFeatures } from "./entries/text-features.ts";
import { transformerSentiment } from "./entries/transformer-sentiment.ts";

/** A stage runs its analysers in this order. */
// biome-ignore format: one a line
export const ANALYSERS = [
  transformerSentiment,
  azureLanguage,
  ...sentimentModels,
  geocoder,
  azureMaps,
  shortLinks,
  textFeatures,
  names,
];

export const SERVICE_USES = ANALYSERS.flatMap(({ service }) => service ?? []);

/** The analysers that these settings have call an outside service for each new post. */
export const chosenServices = (settings: Settings): { name: string }[] =>
  ANALYSERS.filter((analyser) => analyser.service && isNamedIn(settings, analyser));

type FilledColumn = (typeof ANALYSERS)[number]["columns"][number] | ColumnsLike<{ from: "record" }> | "analysed_by";
// The compiler names here any column that no analyser in the list fills.
({}) satisfies Record<Exclude<ColumnName, FilledColumn>, never>;
