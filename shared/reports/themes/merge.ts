import type { SparseMatrix } from "../../analysers/vectors/sparse.ts";
import { dotProductsWith, sumsOf } from "./centroids.ts";

/**
 * How much of the mean of all rows is taken from each, so that what every post says does not join them. To take all of
 * it would also take much of what the parts of a large subject have in common.
 */
const CENTRING = 0.5;

/**
 * Joins the two most alike clusters again and again, until `fewest` are left or none are as alike as `least`. Likeness
 * is the cosine of their centred centroids.
 */
export function mergeClusters(
  matrix: SparseMatrix,
  clusters: readonly number[][],
  least: number,
  fewest = 1,
): number[][] {
  const merged = [...clusters];
  const sums = sumsOf(matrix, [...clusters, [...Array(matrix.height).keys()]]);
  const productsOf = dotProductsWith(sums, matrix.width);
  const products = sums.map((sum) => productsOf(sum).slice());
  const all = clusters.length;
  const productOf = (one: number, other: number): number => products[one]?.[other] as number;
  const shareOf = (cluster: number): number => (CENTRING * (clusters[cluster] as number[]).length) / matrix.height;
  // The dot products of sums of centred rows. When two clusters join, theirs just add up.
  const centred = clusters.map((_, one) =>
    clusters.map(
      (_, other) =>
        productOf(one, other) -
        shareOf(one) * productOf(other, all) -
        shareOf(other) * productOf(one, all) +
        shareOf(one) * shareOf(other) * productOf(all, all),
    ),
  );
  const left = [...clusters.keys()];
  while (left.length > fewest) {
    let best: { one: number; other: number; likeness: number } | undefined;
    for (const [at, one] of left.entries()) {
      const row = centred[one] as number[];
      for (let next = at + 1; next < left.length; next++) {
        const other = left[next] as number;
        const likeness = (row[other] as number) / Math.sqrt((row[one] as number) * (centred[other]?.[other] as number));
        if (likeness > (best?.likeness ?? least)) best = { one, other, likeness };
      }
    }
    if (!best) break;
    const { one, other } = best;
    const [kept, added] = [centred[one] as number[], centred[other] as number[]];
    for (const cluster of left) (kept[cluster] as number) += added[cluster] as number;
    for (const cluster of left) {
      const row = centred[cluster] as number[];
      (row[one] as number) += row[other] as number;
    }
    merged[one] = (merged[one] as number[]).concat(merged[other] as number[]);
    left.splice(left.indexOf(other), 1);
  }
  return left.map((cluster) => merged[cluster] as number[]);
}
