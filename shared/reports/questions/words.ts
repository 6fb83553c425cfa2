import { nameOfCountry } from "../countries.ts";
import { dominanceColumns, noteDominance, noteDominanceByKey, originsFor, placedByKey } from "../dominance.ts";
import { figure, methodNote } from "../notes.ts";
import { refuse } from "../parse.ts";
import { parseSearch, phraseOf, searchText } from "../search.ts";
import { postsToReread } from "../selected-posts.ts";
import { firstRows, MOOD, MOOD_COLUMNS, MOOD_NOTE, nameColumn, orUnknown, POSTS_COLUMN } from "./measures.ts";
import { defineQuestion } from "./question.ts";

/** DuckDB's `min(value, n)` has a ceiling on n. */
const MOST_KEPT = 10_000;

const NO_PLACE_NOTE = methodNote("Posts with no place come last, under an unknown country.");

const placeName = (country: unknown): string =>
  country ? (nameOfCountry(String(country)) ?? String(country)) : "No place";

/** Nearly every pair is used once, and sorting them all would take longer than counting them. */
const contendersFor = (limit: number): string =>
  limit > MOST_KEPT
    ? "counts"
    : `(SELECT country, unnest(min(bigram, ${limit})) AS bigram, posts FROM counts GROUP BY country, posts)`;

export const bigrams = defineQuestion({
  label: "Bigrams",
  summary: "the top 15 negative bigrams of each country",
  title: "Which pairs of words come up most in negative posts, by country?",
  ownWords: true,
  limit: 15,
  options: {},
  async answer(lake, { selection, limit }) {
    const { where, parameters } = selection;
    const rows = await lake.rows(
      `WITH uses AS (SELECT country, unnest(negative_bigrams) AS bigram FROM revisions WHERE ${where}),
      counts AS (SELECT country, bigram, count(*) AS posts FROM uses GROUP BY ALL),
      leaders AS (
        FROM ${contendersFor(limit)}
        QUALIFY row_number() OVER (PARTITION BY country ORDER BY posts DESC, bigram) <= ${limit})
      FROM leaders
      ORDER BY country IS NULL, sum(posts) OVER (PARTITION BY country) DESC, country, posts DESC, bigram`,
      parameters,
    );
    const cautions = await noteDominanceByKey(
      lake,
      { ...selection, where: `${where} AND len(negative_bigrams) > 0` },
      {
        key: "concat(country, ' ', unnest(negative_bigrams))",
        keys: rows.map(({ country, bigram }) => `${country ?? ""} ${bigram}`),
        names: rows.map(({ country, bigram }) => `"${bigram}" (${placeName(country)})`),
        shares: [],
        // A pasted text puts all its pairs at the top, whether or not reposts are counted.
        origins: ["text", "account"],
      },
    );
    return {
      columns: [nameColumn("country"), nameColumn("bigram"), POSTS_COLUMN],
      rows,
      behind: rows.map((row) => ({
        country: orUnknown(row.country),
        topic: String(row.bigram),
        sentiment: "negative",
      })),
      notes: [
        ...cautions,
        methodNote(
          `The top ${figure(limit)} of each country, counting negative posts. Ties are in alphabetical order.`,
        ),
        NO_PLACE_NOTE,
      ],
      chart: { type: "bars", category: "bigram", values: ["posts"], series: "country" },
    };
  },
});

/** A search for posts that match `words` and have the phrase as well. */
function alsoWith(words: string | undefined, phrase: string): string {
  return searchText(words ? { all: [parseSearch(words, "words"), phraseOf(phrase)] } : phraseOf(phrase));
}

export const term = defineQuestion({
  label: "Word",
  summary: "posts and mood for one word, by country",
  title: "Who uses this word, and in what mood, by country?",
  ownWords: false,
  limit: 300,
  options: {
    word: {
      label: "Word to look for",
      help: "a word or phrase",
      placeholder: "word",
      example: "xbox",
      positional: true,
      required: "Name the word to look for, such as xbox.",
      parse: (text, name) => text.replace(/["“”„]/g, " ").trim() || refuse(name, "a word or phrase", text),
    },
  },
  narrow: ({ word }, { words }) => ({ words: alsoWith(words, word) }),
  async answer(lake, { filter, selection, limit }) {
    const origins = originsFor(filter.kind);
    const columns = `country, coalesce(country, '') AS group_key, sentiment_score, ${dominanceColumns(origins)}`;
    const posts = await postsToReread(lake, selection, columns);
    const { rows, notes } = await firstRows(
      lake,
      `SELECT country, count(*) AS posts, ${MOOD} FROM ${posts.table}
      GROUP BY country ORDER BY country IS NULL, posts DESC, country`,
      posts,
      limit,
    );
    const keys = rows.map((row) => String(row.country ?? ""));
    const { notes: cautions } = await noteDominance(lake, selection, placedByKey(posts, keys), {
      names: rows.map(({ country }) => placeName(country)),
      shares: ["positive", "negative"],
      origins,
    });
    return {
      columns: [nameColumn("country"), POSTS_COLUMN, ...MOOD_COLUMNS],
      rows,
      behind: rows.map((row) => ({ country: orUnknown(row.country) })),
      notes: [...cautions, MOOD_NOTE, NO_PLACE_NOTE, ...notes],
      chart: { type: "stacked-bars", category: "country", values: ["positive", "neutral", "negative"], asShares: true },
    };
  },
});
