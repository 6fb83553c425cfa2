import type { Lake } from "../../storage/lake/reader.ts";
import { accountPrintOf } from "../../storage/lake/shortcuts.ts";
import type { Row } from "../../storage/lake/values.ts";
import { dominanceColumns, holdByKey, noteDominance, type Origin, originsFor, placedByKey } from "../dominance.ts";
import { hasSeveralLanguages } from "../language-mix.ts";
import { methodNote, moreRowsNote, noteMissing } from "../notes.ts";
import { noteMissingAmong, postsToReread, type SelectedPosts, selectedByKey } from "../selected-posts.ts";
import type { Selection } from "../selection.ts";
import { holdByTopic, rankTopics } from "../topic-rows.ts";
import { firstRows, nameColumn, POSTS_COLUMN, RATE_NOTE, SWEARING, SWEARING_COLUMNS } from "./measures.ts";
import { defineQuestion, type Question } from "./question.ts";
import { rateChart, withRateInterval } from "./rates.ts";

export const sentiment = defineQuestion({
  label: "Moods",
  summary: "in what mood people swear",
  title: "In what mood do people swear?",
  ownWords: true,
  limit: 3,
  options: {},
  async answer(lake, { filter, selection, limit }) {
    const origins = originsFor(filter.kind);
    const posts = await postsToReread(lake, selection, `sentiment AS group_key, ${dominanceColumns(origins)}`);
    const { rows, notes } = await firstRows(
      lake,
      `SELECT sentiment, ${SWEARING} FROM ${posts.table} WHERE sentiment IS NOT NULL GROUP BY sentiment ORDER BY sentiment`,
      posts,
      limit,
    );
    const names = rows.map((row) => String(row.sentiment));
    const { notes: cautions } = await noteDominance(lake, selection, placedByKey(posts, names), {
      names,
      shares: ["vulgar"],
      origins,
    });
    return {
      columns: [nameColumn("sentiment"), POSTS_COLUMN, ...SWEARING_COLUMNS],
      rows: rows.map(withRateInterval),
      behind: rows.map((row) => ({ sentiment: String(row.sentiment) })),
      notes: [...cautions, RATE_NOTE, ...(await noteMissingAmong(lake, posts, "sentiment", "sentiment")), ...notes],
      chart: rateChart("sentiment"),
    };
  },
});

interface Counted {
  /** The `SWEARING` of each name. */
  totals: Row[];
  /** What `noteDominance` needs. */
  posts: SelectedPosts;
}

/** The first `count` names among the selected posts that are vulgar, and how to count all the selected posts of some. */
type Ranker = (
  lake: Lake,
  selection: Selection,
  count: number,
) => Promise<{ keys: string[]; countPosts(keys: readonly string[], origins: readonly Origin[]): Promise<Counted> }>;

const withTotals = async (lake: Lake, posts: SelectedPosts): Promise<Counted> => ({
  totals: await lake.rows(`SELECT ${SWEARING} FROM ${posts.table} GROUP BY place ORDER BY place`),
  posts,
});

const rankHashtags: Ranker = async (lake, selection, count) => {
  const leaders = await lake.rows<{ hashtag: string }>(
    `SELECT hashtag FROM (SELECT unnest(hashtags) AS hashtag FROM revisions WHERE ${selection.where} AND swear_count > 0)
    GROUP BY hashtag ORDER BY count(*) DESC, hashtag LIMIT ${count}`,
    selection.parameters,
  );
  return {
    keys: leaders.map(({ hashtag }) => hashtag),
    countPosts: async (keys, origins) =>
      withTotals(lake, await holdByKey(lake, selection, { key: "unnest(hashtags)", keys, origins })),
  };
};

