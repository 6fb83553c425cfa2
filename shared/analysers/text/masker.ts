import { hasSwearList, SWEAR_LANGUAGES } from "../../model/swear-languages.ts";
import { FOREIGN } from "../profanity/homonyms.ts";
import { isUnmistakable } from "../profanity/unmistakable.ts";
import type { SwearExplanation, TextAnalyser } from "./analyser.ts";
import { evenOut, tokenise } from "./tokens.ts";

/**
 * What a text is. A `label` is a name or hashtag unless it has spaces. A `topic` was not counted as swearing in its own
 * post, and a `swear word` was.
 */
export type TextKind = "prose" | "label" | "topic" | "swear word";

/** `lang` is left out where the text has no one language, as in a top list. */
export type Masker = (text: string, lang?: string, kind?: TextKind) => string;

type Span = [start: number, end: number];

const starred = (word: string): string => {
  const [first = "", ...rest] = word;
  return evenOut(first) + rest.join("").replace(/\S/gu, "*");
};

const patternOf = (written: string): string =>
  written.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replaceAll(" ", "[\\s-]*");

const spansOf = (text: string, pattern: RegExp, isWanted: (part: string) => boolean, from = 0): Span[] =>
  [...text.matchAll(pattern)]
    .filter(([part]) => isWanted(part))
    .map(({ 0: part, index }) => [from + index, from + index + part.length]);

/** Where these words stand in `text`. The analyser gives them as they read once `evenOut` has changed the text. */
function placesOf(swears: SwearExplanation[], text: string): Span[] {
  if (swears.length === 0) return [];
  const origins: number[] = [];
  let even = "";
  for (const { 0: character, index } of text.matchAll(/.\p{M}*/gsu)) {
    even += evenOut(character);
    while (origins.length < even.length) origins.push(index);
  }
  const words = [...new Set(swears.map((swear) => swear.text))].sort((a, b) => b.length - a.length).map(patternOf);
  const whole = new RegExp(`(?<!\\p{sc=Latin})(?:${words.join("|")})(?!\\p{sc=Latin})`, "gu");
  return spansOf(even, whole, () => true).map(([start, end]) => [
    origins[start] as number,
    origins[end] ?? text.length,
  ]);
}

/** The links, e-mail addresses and handles in a text, which the analyser does not read. */
function* addressesIn(text: string): Iterable<{ address: string; start: number }> {
  for (const { 0: fragment, index } of text.matchAll(/\S+/g)) {
    if (!/[.@:]/.test(fragment)) continue;
    let from = 0;
    for (const { kind, raw } of tokenise(fragment).tokens) {
      if (kind !== "link" && kind !== "mention") continue;
      const at = fragment.indexOf(raw, from);
      yield { address: raw, start: index + at };
      from = at + raw.length;
    }
  }
}

const NAME_PART = /[\p{L}\p{M}\p{N}]+/gu;

/** Stars out all but the first letter of each swear word, and changes nothing else. */
export function masker(analyser: TextAnalyser): Masker {
  const unmistakableIn = (text: string, languages: readonly string[]): SwearExplanation[] =>
    languages.flatMap((lang) => analyser.explainSwears(text, lang).filter((swear) => isUnmistakable(swear, lang)));

  function swearsIn(text: string, lang: string | undefined): SwearExplanation[] {
    // English, the default language, is masked even where its context keeps it from counting.
    if (lang === "en") return analyser.explainSwears(text).filter(({ excuse }) => excuse !== FOREIGN);
    if (lang === undefined) return [...swearsIn(text, "en"), ...unmistakableIn(text, SWEAR_LANGUAGES.slice(1))];
    if (!hasSwearList(lang)) return unmistakableIn(text, ["en"]);
    return analyser.explainSwears(text, lang).filter(({ excuse }) => !excuse);
  }

  /** A name runs its words together as a hashtag does, and need not be in the language of the post. */
  const isRudeName = (name: string): boolean =>
    [name, ...name.split(/\p{N}+/u)].some(
      (part) => part.length > 2 && swearsIn(`#${part}`, undefined).some(({ spelling }) => spelling !== "misspelt"),
    );

  /** A path is full of random codes, so only plain words count there. */
  const isRudeInPath = (part: string): boolean =>
    /^\p{L}\p{Ll}{3,}$/u.test(part) &&
    unmistakableIn(part, SWEAR_LANGUAGES).some(({ spelling }) => spelling === "listed" || part.length > 7);

  function inAddress(address: string, start: number): Span[] {
    const pathStart = /^(?:\w+:\/\/)?[^/?#]*/.exec(address)?.[0].length ?? 0;
    const path = address.slice(pathStart);
    return [
      ...spansOf(address.slice(0, pathStart), NAME_PART, isRudeName, start),
      // A profile's address starts with its handle.
      ...spansOf(path, /(?<=\/@)[\p{L}\p{N}]+/gu, isRudeName, start + pathStart),
      ...spansOf(path, NAME_PART, isRudeInPath, start + pathStart),
    ];
  }

  function spansIn(text: string, lang: string | undefined, kind: TextKind): Span[] {
    if (kind === "swear word") return [[0, text.length]];
    if (kind === "topic") return placesOf(unmistakableIn(text, lang === undefined ? SWEAR_LANGUAGES : ["en"]), text);
    const addresses = [...addressesIn(text)];
    const isInAddress = new Uint8Array(text.length);
    for (const { address, start } of addresses) isInAddress.fill(1, start + 1, start + address.length);
    const isName = kind === "label" && addresses.length === 0 && !/\s|^did:/.test(text);
    // In a name, a short piece such as the Ho of Ho_Example is no word.
    const swears = swearsIn(text, lang).filter((swear) => !isName || swear.text.length > 2 || swear.text === text);
    return [
      ...placesOf(swears, text).filter(([start]) => !isInAddress[start]),
      ...addresses.flatMap(({ address, start }) => inAddress(address, start)),
      ...(isName ? spansOf(text, NAME_PART, isRudeName) : []),
    ];
  }

  return (text, lang, kind = "label") => {
    let masked = "";
    let done = 0;
    for (const [start, end] of spansIn(text, lang, kind).sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
      if (start < done) continue;
      masked += text.slice(done, start) + starred(text.slice(start, end));
      done = end;
    }
    return masked + text.slice(done);
  };
}
