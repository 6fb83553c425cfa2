// Counting the posts of each of millions of authors is slow, and only a few of them are shown. So posts are first counted
// in buckets of authors: none has more posts than its bucket, and only the fullest buckets are looked into.
import type { Lake } from "../../storage/lake/reader.ts";
import { sum } from "../../util/numbers.ts";
import type { Field } from "../fields.ts";
import { holdPosts, MOST_HELD } from "../selected-posts.ts";
import { type GroupedPosts, groupPosts, leadingGroups, type PostsToGroup, ungroupedAmong } from "./grouped-posts.ts";

const BUCKETS_A_GROUP = 40;

/** Undefined unless the `count` largest groups prove to be in the fullest buckets. */
async function inFullestBuckets(
  lake: Lake,
  field: Field,
  { table, parameters }: PostsToGroup,
  count: number,
): Promise<GroupedPosts | undefined> {
  const buckets = await lake.hold(`SELECT author_bucket, count(*) AS posts FROM ${table} GROUP BY ALL`, parameters);
  const fullest = await lake.rows<{ posts: number }>(
    `SELECT posts FROM ${buckets.table} WHERE author_bucket IS NOT NULL ORDER BY posts DESC LIMIT ${BUCKETS_A_GROUP * count}`,
  );
  const [last, floor] = [fullest[count - 1]?.posts ?? 0, fullest[BUCKETS_A_GROUP * count - 1]?.posts];
  // Few authors are quick to count, and where none stands out from the crowd the buckets prove nothing.
  if (!floor || last <= 2 * floor) return undefined;
  const some = {
    table: `(FROM ${table} SEMI JOIN (FROM ${buckets.table} WHERE posts > ${floor}) USING (author_bucket))`,
    parameters,
  };
  const areFew = sum(fullest.map(({ posts }) => posts)) <= MOST_HELD;
  const grouped = await groupPosts(lake, field, areFew ? await holdPosts(lake, some) : some);
  const leaders = await leadingGroups(lake, grouped, "posts", count);
  const isProved = (leaders[count - 1]?.posts ?? 0) > floor;
  return isProved ? { ...grouped, ungrouped: ungroupedAmong(buckets.table, "author_bucket") } : undefined;
}

/** As `groupPosts`, for a question that needs only the `count` groups with most posts. Others may be left out. */
export async function groupLargest(
  lake: Lake,
  field: Field,
  posts: PostsToGroup,
  count: number,
): Promise<GroupedPosts> {
  const found = posts.shortcut === "author_bucket" && (await inFullestBuckets(lake, field, posts, count));
  return found || groupPosts(lake, field, posts);
}
