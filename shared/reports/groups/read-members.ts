// Reads the posts of a breakdown's groups once, for all that their rows need.
import type { DuckDBVector } from "@duckdb/node-api";
import type { Lake } from "../../storage/lake/reader.ts";
import { BUCKETS, type Origin } from "../dominance.ts";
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

  add(place: number, count: number): void {
    if (count === -Infinity) return;
    (this.sums[place] as number) += count;
    if (count > (this.most[place] as number)) this.most[place] = count;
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

// A column that has NULLs, or numbers beyond 31 bits, is several times slower to read here.
const bitsOf = (print: string, mask: number): string => `coalesce((${print} & ${mask})::INTEGER, -1)`;
const halvesOf = (print: string): string[] => [`(${print} >> 32)`, print].map((half) => bitsOf(half, 2 ** 31 - 1));
const countOf = (column: string): string => `coalesce(${column}::DOUBLE, '-Infinity'::DOUBLE)`;

/** The members need `place`, `cluster`, `likes`, `reposts` and the `dominanceColumns` of both origins. */
export async function readMembers(lake: Lake, members: SelectedPosts, groups: number, posts: number): Promise<Tallies> {
  const [clusters, likes, reposts] = [new Clusters(groups), new Engagement(groups), new Engagement(groups)];
  const [texts, accounts] = [new Uint32Array(groups * BUCKETS), new Uint32Array(groups * BUCKETS)];
  const sql = `SELECT place, ${OUTCOME}, ${halvesOf("cluster")}, ${halvesOf("account_print")},
    ${bitsOf("text_print", BUCKETS - 1)}, ${countOf("likes")}, ${countOf("reposts")} FROM ${members.table}`;
  await lake.eachChunk(sql, members.parameters, posts, (chunk) => {
    const column = (at: number) => chunk.getColumnVector(at) as DuckDBVector<number>;
    const [places, outcomes, highs, lows] = [column(0), column(1), column(2), column(3)];
    const [accountHighs, accountLows] = [column(4), column(5)];
    const [textBuckets, liked, reposted] = [column(6), column(7), column(8)];
    for (let row = 0, { rowCount } = chunk; row < rowCount; row++) {
      const place = places.getItem(row) as number;
      const outcome = outcomes.getItem(row) as number;
      const high = highs.getItem(row) as number;
      const low = lows.getItem(row) as number;
      const accountHigh = accountHighs.getItem(row) as number;
      const accountLow = accountLows.getItem(row) as number;
      const isAuthor = high === accountHigh && low === accountLow;
      if (high < 0) clusters.addLonePost(place, outcome);
      else clusters.addPost(place, outcome, high, low, isAuthor);
      if (accountHigh >= 0) {
        if (!isAuthor) clusters.addAuthor(place, accountHigh, accountLow);
        (accounts[place * BUCKETS + (accountLow & (BUCKETS - 1))] as number)++;
      }
      const textBucket = textBuckets.getItem(row) as number;
      if (textBucket >= 0) (texts[place * BUCKETS + textBucket] as number)++;
      likes.add(place, liked.getItem(row) as number);
      reposts.add(place, reposted.getItem(row) as number);
    }
  });
  return { clusters, likes, reposts, buckets: { text: texts, account: accounts } };
}
