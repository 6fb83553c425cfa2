// Reads from the lake the posts that `ask keywords` compares. Terms are scored on samples of a bounded size.
import { lemmaOf } from "../../analysers/text/english.ts";
import type { Lake, Parameters } from "../../storage/lake/reader.ts";
import { DRAW, SAMPLED_SHARE } from "../../storage/lake/shortcuts.ts";
import { literal } from "../../storage/lake/sql.ts";
import { topicsOfRows } from "../../storage/lake/words/topic-uses.ts";
import { comparable, type Field, postsByGroup } from "../fields.ts";
import type { Filter } from "../filter.ts";
import { extrasRepeat } from "../own-columns.ts";
import { UNKNOWN } from "../parse.ts";
import type { Search } from "../search.ts";
import { selectedByKey } from "../selected-posts.ts";
import type { Selection } from "../selection.ts";
import { Corpus, distinctiveTerms, type Part, partOf } from "./distinctive-terms.ts";
import { countPosts } from "./keyword-posts.ts";
import type { Keyword } from "./phrases.ts";
import { readPosts, TERMS_COLUMNS, type TermsRow, termsOf } from "./term-counts.ts";

interface Sampling {
  /** About how many posts are read for the groups together, and for what they are compared with. */
  size: number;
  smallestGroup: number;
  /** A sample of no more than this share of the posts is read from `sampled_topics`. */
  storedShare: number;
}

const SAMPLING: Sampling = { size: 15_000, smallestGroup: 1500, storedShare: SAMPLED_SHARE };

export interface Comparison {
  /** Null for the selection as a whole. */
  group: string | null;
  /** False if there was nothing to compare with. */
  compared: boolean;
  sampled: boolean;
  /** `count` is of all the group's posts, and not of the sample. */
  keywords: (Keyword & { count: number })[];
}

function searched(search: Search): string[] {
  if ("text" in search) return [search.text];
  return "not" in search ? [] : ("all" in search ? search.all : search.any).flatMap(searched);
}

/** The words by which the posts were selected. */
function givenBy({ words, hashtag = [], topic, where = [] }: Filter): string[] {
  const required = where.filter(({ field }) => /^(?:hashtag|topic)$/i.test(field)).map(({ value }) => value);
  const given = [...(words ? searched(words) : []), ...hashtag, ...required, ...(topic ? [topic] : [])];
  return given.flatMap((text) => [text, ...text.toLowerCase().split(" ").map(lemmaOf)]);
}

interface Group {
  name: string | null;
  /** SQL that is true for its posts. */
  test: string;
  posts: number;
  given: string[];
}

interface Plan {
  /** A query for the groups' posts and those that they are compared with. */
  from: string;
  /** The same, though it may leave out posts that are in no group. */
  members: string;
  parameters: Parameters;
  groups: Group[];
  /** The posts that a group is compared with, if it does not have them itself. */
  pool: { test: string; posts: number };
  limit: number;
  sampling: Sampling;
}

async function compare(lake: Lake, plan: Plan): Promise<Comparison[]> {
  const { from, parameters, groups, pool, limit, sampling } = plan;
  if (groups.length === 0) return [];
  const rates = groups.map(({ posts }) => Math.max(sampling.smallestGroup, sampling.size / groups.length) / posts);
  const poolRate = sampling.size / Math.max(1, pool.posts);
  const parts = [
    ...groups.map(({ test }, at) => ({ test, rate: rates[at] as number })),
    ...(pool.posts > 0 ? [{ test: pool.test, rate: poolRate }] : []),
  ];
  const highestRate = Math.max(...parts.map(({ rate }) => rate));
  const isStored = highestRate <= sampling.storedShare;
  const drawn = `SELECT *, ${isStored ? "sampled_topics" : "unindexed_topics"} AS topics, ${DRAW} AS draw, ${pool.test} AS pooled
    FROM (${from}) WHERE ${isStored ? "sampled_topics IS NOT NULL AND" : ""} ${DRAW} < ${highestRate}`;
  // DuckDB moves no filter past an `unnest`, so the groups are tested only once, and only on what is left of the posts.
  const rows = await lake.rows<TermsRow & { index_row: number; draw: number; pooled: boolean; membership: string }>(
    `SELECT ${TERMS_COLUMNS}, index_row, draw, pooled, concat(${groups.map(({ test }) => `if(${test}, 'y', 'n')`)}) AS membership
    FROM (SELECT *, unnest([greatest(${parts.map(({ test, rate }) => `if(${test}, ${rate}, 0)`)})]) AS rate FROM (${drawn}))
    WHERE draw < rate ORDER BY hash(key)`,
    parameters,
  );
  let rests: Part[] = [];
  async function findKeywords(): Promise<Keyword[][]> {
    const unread = isStored ? [] : rows.filter(({ index_row }) => index_row >= 0);
    const topics = await topicsOfRows(
      lake,
      unread.map(({ index_row }) => index_row),
    );
    for (const row of unread) row.terms = termsOf(topics.get(row.index_row) as string[]);
    const posts = readPosts(rows);
    const others = new Corpus(posts.filter(({ pooled, draw }) => pooled && draw < poolRate));
    rests = groups.map((_, at) => partOf(others, ({ membership }) => membership[at] === "n"));
    return groups.map(({ given }, at) => {
      const members = posts.filter(({ membership, draw }) => membership[at] === "y" && draw < (rates[at] as number));
      return distinctiveTerms(new Corpus(members), rests[at] as Part, { limit, given, groups: groups.length });
    });
  }
  const tests = groups.map(({ test }) => test);
  const found = await countPosts(lake, { table: `(${plan.members})`, parameters }, tests, findKeywords);
  return groups.map(({ name }, at) => ({
    group: name,
    compared: !rests[at]?.isEmpty,
    sampled: (rates[at] as number) < 1 || poolRate < 1,
    keywords: found[at] ?? [],
  }));
}

