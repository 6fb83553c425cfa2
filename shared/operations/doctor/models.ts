// Each trial loads something that Tattletale ships, and throws unless it gives the answer that it should.
import { loadOwnData } from "../../analysers/installed.ts";
import { MOOD_LANGUAGES } from "../../analysers/sentiment/languages.ts";
import type { Settings } from "../../model/settings.ts";

const PRAISE_AND_COMPLAINT: Record<string, [praise: string, complaint: string]> = {
  en: ["What a wonderful day, I love it", "What a terrible day, I hate it"],
  ar: ["يوم جميل ورائع، شكرا لكم", "يوم سيء جدا، أكره هذا"],
  de: ["Ein wunderbarer Tag, ich liebe es", "Ein schrecklicher Tag, ich hasse es"],
  es: ["Qué día tan maravilloso, me encanta", "Qué día tan horrible, lo odio"],
  fr: ["Quelle belle journée, j'adore", "Quelle journée horrible, je déteste"],
  hi: ["आज बहुत अच्छा दिन है, मैं खुश हूँ", "आज बहुत बुरा दिन है, मैं दुखी हूँ"],
  id: ["Hari yang indah, saya sangat senang", "Hari yang buruk, saya sangat kecewa"],
  it: ["Che bella giornata, la adoro", "Che giornata orribile, la odio"],
  ja: ["素晴らしい一日でした、最高です", "ひどい一日でした、最悪です"],
  pt: ["Que dia maravilhoso, adoro", "Que dia horrível, odeio"],
  ru: ["Какой прекрасный день, обожаю", "Какой ужасный день, ненавижу"],
  th: ["วันนี้ดีมาก ชอบมาก", "วันนี้แย่มาก เกลียดมาก"],
  tr: ["Harika bir gün, çok teşekkürler", "Berbat bir gün, nefret ediyorum"],
  zh: ["今天真开心，太棒了", "今天真糟糕，气死我了"],
};

const expectThat = (model: string, isRight: () => boolean): void =>
  loadOwnData(() => {
    if (!isRight()) throw new Error(`The ${model} loads, but gives a wrong answer.`);
  });

export async function tryLanguageModel(): Promise<void> {
  const [{ languageOf }, { detect }] = await Promise.all([
    import("../../analysers/language.ts"),
    import("../../analysers/language/detector.ts"),
  ]);
  const text = "Le bateau est encore en retard ce matin, et nous attendons sur le quai";
  expectThat("language model", () => languageOf({ text, source: "table" }) === "fr");
  expectThat("language detector", () => [...detect(text).keys()][0] === "fr");
}

/** Passes over languages that have no model. */
export async function tryMoodModels(languages: readonly string[]): Promise<void> {
  const { moodReader } = await import("../../analysers/sentiment.ts");
  for (const lang of languages.filter((lang) => MOOD_LANGUAGES.has(lang))) {
    const reader = moodReader(lang);
    const [praise = 0, complaint = 0] = (PRAISE_AND_COMPLAINT[lang] ?? []).map(
      (text) => reader.moodOf(text).sentiment_score,
    );
    expectThat(`mood model for "${lang}"`, () => praise > complaint);
  }
}

export async function tryPlaces(): Promise<void> {
  const { locate } = await import("../../analysers/places/locate.ts");
  expectThat("atlas", () =>
    [{ point: { lat: 48.86, lon: 2.35 } }, { profile: "Lyon, France" }].every(
      (hints) => locate(hints)?.country === "FR",
    ),
  );
}

/** The collection's own word lists are left out, since they may allow the word. */
export async function tryWords(): Promise<void> {
  const { TextAnalyser } = await import("../../analysers/text/analyser.ts");
  const defaults: Settings = {};
  expectThat("word list", () => {
    const { swear_count, lemmas } = new TextAnalyser(defaults).analyse("The damn ferries were late", "en");
    return swear_count === 1 && lemmas?.includes("ferry") === true;
  });
}

export async function tryNames(): Promise<void> {
  const { findNames } = await import("../../analysers/text/names.ts");
  expectThat("tagger of names", () => findNames("Mary Smith flew to London").length === 2);
}

export async function tryOutlines(): Promise<void> {
  const { regionOutlines } = await import("../../reports/region-outlines.ts");
  expectThat("map of regions", () => JSON.stringify(regionOutlines("US")).includes("Texas"));
}

export async function tryDuckDB(): Promise<void> {
  const { withDuckDB } = await import("../../storage/lake/duckdb.ts");
  await withDuckDB({ lean: true }, (connection) => connection.run("SELECT 1"));
}
