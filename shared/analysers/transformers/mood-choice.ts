// Which transformer the settings choose for a language's mood. Importing this loads no model or library.
import type { Settings } from "../../model/settings.ts";

/** Cardiff NLP's models of social media, as ONNX. */
const DEFAULTS = {
  en: "Xenova/twitter-roberta-base-sentiment-latest@f3ec4d0925f90c3ca7ee7814f52d6ee7cf180445",
  other: "onnx-community/twitter-xlm-roberta-base-sentiment-ONNX@3112e85dea04f0019bf01282916588e3c9dd9bc8",
};

const BUILT_IN = "built-in";

/** Naming a model is enough, unless the settings choose something else for mood. */
export const usesTransformer = ({ services, sentimentModel }: Settings): boolean =>
  services?.sentiment ? services.sentiment === "transformer" : sentimentModel !== undefined;

/** Undefined for a language that is left to the built-in models. */
export function moodModelFor({ sentimentModel = {} }: Settings, lang: string): string | undefined {
  const byLanguage: Record<string, string> =
    typeof sentimentModel === "string" ? { other: sentimentModel } : { ...DEFAULTS, ...sentimentModel };
  const model = byLanguage[lang] ?? byLanguage.other;
  return model === BUILT_IN ? undefined : model;
}

/** The models that posts in these languages need, and any other that the settings name. */
export function moodModelsFor(settings: Settings, languages: readonly string[] | "all"): string[] {
  const { sentimentModel = {} } = settings;
  const named = typeof sentimentModel === "string" ? [] : Object.keys(sentimentModel);
  const wanted = [...(languages === "all" ? Object.keys(DEFAULTS) : languages), ...named];
  return [...new Set(wanted.flatMap((lang) => moodModelFor(settings, lang) ?? []))];
}

/** Settings that name no model come back as they are. */
export function withModelsRenamed(settings: Settings, rename: (model: string) => string): Settings {
  const { sentimentModel: given } = settings;
  if (given === undefined) return settings;
  const renamed = (model: string): string => (model === BUILT_IN ? model : rename(model));
  const sentimentModel =
    typeof given === "string"
      ? renamed(given)
      : Object.fromEntries(Object.entries(given).map(([lang, model]) => [lang, renamed(model)]));
  return { ...settings, sentimentModel };
}
