import type { EnrichedPost } from "../model/post.ts";
import type { PostColumn } from "../storage/lake/columns.ts";
import type { Lake } from "../storage/lake/reader.ts";
import { refuse } from "./parse.ts";
import type { Selection } from "./selection.ts";
import { parseTime } from "./times.ts";

/** The columns of a listed post, each with its type in an answer. */
export const LISTED = {
  id: "text",
  source: "text",
  url: "text",
  created_at: "time",
  author: "text",
  text: "text",
  lang: "text",
  kind: "text",
  refers_to_author: "text",
  sentiment: "text",
  sentiment_score: "score",
  swear_count: "count",
  swear_words: "text",
  country: "text",
  region: "text",
  locality: "text",
  place_basis: "text",
  likes: "count",
  reposts: "count",
  key: "text",
} as const satisfies Partial<Record<PostColumn, string>>;

export type ListedPost = { [Name in keyof typeof LISTED]: NonNullable<(EnrichedPost & { key: string })[Name]> | null };

export interface PostPage {
  /** How many posts the filter selects in all. */
  total: number;
  offset: number;
  posts: ListedPost[];
}

export const PAGE_LENGTH = 20;

export const POST_RANKS = ["likes", "reposts"] as const;

/** A post's place among the newest first, which unlike an offset does not move as posts arrive. */
export interface Cursor {
  time: string | null;
  key: string;
}

/** Reads a post's `created_at` (nothing if it has none), then `~`, then its `key`. */
export function parseCursor(text: string, name: string): Cursor {
  const [, time, key] = /^([^~]*)~(.+)$/s.exec(text) ?? refuse(name, "a post's created_at, then ~, then its key", text);
  return { time: time ? parseTime(time, name) : null, key: key as string };
}

/** The offset of the page that follows a post, or that ends just before it. The post need no longer be there. */
export async function offsetOf(
  lake: Lake,
  { where, parameters }: Selection,
  side: "after" | "before",
  { time, key }: Cursor,
  limit: number = PAGE_LENGTH,
): Promise<number> {
  const dated = (value: string): string => `coalesce(${value}::TIMESTAMPTZ, '-infinity')`;
  const [{ newer = 0 } = {}] = await lake.rows<{ newer?: number }>(
    `SELECT count(*) AS newer FROM revisions
    WHERE ${where} AND (${dated("created_at")}, key) ${side === "after" ? ">=" : ">"} (${dated("$time")}, $key::VARCHAR)`,
    { ...parameters, time, key },
  );
  return side === "after" ? newer : Math.max(0, newer - limit);
}

export interface PageRequest {
  limit?: number;
  offset?: number;
  rank?: (typeof POST_RANKS)[number];
}

/** A page of the posts behind a figure: the highest in `rank` first, and otherwise the newest. */
export async function listPosts(
  lake: Lake,
  { where, parameters }: Selection,
  { limit = PAGE_LENGTH, offset = 0, rank }: PageRequest = {},
): Promise<PostPage> {
  const selected = `FROM revisions WHERE ${where}`;
  const order = [rank ?? [], "created_at", "key"].flat().map((column) => `${column} DESC NULLS LAST`);
  const [counted] = await lake.rows<{ total: number }>(`SELECT count(*) AS total ${selected}`, parameters);
  const posts = await lake.rows<ListedPost>(
    `SELECT ${Object.keys(LISTED)} ${selected} ORDER BY ${order} LIMIT ${limit} OFFSET ${offset}`,
    parameters,
  );
  return { total: counted?.total ?? 0, offset, posts };
}
