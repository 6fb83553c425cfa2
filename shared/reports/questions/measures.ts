import { measuresSql } from "../../model/board/measures.ts";
import type { Lake } from "../../storage/lake/reader.ts";
import type { Row, Value } from "../../storage/lake/values.ts";
import { methodNote, moreRowsNote, type Note } from "../notes.ts";
import { UNKNOWN } from "../parse.ts";
import type { SelectedPosts } from "../selected-posts.ts";
import type { AnswerColumn } from "./question.ts";

/** SQL on the measures. `checked` posts are those in a language that the swear list covers. */
export const RATE = "vulgar / nullif(checked, 0) AS rate";

/** SQL aggregates. */
export const SWEARING = `${measuresSql("posts", "checked", "vulgar", "swears")}, ${RATE}`;
export const MEAN_SCORE = "round(avg(sentiment_score), 4) AS mean_score";
export const MOOD = `${measuresSql("positive", "neutral", "negative")}, ${MEAN_SCORE}`;

export const POSTS_COLUMN: AnswerColumn = { key: "posts", title: "Posts", type: "count" };

export const SWEARING_COLUMNS: AnswerColumn[] = [
  { key: "checked", title: "Checked", type: "count" },
  { key: "vulgar", title: "Vulgar", type: "count" },
  { key: "swears", title: "Swear words", type: "count" },
  { key: "rate", title: "Rate", type: "share" },
];

export const MOOD_COLUMNS: AnswerColumn[] = [
  { key: "positive", title: "Positive", type: "count" },
  { key: "neutral", title: "Neutral", type: "count" },
  { key: "negative", title: "Negative", type: "count" },
  { key: "mean_score", title: "Mean score", type: "score" },
];

export const RATE_NOTE: Note = methodNote(
  "Rate is vulgar posts as a share of checked posts: those in a language that the swear list covers.",
);
export const MOOD_NOTE: Note = methodNote(
  "Scores run from -1 to 1. A post in a language that cannot be scored is in no mood.",
);

export const nameColumn = (key: string): AnswerColumn => ({
  key,
  title: key.replace(/^./, (first) => first.toUpperCase()).replaceAll("_", " "),
  type: "text",
  ...(key === "country" && { format: "country" }),
});

export const orUnknown = (value: Value | undefined): string => String(value ?? UNKNOWN);

/** The first rows of an ordered query, with a note if there are more. */
export async function firstRows(
  lake: Lake,
  sql: string,
  { parameters }: Pick<SelectedPosts, "parameters">,
  limit: number,
): Promise<{ rows: Row[]; notes: Note[] }> {
  const rows = await lake.rows(`${sql} LIMIT ${limit + 1}`, parameters);
  return { rows: rows.slice(0, limit), notes: rows.length > limit ? [moreRowsNote("first", limit)] : [] };
}
