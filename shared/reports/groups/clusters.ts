// The sums over clusters, such as authors, that a breakdown's intervals and test need. In SQL they take a grouping of
// nearly every post and a join of that with itself. Here a post takes twelve bytes.
import { baseOf, COUNTED, type Counts, MOODS, type ShareName } from "../shares.ts";
import type { ClusterSums } from "../statistics/clustered-share.ts";

/** SQL for a post's outcome, from 0 to `OUTCOMES`: its mood, and whether it was checked and is vulgar. */
export const OUTCOME = `(CASE sentiment ${MOODS.map((mood, at) => `WHEN '${mood}' THEN ${at + 1}`).join(" ")} ELSE 0 END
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

/** Entries are dealt into parts by their cluster, so that one part's look-ups stay in the processor's cache. */
const PARTS = 256;
const ENTRY = 3;
const BLOCK = 1024 * ENTRY;

/** Calls `visit` with the codes of each cluster's entries. An entry is the two halves of a cluster, and a code. */
function eachCluster(entries: Int32Array, visit: (codes: Int32Array, count: number) => void): void {
  const count = entries.length / ENTRY;
  const mask = 2 ** Math.ceil(Math.log2(2 * count + 1)) - 1;
  // Both hold an entry's number plus one: the last of a cluster, and the one before each.
  const [last, earlier, codes] = [new Int32Array(mask + 1), new Int32Array(count), new Int32Array(count)];
  for (let entry = 0; entry < count; entry++) {
    const high = entries[ENTRY * entry] as number;
    const low = entries[ENTRY * entry + 1] as number;
    let slot = low & mask;
    for (let other = last[slot] as number; other > 0; other = last[slot] as number) {
      if (entries[ENTRY * (other - 1)] === high && entries[ENTRY * (other - 1) + 1] === low) break;
      slot = (slot + 1) & mask;
    }
    earlier[entry] = last[slot] as number;
    last[slot] = entry + 1;
  }
  for (let slot = 0; slot <= mask; slot++) {
    let found = 0;
    for (let entry = last[slot] as number; entry > 0; entry = earlier[entry - 1] as number)
      codes[found++] = entries[ENTRY * (entry - 1) + 2] as number;
    if (found > 0) visit(codes, found);
  }
}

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
  readonly #parts: Int32Array[][] = Array.from({ length: PARTS }, () => []);
  readonly #filled = new Int32Array(PARTS).fill(BLOCK);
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
    this.#add(high, low, (place << PLACE_SHIFT) | (isAuthor ? IS_AUTHOR : 0) | outcome);
  }

  /** Adds a post that is a cluster by itself, and is in no other group. */
  addLonePost(place: number, outcome: number): void {
    (this.#posts[place * OUTCOMES + outcome] as number)++;
    (this.#alone[place * OUTCOMES + outcome] as number)++;
  }

  /** Adds the author of a post whose cluster is not its author. */
  addAuthor(place: number, high: number, low: number): void {
    this.#add(high, low, (place << PLACE_SHIFT) | IS_AUTHOR | NO_POST);
  }

  #add(high: number, low: number, code: number): void {
    const part = high & (PARTS - 1);
    const blocks = this.#parts[part] as Int32Array[];
    let at = this.#filled[part] as number;
    if (at === BLOCK) {
      blocks.push(new Int32Array(BLOCK));
      at = 0;
    }
    const block = blocks[blocks.length - 1] as Int32Array;
    block[at] = high;
    block[at + 1] = low;
    block[at + 2] = code;
    this.#filled[part] = at + ENTRY;
  }

  countsOf(place: number): Counts {
    const total = (name: keyof Counts): number =>
      COUNTS_OF.reduce((sum, one, outcome) => sum + one[name] * (this.#posts[place * OUTCOMES + outcome] as number), 0);
    return Object.fromEntries(COUNTED.map((name) => [name, total(name)])) as Counts;
  }

  *#entries(): Iterable<Int32Array> {
    for (const [part, blocks] of this.#parts.entries()) {
      if (blocks.length === 0) continue;
      const entries = new Int32Array(blocks.length * BLOCK);
      for (const [at, block] of blocks.entries()) entries.set(block, at * BLOCK);
      yield entries.subarray(0, entries.length - BLOCK + (this.#filled[part] as number));
    }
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
    // For each group: its authors, its clusters that have a mood, and those that were checked.
    const [authors, scored, checked] = [0, 1, 2].map(() => new Float64Array(groups)) as [
      Float64Array,
      Float64Array,
      Float64Array,
    ];
    let isShared = false;

    // The posts of the cluster in hand, in each cell: an outcome of a group.
    const [posts, cells, seen] = [
      new Float64Array(groups * OUTCOMES),
      new Int32Array(groups * OUTCOMES),
      new Uint8Array(groups),
    ];
    function note(place: number, bit: number, counts: Float64Array): void {
      if ((seen[place] as number) & bit) return;
      (seen[place] as number) |= bit;
      (counts[place] as number)++;
    }
    function addCluster(codes: Int32Array, count: number): void {
      let cellCount = 0;
      let relatedPosts = 0;
      for (let at = 0; at < count; at++) {
        const code = codes[at] as number;
        const place = code >> PLACE_SHIFT;
        const outcome = code & (IS_AUTHOR - 1);
        if (code & IS_AUTHOR) note(place, 1, authors);
        if (outcome === NO_POST) continue;
        if (outcome % 4 > 0) note(place, 2, scored);
        if (outcome >= 4) note(place, 4, checked);
        if ((positions[place] as number) >= 0) relatedPosts++;
        if ((posts[place * OUTCOMES + outcome] as number)++ === 0) cells[cellCount++] = place * OUTCOMES + outcome;
      }
      if (relatedPosts > 1) isShared = true;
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
      for (let at = 0; at < cellCount; at++) posts[cells[at] as number] = 0;
      for (let at = 0; at < count; at++) seen[(codes[at] as number) >> PLACE_SHIFT] = 0;
    }
    const [relatedCells, relatedSizes] = [new Int32Array(width), new Float64Array(width)];
    for (const entries of this.#entries()) eachCluster(entries, addCluster);
    for (const [cell, count] of this.#alone.entries()) {
      const [place, outcome] = [Math.floor(cell / OUTCOMES), cell % OUTCOMES];
      (within[cell * OUTCOMES + outcome] as number) += count;
      if (outcome % 4 > 0) (scored[place] as number) += count;
      if (outcome >= 4) (checked[place] as number) += count;
    }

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
        clusters: (name === "vulgar" ? checked : scored)[place] as number,
      };
    };
    return { authors: (place) => authors[place] as number, sums, product, isShared };
  }
}