interface Asked {
  filter: Filter;
  selection: Selection;
  limit: number;
  sampling?: Sampling;
}

const COLUMNS = "key, index_row, unindexed_topics, sampled_topics, lang, author, author_id";

/** Compares the selection with the collection's other posts of the same kinds and languages. */
export async function compareSelection(
  lake: Lake,
  { filter, selection, limit, sampling = SAMPLING }: Asked,
): Promise<Comparison[]> {
  const { where, parameters } = await selectedByKey(lake, selection);
  await lake.widen();
  await lake.indexed.open();
  const alike = (["kind", "lang"] as const).flatMap((column) =>
    filter[column] ? `coalesce(${column}, '${UNKNOWN}') IN (${filter[column].map(literal)})` : [],
  );
  const from = `SELECT ${COLUMNS}, coalesce(${where}, false) AS selected FROM revisions WHERE ${alike.join(" AND ") || "true"}`;
  const members = `SELECT ${COLUMNS}, true AS selected FROM revisions WHERE ${where}`;
  const [{ posts, others } = { posts: 0, others: 0 }] = await lake.rows<{ posts: number; others: number }>(
    `SELECT count(*) FILTER (selected) AS posts, count(*) - posts AS others FROM (${from})`,
    parameters,
  );
  const groups = posts > 0 ? [{ name: null, test: "selected", posts, given: givenBy(filter) }] : [];
  return compare(lake, {
    from,
    members,
    parameters,
    groups,
    pool: { test: "NOT selected", posts: others },
    limit,
    sampling,
  });
}

/** Compares each of the largest groups with the rest of the selection. `count` is how many groups there are in all. */
export async function compareGroups(
  lake: Lake,
  field: Field,
  most: number,
  { filter, selection, limit, sampling = SAMPLING }: Asked,
): Promise<{ comparisons: Comparison[]; count: number }> {
  const { where, parameters } = await selectedByKey(lake, selection);
  await lake.indexed.open();
  // An own column is read once for each different `extra`, if those are few.
  const cells =
    field.isOwn && (await extrasRepeat(lake))
      ? await lake.hold(
          `SELECT extra, ${field.value} AS field_value, uses
          FROM (SELECT extra, count(*) AS uses FROM revisions WHERE ${where} GROUP BY extra)`,
          parameters,
        )
      : undefined;
  const spellings = cells
    ? `SELECT field_value AS group_name, sum(uses) AS uses FROM ${cells.table} WHERE field_value IS NOT NULL GROUP BY ALL`
    : `SELECT group_name, count(*) AS uses FROM (${postsByGroup(field, where)}) GROUP BY group_name`;
  // Making a value comparable is slow, so it is done once for each spelling and not for each post.
  const largest = await lake.rows<{ name: string; spellings: string[]; posts: number; count: number; total: number }>(
    `SELECT min(group_name) AS name, list(group_name) AS spellings, sum(uses) AS posts, count(*) OVER () AS count,
      (SELECT count(*) FROM revisions WHERE ${where}) AS total
    FROM (${spellings})
    GROUP BY ${comparable(field, "group_name")} ORDER BY posts DESC, name LIMIT ${most}`,
    parameters,
  );
  const groups = largest.map(({ name, spellings, posts }) => ({
    name,
    test: field.isList ? `list_contains(field_value, ${literal(name)})` : `field_value IN (${spellings.map(literal)})`,
    posts,
    given: [...givenBy(filter), ...(["hashtag", "topic"].includes(field.name) ? [name] : [])],
  }));
  const from = `SELECT ${field.value} AS field_value, ${COLUMNS} FROM revisions WHERE ${where}`;
  const members = cells
    ? `SELECT field_value, ${COLUMNS} FROM (FROM revisions WHERE ${where}) JOIN ${cells.table} USING (extra)`
    : from;
  const pool = { test: "true", posts: largest[0]?.total ?? 0 };
  const comparisons = await compare(lake, { from, members, parameters, groups, pool, limit, sampling });
  return { comparisons, count: largest[0]?.count ?? 0 };
}
