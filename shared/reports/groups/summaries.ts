// A breakdown's row for each group, and the groups that rank highest.
import type { DuckDBVector } from "@duckdb/node-api";
import type { Lake } from "../../storage/lake/reader.ts";
import { BUCKETS, mayBeHeavy, type Origin } from "../dominance.ts";
import { SMALLEST_SAMPLE } from "../samples.ts";
import type { SelectedPosts } from "../selected-posts.ts";
import { baseSql, type Counts, SHARE_NAMES, SHARES, type ShareName } from "../shares.ts";
import { clusteredShare, type Share } from "../statistics/clustered-share.ts";
import { Clusters, type ClusterTotals, OUTCOME } from "./clusters.ts";
import { type Compared, placesCompared } from "./compared.ts";
import { type GroupedPosts, type GroupSum, type Leader, leadingGroups, membersOf, postsIn } from "./grouped-posts.ts";

export const RANKS = ["posts", "authors", "likes", "reposts", "negative", "positive", "vulgar"] as const;
export type Rank = (typeof RANKS)[number];

export const isShare = (rank: Rank): rank is Rank & ShareName => SHARE_NAMES.some((name) => name === rank);

/** The sums that groups must be given, to be ranked so. */
export const sumsFor = (rank: Rank): GroupSum[] =>
  isShare(rank) ? [...new Set([rank, ...SHARES[rank]])] : rank === "posts" ? [] : [rank];

export const comparedFor = (rank: Rank): Compared => (isShare(rank) ? rank : "mood");

interface Totals extends Counts {
  place: number;
  name: string;
  /** Null if no post says. */
  authors: number | null;
  likes: number | null;
  reposts: number | null;
  /** Those of the one post that has most. */
  most_likes: number | null;
  most_reposts: number | null;
}

export interface Group extends Totals {
  key: string;
  /** What it may have too much of. `noteDominance` can find no other origin in it. */
  suspects: Origin[];
  shares: Record<ShareName, (Share & { clusters: number }) | undefined>;
}

export interface Summaries {
  /** In the order of their `place`. */
  groups: Group[];
  members: SelectedPosts;
  clusters: ClusterTotals;
}

/** The sum and the largest of a count that posts may have, for each group. */
class Engagement {
  readonly sums: Float64Array;
  /** Minus infinity where no post has the count. */
  readonly most: Float64Array;

  constructor(groups: number) {
    this.sums = new Float64Array(groups);
    this.most = new Float64Array(groups).fill(-Infinity);
  }

  add(place: number, count: number | null): void {
    if (count === null) return;
    (this.sums[place] as number) += count;
    if (count > (this.most[place] as number)) this.most[place] = count;
  }

  of(place: number): [sum: number | null, most: number | null] {
    return this.most[place] === -Infinity ? [null, null] : [this.sums[place] as number, this.most[place] as number];
  }
}

type Numbers = DuckDBVector<number>;
const halvesOf = (print: string): string => `(${print} >> 32)::UINTEGER, (${print} & 4294967295)::UINTEGER`;

