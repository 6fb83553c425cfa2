import { measuresSql } from "../../model/board/measures.ts";
import type { Lake } from "../../storage/lake/reader.ts";
import type { Selection } from "../selection.ts";

/** Of the selected posts, except for `inCollection`. */
export interface Totals {
  posts: number;
  inCollection: number;
  authors: number;
  reposts: number;
  dated: number;
  scored: number;
  checked: number;
  vulgar: number;
  placed: number;
  first: string | null;
  last: string | null;
}

export async function totalsOf(lake: Lake, { where, parameters }: Selection): Promise<Totals> {
  const [totals] = await lake.rows<Totals>(
    `SELECT ${measuresSql("posts", "checked", "vulgar")}, (SELECT count(*) FROM revisions) AS "inCollection",
      count(DISTINCT account_print) AS authors, count(*) FILTER (kind = 'repost') AS reposts,
      count(created_at) AS dated, count(sentiment) AS scored, count(country) AS placed,
      min(created_at) AS first, max(created_at) AS last
    FROM revisions WHERE ${where}`,
    parameters,
  );
  return totals as Totals;
}

/** How many of the selected posts have each value of a column, most first. */
export async function postsBy(
  lake: Lake,
  { where, parameters }: Selection,
  column: "file" | "lang",
): Promise<[value: string | null, posts: number][]> {
  const rows = await lake.rows<{ value: string | null; posts: number }>(
    `SELECT ${column} AS value, count(*) AS posts FROM revisions WHERE ${where} GROUP BY ALL ORDER BY 2 DESC, 1`,
    parameters,
  );
  return rows.map(({ value, posts }) => [value, posts]);
}
