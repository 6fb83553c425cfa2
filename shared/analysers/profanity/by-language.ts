import { hasSwearList, type SwearLanguage } from "../../model/swear-languages.ts";
import type { ListChanges } from "../text/noise.ts";
import type { Swearing } from "./find.ts";
import { excuse } from "./homonyms.ts";
import { de } from "./languages/de.ts";
import { es } from "./languages/es.ts";
import { fr } from "./languages/fr.ts";
import { it } from "./languages/it.ts";
import { ListedSwearing } from "./languages/list.ts";
import { nl } from "./languages/nl.ts";
import { pl } from "./languages/pl.ts";
import { pt } from "./languages/pt.ts";
import { Spotter } from "./spotter.ts";
import { SwearList } from "./swear-list.ts";

/** Changes to every language's list, and under a language's code, to that one alone. */
export type SwearChanges = ListChanges & Partial<Record<SwearLanguage, ListChanges>>;

export const LEXICONS = { es, pt, fr, de, it, nl, pl };

function englishSwearing(changes: ListChanges): Swearing {
  const list = new SwearList(changes);
  const spotter = new Spotter(list);
  return {
    inWord: (raw, inHashtag) => spotter.inWord(raw, inHashtag),
    phrasesAt: ({ lemma }) => list.phrasesFrom(lemma),
    spells: ({ lemma, word }, wanted) => lemma === wanted || word === wanted,
    excuse: (tokens, at) => (list.isAdded(tokens[at]?.word ?? "") ? undefined : excuse(tokens, at)),
  };
}

/** Gives a language's swearing, if it has a list. Each list is built when it is first asked for. */
export function swearingByLanguage(changes: SwearChanges = {}): (lang: string | undefined) => Swearing | undefined {
  const built = new Map<string | undefined, Swearing>();
  return (lang) => {
    const known = built.get(lang);
    if (known || !hasSwearList(lang)) return known;
    const own = changes[lang] ?? {};
    const merged = {
      add: [...(changes.add ?? []), ...(own.add ?? [])],
      allow: [...(changes.allow ?? []), ...(own.allow ?? [])],
      replace: own.replace ?? changes.replace,
    };
    const swearing = lang === "en" ? englishSwearing(merged) : new ListedSwearing(LEXICONS[lang], merged);
    built.set(lang, swearing);
    return swearing;
  };
}