/** The posts need `cluster`, `likes`, `reposts` and the `dominanceColumns` of both origins. It reads them once. */
export async function summarise(
  lake: Lake,
  posts: GroupedPosts,
  leaders: readonly Leader[],
  compared: Compared,
): Promise<Summaries> {
  const members = await membersOf(lake, posts, leaders);
  const clusters = new Clusters(leaders.length);
  const [likes, reposts] = [new Engagement(leaders.length), new Engagement(leaders.length)];
  const buckets = {
    text: new Uint32Array(leaders.length * BUCKETS),
    account: new Uint32Array(leaders.length * BUCKETS),
  };
  const sql = `SELECT place, ${OUTCOME}::TINYINT, ${halvesOf("cluster")}, ${halvesOf("account_print")},
    (text_print & ${BUCKETS - 1})::TINYINT, likes::DOUBLE, reposts::DOUBLE FROM ${members.table}`;
  await lake.eachChunk(sql, members.parameters, postsIn(leaders), (chunk) => {
    const column = (at: number): Numbers => chunk.getColumnVector(at) as Numbers;
    const [places, outcomes, highs, lows] = [column(0), column(1), column(2), column(3)];
    const [accountHighs, accountLows, textBuckets, liked, reposted] = [
      column(4),
      column(5),
      column(6),
      column(7),
      column(8),
    ];
    for (let row = 0, { rowCount } = chunk; row < rowCount; row++) {
      const place = places.getItem(row) as number;
      const outcome = outcomes.getItem(row) as number;
      const high = highs.getItem(row);
      const low = lows.getItem(row) as number;
      const accountHigh = accountHighs.getItem(row);
      const accountLow = accountLows.getItem(row) as number;
      const isAuthor = high === accountHigh && low === accountLow;
      if (high === null) clusters.addLonePost(place, outcome);
      else clusters.addPost(place, outcome, high | 0, low | 0, isAuthor);
      if (accountHigh !== null) {
        if (!isAuthor) clusters.addAuthor(place, accountHigh | 0, accountLow | 0);
        (buckets.account[place * BUCKETS + (accountLow & (BUCKETS - 1))] as number)++;
      }
      const textBucket = textBuckets.getItem(row);
      if (textBucket !== null) (buckets.text[place * BUCKETS + textBucket] as number)++;
      likes.add(place, liked.getItem(row));
      reposts.add(place, reposted.getItem(row));
    }
  });

  const counts = leaders.map((_, place) => clusters.countsOf(place));
  const totals = clusters.total(placesCompared(counts, compared));
  const groups = leaders.map(({ key, spellings: [name = ""], posts }, place): Group => {
    const shares = SHARE_NAMES.map((name) => {
      const sums = totals.sums(place, name);
      const share = clusteredShare(sums);
      return [name, share && { ...share, clusters: sums.clusters }];
    });
    const [[allLikes, mostLikes], [allReposts, mostReposts]] = [likes.of(place), reposts.of(place)];
    return {
      ...(counts[place] as Counts),
      place,
      key,
      name,
      authors: totals.authors(place) || null,
      likes: allLikes,
      reposts: allReposts,
      most_likes: mostLikes,
      most_reposts: mostReposts,
      shares: Object.fromEntries(shares),
      suspects: (["text", "account"] as const).filter((origin) =>
        mayBeHeavy(Math.max(...buckets[origin].subarray(place * BUCKETS, (place + 1) * BUCKETS)), posts),
      ),
    };
  });
  return { groups, members, clusters: totals };
}

/** A share ranks by its lower bound, and one that rests on enough clusters is 1 higher, so above all that do not. */
function scoreOf(group: Group, rank: Rank): number {
  if (!isShare(rank)) return group[rank] ?? -1;
  const share = group.shares[rank];
  return share ? share.low + Number(share.clusters >= SMALLEST_SAMPLE) : -1;
}

/** SQL for the most that a group can score. For a share, that is its score if each post had an author of its own. */
function ceilingOf(rank: Rank): string {
  if (!isShare(rank)) return rank;
  const base = `nullif(${baseSql(rank)}, 0)`;
  const low = `(${rank} + 1.9208 - 1.96 * sqrt(${rank} * (${base} - ${rank}) / ${base} + 0.9604)) / (${base} + 3.8416)`;
  return `if(${rank} = 0, 0, ${low}) + (${base} >= ${SMALLEST_SAMPLE})::INTEGER`;
}

/** Two ways of working out one score may differ by this much. */
const ROUNDING = 1e-12;

/**
 * The first `limit` groups, and the `Summaries` of at least `atLeast` groups that they are among. Telling authors apart
 * is too costly to do for every group, so it is done for those with the highest ceilings, and for more until no other
 * group can come among the first.
 */
export async function rankGroups(
  lake: Lake,
  posts: GroupedPosts,
  { rank, limit, atLeast }: { rank: Rank; limit: number; atLeast: number },
): Promise<{ first: Group[]; hasMore: boolean; summaries: Summaries }> {
  const ceiling = ceilingOf(rank);
  for (let count = Math.max(limit, atLeast) * (ceiling === rank ? 1 : 10); ; count *= 20) {
    const leaders = await leadingGroups(lake, posts, ceiling, count + 1);
    const summaries = await summarise(lake, posts, leaders.slice(0, count), comparedFor(rank));
    const first = summaries.groups
      .toSorted((a, b) => scoreOf(b, rank) - scoreOf(a, rank) || b.posts - a.posts)
      .slice(0, limit);
    const [last, next] = [first.at(-1), leaders[count]];
    if (!last || !next || scoreOf(last, rank) + ROUNDING >= (next.score ?? -1)) {
      return { first, hasMore: leaders.length > limit, summaries };
    }
  }
}
