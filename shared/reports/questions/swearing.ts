import { accountPrintOf } from "../../storage/lake/shortcuts.ts";
import { dominanceColumns, holdByKey, noteDominance, originsFor, placedByKey } from "../dominance.ts";
import { methodNote, noteMissing } from "../notes.ts";
import { noteMissingAmong, postsToReread } from "../selected-posts.ts";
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

/** Finds the leaders among vulgar posts first, so that only their other posts need counting. */
function mostCursed(label: string, name: "hashtag" | "topic", inVulgarPosts: string): Question {
  return {
    label,
    summary: `which ${name}s are cursed at most`,
    title: `Which ${name}s are cursed at most?`,
    ownWords: true,
    limit: 20,
    options: {},
    async answer(lake, { filter, selection, limit }) {
      const leaders = await firstRows(
        lake,
        `SELECT ${name} FROM (SELECT unnest(${inVulgarPosts}) AS ${name} FROM revisions WHERE ${selection.where} AND swear_count > 0)
        GROUP BY ${name} ORDER BY count(*) DESC, ${name}`,
        selection,
        limit,
      );
      const keys = leaders.rows.map((row) => String(row[name]));
      const origins = originsFor(filter.kind);
      const posts = await holdByKey(lake, selection, { key: `unnest(${name}s)`, keys, origins });
      const rows = await lake.rows(
        `SELECT group_key AS ${name}, ${SWEARING} FROM ${posts.table} GROUP BY group_key ORDER BY vulgar DESC, ${name}`,
      );
      const names = keys.map((key) => (name === "hashtag" ? `#${key}` : key));
      const { notes: cautions } = await noteDominance(lake, selection, posts, { names, shares: ["vulgar"], origins });
      return {
        columns: [nameColumn(name), POSTS_COLUMN, ...SWEARING_COLUMNS],
        rows,
        behind: rows.map((row) => ({ [name]: String(row[name]) })),
        notes: [...cautions, methodNote("Ranked by vulgar posts."), RATE_NOTE, ...leaders.notes],
        chart: { type: "bars", category: name, values: ["vulgar"], axis: "Posts with a swear word" },
      };
    },
  };
}

export const hashtags = mostCursed("Hashtags", "hashtag", "hashtags");
export const topics = mostCursed("Topics", "topic", "cursed_topics");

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
