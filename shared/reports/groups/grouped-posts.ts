// The selected posts under the groups of a field, and the groups that lead.
import { type Measure, measuresSql } from "../../model/board/measures.ts";
import type { Lake } from "../../storage/lake/reader.ts";
import { printOf } from "../../storage/lake/shortcuts.ts";
import { type Field, groupKeyOf } from "../fields.ts";
import { missingNotes, type Note } from "../notes.ts";
import { holdPosts, MOST_HELD, noteMissingAmong, type SelectedPosts } from "../selected-posts.ts";

/**
 * SQL for `cluster`, which is the same for posts that are not independent evidence. A repost says what its original's
 * author said, and a post with no known author has the value `alone`. Where authors are not told apart, reposts go by
 * their text. So do those of `@user`, which data sets put in place of every name.
 */
export function clusterColumn(byAuthor: boolean, hasReposts: boolean, alone = "hash(key)"): string {
  const original = byAuthor ? `${printOf("nullif(lower(refers_to_author), 'user')")}, ` : "";
  const ofOwn = byAuthor ? `coalesce(account_print, ${alone})` : alone;
  return `${hasReposts ? `if(kind = 'repost', coalesce(${original}text_print, hash('')), ${ofOwn})` : ofOwn} AS cluster`;
}

/** What groups can be ranked by, besides their posts. `likes` and `reposts` are the sums of those columns. */
export type GroupSum = Exclude<Measure, "posts"> | "likes" | "authors";

export interface GroupedPosts {
  field: Field;
  /** Their `value` is the field's. */
  posts: SelectedPosts;
  sums: readonly GroupSum[];
  /** A held table with each `group_name` as posts spell it, its `group_key`, its `posts` and its `sums`. */
  spellings: string;
}

/** A post comes once for each item of a list. */
const usesOf = ({ isList }: Field, table: string): string =>
  `(SELECT ${isList ? "unnest(value)" : "value"} AS group_name, * EXCLUDE (value) FROM ${table})`;

/** Making a value comparable is slow, so it is done once for each spelling and not for each post. */
export async function groupPosts(
  lake: Lake,
  field: Field,
  posts: SelectedPosts,
  sums: readonly GroupSum[] = [],
): Promise<GroupedPosts> {
  const columns = sums.map((name) => {
    if (name === "authors") return "account_print";
    return name === "likes" || name === "reposts" ? `sum(${name}) AS ${name}` : measuresSql(name);
  });
  const { table } = await lake.hold(
    `SELECT ${groupKeyOf(field, "group_name")} AS group_key, * FROM (
      SELECT ${["group_name", measuresSql("posts"), ...columns]} FROM ${usesOf(field, posts.table)} GROUP BY ALL)`,
    posts.parameters,
  );
  return { field, posts, sums, spellings: table };
}

/** Says how many posts are in no group. */
export async function noteUngrouped(lake: Lake, { field, posts, spellings }: GroupedPosts): Promise<Note[]> {
  if (field.isList) return noteMissingAmong(lake, posts, "nullif(len(value), 0)", field.name);
  const [{ missing = 0, total = 0 } = {}] = await lake.rows<{ missing?: number; total?: number }>(
    `SELECT coalesce(sum(posts) FILTER (group_name IS NULL), 0) AS missing, coalesce(sum(posts), 0) AS total FROM ${spellings}`,
  );
  return missingNotes(missing, total, field.name);
}

export interface Leader {
  key: string;
  /** The first is the one to show. */
  spellings: string[];
  posts: number;
  score: number | null;
}

/** The groups with the highest `score`, which is SQL on a group's `posts` and `sums`. */
export function leadingGroups(
  lake: Lake,
  { spellings, sums }: GroupedPosts,
  score: string,
  count: number,
): Promise<Leader[]> {
  const totals = ["posts", ...sums].map(
    (name) => `${name === "authors" ? "nullif(count(DISTINCT account_print), 0)" : `sum(${name})`} AS ${name}`,
  );
  const order = "score DESC NULLS LAST, leaders.posts DESC, group_key";
  return lake.rows<Leader>(
    `SELECT group_key AS key, list_sort(list(DISTINCT group_name)) AS spellings, leaders.posts, score
    FROM ${spellings} JOIN (
      SELECT group_key, posts, (${score})::DOUBLE AS score
      FROM (SELECT group_key, ${totals} FROM ${spellings} WHERE group_key IS NOT NULL GROUP BY group_key) AS leaders
      ORDER BY ${order} LIMIT ${count}) AS leaders USING (group_key)
    GROUP BY group_key, leaders.posts, score ORDER BY ${order}`,
  );
}

/** The posts of these groups, each with its group's index as `place`. */
export async function membersOf(
  lake: Lake,
  { field, posts }: GroupedPosts,
  leaders: readonly Leader[],
): Promise<SelectedPosts> {
  const members = {
    table: `(FROM ${usesOf(field, posts.table)} JOIN (
      SELECT unnest($spellings::VARCHAR[]) AS group_name, unnest($places::VARCHAR[])::INTEGER AS place) USING (group_name))`,
    parameters: {
      ...posts.parameters,
      spellings: leaders.flatMap(({ spellings }) => spellings),
      places: leaders.flatMap(({ spellings }, place) => spellings.map(() => String(place))),
    },
  };
  return postsIn(leaders) <= MOST_HELD ? holdPosts(lake, members) : members;
}

export const postsIn = (leaders: readonly Leader[]): number => leaders.reduce((sum, { posts }) => sum + posts, 0);
