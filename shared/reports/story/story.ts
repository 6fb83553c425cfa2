// What a selection is about: the part of the Overview page that the board cannot give.
import type { Gap } from "../../storage/bookkeeping/gaps.ts";
import type { Lake } from "../../storage/lake/reader.ts";
import { isOnAnalysers, noteAnalysers } from "../analyser-versions.ts";
import { conditionFor } from "../condition-text.ts";
import { noteDominanceByKey, originsFor } from "../dominance.ts";
import { findField } from "../fields.ts";
import { type Filter, type FilterText, parseFilter } from "../filter.ts";
import { groupPosts, leadingGroups } from "../groups/grouped-posts.ts";
import { noteLanguageMix } from "../language-mix.ts";
import { narrow } from "../narrow.ts";
import type { Note } from "../notes.ts";
import type { Answer } from "../questions/question.ts";
import { MEMORY_BYTES, prepareQuestion } from "../questions.ts";
import { postsOf, selectedByKey } from "../selected-posts.ts";
import { type Selection, selectionOf } from "../selection.ts";
import type { ShareName } from "../shares.ts";
import type { Measure } from "../spikes/series.ts";
import { isThemeLabel, summariseThemes, type ThemesSummary } from "../themes/summary.ts";
import { type TopPosts, topPosts } from "./top-posts.ts";

const LIST_LENGTH = 100;
const MOST_TOPICS = 30;
const MOST_SPIKES = 6;
/** The hashtags that a page shows without being asked for more. */
const WATCHED_HASHTAGS = 8;

export interface Entry {
  name: string;
  posts: number;
  /** Selects those posts. */
  filter: FilterText;
}

export interface Spike {
  start: string;
  end: string;
  /** What was unusual. Unless it was the volume, `posts` and `expected` count only the posts of that kind. */
  measure: Measure;
  posts: number;
  expected: number;
  terms: string[];
  /** A typical post. */
  text: string | null;
  cautions: string[];
  filter: FilterText;
}

export interface Story {
  posts: number;
  accounts: number;
  /** How many posts have no known author. */
  unsigned: number;
  topics: {
    entries: Entry[];
    /** How many posts they were looked for in. */
    among: number;
    /** Whether they set the selection apart from the other posts. If not, they are its commonest. */
    areDistinctive: boolean;
  };
  authors: Entry[];
  mentions: Entry[];
  languages: Entry[];
  /** The strongest first. */
  spikes: Spike[];
  /** The names of the labels that hold themes. */
  themeLabels: string[];
  themes?: ThemesSummary;
  topPosts?: TopPosts;
  cautions: Record<"posts" | "spikes" | "hashtags" | "themes" | "places", Note[]>;
}

async function largestGroups(lake: Lake, text: FilterText, selection: Selection, name: string): Promise<Entry[]> {
  const field = await findField(lake, name);
  const leaders = await lake.holdOnlyDuring(async () =>
    leadingGroups(
      lake,
      await groupPosts(lake, field, postsOf(selection, `${field.value} AS value`)),
      "posts",
      LIST_LENGTH,
    ),
  );
  return leaders.map(({ spellings: [value = ""], posts }) => ({
    name: value,
    posts,
    filter: narrow(text, { where: [conditionFor(name, value)] }),
  }));
}

/** Cautions if the groups that the SQL `group` makes are measured by different models or lists. */
const noteLanguagesBy = (lake: Lake, { where, parameters }: Selection, group: string, shares: ShareName[]) =>
  noteLanguageMix(
    lake,
    {
      table: `(SELECT hash(${group})::VARCHAR AS place, lang, sentiment, swear_count FROM revisions WHERE ${where} AND ${group} IS NOT NULL)`,
      parameters,
    },
    shares,
  );

async function noteHashtags(lake: Lake, filter: Filter, selection: Selection): Promise<Note[]> {
  const leaders = await lake.rows<{ tag: string }>(
    `SELECT tag FROM (SELECT unnest(hashtags) AS tag FROM revisions WHERE ${selection.where})
    GROUP BY tag ORDER BY count(*) DESC, tag LIMIT ${WATCHED_HASHTAGS}`,
    selection.parameters,
  );
  const keys = leaders.map(({ tag }) => tag);
  if (keys.length === 0) return [];
  const watched = { keys, names: keys.map((tag) => `#${tag}`), shares: [], origins: originsFor(filter.kind) };
  return lake.holdOnlyDuring(() => noteDominanceByKey(lake, selection, { key: "unnest(hashtags)", ...watched }));
}

