// Each language has its own mood model and swear list, so rows in different languages are not measured alike.
import type { Lake } from "../storage/lake/reader.ts";
import { sum } from "../util/numbers.ts";
import { analysedInRange } from "./analyser-versions.ts";
import { languagesInWords } from "./language-names.ts";
import type { Note } from "./notes.ts";
import type { SelectedPosts } from "./selected-posts.ts";
import type { ShareName } from "./shares.ts";

/** A row's mix differs if this much of its posts would have to change language for it to match the other rows'. */
const DIFFERENT_MIX = 0.1;

const CAUTIONS = {
  mood: (languages: string) =>
    `Mood models differ between languages, and the posts compared here differ in their mix of ${languages}, so a difference in mood may be the models'.`,
  swearing: (languages: string) =>
    `Swear lists differ between languages, and the posts compared here differ in their mix of ${languages}, so a difference in swearing may be the lists'.`,
};

type Measure = keyof typeof CAUTIONS;
type Cell = { place: number; lang: string } & Record<Measure, number>;

/** The languages, largest first, if any row's mix of them differs from the rest's. */
function unevenLanguages(cells: readonly Cell[], measure: Measure): string[] | undefined {
  const byLanguage = new Map<string, number>();
  const byRow = new Map<number, Map<string, number>>();
  for (const { place, lang, [measure]: posts } of cells) {
    if (posts === 0) continue;
    byLanguage.set(lang, (byLanguage.get(lang) ?? 0) + posts);
    byRow.set(place, (byRow.get(place) ?? new Map()).set(lang, posts));
  }
  if (byLanguage.size < 2 || byRow.size < 2) return undefined;
  const all = sum([...byLanguage.values()]);
  const differs = (row: Map<string, number>): boolean => {
    const size = sum([...row.values()]);
    const excesses = [...row].map(
      ([lang, posts]) => posts / size - ((byLanguage.get(lang) ?? 0) - posts) / (all - size),
    );
    return sum(excesses.filter((excess) => excess > 0)) >= DIFFERENT_MIX;
  };
  if (![...byRow.values()].some(differs)) return undefined;
  return [...byLanguage].sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0])).map(([lang]) => lang);
}

export async function hasSeveralLanguages(lake: Lake): Promise<boolean> {
  return new Set((await analysedInRange(lake)).flatMap(({ lang }) => lang ?? [])).size > 1;
}

/** The posts are those of the rows that are compared, with `lang`, `sentiment`, `swear_count`, and `place`, the row's index. */
export async function noteLanguageMix(
  lake: Lake,
  { table, parameters }: SelectedPosts,
  shares: readonly ShareName[],
): Promise<Note[]> {
  const measures = [...new Set(shares.map((share): Measure => (share === "vulgar" ? "swearing" : "mood")))];
  if (measures.length === 0 || !(await hasSeveralLanguages(lake))) return [];
  const cells = await lake.rows<Cell>(
    `SELECT place, lang, count(sentiment) AS mood, count(swear_count) AS swearing FROM ${table}
    WHERE lang IS NOT NULL GROUP BY place, lang`,
    parameters,
  );
  return measures.flatMap((measure): Note[] => {
    const languages = unevenLanguages(cells, measure);
    if (!languages) return [];
    return [
      {
        kind: "caution",
        text: CAUTIONS[measure](languagesInWords(languages)),
        values: { measure, languages: languages.join() },
        remedy: { option: "lang", value: languages[0], effect: "compares within one language" },
      },
    ];
  });
}
