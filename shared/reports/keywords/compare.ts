// Reads from the lake the posts that `ask keywords` compares. Terms are scored on samples of a bounded size.
import { lemmaOf } from "../../analysers/text/english.ts";
import type { Lake, Parameters } from "../../storage/lake/reader.ts";
import { DRAW, SAMPLED_SHARE } from "../../storage/lake/shortcuts.ts";
import { literal } from "../../storage/lake/sql.ts";
import { sum } from "../../util/numbers.ts";
import { comparable, type Field, postsByGroup } from "../fields.ts";
import type { Filter } from "../filter.ts";
import { UNKNOWN } from "../parse.ts";
import type { Search } from "../search.ts";
import { MOST_HELD, selectedByKey } from "../selected-posts.ts";
import type { Selection } from "../selection.ts";
import { Corpus, distinctiveTerms, type Part, partOf } from "./distinctive-terms.ts";
import type { Keyword } from "./phrases.ts";
import { readPosts, TERMS_COLUMNS, type TermsRow } from "./term-counts.ts";

interface Sampling {
  /** About how many posts are read for the groups together, and for what they are compared with. */
  size: number;
  smallestGroup: number;
  /** A sample of no more than this share of the posts is read from `sampled_topics`, and spared reading all topics. */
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

/** For each group, how many of its posts have each of its keywords. */
async function countPosts(lake: Lake, { members, parameters, groups }: Plan, found: Keyword[][]): Promise<number[][]> {
  const phrases = [...new Set(found.flat().map(({ terms }) => terms.join("\t")))];
  if (phrases.length === 0) return [];
  // Carrying a post's topics beside each of them is slow, and only a longer phrase needs it.
  const hasAll = phrases.some((phrase) => phrase.includes("\t"))
    ? "if(len(terms) = 1, true, list_has_all(topics, terms))"
    : "true";
  const rows = await lake.rows<{ phrase: string; counts: number[] }>(
    `WITH wanted AS (SELECT unnest($phrases) AS phrase, string_split(phrase, chr(9)) AS terms),
    uses AS (SELECT unnest(topics) AS topic, * FROM (${members}))
    SELECT phrase, [${groups.map(({ test }) => `count(*) FILTER (${test})`)}] AS counts
    FROM uses JOIN wanted ON topic = terms[1] WHERE ${hasAll} GROUP BY phrase`,
    { ...parameters, phrases },
  );
  const counts = new Map(rows.map(({ phrase, counts }) => [phrase, counts]));
  return found.map((keywords, group) => keywords.map(({ terms }) => counts.get(terms.join("\t"))?.[group] ?? 0));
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
  const isSmall = (rate: number): boolean => rate > sampling.storedShare;
  const inSmallPart =
    parts.flatMap(({ test, rate }) => (isSmall(rate) ? `(${test}) IS TRUE` : [])).join(" OR ") || "false";
  const isPoolSmall = pool.posts > 0 && isSmall(poolRate);
  let { members } = plan;
  // A few posts among many are found once, for both their sample and their counts.
  const areFew = sum(groups.map(({ posts }) => posts)) <= Math.min(MOST_HELD, pool.posts / 2);
  if (areFew && rates.every(isSmall) && !isPoolSmall)
    members = `FROM ${(await lake.hold(`FROM (${members}) WHERE ${inSmallPart}`, parameters)).table}`;
  const sources = [
    `FROM (${isPoolSmall ? from : members}) WHERE ${inSmallPart}`,
    ...(parts.every(({ rate }) => isSmall(rate))
      ? []
      : [
          `SELECT * REPLACE (sampled_topics AS topics) FROM (${from}) WHERE sampled_topics IS NOT NULL AND NOT (${inSmallPart})`,
        ]),
  ];
  const samples = sources.map(
    (source) => `SELECT ${TERMS_COLUMNS}, ${DRAW} AS draw, ${pool.test} AS pooled, hash(key) AS position,
        concat(${groups.map(({ test }) => `if(${test}, 'y', 'n')`)}) AS membership
      FROM (${source}) WHERE ${DRAW} < greatest(${parts.map(({ test, rate }) => `if(${test}, ${rate}, 0)`)})`,
  );
  const posts = readPosts(
    await lake.rows<TermsRow & { draw: number; pooled: boolean; membership: string }>(
      `SELECT * EXCLUDE (position) FROM (${samples.join(" UNION ALL ")}) ORDER BY position`,
      parameters,
    ),
  );
  const others = new Corpus(posts.filter(({ pooled, draw }) => pooled && draw < poolRate));
  const rests = groups.map((_, at) => partOf(others, ({ membership }) => membership[at] === "n"));
  const found = groups.map(({ given }, at) => {
    const members = posts.filter(({ membership, draw }) => membership[at] === "y" && draw < (rates[at] as number));
    return distinctiveTerms(new Corpus(members), rests[at] as Part, { limit, given, groups: groups.length });
  });
  const counts = await countPosts(lake, { ...plan, members }, found);
  return groups.map(({ name }, at) => ({
    group: name,
    compared: !rests[at]?.isEmpty,
    sampled: (rates[at] as number) < 1 || poolRate < 1,
    keywords: (found[at] ?? []).map((keyword, number) => ({ ...keyword, count: counts[at]?.[number] as number })),
  }));
}

interface Asked {
  filter: Filter;
  selection: Selection;
  limit: number;
  sampling?: Sampling;
}

const COLUMNS = "key, topics, sampled_topics, lang, author, author_id";

/** Compares the selection with the collection's other posts of the same kinds and languages. */
export async function compareSelection(
  lake: Lake,
  { filter, selection, limit, sampling = SAMPLING }: Asked,
): Promise<Comparison[]> {
  const { where, parameters } = await selectedByKey(lake, selection);
  await lake.widen();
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
  // Making a value comparable is slow, so it is done once for each spelling and not for each post.
  const largest = await lake.rows<{ name: string; spellings: string[]; posts: number; count: number; total: number }>(
    `SELECT min(group_name) AS name, list(group_name) AS spellings, sum(uses) AS posts, count(*) OVER () AS count,
      (SELECT count(*) FROM revisions WHERE ${where}) AS total
    FROM (SELECT group_name, count(*) AS uses FROM (${postsByGroup(field, where)}) GROUP BY group_name)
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
  const pool = { test: "true", posts: largest[0]?.total ?? 0 };
  const comparisons = await compare(lake, { from, members: from, parameters, groups, pool, limit, sampling });
  return { comparisons, count: largest[0]?.count ?? 0 };
}
