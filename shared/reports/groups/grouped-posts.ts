// The selected posts under the groups of a field, and the groups that lead.
import { type Measure, measuresSql } from "../../model/board/measures.ts";
import type { Lake } from "../../storage/lake/reader.ts";
import { printOf } from "../../storage/lake/shortcuts.ts";
import { type Field, groupKeyOf } from "../fields.ts";
import { missingNotes, type Note } from "../notes.ts";
import { extrasRepeat } from "../own-columns.ts";
import { holdPosts, MOST_HELD, postsToReread, type SelectedPosts } from "../selected-posts.ts";
import type { Selection } from "../selection.ts";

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

/** Posts with the field's value as `value`, unless their `shortcut` is `extra`. */
export interface PostsToGroup extends SelectedPosts {
  /** A column of theirs that is quicker to group by than the value. */
  shortcut?: "extra" | "author_bucket";
}

/** The selected posts, with these `columns` and what it takes to group them by the field. */
export async function postsToGroup(
  lake: Lake,
  selection: Selection,
  field: Field,
  columns: readonly string[],
): Promise<PostsToGroup> {
  // What is held has its value worked out only once anyway.
  const byExtra = field.isOwn && !selection.isCostly && (await extrasRepeat(lake));
  const shortcut = byExtra ? "extra" : field.name === "author" ? "author_bucket" : undefined;
  const all = [...columns, shortcut, !byExtra && `${field.value} AS value`].filter(Boolean);
  return { ...(await postsToReread(lake, selection, all.join(), field.isCostly)), shortcut };
}

export interface GroupedPosts {
  field: Field;
  posts: PostsToGroup;
  sums: readonly GroupSum[];
  /** A held table with each `group_name` as posts spell it, its `group_key`, its `posts` and its `sums`. */
  spellings: string;
  /** A query for how many selected posts are `missing` from every group, and their `total`. */
  ungrouped: string;
}

/** A post comes once for each item of a list. */
function usesOf({ isList }: Field, { table, shortcut }: PostsToGroup): string {
  if (shortcut === "extra") return table;
  const name = isList ? "unnest(value) AS group_name, len(value) AS items" : "value AS group_name";
  return `(SELECT ${name}, * EXCLUDE (value) FROM ${table})`;
}

/** `counts` is a table with a number of `posts` in each row. */
export const ungroupedAmong = (counts: string, column: string): string =>
  `SELECT coalesce(sum(posts) FILTER (${column} IS NULL), 0) AS missing, coalesce(sum(posts), 0) AS total FROM ${counts}`;

/** Making a value comparable is slow, so it is done once for each spelling and not for each post. */
export async function groupPosts(
  lake: Lake,
  field: Field,
  posts: PostsToGroup,
  sums: readonly GroupSum[] = [],
): Promise<GroupedPosts> {
  const columns = sums.map((name) => {
    if (name === "authors") return "account_print";
    return name === "likes" || name === "reposts" ? `sum(${name}) AS ${name}` : measuresSql(name);
  });
  // The parts of a post add up to 1, which tells how many posts have any item without reading the lists again.
  if (field.isList) columns.push("sum(1 / items) AS parts");
  const counted = (by: string): string =>
    `SELECT ${[by, measuresSql("posts"), ...columns]} FROM ${usesOf(field, posts)} GROUP BY ALL`;
  const named =
    posts.shortcut === "extra"
      ? `SELECT ${field.value} AS group_name, * FROM (${counted("extra")})`
      : counted("group_name");
  const { table } = await lake.hold(
    `SELECT ${groupKeyOf(field, "group_name")} AS group_key, * FROM (${named})`,
    posts.parameters,
  );
  const ungrouped = field.isList
    ? `SELECT count(*) AS total, total - (SELECT round(coalesce(sum(parts), 0)) FROM ${table}) AS missing FROM ${posts.table}`
    : ungroupedAmong(table, "group_name");
  return { field, posts, sums, spellings: table, ungrouped };
}

/** Says how many posts are in no group. */
export async function noteUngrouped(lake: Lake, { field, posts, ungrouped }: GroupedPosts): Promise<Note[]> {
  const [counts] = await lake.rows<{ missing: number; total: number }>(ungrouped, posts.parameters);
  return counts ? missingNotes(counts.missing, counts.total, field.name) : [];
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
  { field, posts, spellings }: GroupedPosts,
  leaders: readonly Leader[],
): Promise<SelectedPosts> {
  const places = "(SELECT unnest($spellings::VARCHAR[]) AS group_name, unnest($places::VARCHAR[])::INTEGER AS place)";
  const joined =
    posts.shortcut === "extra"
      ? `(SELECT DISTINCT extra, place FROM ${spellings} JOIN ${places} USING (group_name)) USING (extra)`
      : `${places} USING (group_name)`;
  const others = posts.shortcut === "extra" ? "* EXCLUDE (extra)" : "*";
  const members = {
    table: `(SELECT ${others} FROM ${usesOf(field, posts)} JOIN ${joined})`,
    parameters: {
      ...posts.parameters,
      spellings: leaders.flatMap(({ spellings }) => spellings),
      places: leaders.flatMap(({ spellings }, place) => spellings.map(() => String(place))),
    },
  };
  return postsIn(leaders) <= MOST_HELD ? holdPosts(lake, members) : members;
}

export const postsIn = (leaders: readonly Leader[]): number => leaders.reduce((sum, { posts }) => sum + posts, 0);
