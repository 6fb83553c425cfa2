// Reads the posts of a breakdown's groups once, for all that their rows need.
import type { DuckDBDataChunk } from "@duckdb/node-api";
import { numbersIn } from "../../storage/lake/number-cells.ts";
import type { Lake } from "../../storage/lake/reader.ts";
import { BUCKETS, bucketOf, type Origin } from "../dominance.ts";
import type { SelectedPosts } from "../selected-posts.ts";
import { Clusters, OUTCOME } from "./clusters.ts";

/** The sum and the largest of a count that posts may have, for each group. */
class Engagement {
  readonly sums: Float64Array;
  /** Minus infinity where no post has the count. */
  readonly most: Float64Array;

  constructor(groups: number) {
    this.sums = new Float64Array(groups);
    this.most = new Float64Array(groups).fill(-Infinity);
  }

  add(places: Int32Array, counts: Float64Array): void {
    const { sums, most } = this;
    for (let row = 0; row < places.length; row++) {
      const place = places[row] as number;
      const count = counts[row] as number;
      if (count === -Infinity) continue;
      (sums[place] as number) += count;
      if (count > (most[place] as number)) most[place] = count;
    }
  }

  of(place: number): [sum: number | null, most: number | null] {
    return this.most[place] === -Infinity ? [null, null] : [this.sums[place] as number, this.most[place] as number];
  }
}

export interface Tallies {
  clusters: Clusters;
  likes: Engagement;
  reposts: Engagement;
  /** The posts in each of the `BUCKETS` of each group. */
  buckets: Record<Origin, Uint32Array>;
}

/** A column of fingerprints, as the low half and then the high half of each. */
function halvesIn(chunk: DuckDBDataChunk, at: number): Int32Array {
  const { buffer, byteOffset, length } = numbersIn(chunk, at, BigUint64Array);
  return new Int32Array(buffer, byteOffset, 2 * length);
}

function addToClusters(
  clusters: Clusters,
  places: Int32Array,
  outcomes: Int8Array,
  prints: Int32Array,
  accounts: Int32Array,
): void {
  for (let row = 0; row < places.length; row++) {
    const place = places[row] as number;
    const low = prints[2 * row] as number;
    const high = prints[2 * row + 1] as number;
    const accountLow = accounts[2 * row] as number;
    const accountHigh = accounts[2 * row + 1] as number;
    const isAuthor = high === accountHigh && low === accountLow;
    if (high | low) clusters.addPost(place, outcomes[row] as number, high, low, isAuthor);
    else clusters.addLonePost(place, outcomes[row] as number);
    if (!isAuthor && accountHigh | accountLow) clusters.addAuthor(place, accountHigh, accountLow);
  }
}

function addToBuckets(counts: Uint32Array, places: Int32Array, buckets: Int8Array): void {
  for (let row = 0; row < places.length; row++) {
    const bucket = buckets[row] as number;
    if (bucket >= 0) (counts[(places[row] as number) * BUCKETS + bucket] as number)++;
  }
}

/** Each is as narrow as it can be, since every byte is copied several times. A fingerprint that a post lacks is 0. */
const COLUMNS = [
  "place",
  `${OUTCOME}::TINYINT`,
  ...["cluster", "account_print"].map((print) => `coalesce(${print}, 0::UBIGINT)`),
  ...(["account", "text"] as const).map((origin) => `coalesce(${bucketOf(origin)}, -1::TINYINT)`),
  ...["likes", "reposts"].map((count) => `coalesce(${count}::DOUBLE, '-Infinity'::DOUBLE)`),
];

/** The members need `place`, `cluster`, `likes`, `reposts` and the `dominanceColumns` of both origins. */
export async function readMembers(lake: Lake, members: SelectedPosts, groups: number, posts: number): Promise<Tallies> {
  const [clusters, likes, reposts] = [new Clusters(groups), new Engagement(groups), new Engagement(groups)];
  const buckets = { text: new Uint32Array(groups * BUCKETS), account: new Uint32Array(groups * BUCKETS) };
  await lake.eachChunk(`SELECT ${COLUMNS} FROM ${members.table}`, members.parameters, posts, (chunk) => {
    const places = numbersIn(chunk, 0, Int32Array);
    addToClusters(clusters, places, numbersIn(chunk, 1, Int8Array), halvesIn(chunk, 2), halvesIn(chunk, 3));
    addToBuckets(buckets.account, places, numbersIn(chunk, 4, Int8Array));
    addToBuckets(buckets.text, places, numbersIn(chunk, 5, Int8Array));
    likes.add(places, numbersIn(chunk, 6, Float64Array));
    reposts.add(places, numbersIn(chunk, 7, Float64Array));
  });
  return { clusters, likes, reposts, buckets };
}
