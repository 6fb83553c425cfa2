import type { Lake } from "../../storage/lake/reader.ts";
import { nameOfCountry } from "../countries.ts";
import { dominanceColumns, noteDominance, type Origin, originsFor, placedByKey } from "../dominance.ts";
import { figure, methodNote } from "../notes.ts";
import { refuse } from "../parse.ts";
import { parseSearch, phraseOf, searchText } from "../search.ts";
import { postsOf, postsToReread, selectedByKey } from "../selected-posts.ts";
import type { Selection } from "../selection.ts";
import { firstRows, MOOD, MOOD_COLUMNS, MOOD_NOTE, nameColumn, orUnknown, POSTS_COLUMN } from "./measures.ts";
import { defineQuestion } from "./question.ts";

const NO_PLACE_NOTE = methodNote("Posts with no place come last, under an unknown country.");

const placeName = (country: unknown): string =>
  country ? (nameOfCountry(String(country)) ?? String(country)) : "No place";

/** DuckDB's `max(value, n)` has a ceiling on n. */
const MOST_KEPT = 10_000;
/** A pasted text puts all its pairs at the top, whether or not reposts are counted. */
const BIGRAM_ORIGINS: readonly Origin[] = ["text", "account"];

/**
 * Holds the uses of each bigram that is among a country's first, or ties with them. Nearly every pair is used once, so
 * pairs are counted by their hashes, in far less memory, and only then spelt out.
 */
async function holdContenders(lake: Lake, selection: Selection, limit: number): Promise<string> {
  const { table, parameters } = postsOf(
    selection,
    `country, unnest(negative_bigrams) AS bigram, ${dominanceColumns(BIGRAM_ORIGINS)}`,
  );
  const uses = `(SELECT *, hash(bigram) AS pair, hash(country) AS land FROM ${table})`;
  const repeated = await lake.hold(
    `SELECT land, pair, count(*) AS posts FROM ${uses} GROUP BY land, pair HAVING posts > 1`,
    parameters,
  );
  // In any other country, some of the first are used only once.
  const { table: crowded } = await lake.hold(
    `SELECT land, list_min(max(posts, ${Math.min(limit, MOST_KEPT)})) AS least FROM ${repeated.table}
    GROUP BY land HAVING count(*) >= ${limit} AND ${limit <= MOST_KEPT}`,
  );
  const leading = `SELECT xor(land, pair) FROM ${repeated.table} JOIN ${crowded} USING (land) WHERE posts >= least`;
  const contenders = `FROM ${uses} WHERE xor(land, pair) IN (${leading}) OR land NOT IN (SELECT land FROM ${crowded})`;
  return (await lake.hold(contenders, parameters)).table;
}

export const bigrams = defineQuestion({
  label: "Bigrams",
  summary: "the top 15 negative bigrams of each country",
  title: "Which pairs of words come up most in negative posts, by country?",
  ownWords: true,
  limit: 15,
  options: {},
  async answer(lake, { selection, limit }) {
    const uses = await holdContenders(lake, await selectedByKey(lake, selection), limit);
    const rows = await lake.rows(
      `WITH counts AS (SELECT country, bigram, count(*) AS posts FROM ${uses} GROUP BY ALL),
      leaders AS (FROM counts QUALIFY row_number() OVER (PARTITION BY country ORDER BY posts DESC, bigram) <= ${limit})
      FROM leaders
      ORDER BY country IS NULL, sum(posts) OVER (PARTITION BY country) DESC, country, posts DESC, bigram`,
    );
    const posts = placedByKey(
      { table: `(SELECT *, concat(country, ' ', bigram) AS group_key FROM ${uses})`, parameters: {} },
      rows.map(({ country, bigram }) => `${country ?? ""} ${bigram}`),
    );
    const { notes: cautions } = await noteDominance(
      lake,
      { ...selection, where: `${selection.where} AND len(negative_bigrams) > 0` },
      posts,
      {
        names: rows.map(({ country, bigram }) => `"${bigram}" (${placeName(country)})`),
        shares: [],
        origins: BIGRAM_ORIGINS,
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
