import type { Leader } from "../../storage/lake/words/leading-topics.ts";
import { nameOfCountry } from "../countries.ts";
import { dominanceColumns, noteDominance, type Origin, originsFor, placedByKey } from "../dominance.ts";
import { figure, methodNote } from "../notes.ts";
import { refuse } from "../parse.ts";
import { parseSearch, phraseOf, searchText } from "../search.ts";
import { holdPosts, postsOf, selectedByKey } from "../selected-posts.ts";
import { holdByTopic, rankTopics } from "../topic-rows.ts";
import { firstRows, MOOD, MOOD_COLUMNS, MOOD_NOTE, nameColumn, orUnknown, POSTS_COLUMN } from "./measures.ts";
import { defineQuestion } from "./question.ts";

const NO_PLACE_NOTE = methodNote("Posts with no place come last, under an unknown country.");

const placeName = (country: unknown): string =>
  country ? (nameOfCountry(String(country)) ?? String(country)) : "No place";

/** A pasted text puts all its pairs at the top, whether or not reposts are counted. */
const BIGRAM_ORIGINS: readonly Origin[] = ["text", "account"];

const HAS_PAIR = "contains(array_to_string(topics, ''), ' ')";

/** The leaders come in the order of their countries' codes, which settles a tie. */
function largestCountryFirst(leaders: readonly Leader[]): { country: string | null; bigram: string; posts: number }[] {
  const totals = new Map<string | null, number>();
  for (const { group_key, posts } of leaders) totals.set(group_key, (totals.get(group_key) ?? 0) + posts);
  const sizeOf = ({ group_key }: Leader): number => (group_key === null ? 0 : (totals.get(group_key) as number));
  return leaders
    .toSorted((a, b) => sizeOf(b) - sizeOf(a))
    .map(({ group_key, topic, posts }) => ({ country: group_key, bigram: topic, posts }));
}

export const bigrams = defineQuestion({
  label: "Bigrams",
  summary: "the top 15 negative bigrams of each country",
  title: "Which pairs of words come up most in negative posts, by country?",
  ownWords: true,
  limit: 15,
  options: {},
  async answer(lake, { selection, limit }) {
    const selected = await selectedByKey(lake, selection);
    const negative = { ...selected, where: `${selected.where} AND sentiment = 'negative'` };
    const counted: { pair: string; indexRows: readonly number[] }[] = [];
    const rows = largestCountryFirst(
      await rankTopics(lake, negative, {
        group: "country",
        limit,
        onlyPairs: true,
        onUses: (pair, indexRows) => counted.push({ pair, indexRows }),
      }),
    );
    const pairs = [...new Set(rows.map(({ bigram }) => bigram))];
    const places = new Map(pairs.map((pair, place) => [pair, place]));
    const uses = await holdByTopic(lake, negative, `country, ${dominanceColumns(BIGRAM_ORIGINS)}`, pairs, (visit) => {
      for (const { pair, indexRows } of counted) {
        const place = places.get(pair);
        if (place !== undefined) for (const row of indexRows) visit(row, place);
      }
    });
    const posts = placedByKey(
      {
        table: `(SELECT * EXCLUDE (place), concat(country, ' ', place) AS group_key FROM ${uses.table})`,
        parameters: {},
      },
      rows.map(({ country, bigram }) => `${country ?? ""} ${places.get(bigram)}`),
    );
    const { notes: cautions } = await noteDominance(
      lake,
      { ...negative, where: `${negative.where} AND ${HAS_PAIR}` },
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
    const posts = await holdPosts(lake, postsOf(selection, columns));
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