function topicsIn({ rows, behind, columns }: Answer, among: number): Story["topics"] {
  const areDistinctive = columns.some(({ key }) => key === "share_elsewhere");
  const entries = rows.map(({ term, posts }, at) => ({
    name: String(term),
    posts: Number(posts),
    filter: behind[at] as FilterText,
  }));
  // The commonest are picked with less weight for busy accounts, but a list must be in the order of its figures.
  return { entries: areDistinctive ? entries : entries.sort((a, b) => b.posts - a.posts), among, areDistinctive };
}

type SpikeRow = Omit<Spike, "measure" | "cautions" | "filter"> & { unusual: Measure[] };

const spikesIn = ({ rows, behind, notes }: Answer): Spike[] =>
  (rows as unknown as SpikeRow[]).map(
    ({ start, end, unusual: [measure = "volume"], posts, expected, terms, text }, at) => ({
      start,
      end,
      measure,
      posts,
      expected,
      terms,
      text,
      // Each is shown beside its spike, whose time is on the reader's clock.
      cautions: notes
        .filter(({ values }) => values?.start === start)
        .map((note) => note.text.replace(` at ${start}`, "")),
      filter: behind[at] as FilterText,
    }),
  );

/** `themeLabel` chooses among the labels that hold themes. */
export async function storyOf(lake: Lake, text: FilterText, gaps: readonly Gap[], themeLabel?: string): Promise<Story> {
  const filter = parseFilter(text);
  await lake.spillBeyond(MEMORY_BYTES);
  const selection = await selectedByKey(lake, await selectionOf(lake, filter));
  const ask = (question: string, limit: number): Promise<Answer> =>
    lake.holdOnlyDuring(() => prepareQuestion(question, { ...text, limit: String(limit) })(lake, gaps));

  const [{ posts = 0, own = 0, accounts = 0, unsigned = 0 } = {}] = await lake.rows<
    Partial<Record<"posts" | "own" | "accounts" | "unsigned", number>>
  >(
    `SELECT count(*) AS posts, count(*) FILTER (kind <> 'repost') AS own, count(DISTINCT account_print) AS accounts,
      count(*) FILTER (account_print IS NULL) AS "unsigned"
    FROM revisions WHERE ${selection.where}`,
    selection.parameters,
  );
  const themeLabels = lake.labels.all.flatMap(({ description }) => (isThemeLabel(description) ? description.name : []));
  const label = themeLabels.find((name) => name === themeLabel) ?? themeLabels[0];
  const themeField = label && (await findField(lake, label));
  const counted = {
    authors: await largestGroups(lake, text, selection, "author"),
    mentions: await largestGroups(lake, text, selection, "mention"),
    languages: await largestGroups(lake, text, selection, "lang"),
    themes: label ? await summariseThemes(lake, label, filter) : undefined,
    topPosts: await topPosts(lake, selection),
  };
  const cautions = {
    posts: await noteAnalysers(lake, selection),
    hashtags: await noteHashtags(lake, filter, selection),
    themes: themeField ? await noteLanguagesBy(lake, selection, themeField.value, ["negative"]) : [],
    places: await noteLanguagesBy(lake, selection, "country", ["negative", "vulgar"]),
  };
  // These two come last, because they open the lake beyond the range.
  const keywords = await ask("keywords", MOST_TOPICS);
  const spikes = await ask("spikes", MOST_SPIKES);
  const onAllSpikes = (note: Note): boolean => note.kind === "caution" && !note.values?.start && !isOnAnalysers(note);
  return {
    posts,
    accounts,
    unsigned,
    ...counted,
    themeLabels,
    topics: topicsIn(keywords, filter.kind ? posts : own),
    spikes: spikesIn(spikes),
    cautions: { ...cautions, spikes: spikes.notes.filter(onAllSpikes) },
  };
}
