// A breakdown's row for each group, and the groups that rank highest.
import type { Lake } from "../../storage/lake/reader.ts";
import { BUCKETS, mayBeHeavy, type Origin } from "../dominance.ts";
import { SMALLEST_SAMPLE } from "../samples.ts";
import type { SelectedPosts } from "../selected-posts.ts";
import { baseSql, type Counts, SHARE_NAMES, SHARES, type ShareName } from "../shares.ts";
import { clusteredShare, type Share } from "../statistics/clustered-share.ts";
import type { ClusterTotals } from "./clusters.ts";
import { type Compared, MOST_COMPARED, placesCompared } from "./compared.ts";
import { type GroupedPosts, type GroupSum, type Leader, leadingGroups, membersOf, postsIn } from "./grouped-posts.ts";
import { readMembers } from "./read-members.ts";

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
  /** The first of them by size, from which the groups to compare are taken. */
  largest: Group[];
  members: SelectedPosts;
  clusters: ClusterTotals;
}

/** The groups of `ranked`, and after them any others of `largest`. */
async function summarise(
  lake: Lake,
  posts: GroupedPosts,
  ranked: readonly Leader[],
  largest: readonly Leader[],
  compared: Compared,
): Promise<Summaries> {
  const leaders = [...new Map([...ranked, ...largest].map((leader) => [leader.key, leader])).values()];
  const members = await membersOf(lake, posts, leaders);
  const { clusters, likes, reposts, buckets } = await readMembers(lake, members, leaders.length, postsIn(leaders));
  const counts = leaders.map((_, place) => clusters.countsOf(place));
  const places = new Map(leaders.map(({ key }, place) => [key, place]));
  const bySize = largest.map(({ key }) => places.get(key) as number);
  const related = placesCompared(
    bySize.map((place) => counts[place] as Counts),
    compared,
  );
  const totals = clusters.total(related.map((at) => bySize[at] as number));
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
  return { groups, largest: bySize.map((place) => groups[place] as Group), members, clusters: totals };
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

/** How many groups are summarised at first. One more shows whether there are others. */
export const firstBatch = (limit: number): number => Math.max(limit, MOST_COMPARED + 1);

/** Two ways of working out one score may differ by this much. */
const ROUNDING = 1e-12;

/**
 * The first `limit` groups, and the `Summaries` of some groups that they are among. Telling authors apart
 * is too costly to do for every group, so it is done for those with the highest ceilings, and for more until no other
 * group can come among the first.
 */
export async function rankGroups(
  lake: Lake,
  posts: GroupedPosts,
  { rank, limit }: { rank: Rank; limit: number },
): Promise<{ first: Group[]; hasMore: boolean; summaries: Summaries }> {
  const ceiling = ceilingOf(rank);
  const largest = rank === "posts" ? undefined : await leadingGroups(lake, posts, "posts", MOST_COMPARED + 1);
  for (let count = firstBatch(limit) * (ceiling === rank ? 1 : 10); ; count *= 20) {
    const leaders = await leadingGroups(lake, posts, ceiling, count + 1);
    const ranked = leaders.slice(0, count);
    const summaries = await summarise(lake, posts, ranked, largest ?? ranked, comparedFor(rank));
    const first = summaries.groups
      .slice(0, ranked.length)
      .toSorted((a, b) => scoreOf(b, rank) - scoreOf(a, rank) || b.posts - a.posts)
      .slice(0, limit);
    const [last, next] = [first.at(-1), leaders[count]];
    if (!last || !next || scoreOf(last, rank) + ROUNDING >= (next.score ?? -1)) {
      return { first, hasMore: leaders.length > limit, summaries };
    }
  }
}
