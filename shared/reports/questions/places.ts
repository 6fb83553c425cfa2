import type { Row } from "../../storage/lake/values.ts";
import { sum } from "../../util/numbers.ts";
import { nameOfCountry } from "../countries.ts";
import { dominanceColumns, noteDominance, originsFor, placedByKey } from "../dominance.ts";
import { methodNote, missingNotes, moreRowsNote } from "../notes.ts";
import { SAMPLE_CLASSES, SMALLEST_SAMPLE } from "../samples.ts";
import { postsToReread } from "../selected-posts.ts";
import { nameColumn, orUnknown, POSTS_COLUMN, RATE_NOTE, SWEARING, SWEARING_COLUMNS } from "./measures.ts";
import { defineQuestion, oneOf } from "./question.ts";
import { rateChart, withRateInterval } from "./rates.ts";

/** Names repeat from one state to the next, so a place is named with those above it. */
const LEVELS = {
  country: ["country"],
  region: ["country", "region"],
  county: ["country", "region", "county"],
  locality: ["country", "region", "locality"],
} as const;

type Level = keyof typeof LEVELS;
type Place = Row & { posts: number; checked: number; vulgar: number };

const postsIn = (some: readonly Place[]): number => sum(some.map(({ posts }) => posts));

const classOf = ({ checked }: Place): number => SAMPLE_CLASSES.filter((least) => checked >= least).length;

export const places = defineQuestion({
  label: "Places",
  summary: "where the language is worst",
  title: "Where is the language worst?",
  ownWords: true,
  limit: 20,
  options: {
    by: {
      label: "Grouped by",
      help: "the size of place",
      default: "country",
      ...oneOf(Object.keys(LEVELS) as Level[]),
    },
  },
  async answer(lake, { filter, selection, limit, by }) {
    const names = LEVELS[by];
    const origins = originsFor(filter.kind);
    const key = by === "country" ? by : `concat(${names.join(", '/', ")})`;
    const posts = await postsToReread(lake, selection, `${names}, ${key} AS group_key, ${dominanceColumns(origins)}`);
    const counted = await lake.rows<Place>(
      `SELECT ${names}, ${SWEARING} FROM ${posts.table} GROUP BY ${names} ORDER BY posts DESC, ${names}`,
      posts.parameters,
    );
    const all = counted.filter((place) => place[by] !== null);
    const rows = all
      .map(withRateInterval)
      .sort((a, b) => classOf(b) - classOf(a) || (b.rate_at_least ?? -1) - (a.rate_at_least ?? -1))
      .slice(0, limit);
    const keys = rows.map((row) => names.map((name) => row[name] ?? "").join("/"));
    const { notes: cautions } = await noteDominance(lake, selection, placedByKey(posts, keys), {
      names: rows.map((row) => (by === "country" && nameOfCountry(String(row.country))) || String(row[by])),
      shares: ["vulgar"],
      origins,
    });
    return {
      columns: [
        ...names.map(nameColumn),
        POSTS_COLUMN,
        ...SWEARING_COLUMNS,
        { key: "rate_at_least", title: "At least", type: "share" },
      ],
      rows,
      behind: rows.map((row) => Object.fromEntries(names.map((name) => [name, orUnknown(row[name])]))),
      notes: [
        ...cautions,
        RATE_NOTE,
        methodNote(
          `Ranked by the rate's 95% lower bound (At least). Places with under ${SMALLEST_SAMPLE} checked posts come last.`,
        ),
        ...missingNotes(postsIn(counted) - postsIn(all), postsIn(counted), by === "country" ? "place" : `known ${by}`),
        ...(all.length > limit ? [moreRowsNote("first", limit)] : []),
      ],
      chart: rateChart(by),
    };
  },
});
