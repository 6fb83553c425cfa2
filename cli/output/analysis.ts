import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Analyser, Context, Stage } from "../../shared/analysers/analyser.ts";
import { moodLanguages, swearLanguages } from "../../shared/analysers/coverage.ts";
import { explainLanguage } from "../../shared/analysers/language.ts";
import { normaliseLanguage } from "../../shared/analysers/language-codes.ts";
import { ANALYSERS, chosenServices } from "../../shared/analysers/registry.ts";
import { labelOf, runAnalysers } from "../../shared/analysers/run.ts";
import type { MoodExplanation } from "../../shared/analysers/sentiment.ts";
import type { SwearExplanation } from "../../shared/analysers/text/analyser.ts";
import { failed, joinVersions } from "../../shared/model/findings.ts";
import type { EnrichedPost, Location, PlaceHints, Post } from "../../shared/model/post.ts";
import { SETTINGS_BLOB, type Settings } from "../../shared/model/settings.ts";
import { loadSettings, parseSettings } from "../../shared/storage/settings.ts";
import { InputError, messageOf, UsageError } from "../../shared/util/errors.ts";
import { type CollectionOptions, withCollection } from "../collection.ts";
import { loadMoodModels, withFullModelPaths } from "../options/mood-models.ts";
import { print, printJson, say } from "./terminal.ts";

export interface AnalyseOptions extends CollectionOptions {
  lang?: string;
  location?: string;
  point?: PlaceHints["point"];
  entities?: boolean;
  settings?: string;
}

/** The columns that a post would get, and the reasons for them. */
interface Analysis extends Partial<EnrichedPost> {
  why: { lang?: string; sentiment?: MoodExplanation["words"]; swears?: SwearExplanation[]; place?: string };
}

const BLANK_POST: Post = {
  id: "",
  source: "table",
  text: "",
  truncated: false,
  kind: "post",
  hashtags: [],
  mentions: [],
  urls: [],
};

async function settingsFor(options: AnalyseOptions): Promise<Settings> {
  if (options.azure && !options.settings) return withCollection(options, ({ ports }) => loadSettings(ports.blobs));
  const file = options.settings ?? join(options.data, SETTINGS_BLOB);
  if (!options.settings && !existsSync(file)) return {};
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (cause) {
    throw new InputError(`${file} could not be read: ${messageOf(cause)}.`, { cause });
  }
  const settings = withFullModelPaths(parseSettings(bytes, file), file);
  if (!options.settings) say(`Using the settings in ${file}.`);
  return settings;
}

function languageFor(text: string, given: string | undefined): { lang: string | undefined; reason: string } {
  if (given === undefined) return explainLanguage({ text, source: "table" });
  const lang = normaliseLanguage(given);
  if (!lang || lang === "all")
    throw new UsageError(`--lang takes one language code, such as en, but was given "${given}".`);
  return { lang, reason: "Given with --lang." };
}

/** Runs the stages' analysers, in the pipeline's order, on a text, on hints of a place, or on both. */
async function analyse(
  text: string | undefined,
  hints: PlaceHints | undefined,
  options: AnalyseOptions,
): Promise<Analysis> {
  const { lang, reason } =
    text === undefined ? { lang: undefined, reason: undefined } : languageFor(text, options.lang);
  const context: Context = { settings: await settingsFor(options), entities: options.entities };
  for (const { name } of chosenServices(context.settings))
    say(`The settings choose ${name}, so stored posts may differ: analyse calls no outside service.`);
  if (lang) await loadMoodModels(context.settings, [lang]);

  const post = text === undefined ? undefined : { ...BLANK_POST, text, lang };
  const analysis: Analysis = { lang, why: { lang: reason } };
  for (const [stage, given] of [
    ["sentiment", post],
    ["geocode", hints],
    ["profanity", post],
  ] as const) {
    const [found] = await runAnalysers<Stage>(stage, [given && { ...given, ...analysis }], context);
    if (failed(found)) throw new InputError(`It could not be analysed: ${found.failed}`);
    Object.assign(analysis, found, { analysed_by: joinVersions(analysis.analysed_by, found?.analysed_by) });
  }
  for (const analyser of ANALYSERS as Analyser<Stage>[]) {
    if (analysis.analysed_by?.split(" ").includes(labelOf(analyser)))
      Object.assign(analysis.why, await analyser.explain?.({ ...post, ...hints, ...analysis }, context));
  }
  const { why, ...columns } = analysis;
  return { ...columns, why: { ...why, place: hints && placeReason(columns) } };
}

