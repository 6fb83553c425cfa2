import type { Accuracy } from "../../analysers/analyser.ts";
import type { Entry } from "../../analysers/coverage.ts";
import { ANALYSERS } from "../../analysers/registry.ts";
import { labelOf } from "../../analysers/run.ts";
import { type Analysed, analysersOf, partsOfName } from "../analyser-versions.ts";

export interface AnalyserUse {
  name: string;
  version: string;
  /** Only for a transformer, whose `version` is this model's revision. */
  model?: string;
  /** Left out for an analyser that this version of Tattletale does not have. */
  task?: string;
  posts: number;
  languages: string[];
  /** For the languages of those posts. Empty unless this very version was measured. */
  accuracy: readonly Accuracy[];
  /** The languages whose mood or swearing it judged, and for which it has no figure. */
  unmeasured: string[];
}

type Measured = Entry & { version: string; accuracy?: readonly Accuracy[] };

/** Detection runs before the analysers, to filter posts, so it has no entry among them. */
export const LANGUAGE_ACCURACY: Accuracy = {
  measure: "F1 for English",
  percent: 95.9,
  data: "tweets of Twitter's stream",
  size: 3449,
};

/** The analysers that gave the selected posts their values, which need not be the ones that are installed now. */
export function analysersUsed(groups: readonly Analysed[], entries: readonly Measured[] = ANALYSERS): AnalyserUse[] {
  const uses = new Map<string, { name: string; version: string; posts: number; languages: Set<string | null> }>();
  for (const group of groups) {
    for (const used of analysersOf(group)) {
      // A mood model is also recorded for posts that it passed over, and its accuracy says nothing of those.
      const isOfMood = entries.some(({ name, task }) => name === used.name && task === "sentiment");
      const posts = isOfMood ? group.scored : group.posts;
      if (posts === 0) continue;
      const use = uses.get(labelOf(used)) ?? { ...used, posts: 0, languages: new Set() };
      use.posts += posts;
      use.languages.add(group.lang);
      uses.set(labelOf(used), use);
    }
  }
  return [...uses.values()].map(({ languages, ...use }) => {
    const parts = partsOfName(use.name);
    const entry = entries.find(({ name }) => name === parts.entry);
    const measured = (entry?.version === use.version && entry.accuracy) || [];
    const accuracy = measured.filter(({ lang }) => lang === undefined || languages.has(lang));
    const isMeasured = (lang: string): boolean => accuracy.some((figure) => (figure.lang ?? lang) === lang);
    const read = [...languages].filter((lang) => lang !== null);
    const judged = entry?.task === "sentiment" ? read : read.filter((lang) => entry?.swearLanguages?.includes(lang));
    return {
      ...use,
      model: parts.model,
      task: entry?.task,
      languages: read,
      accuracy,
      unmeasured: judged.filter((lang) => !isMeasured(lang)),
    };
  });
}
