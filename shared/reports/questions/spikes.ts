import { rangeBetween } from "../../storage/lake/layout.ts";
import type { Lake } from "../../storage/lake/reader.ts";
import type { FilterText } from "../filter.ts";
import { noteLanguageMix } from "../language-mix.ts";
import { methodNote, moreRowsNote, type Note, noteMissing } from "../notes.ts";
import { selectedByKey } from "../selected-posts.ts";
import { type Selection, selectionOf } from "../selection.ts";
import { findSpikes } from "../spikes/detect.ts";
import { MARGIN, readSeries } from "../spikes/read-series.ts";
import type { Measure } from "../spikes/series.ts";
import { POSTS_COLUMN } from "./measures.ts";
import { defineQuestion } from "./question.ts";

/** A period is judged by at least two whole ones on each side. */
const FEWEST_PERIODS = 5;
const CARRIED = 0.5;

const POSTS_OF: Record<Measure, FilterText> = {
  volume: {},
  negative: { sentiment: "negative" },
  positive: { sentiment: "positive" },
  vulgar: { vulgar: "yes" },
};

const METHOD = methodNote(
  "A spike has significantly more posts, or a higher share in one mood, than the time before it, the time after it, " +
    "and the same moment of other days and weeks. Times when nothing was collected are no part of the comparison. " +
    "Where only a mood or swearing is unusual, posts and expected count the posts that have it.",
);
const NONE: Note = { kind: "finding", text: "No moment stands out from what is usual for these posts." };
const TOO_SHORT: Note = {
  kind: "caution",
  text: "The posts cover too little time to tell what is usual.",
};

const iso = (at: number): string => new Date(at).toISOString();

/** A share can leap only because posts in another language came, which another model or list reads. */
function noteSpikesLanguages(
  lake: Lake,
  { where, parameters }: Selection,
  found: readonly { start: number; end: number; measures: readonly Measure[] }[],
): Promise<Note[]> {
  const shares = found.flatMap(({ measures }) => measures.filter((measure) => measure !== "volume"));
  const places = found.map(({ start, end }, at) => `WHEN moment >= ${start} AND moment < ${end} THEN ${at}`);
  const posts = `(SELECT epoch_ms(created_at) AS moment, CASE ${places.join(" ")} ELSE -1 END AS place,
    lang, sentiment, swear_count FROM revisions WHERE ${where} AND created_at IS NOT NULL)`;
  return noteLanguageMix(lake, { table: posts, parameters }, shares);
}

export const spikes = defineQuestion({
  label: "Spikes",
  summary: "moments of unusual volume, mood or swearing, and what they were about",
  title: "When did something happen?",
  ownWords: false,
  limit: 10,
  options: {},
  async answer(lake, { filter, limit, gaps }) {
    const { since = "0000-01-01", until = "9999-12-31", ...anyTime } = filter;
    const range = { start: Date.parse(since), end: Date.parse(until) };
    // Posts outside the range still show what is usual.
    const around = rangeBetween(range.start - MARGIN, range.end + MARGIN);
    await lake.widen(around);
    const context = await selectedByKey(lake, await selectionOf(lake, { ...anyTime, ...around }));
    const outages = gaps.map(({ from, to }) => ({ start: Date.parse(from), end: Date.parse(to) }));
    const series = await readSeries(lake, context, range, outages);
    const found = findSpikes(series, range);
    const shown = found.slice(0, limit);
    const { describeSpikes } = await import("../spikes/describe.ts");
    const descriptions = await describeSpikes(lake, context, shown, series);
    const rows = shown.map(({ start, end, measures, posts, expected, score, ongoing }, at) => {
      const { terms = [], text = null, authors = null, sameText = 0 } = descriptions[at] ?? {};
      const usual = Math.round(10 * expected) / 10;
      return {
        start: iso(start),
        end: iso(end),
        unusual: measures,
        posts,
        expected: usual,
        score,
        ongoing,
        authors,
        terms,
        text,
        same_text: sameText,
      };
    });
    const carried = rows.flatMap(({ start, same_text, authors }): Note[] => {
      const cause = authors === 1 ? "one account" : same_text >= CARRIED ? "mostly one text, repeated" : undefined;
      return cause ? [{ kind: "caution", text: `The spike at ${start} is ${cause}.`, values: { start } }] : [];
    });
    const unfinished = rows
      .filter(({ ongoing }) => ongoing)
      .map(({ start }): Note => {
        const text = `The spike at ${start} was still going on when collecting ended, so it may be larger, or a lasting rise.`;
        return { kind: "caution", text, values: { start } };
      });
    const isLongEnough = series.some(({ size }) => size >= FEWEST_PERIODS);
    return {
      columns: [
        { key: "start", title: "Start", type: "time" },
        { key: "end", title: "End", type: "time" },
        { key: "unusual", title: "Unusual", type: "text" },
        POSTS_COLUMN,
        { key: "expected", title: "Expected", type: "count" },
        { key: "terms", title: "Terms", type: "text" },
        { key: "text", title: "Typical post", type: "text" },
      ],
      rows,
      behind: rows.map(({ start, end, unusual: [measure = "volume"] }) => ({
        since: start,
        until: end,
        ...POSTS_OF[measure],
      })),
      notes: [
        ...unfinished,
        ...carried,
        ...(await noteSpikesLanguages(lake, context, shown)),
        ...(isLongEnough && found.length === 0 ? [NONE] : []),
        isLongEnough ? METHOD : TOO_SHORT,
        // A range has no undated posts.
        ...(filter.since || filter.until ? [] : await noteMissing(lake, context, "created_at", "time")),
        ...(found.length > limit ? [moreRowsNote("first", limit)] : []),
      ],
      chart: { type: "bars", category: "start", detail: "terms", axis: "Posts", values: ["posts", "expected"] },
    };
  },
});
