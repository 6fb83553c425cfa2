// What follows from a confusion matrix: how far two sets of labels agree, and shares corrected for the errors of one.

import { sum } from "../../util/numbers.ts";
import { wilsonInterval } from "../samples.ts";
import type { Share } from "./clustered-share.ts";
import { Z_95 } from "./distributions.ts";

/** A square table of posts: a row for each true label, and a column for each predicted one, in the same order. */
export type Confusion = readonly (readonly number[])[];

export interface LabelScores {
  /** Posts that truly have the label. */
  posts: number;
  precision: number | null;
  recall: number | null;
  f1: number | null;
}

const at = (values: readonly number[], index: number): number => values[index] ?? 0;
const ratio = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);
const columnSums = (matrix: Confusion): number[] =>
  matrix.map((_, column) => sum(matrix.map((row) => at(row, column))));

/** Counts pairs of a true and a predicted label, which are numbered from 0. */
export function confusionOf(truths: readonly number[], predictions: readonly number[], labels: number): Confusion {
  const matrix = Array.from({ length: labels }, () => new Array<number>(labels).fill(0));
  for (const [post, truth] of truths.entries()) ((matrix[truth] as number[])[at(predictions, post)] as number)++;
  return matrix;
}

export function labelScores(matrix: Confusion): LabelScores[] {
  const predicted = columnSums(matrix);
  return matrix.map((row, label) => ({
    posts: sum(row),
    precision: ratio(at(row, label), at(predicted, label)),
    recall: ratio(at(row, label), sum(row)),
    f1: ratio(2 * at(row, label), sum(row) + at(predicted, label)),
  }));
}

/** The mean F1 of the labels that some post truly has. */
export function macroF1(matrix: Confusion): number {
  const scores = labelScores(matrix).filter(({ posts }) => posts > 0);
  return sum(scores.map(({ f1 }) => f1 ?? 0)) / scores.length;
}

export const accuracyOf = (matrix: Confusion): number => sum(matrix.map(at)) / sum(matrix.map(sum));

/** Cohen's kappa, with the 95% interval of Fleiss, Cohen and Everitt (1969). Undefined if there is only one label. */
export function kappaOf(matrix: Confusion): { kappa: number; low: number; high: number } | undefined {
  const posts = sum(matrix.map(sum));
  const rows = matrix.map((row) => sum(row) / posts);
  const columns = columnSums(matrix).map((count) => count / posts);
  const byChance = sum(rows.map((share, label) => share * at(columns, label)));
  if (!(byChance < 1)) return undefined;
  const kappa = (accuracyOf(matrix) - byChance) / (1 - byChance);
  const influence = (i: number, j: number): number => Number(i === j) - (at(columns, i) + at(rows, j)) * (1 - kappa);
  const meanSquare = sum(matrix.flatMap((row, i) => row.map((count, j) => (count / posts) * influence(i, j) ** 2)));
  const variance = (meanSquare - (kappa - byChance * (1 - kappa)) ** 2) / (posts * (1 - byChance) ** 2);
  const margin = Z_95 * Math.sqrt(Math.max(0, variance));
  return { kappa, low: Math.max(-1, kappa - margin), high: Math.min(1, kappa + margin) };
}

/**
 * Each true label's share of all posts, from a labelled sample of them. `predicted` counts all posts, the sample's
 * too, by predicted label. Those with one prediction are shared out as the sample's were (Tenenbein, 1972), so the
 * sample may be drawn at random from all posts or from each prediction. The 95% interval joins the Wilson intervals
 * of those parts (Zou and Donner, 2008), and narrows to nothing as the sample nears the whole.
 */
export function correctedShares(matrix: Confusion, predicted: readonly number[]): Share[] {
  const sampled = columnSums(matrix);
  const posts = sum(predicted);
  return matrix.map((row, label) => {
    const parts = predicted.map((all, prediction) => {
      const size = at(sampled, prediction);
      // With none of these posts in the sample, the prediction stands, but any share is possible.
      if (size === 0) return { weight: all / posts, share: Number(prediction === label), low: 0, high: 1 };
      const share = at(row, prediction) / size;
      const worth = size / (1 - size / all);
      const interval = size < all ? wilsonInterval(share * worth, worth) : { low: share, high: share };
      return { weight: all / posts, share, ...interval };
    });
    const share = sum(parts.map((part) => part.weight * part.share));
    const reach = (end: "low" | "high"): number =>
      Math.hypot(...parts.map((part) => part.weight * (part[end] - part.share)));
    return { share, low: Math.max(0, share - reach("low")), high: Math.min(1, share + reach("high")) };
  });
}
