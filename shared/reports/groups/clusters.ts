// The sums over clusters, such as authors, that a breakdown's intervals and test need. In SQL they take a grouping of
// nearly every post and a join of that with itself. Here a post takes twelve bytes.
import { baseOf, COUNTED, type Counts, MOODS, type ShareName } from "../shares.ts";
import type { ClusterSums } from "../statistics/clustered-share.ts";
import { ClusterEntries } from "./cluster-entries.ts";

/** SQL for a post's outcome, from 0 to `OUTCOMES`: its mood, and whether it was checked and is vulgar. */
export const OUTCOME = `(coalesce(list_position([${MOODS.map((mood) => `'${mood}'`)}], sentiment), 0)
  + CASE WHEN swear_count > 0 THEN 8 WHEN swear_count = 0 THEN 4 ELSE 0 END)`;
const OUTCOMES = 12;

/** What one post of each outcome counts for. */
const COUNTS_OF: readonly Counts[] = Array.from({ length: OUTCOMES }, (_, outcome) => ({
  posts: 1,
  positive: Number(MOODS[(outcome % 4) - 1] === "positive"),
  neutral: Number(MOODS[(outcome % 4) - 1] === "neutral"),
  negative: Number(MOODS[(outcome % 4) - 1] === "negative"),
  checked: Number(outcome >= 4),
  vulgar: Number(outcome >= 8),
}));

/** The outcome of an entry that only says that its cluster is an author in its group. */
const NO_POST = OUTCOMES;
const IS_AUTHOR = 16;
const PLACE_SHIFT = 5;

/** What a cluster can be in a group, as bits: an author, with a mood, and checked. */
const ROLES = { author: 1, scored: 2, checked: 4 };
const MIXES = 8;
/** The roles that an entry gives its cluster, by its code without the place. */
const ROLES_OF = Uint8Array.from({ length: 2 * IS_AUTHOR }, (_, code) => {
  const counts = COUNTS_OF[code % IS_AUTHOR];
  const asPost = counts ? ROLES.scored * baseOf(counts, "negative") + ROLES.checked * counts.checked : 0;
  return asPost + (code & IS_AUTHOR ? ROLES.author : 0);
});

/** A linear measure of a cluster's posts in a group, such as its negative posts. */
export type Weigh = (counts: Counts) => number;

export interface ClusterTotals {
  authors(place: number): number;
  sums(place: number, name: ShareName): ClusterSums & { clusters: number };
  /** The sum over clusters of one measure in one of the `related` groups, times another in the same group or another. */
  product(place: number, one: Weigh, otherPlace: number, other: Weigh): number;
  /** Whether any cluster has more than one post in the `related` groups. */
  isShared: boolean;
}

/** Takes posts one at a time. A cluster or an account is given as the two halves of its fingerprint. */
export class Clusters {
  readonly #groups: number;
  readonly #entries = new ClusterEntries();
  /** Each of these has a count for each outcome of each group. */
  readonly #posts: Float64Array;
  readonly #alone: Float64Array;

  constructor(groups: number) {
    this.#groups = groups;
    this.#posts = new Float64Array(groups * OUTCOMES);
    this.#alone = new Float64Array(groups * OUTCOMES);
  }

