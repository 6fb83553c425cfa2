// Stored posts keep their values until a replay, so one selection can hold posts that were measured in different ways.

import { type Entry, moodLanguages, swearLanguages } from "../analysers/coverage.ts";
import { ANALYSERS } from "../analysers/registry.ts";
import type { Lake } from "../storage/lake/reader.ts";
import { listed } from "../util/lists.ts";
import { plural, sum } from "../util/numbers.ts";
import { keptForRange } from "./kept-for-range.ts";
import { languagesInWords } from "./language-names.ts";
import { figure, type Note } from "./notes.ts";
import type { Selection } from "./selection.ts";

/** The posts of one language that the same analysers answered. */
export interface Analysed {
  lang: string | null;
  /** Null for posts that were stored before analysers were recorded. */
  analysed_by: string | null;
  posts: number;
  /** How many have a mood. */
  scored: number;
  /** How many were checked for swearing. */
  checked: number;
}

type Selected = Pick<Selection, "where" | "parameters">;

const LARGEST_FIRST = "GROUP BY lang, analysed_by ORDER BY posts DESC, lang, analysed_by";

export const readAnalysed = (lake: Lake, { where, parameters }: Selected): Promise<Analysed[]> =>
  lake.rows<Analysed>(
    `SELECT lang, analysed_by, count(*) AS posts, count(sentiment) AS scored, count(swear_count) AS checked
    FROM revisions WHERE ${where} ${LARGEST_FIRST}`,
    parameters,
  );

/** The same of all the posts that the lake covers, from the short cut `analysis`. */
export const analysedInRange = keptForRange((lake) =>
  lake.rows<Analysed>(
    `SELECT nullif(array_to_string(parts[4:], chr(9)), '-') AS lang, nullif(parts[3], '-') AS analysed_by, sum(alike) AS posts,
      sum(if(parts[1]::BOOLEAN, alike, 0)) AS scored, sum(if(parts[2]::BOOLEAN, alike, 0)) AS checked
    FROM (SELECT string_split(analysis, chr(9)) AS parts, count(*) AS alike FROM lake.stored GROUP BY analysis)
    ${LARGEST_FIRST}`,
  ),
);

export const analysersOf = ({ analysed_by }: Analysed): { name: string; version: string }[] =>
  (analysed_by?.split(" ") ?? []).map((label) => ({
    name: label.slice(0, label.lastIndexOf("@")),
    version: label.slice(label.lastIndexOf("@") + 1),
  }));

/** An analyser that runs a model of the user's choice is recorded as `ENTRY:MODEL`. */
export function partsOfName(name: string): { entry: string; model?: string } {
  const [entry = "", model] = name.split(/:(.*)/);
  return { entry, model };
}

/** For each key, how many posts have each value, of the keys that have more than one. */
function mixtures(
  uses: readonly (readonly [key: string, value: string, posts: number])[],
): [string, Map<string, number>][] {
  const counts = new Map<string, Map<string, number>>();
  for (const [key, value, posts] of uses) {
    const values = counts.get(key) ?? new Map<string, number>();
    counts.set(key, values.set(value, (values.get(value) ?? 0) + posts));
  }
  return [...counts].filter(([, values]) => values.size > 1);
}

const caution = (cause: string, text: string, values: Note["values"]): Note => ({
  kind: "caution",
  text,
  values: { cause, command: "replay", ...values },
});

/** Whether a note is one of these, which are about the selection and not about one question. */
export const isOnAnalysers = ({ values }: Note): boolean => values?.command === "replay";

function noteVersions(groups: readonly Analysed[]): Note[] {
  const mixed = mixtures(
    groups.flatMap((group) => analysersOf(group).map(({ name, version }) => [name, version, group.posts] as const)),
  );
  const unrecorded = sum(groups.map(({ analysed_by, posts }) => (analysed_by === null ? posts : 0)));
  const reasons = mixed.map(
    ([name, versions]) =>
      `${name} ${listed([...versions].map(([version, posts]) => `${version} (${plural(posts, "post")})`))}`,
  );
  if (unrecorded > 0 && groups.some(({ analysed_by }) => analysed_by !== null))
    reasons.push(`${plural(unrecorded, "post is", "posts are")} from before versions were recorded`);
  if (reasons.length === 0) return [];
  const text = `These posts mix analyser versions: ${reasons.join("; ")}. "tattletale replay" analyses them all alike.`;
  return [caution("mixed-versions", text, { analysers: mixed.map(([name]) => name).join(), unrecorded })];
}

function noteRivals(groups: readonly Analysed[], entries: readonly Entry[]): Note[] {
  const ofMood = new Map(entries.filter(({ task }) => task === "sentiment").map((entry) => [entry.name, entry]));
  const mixed = mixtures(
    groups.flatMap((group) =>
      analysersOf(group).flatMap(({ name }) =>
        ofMood.has(partsOfName(name).entry) && group.lang ? [[group.lang, name, group.posts] as const] : [],
      ),
    ),
  );
  if (mixed.length === 0) return [];
  const languages = mixed.map(([lang]) => lang);
  const names = [...new Set(mixed.flatMap(([, byName]) => [...byName.keys()]))];
  // A replay keeps the answers that a service has given.
  const backfill = names.some((name) => ofMood.get(name)?.service)
    ? `, and "tattletale backfill sentiment" asks the service about the rest`
    : "";
  const text =
    `The mood of posts in ${languagesInWords(languages)} comes from more than one analyser (${names.join(", ")}). ` +
    `"tattletale replay" applies today's settings to them all${backfill}.`;
  return [caution("mixed-analysers", text, { languages: languages.join(), analysers: names.join() })];
}

function noteUnread(groups: readonly Analysed[], entries: readonly Entry[]): Note[] {
  const kinds = [
    { count: "scored", task: "sentiment", languages: moodLanguages(entries), lacking: "mood" },
    { count: "checked", task: undefined, languages: swearLanguages(entries), lacking: "swear count" },
  ] as const;
  return kinds.flatMap(({ count, task, languages, lacking }) => {
    // A mood model may pass over a post, and would do so again.
    const wasSeen = (group: Analysed): boolean =>
      analysersOf(group).some(({ name }) => entries.some((entry) => entry.name === name && entry.task === task));
    const unread = groups.filter(
      (group) => languages.includes(group.lang ?? "") && group[count] < group.posts && !wasSeen(group),
    );
    if (unread.length === 0) return [];
    const posts = sum(unread.map((group) => group.posts - group[count]));
    const codes = [...new Set(unread.map(({ lang }) => lang as string))];
    const text =
      `${figure(posts)} of these posts, in ${languagesInWords(codes)}, ${posts === 1 ? "has" : "have"} no ${lacking}, ` +
      `having been stored before that language could be read. "tattletale replay" reads them.`;
    return caution("stored-unread", text, { lacking, posts, languages: codes.join() });
  });
}

export const notesOnAnalysers = (groups: readonly Analysed[], entries: readonly Entry[] = ANALYSERS): Note[] => [
  ...noteVersions(groups),
  ...noteRivals(groups, entries),
  ...noteUnread(groups, entries),
];

export async function noteAnalysers(lake: Lake, selection: Selected): Promise<Note[]> {
  // A search is costly to run again, and most collections have nothing to note in any part of them.
  const ofAll = notesOnAnalysers(await analysedInRange(lake));
  return ofAll.length === 0 || selection.where === "true"
    ? ofAll
    : notesOnAnalysers(await readAnalysed(lake, selection));
}
