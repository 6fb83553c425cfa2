// The selected posts under the groups of a field, and the groups that lead.
import { measuresSql } from "../../model/board/measures.ts";
import type { Lake } from "../../storage/lake/reader.ts";
import { dominanceColumns, type Origin, PLACES_OF_KEYS } from "../dominance.ts";
import { AUTHOR_NAME, type Field, postsByGroup } from "../fields.ts";
import { type Note, noteMissing } from "../notes.ts";
import type { Selection } from "../selection.ts";
import { COUNTED } from "../shares.ts";

/**
 * A repost says what its original's author said, and a post with no known author stands alone. Where authors are not
 * told apart, reposts go by their text. So do those of `@user`, which data sets put in place of every name.
 */
function clusterOf(byAuthor: boolean, hasReposts: boolean): string {
  const [ofRepost, ofOther] = byAuthor
    ? ["coalesce(nullif(lower(refers_to_author), 'user'), text)", `coalesce(lower(${AUTHOR_NAME}), key)`]
    : ["text", "key"];
  // Naming the text at all makes DuckDB read it for every post.
  return `hash(${hasReposts ? `if(kind = 'repost', ${ofRepost}, ${ofOther})` : ofOther})`;
}

/** A repost carries its original's counts, which would be added up once for each repost. */
const ownCount = (column: string): string => `if(kind = 'repost', NULL, ${column}) AS ${column}`;

export interface GroupedPosts {
  field: Field;
  /** The held posts, whose `value` is the field's. */
  table: string;
  /** A query with a row for each post in each of its groups, which has `group_key` and `group_name`. */
  uses: string;
}

/**
 * Reads the selection once, since a field's value may be costly to work out. Each post has `cluster`, which is the same
 * for posts that are not independent evidence, as well as `likes`, `reposts`, the `dominanceColumns` and any other `columns`.
 */
export async function holdGroupedPosts(
  lake: Lake,
  { where, parameters }: Selection,
  field: Field,
  { origins, byAuthor, columns }: { origins: readonly Origin[]; byAuthor: boolean; columns?: string },
): Promise<GroupedPosts> {
  const { table } = await lake.hold(
    `SELECT ${field.value} AS value, ${clusterOf(byAuthor, origins.includes("text"))} AS cluster, ${ownCount("likes")},
      ${ownCount("reposts")}, ${dominanceColumns([...new Set([...origins, "account" as const])])}${columns ? `, ${columns}` : ""}
    FROM revisions WHERE ${where}`,
    parameters,
  );
  return { field, table, uses: postsByGroup({ ...field, value: "value" }, "true", table) };
}

/** Says how many posts are in no group. `table` has the field as `value`. */
export const noteUngrouped = (lake: Lake, { name, isList }: Field, table: string): Promise<Note[]> =>
  noteMissing(lake, { where: "true", parameters: {} }, isList ? "nullif(len(value), 0)" : "value", name, table);

export interface Leader {
  key: string;
  posts: number;
  score: number | null;
}

/** The groups with the highest `score`: SQL on a group's `COUNTED` measures, `authors`, `likes` and `reposts`. */
export function leadingGroups(lake: Lake, { uses }: GroupedPosts, score: string, count: number): Promise<Leader[]> {
  // DuckDB drops the other aggregates when they are not used, but not this costly one.
  const authors = score === "authors" ? ", nullif(count(DISTINCT account_hash), 0) AS authors" : "";
  return lake.rows<Leader>(
    `SELECT group_key AS key, posts, (${score})::DOUBLE AS score FROM (
      SELECT group_key, ${measuresSql(...COUNTED)}, sum(likes) AS likes, sum(reposts) AS reposts ${authors}
      FROM (${uses}) GROUP BY group_key)
    ORDER BY score DESC NULLS LAST, posts DESC, key LIMIT ${count}`,
  );
}

/** Holds the posts of these groups, with the group's index as `place`. */
export async function holdMembers(lake: Lake, { uses }: GroupedPosts, keys: readonly string[]): Promise<string> {
  const sql = `SELECT * EXCLUDE (group_key, value) FROM (${uses}) JOIN ${PLACES_OF_KEYS} USING (group_key)`;
  return (await lake.hold(sql, { keys })).table;
}

/** SQL for the counts of each cluster in each group. */
export const clustersOf = (members: string): string =>
  `SELECT place, cluster, ${measuresSql(...COUNTED)} FROM ${members} GROUP BY place, cluster`;
