// What a stored label of themes says of a selection. Nothing here is stored, so it is true of the posts as they are now.

import type { LabelDescription } from "../../model/labels.ts";
import type { Lake } from "../../storage/lake/reader.ts";
import { UsageError } from "../../util/errors.ts";
import type { Filter } from "../filter.ts";
import { fieldsOfLabel, findLabel, type LabelField } from "../label-fields.ts";
import { selectionOf } from "../selection.ts";
import { OTHER } from "./names.ts";

/** The posts nearest to a centroid are often a bare hashtag, so those with fewer topics than this count for less. */
const TOPICS_OF_A_FULL_POST = 10;

export interface TypicalPost {
  key: string;
  id: string;
  url: string | null;
  text: string;
}

export interface ThemeSummary {
  name: string;
  /** Most telling first. */
  words: string[];
  posts: number;
  /** Of the selected posts that have a theme or are "other", from 0 to 1. */
  share: number;
  /** Numbers of posts. One whose mood is not known is in none of them. */
  mood: { positive: number; neutral: number; negative: number };
  /** Null for "other". */
  typical: TypicalPost | null;
}

export interface ThemesSummary {
  label: string;
  /** How many selected posts the label covers. */
  posts: number;
  /** How many it does not: they came later, were edited since, or were not selected when it was made. */
  unlabelled: number;
  /** Largest first, and "other" last. */
  themes: ThemeSummary[];
}

export const isThemeLabel = ({ command }: LabelDescription): boolean => command === "themes";

/** Throws a `UsageError` if there is no such label, or another command made it. */
export async function summariseThemes(lake: Lake, name: string, filter: Filter = {}): Promise<ThemesSummary> {
  const stored = findLabel(lake, name);
  const { description } = stored;
  if (!isThemeLabel(description))
    throw new UsageError(`The label ${description.name} holds no themes: "${description.command}" made it.`);
  const [{ value, score }] = (await fieldsOfLabel(lake, stored)) as [LabelField];
  const { where, parameters } = await selectionOf(lake, filter);
  type Row = ThemeSummary["mood"] & { theme: string | null; posts: number; typical_key: string | null };
  const rows = await lake.rows<Row>(
    `SELECT ${value} AS theme, count(*) AS posts,
      ${["positive", "neutral", "negative"].map((mood) => `count(*) FILTER (sentiment = '${mood}') AS ${mood}`)},
      arg_max(key, (${score} * least(len(topics), ${TOPICS_OF_A_FULL_POST}), kind <> 'repost', hash(text), key))
        FILTER (${score} IS NOT NULL) AS typical_key
    FROM revisions WHERE ${where} GROUP BY 1 ORDER BY ${value} = '${OTHER}', 2 DESC, 1`,
    parameters,
  );
  const themes = rows.filter(({ theme }) => theme !== null);
  const typicals = await lake.rows<TypicalPost>(
    // By now `revisions` has the label joined to it, at the cost of hashing every text.
    "SELECT key, id, url, text FROM lake.stored WHERE key IN (SELECT unnest($keys))",
    { keys: themes.flatMap(({ theme, typical_key }) => (theme !== OTHER && typical_key) || []) },
  );
  const labelled = themes.reduce((sum, { posts }) => sum + posts, 0);
  return {
    label: description.name,
    posts: labelled,
    unlabelled: rows.find(({ theme }) => theme === null)?.posts ?? 0,
    themes: themes.map(({ theme, posts, typical_key, ...mood }) => ({
      name: theme as string,
      words: description.values?.find((described) => described.value === theme)?.words ?? [],
      posts,
      share: posts / labelled,
      mood,
      typical: typicals.find(({ key }) => key === typical_key) ?? null,
    })),
  };
}
