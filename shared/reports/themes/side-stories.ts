// Where a few large subjects make up the sample, centring takes away much of what each one's parts have in common, and
// its side stories are left as themes of their own. They are joined to it here, by their plain cosine.
import type { SparseMatrix } from "../../analysers/vectors/sparse.ts";
import { dotProductsWith, sumsOf } from "./centroids.ts";

const LEAST_COSINE = 0.15;
/** Where all posts share one subject, all themes are alike, and its side stories are what the reader is after. */
const TIMES_THE_MEDIAN_COSINE = 3;
const MOST_SHARE_OF_SUBJECT = 1 / 3;
/** The share of the sample that makes a subject large. */
const LARGE = 0.2;

/** Joins each theme to the most alike of the large ones that are far larger than it, if two themes are seldom that alike. */
export function joinSideStories(terms: SparseMatrix, themes: readonly number[][]): number[][] {
  const largestFirst = themes.toSorted((a, b) => b.length - a.length);
  const sums = sumsOf(terms, largestFirst);
  const productsOf = dotProductsWith(sums, terms.width);
  const products = sums.map((sum) => productsOf(sum).slice());
  const lengths = products.map((row, at) => Math.sqrt(row[at] as number) || 1);
  // For each theme, its cosine with each larger one.
  const cosines = products.map((row, own) =>
    Array.from(row.subarray(0, own), (product, at) => product / (lengths[own] as number) / (lengths[at] as number)),
  );
  const sorted = cosines.flat().sort((a, b) => a - b);
  const least = Math.max(LEAST_COSINE, TIMES_THE_MEDIAN_COSINE * (sorted[sorted.length >> 1] ?? 0));
  const joined = [...largestFirst];
  for (const [own, rows] of [...largestFirst.entries()].reverse()) {
    const fewestPosts = Math.max(LARGE * terms.height, rows.length / MOST_SHARE_OF_SUBJECT);
    const withFarLarger = (cosines[own] as number[]).filter(
      (_, at) => (largestFirst[at] as number[]).length >= fewestPosts,
    );
    const highest = Math.max(...withFarLarger);
    if (highest < least) continue;
    const subject = withFarLarger.indexOf(highest);
    joined[subject] = (joined[subject] as number[]).concat(joined[own] as number[]);
    joined[own] = [];
  }
  return joined.filter((rows) => rows.length > 0);
}
