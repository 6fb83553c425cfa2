import type { Lake } from "../../storage/lake/reader.ts";
import { POST_RANKS } from "../posts.ts";
import type { Selection } from "../selection.ts";

const MOST_POSTS = 6;

export interface TopPost {
  text: string;
  lang: string | null;
  author: string | null;
  count: number;
}

export interface TopPosts {
  /** What `count` is: the platform's own count when the post was collected, or its reposts among the selected posts. */
  by: (typeof POST_RANKS)[number] | "selected reposts";
  posts: TopPost[];
}

/** The posts that drew most attention, by the best sign of it that the collection has. */
export async function topPosts(lake: Lake, { where, parameters }: Selection): Promise<TopPosts | undefined> {
  const selected = `FROM revisions WHERE ${where} AND text <> ''`;
  const queries: [TopPosts["by"], string][] = [
    ...POST_RANKS.map((rank): [TopPosts["by"], string] => [
      rank,
      `SELECT text, lang, author, ${rank} AS count ${selected} AND ${rank} > 0 ORDER BY count DESC, key`,
    ]),
    // A stream gives posts before they have any likes, but it also gives their reposts.
    [
      "selected reposts",
      `SELECT text, min(lang) AS lang, refers_to_author AS author, count(*) AS count ${selected} AND kind = 'repost'
      GROUP BY text, refers_to_author HAVING count(*) > 1 ORDER BY count DESC, text, refers_to_author`,
    ],
  ];
  for (const [by, sql] of queries) {
    const posts = await lake.rows<TopPost>(`${sql} LIMIT ${MOST_POSTS}`, parameters);
    if (posts.length > 0) return { by, posts };
  }
  return undefined;
}