  addPost(place: number, outcome: number, high: number, low: number, isAuthor: boolean): void {
    (this.#posts[place * OUTCOMES + outcome] as number)++;
    this.#entries.add(high, low, (place << PLACE_SHIFT) | (isAuthor ? IS_AUTHOR : 0) | outcome);
  }

  /** Adds a post that is a cluster by itself, and is in no other group. */
  addLonePost(place: number, outcome: number): void {
    (this.#posts[place * OUTCOMES + outcome] as number)++;
    (this.#alone[place * OUTCOMES + outcome] as number)++;
  }

  /** Adds the author of a post whose cluster is not its author. */
  addAuthor(place: number, high: number, low: number): void {
    this.#entries.add(high, low, (place << PLACE_SHIFT) | IS_AUTHOR | NO_POST);
  }

  countsOf(place: number): Counts {
    const total = (name: keyof Counts): number =>
      COUNTS_OF.reduce((sum, one, outcome) => sum + one[name] * (this.#posts[place * OUTCOMES + outcome] as number), 0);
    return Object.fromEntries(COUNTED.map((name) => [name, total(name)])) as Counts;
  }

  /** Every sum of products follows from how many pairs of posts in one cluster have each pair of outcomes. */
  total(related: readonly number[]): ClusterTotals {
    const groups = this.#groups;
    const positions = new Int32Array(groups).fill(-1);
    for (const [at, place] of related.entries()) positions[place] = at;
    const width = related.length * OUTCOMES;
    // A post also pairs with itself, and two posts pair in both orders. Two different cells of the related groups are
    // counted in `across`, in one order. Any other two of one group are counted `within` it.
    const within = new Float64Array(groups * OUTCOMES ** 2);
    const across = new Float64Array(width ** 2);
    // How many clusters have each mix of roles in each group.
    const mixes = new Float64Array(groups * MIXES);
    let isShared = false;

    // The posts of the cluster in hand, in each cell: an outcome of a group.
    const [posts, cells, roles] = [
      new Int32Array(groups * OUTCOMES),
      new Int32Array(groups * OUTCOMES + 1),
      new Uint8Array(groups),
    ];
    function addCluster(codes: Int32Array, from: number, to: number): void {
      let cellCount = 0;
      for (let at = from; at < to; at++) {
        const code = codes[at] as number;
        const place = code >> PLACE_SHIFT;
        const outcome = code & (IS_AUTHOR - 1);
        (roles[place] as number) |= ROLES_OF[code & (2 * IS_AUTHOR - 1)] as number;
        if (outcome === NO_POST) continue;
        // With no branch, since which way it would go cannot be foreseen.
        cells[cellCount] = place * OUTCOMES + outcome;
        cellCount += Number((posts[place * OUTCOMES + outcome] as number)++ === 0);
      }
      // A busy account may be in thousands of groups, so pairs are not looked for among all of its cells.
      let relatedCount = 0;
      for (let at = 0; at < cellCount; at++) {
        const cell = cells[at] as number;
        const size = posts[cell] as number;
        const place = (cell / OUTCOMES) | 0;
        const first = place * OUTCOMES;
        if ((positions[place] as number) < 0) {
          for (let other = 0; other < OUTCOMES; other++)
            (within[cell * OUTCOMES + other] as number) += size * (posts[first + other] as number);
          continue;
        }
        (within[cell * OUTCOMES + cell - first] as number) += size * size;
        const column = (positions[place] as number) * OUTCOMES + cell - first;
        for (let other = 0; other < relatedCount; other++)
          (across[column * width + (relatedCells[other] as number)] as number) +=
            size * (relatedSizes[other] as number);
        relatedCells[relatedCount] = column;
        relatedSizes[relatedCount++] = size;
      }
      if (!isShared && relatedCount > 0) isShared = relatedCount > 1 || (relatedSizes[0] as number) > 1;
      for (let at = 0; at < cellCount; at++) posts[cells[at] as number] = 0;
      for (let at = from; at < to; at++) {
        const place = (codes[at] as number) >> PLACE_SHIFT;
        (mixes[place * MIXES + (roles[place] as number)] as number)++;
        roles[place] = 0;
      }
    }
    const [relatedCells, relatedSizes] = [new Int32Array(width), new Float64Array(width)];
    this.#entries.eachCluster(addCluster);
    for (const [cell, count] of this.#alone.entries()) {
      const [place, outcome] = [Math.floor(cell / OUTCOMES), cell % OUTCOMES];
      (within[cell * OUTCOMES + outcome] as number) += count;
      (mixes[place * MIXES + (ROLES_OF[outcome] as number)] as number) += count;
    }
    const clustersWith = (role: number, place: number): number =>
      mixes
        .subarray(place * MIXES, (place + 1) * MIXES)
        .reduce((sum, count, mix) => (mix & role ? sum + count : sum), 0);

    function pairs(place: number, outcome: number, otherPlace: number, other: number): number {
      const own = place === otherPlace ? (within[(place * OUTCOMES + outcome) * OUTCOMES + other] as number) : 0;
      if ((positions[place] as number) < 0) return own;
      const row = (positions[place] as number) * OUTCOMES + outcome;
      const column = (positions[otherPlace] as number) * OUTCOMES + other;
      return own + (across[row * width + column] as number) + (across[column * width + row] as number);
    }
    function product(place: number, one: Weigh, otherPlace: number, other: Weigh): number {
      const [weights, otherWeights] = [COUNTS_OF.map(one), COUNTS_OF.map(other)];
      let sum = 0;
      for (let a = 0; a < OUTCOMES; a++)
        for (let b = 0; b < OUTCOMES; b++)
          sum += (weights[a] as number) * (otherWeights[b] as number) * pairs(place, a, otherPlace, b);
      return sum;
    }
    const sums: ClusterTotals["sums"] = (place, name) => {
      const [hits, base]: [Weigh, Weigh] = [(counts) => counts[name], (counts) => baseOf(counts, name)];
      const counts = this.countsOf(place);
      return {
        hits: hits(counts),
        posts: base(counts),
        hitsSquared: product(place, hits, place, hits),
        postsSquared: product(place, base, place, base),
        hitsTimesPosts: product(place, hits, place, base),
        clusters: clustersWith(name === "vulgar" ? ROLES.checked : ROLES.scored, place),
      };
    };
    return { authors: (place) => clustersWith(ROLES.author, place), sums, product, isShared };
  }
}
