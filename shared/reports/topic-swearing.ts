// Adds up the swearing in the posts of some topics in one pass over the word indexes. Common topics have half of all
// posts between them, which would take long to hold.
import type { Lake } from "../storage/lake/reader.ts";
import type { Row } from "../storage/lake/values.ts";
import { readRowNumbers } from "../storage/lake/words/row-numbers.ts";
import { eachIndexedUse, unindexedUses } from "../storage/lake/words/topic-uses.ts";
import { mayBeHeavy, type Origin } from "./dominance.ts";
import { postsOf } from "./selected-posts.ts";
import type { Selection } from "./selection.ts";

/** Texts and accounts are counted in buckets, as in `dominance.ts`. The last bucket is for posts that have none. */
const BUCKET_BITS = 6;
const NONE = 2 ** BUCKET_BITS - 1;
/** An indexed post's buckets are the low bits of one number. Its swear words are fewer than 2 ** `POST_SIZE_BITS`. */
const SWEARS_SHIFT = 2 * BUCKET_BITS;
/** What is added to a swear count in that number, since 0 stands for a post that is not selected, and 1 for no count. */
const COUNTED = 2;

class Tally {
  posts = 0;
  checked = 0;
  vulgar = 0;
  swears = 0;
  readonly buckets = new Int32Array(2 * (NONE + 1));

  /** `swears` is negative for posts that were not checked. */
  add(buckets: number, swears: number, posts: number): void {
    this.posts += posts;
    (this.buckets[buckets & NONE] as number) += posts;
    (this.buckets[NONE + 1 + ((buckets >> BUCKET_BITS) & NONE)] as number) += posts;
    if (swears >= 0) this.checked += posts;
    if (swears <= 0) return;
    this.vulgar += posts;
    this.swears += swears * posts;
  }
}

/** Each topic's `SWEARING`, and the places of the topics that a few texts or accounts may dominate. */
export async function tallySwearing(
  lake: Lake,
  selection: Selection,
  topics: readonly string[],
  origins: readonly Origin[],
): Promise<{ totals: Row[]; suspects: number[] }> {
  const [low, high] = [origins[0], origins[1]].map((origin) =>
    origin ? `coalesce(${origin}_print % ${NONE}, ${NONE})::INTEGER` : NONE,
  );
  const posts = postsOf(
    selection,
    `${low} + (${high} << ${BUCKET_BITS}) AS buckets, coalesce(swear_count, -1) AS swears, index_row, unindexed_topics`,
  );
  const phrases = topics.map((topic) => [topic]);
  const tallies = topics.map(() => new Tally());
  const numbers = await readRowNumbers(lake, posts, `buckets + ((swears + ${COUNTED}) << ${SWEARS_SHIFT})`);
  await eachIndexedUse(
    lake,
    phrases,
    (row, place) => {
      const number = numbers[row] as number;
      if (number !== 0) (tallies[place] as Tally).add(number, (number >> SWEARS_SHIFT) - COUNTED, 1);
    },
    numbers,
  );
  const others = unindexedUses(posts, phrases);
  const counted = await lake.rows<Record<"place" | "buckets" | "swears" | "posts", number>>(
    `SELECT place, buckets, swears, count(*) AS posts FROM ${others.table} GROUP BY ALL`,
    others.parameters,
  );
  for (const { place, buckets, swears, posts } of counted) tallies[place]?.add(buckets, swears, posts);
  return {
    totals: tallies.map(({ posts, checked, vulgar, swears }) => ({
      posts,
      checked,
      vulgar,
      swears,
      rate: checked > 0 ? vulgar / checked : null,
    })),
    suspects: tallies.flatMap(({ posts, buckets }, place) =>
      buckets.some((count, at) => (at & NONE) !== NONE && mayBeHeavy(count, posts)) ? place : [],
    ),
  };
}
