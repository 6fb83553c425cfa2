// What the language filter left out of a load, a stream or a collection, and how to bring it in.
import { moodLanguages } from "../../shared/analysers/coverage.ts";
import { grouped, plural, sum } from "../../shared/util/numbers.ts";

const SHOWN_LANGUAGES = 5;

/** Posts by language; the empty name is for posts with none. */
type LeftOut = ReadonlyMap<string, number>;

const largestFirst = (leftOut: LeftOut): [string, number][] =>
  [...leftOut].sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0]));

const postsIn = (languages: readonly [string, number][]): number => sum(languages.map(([, posts]) => posts));

function listed(languages: readonly [string, number][]): string {
  const shown = languages
    .slice(0, SHOWN_LANGUAGES)
    .map(([lang, posts]) => `${lang || "no language"} ${grouped(posts)}`);
  const others = languages.length - shown.length;
  return shown.join(", ") + (others > 0 ? ` and ${plural(others, "more language")}` : "");
}

/** The part of a command's JSON for it. Nothing, if nothing was left out. */
export function leftOutFields(leftOut: LeftOut, readable: readonly string[] = moodLanguages()): { left_out?: object } {
  const languages = largestFirst(leftOut);
  if (languages.length === 0) return {};
  return {
    left_out: {
      posts: postsIn(languages),
      readable: postsIn(languages.filter(([lang]) => readable.includes(lang))),
      languages: Object.fromEntries(languages.map(([lang, posts]) => [lang || "unknown", posts])),
      option: "--lang all",
    },
  };
}

export function describeLeftOut(leftOut: LeftOut, readable: readonly string[] = moodLanguages()): string {
  const languages = largestFirst(leftOut);
  const withMood = languages.filter(([lang]) => readable.includes(lang));
  const share = withMood.length === languages.length ? "all of them" : `${grouped(postsIn(withMood))} of them`;
  const limit = withMood.some(([lang]) => lang === "hi") ? " (Hindi only in Devanagari)" : "";
  return [
    `The language filter left out ${plural(postsIn(languages), "post")} (${listed(languages)}).`,
    ...(withMood.length > 0 ? [`Tattletale can read the mood of ${share}${limit}, and --lang all keeps them.`] : []),
    `They are in the archive: "tattletale replay --lang all" brings them in.`,
  ].join(" ");
}