const signed = (value: number): string => `${value > 0 ? "+" : ""}${value.toFixed(2)}`;

const listed = (items: readonly string[], separator = ", "): string => items.join(separator) || "none";

function describeSwear({ text, word, spelling, excuse }: SwearExplanation): string {
  if (excuse) return `"${text}" does not count: ${excuse}`;
  return `"${text}" counts as ${word}${spelling === "listed" ? "" : ` (${spelling})`}`;
}

/** Any other column that an analyser fills is printed as it is. */
const COLUMNS_WITH_A_SECTION = `sentiment sentiment_score scored_by swear_count swear_words entities clean_text lemmas
  topics lat lon country region county locality place_basis`.split(/\s+/);

type Section = [label: string, ...lines: string[]];

function placeReason({ place_basis, lat }: Location): string {
  if (place_basis === "coordinates") return "The point lies there. A locality is the nearest town, allowing for size.";
  if (place_basis) return "The location names it, and nothing finer without doubt.";
  if (lat !== undefined) return "The point is at sea.";
  return "A location must name one place without doubt, and the point 0,0 is taken for no point.";
}

function whyUnknown(lang: string | undefined, what: string, covered: readonly string[]): string {
  if (!lang) return "unknown: the text has no language. Give one with --lang.";
  // Of the languages that are covered, only Hindi has texts that are passed over.
  if (covered.includes(lang)) return `unknown: ${what} in Hindi is read only in Devanagari.`;
  return `unknown: ${what} is read only in ${covered.join(", ")}.`;
}

function* sectionsOf({ lang, why, ...columns }: Analysis): Generator<Section> {
  const { sentiment, sentiment_score = 0, swear_count, entities, clean_text, lemmas = [], topics = [] } = columns;
  if (why.lang) {
    const weights = why.sentiment?.map(({ word, weight }) => `${word} ${signed(weight)}`) ?? [];
    yield ["Language", lang ?? "none", why.lang];
    yield sentiment
      ? [
          "Sentiment",
          `${sentiment} (${signed(sentiment_score)})`,
          why.sentiment ? weights.join(", ") || "No word moves the score much." : `Given by ${columns.scored_by}.`,
        ]
      : ["Sentiment", whyUnknown(lang, "mood", moodLanguages())];
    const swears = String(swear_count ?? whyUnknown(lang, "swearing", swearLanguages()));
    yield ["Swear words", swears, ...(why.swears ?? []).map(describeSwear)];
    if (entities) yield ["Names", listed(entities.map(({ name, type }) => `${name} (${type})`))];
    yield ["Clean text", clean_text || "none"];
    yield ["Lemmas", listed(lemmas, " ")];
    yield ["Topics", listed(topics)];
  }
  const levels = (["country", "region", "county", "locality"] as const).filter((level) => columns[level]);
  if (why.place) yield ["Place", listed(levels.map((level) => `${level} ${columns[level]}`)), why.place];
  for (const [name, value] of Object.entries(columns))
    if (value !== undefined && !COLUMNS_WITH_A_SECTION.includes(name)) yield [name, String(value)];
}

export async function showAnalysis(text: string | undefined, options: AnalyseOptions): Promise<void> {
  const { point, location: profile } = options;
  const hints = point !== undefined || profile !== undefined ? { point, profile } : undefined;
  if (text === undefined && !hints) throw new UsageError("Give a text to analyse, a --location or a --point.");
  const analysis = await analyse(text, hints, options);
  if (options.json) return printJson(analysis);
  for (const [label, ...lines] of sectionsOf(analysis))
    print(lines.map((line, at) => `${(at ? "" : label).padEnd(12)} ${line}`).join("\n"));
}
