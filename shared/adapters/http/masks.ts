import { type TextAnalyser, textAnalyser } from "../../analysers/text/analyser.ts";
import { type Masker, masker, type TextKind } from "../../analysers/text/masker.ts";
import type { Blobs } from "../../ports/blobs.ts";
import { loadSettings } from "../../storage/settings.ts";

/** Each text of an answer that holds a swear word, and how it looks masked. The answer itself stays exact. */
export type Masks = [text: string, masked: string][];

/** What the texts under a key of an answer are. The rest are labels. */
const KINDS = new Map<string, TextKind>([
  ["text", "prose"],
  ["term", "prose"],
  ["topic", "topic"],
  ["topics", "topic"],
  ["cursedTopics", "topic"],
  ["swear", "swear word"],
  ["swear_words", "swear word"],
  ["swearWords", "swear word"],
]);

/** Each text takes its kind from the nearest key above it, and its language from the nearest `lang` beside or above it. */
function* textsIn(value: unknown, lang?: string, kind?: TextKind): Iterable<Parameters<Masker>> {
  if (typeof value === "string") yield [value, lang, kind];
  if (typeof value !== "object" || value === null) return;
  const own = "lang" in value && typeof value.lang === "string" && /^[a-z]{2,3}$/.test(value.lang) ? value.lang : lang;
  for (const [key, part] of Object.entries(value)) yield* textsIn(part, own, KINDS.get(key) ?? kind);
}

const maskers = new WeakMap<TextAnalyser, Masker>();

/** The masks for every text in `value`, by the collection's own lists of swear words. */
export async function masksFor(blobs: Blobs, value: unknown): Promise<Masks> {
  const analyser = textAnalyser(await loadSettings(blobs));
  const mask = maskers.get(analyser) ?? masker(analyser);
  maskers.set(analyser, mask);
  const masks = new Map<string, string>();
  for (const [text, lang, kind] of textsIn(value)) {
    const masked = masks.get(text) ?? mask(text, lang, kind);
    if (masked !== text) masks.set(text, masked);
  }
  return [...masks];
}