const rankCursedTopics: Ranker = async (lake, selection, count) => {
  const selected = await selectedByKey(lake, selection);
  const vulgar = { ...selected, where: `${selected.where} AND swear_count > 0` };
  return {
    keys: (await rankTopics(lake, vulgar, { limit: count, areVulgar: true })).map(({ topic }) => topic),
    async countPosts(keys, origins) {
      const hold = (some: readonly string[]) => holdByTopic(lake, selected, dominanceColumns(origins), some);
      // The note on languages reads the posts of every row.
      if (lake.indexed.parts.length === 0 || (await hasSeveralLanguages(lake)))
        return withTotals(lake, await hold(keys));
      const { tallySwearing } = await import("../topic-swearing.ts");
      const { totals, suspects } = await tallySwearing(lake, selected, keys, origins);
      const { table } = await hold(suspects.map((place) => keys[place] as string));
      const placed = `(SELECT * REPLACE (([${suspects}]::INTEGER[])[place + 1] AS place) FROM ${table})`;
      return { totals, posts: { table: placed, parameters: {} } };
    },
  };
};

/** Finds the leaders among vulgar posts first, so that only their other posts need counting. */
function mostCursed(label: string, name: "hashtag" | "topic", rank: Ranker): Question {
  return {
    label,
    summary: `which ${name}s are cursed at most`,
    title: `Which ${name}s are cursed at most?`,
    ownWords: true,
    limit: 20,
    options: {},
    async answer(lake, { filter, selection, limit }) {
      const leaders = await rank(lake, selection, limit + 1);
      const keys = leaders.keys.slice(0, limit);
      const origins = originsFor(filter.kind);
      const { totals, posts } = await leaders.countPosts(keys, origins);
      const rows = keys.map((key, place) => ({ [name]: key, ...totals[place] }));
      const names = keys.map((key) => (name === "hashtag" ? `#${key}` : key));
      const { notes: cautions } = await noteDominance(lake, selection, posts, { names, shares: ["vulgar"], origins });
      const more = leaders.keys.length > limit ? [moreRowsNote("first", limit)] : [];
      return {
        columns: [nameColumn(name), POSTS_COLUMN, ...SWEARING_COLUMNS],
        rows,
        behind: keys.map((key) => ({ [name]: key })),
        notes: [...cautions, methodNote("Ranked by vulgar posts."), RATE_NOTE, ...more],
        chart: { type: "bars", category: name, values: ["vulgar"], axis: "Posts with a swear word" },
      };
    },
  };
}

export const hashtags = mostCursed("Hashtags", "hashtag", rankHashtags);
export const topics = mostCursed("Topics", "topic", rankCursedTopics);

const AUTHOR = "coalesce(author, author_id)";

export const authors = defineQuestion({
  label: "Authors",
  summary: "the ten foulest mouths",
  title: "Who are the foulest mouths?",
  ownWords: true,
  limit: 10,
  options: {},
  async answer(lake, { selection, limit }) {
    // Of the spellings of one name, the same one is shown as on the board.
    const leaders = await firstRows(
      lake,
      `SELECT lower(name) AS key, min(name) AS author
      FROM (SELECT ${AUTHOR} AS name, swear_count FROM revisions WHERE ${selection.where} AND swear_count > 0)
      WHERE name IS NOT NULL GROUP BY lower(name) ORDER BY sum(swear_count) DESC, author`,
      selection,
      limit,
    );
    const names = leaders.rows.map(({ author }) => String(author));
    // An account may repeat one text without reposting it.
    const origins = ["text"] as const;
    const ofLeaders = `account_print IN (SELECT ${accountPrintOf("name")} FROM (SELECT unnest($keys::VARCHAR[]) AS name))`;
    const posts = await holdByKey(
      lake,
      { ...selection, where: `${ofLeaders} AND ${selection.where}` },
      { key: `lower(${AUTHOR})`, keys: leaders.rows.map(({ key }) => String(key)), origins },
    );
    const totals = await lake.rows(`SELECT ${SWEARING} FROM ${posts.table} GROUP BY place ORDER BY place`);
    const rows = names.map((author, place) => ({ author, ...totals[place] }));
    const { notes: cautions } = await noteDominance(lake, selection, posts, { names, shares: ["vulgar"], origins });
    return {
      columns: [nameColumn("author"), POSTS_COLUMN, ...SWEARING_COLUMNS],
      rows,
      behind: rows.map((row) => ({ author: String(row.author) })),
      notes: [
        ...cautions,
        methodNote("Ranked by swear words."),
        RATE_NOTE,
        ...(await noteMissing(lake, selection, "account_print", "author")),
        ...leaders.notes,
      ],
      chart: { type: "bars", category: "author", values: ["swears"] },
    };
  },
});
