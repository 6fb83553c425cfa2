// The commonest topics of each group of posts, exactly. Nearly every pair of words is used once, so counting them all
// would take long and fill the memory. Only the topics of the fullest buckets are told apart.
import type { Lake, Parameters } from "../reader.ts";
import { eachIndex } from "./indexed-parts.ts";
import { createTable } from "./number-tables.ts";
import { readRowNumbers } from "./row-numbers.ts";
import { Buckets, type Tally } from "./topic-buckets.ts";

export interface Contest {
  /** What follows FROM: the posts, with `group_key`, `index_row` and `unindexed_topics`. The groups must be few. */
  table: string;
  parameters: Parameters;
  limit: number;
  onlyPairs?: boolean;
  /** Says that `group_key` is NULL throughout. */
  isOneGroup?: boolean;
  /** Is given the indexed uses of the leaders, and of some other topics. */
  onUses?(topic: string, indexRows: readonly number[]): void;
}

type GroupKey = string | null;

export interface Leader {
  group_key: GroupKey;
  topic: string;
  posts: number;
}

/** Some more than the limit, so that one round of exact counts is nearly always enough. */
const contendersFor = (limit: number): number => 4 * limit + 50;
/** The fullest buckets are guessed from one index in so many. A wrong guess costs another round. */
const SAMPLED_EVERY = 10;

/** The groups, and for each `index_row` its group's index plus one. */
async function readGroups(lake: Lake, contest: Contest): Promise<{ keys: GroupKey[]; places: Int32Array }> {
  const { table, parameters, isOneGroup } = contest;
  if (isOneGroup) return { keys: [null], places: await readRowNumbers(lake, contest, "1") };
  const { table: groups } = await lake.hold(
    `SELECT group_key, row_number() OVER () AS place FROM (SELECT DISTINCT group_key FROM ${table})`,
    parameters,
  );
  const keys = await lake.rows<Pick<Leader, "group_key">>(`SELECT group_key FROM ${groups} ORDER BY place`);
  const placed = `(SELECT index_row, place FROM ${table} AS post JOIN ${groups} AS known ON post.group_key IS NOT DISTINCT FROM known.group_key)`;
  return {
    keys: keys.map(({ group_key }) => group_key),
    places: await readRowNumbers(lake, { table: placed, parameters }, "place"),
  };
}

const leadersIn = (lake: Lake, counts: string, limit: number): Promise<Leader[]> =>
  lake.rows<Leader>(
    `FROM ${counts} QUALIFY row_number() OVER (PARTITION BY group_key ORDER BY posts DESC, topic) <= ${limit}
    ORDER BY group_key, posts DESC, topic`,
  );

/** How many posts the group's leader number `rank` has, or 0 if it has fewer leaders. */
const postsAtRank = (leaders: readonly Leader[], key: GroupKey, rank: number): number =>
  leaders.filter(({ group_key }) => group_key === key)[rank - 1]?.posts ?? 0;

/** `unindexed` is a table of the counts of all the other posts' topics. */
async function leadersWithIndexes(lake: Lake, contest: Contest, unindexed: string): Promise<Leader[]> {
  const { connection, indexed } = lake;
  const { limit, onlyPairs = false, onUses } = contest;
  const contenders = contendersFor(limit);
  const { keys, places } = await readGroups(lake, contest);
  const buckets = new Buckets(keys.length, places, limit, onlyPairs);
  const counts = await createTable(connection, "group_key VARCHAR, topic VARCHAR, posts INTEGER");

  async function countMarked(isFilling: boolean): Promise<Leader[]> {
    const appender = await connection.createAppender(counts, "lake");
    function append({ group, topic, indexRows }: Tally): void {
      const key = keys[group] as GroupKey;
      if (key === null) appender.appendNull();
      else appender.appendVarchar(key);
      appender.appendVarchar(topic);
      appender.appendInteger(indexRows.length);
      appender.endRow();
      onUses?.(topic, indexRows);
    }
    await eachIndex(indexed.parts, (index, { first }) =>
      buckets.count(index, first, isFilling).forEach(append),
    ).finally(() => appender.closeSync());
    const all = `(FROM ${unindexed} UNION ALL FROM lake.${counts})`;
    return leadersIn(lake, `(SELECT group_key, topic, sum(posts) AS posts FROM ${all} GROUP BY ALL)`, limit);
  }

  const sample = indexed.parts.filter((_, at) => at % SAMPLED_EVERY === 0);
  await eachIndex(sample, (index, { first }) => void buckets.count(index, first, true));
  for (const group of keys.keys()) buckets.markNext(group, buckets.thresholdOfFullest(group, contenders));
  buckets.empty();
  const commonUnindexed = await leadersIn(lake, unindexed, contenders);
  for (const { group_key, topic } of commonUnindexed) buckets.markTopic(keys.indexOf(group_key), topic);
  let leaders = await countMarked(true);

  // An uncounted topic has no more posts than its bucket and the last of `commonUnindexed` together. So every bucket that
  // could then reach the last leader must be counted. The fullest come first, since they may raise that bar.
  for (const onlyFullest of [true, false]) {
    const marked = keys.filter((key, group) => {
      const bar = postsAtRank(leaders, key, limit) - postsAtRank(commonUnindexed, key, contenders);
      return buckets.markNext(group, Math.max(bar, onlyFullest ? buckets.thresholdOfFullest(group, contenders) : 1));
    });
    if (marked.length > 0) leaders = await countMarked(false);
  }
  await connection.run(`DROP TABLE lake.${counts}`);
  return leaders;
}

/** The first `limit` topics of each group, by their posts and then alphabetically. The lake's indexes must be open. */
export const leadingTopics = (lake: Lake, contest: Contest): Promise<Leader[]> =>
  lake.holdOnlyDuring(async () => {
    const { table, parameters, limit, onlyPairs } = contest;
    const { table: unindexed } = await lake.hold(
      `SELECT group_key, topic, count(*) AS posts
      FROM (SELECT group_key, unnest(unindexed_topics) AS topic FROM ${table} WHERE unindexed_topics IS NOT NULL)
      WHERE ${onlyPairs ? "contains(topic, ' ')" : "true"} GROUP BY ALL`,
      parameters,
    );
    return lake.indexed.parts.length > 0
      ? leadersWithIndexes(lake, contest, unindexed)
      : leadersIn(lake, unindexed, limit);
  });
