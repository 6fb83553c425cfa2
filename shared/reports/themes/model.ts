// The themes of a sample, and the rule that gives any post one of them.
import { rowOf } from "../../analysers/vectors/sparse.ts";
import { sum } from "../../util/numbers.ts";
import { centroidMatcher, type Match } from "./centroids.ts";
import { findClusters } from "./clusters.ts";
import { nameThemes, type ThemeName } from "./names.ts";
import type { Sample } from "./sample.ts";
import { spaceOf } from "./space.ts";
import { subjectFinder } from "./subjects.ts";

/**
 * A post fits a theme if it is this near to the centroid, as a share of how near the theme's median post is. Where the
 * themes cover the whole sample, a slight likeness is enough. Where they cover little, it is most likely chance,
 * and the more so the more themes a post can be like.
 */
function leastFit(covered: number, themes: number): number {
  const [ifAllCovered, ifNoneCovered] = [0.2, Math.min(0.7, 0.4 + 0.02 * themes)];
  return ifAllCovered + (1 - covered) * (ifNoneCovered - ifAllCovered);
}

export interface ThemeModel {
  themes: ThemeName[];
  /** For each post of the sample. Every theme has at least one. */
  matches: (Match | undefined)[];
  /** For any other post, whose words are separated by spaces. Undefined if it fits no theme. */
  match(words: string, embedding?: Float32Array): Match | undefined;
}

interface Options {
  count?: number;
  /** A sentence encoder's vector for each post of the sample. */
  embeddings?: readonly Float32Array[];
}

export function findThemes(sample: Sample, { count, embeddings }: Options = {}): ThemeModel {
  const space = spaceOf(sample, embeddings);
  const clusters = findClusters(space, subjectFinder(sample.posts, space.shareMeaning), count);
  const nearest = centroidMatcher(space.matrix, clusters);
  const nearestOfRow = sample.posts.map((_, row) => nearest(rowOf(space.matrix, row)));
  const similarityOf = (row: number): number => nearestOfRow[row]?.similarity ?? 0;
  const nearestFirst = clusters.map((rows) => rows.toSorted((a, b) => similarityOf(b) - similarityOf(a)));

  const covered = sum(clusters.map((rows) => rows.length)) / sample.posts.length;
  const fit = leastFit(covered, clusters.length);
  const least = nearestFirst.map((rows) => fit * similarityOf(rows[rows.length >> 1] as number));
  const ifFitting = (match: Match | undefined): Match | undefined =>
    match && match.similarity >= (least[match.cluster] as number) ? match : undefined;

  const matches = nearestOfRow.map(ifFitting);
  // A theme keeps its most central post, so that no theme of those asked for is left empty.
  for (const [cluster, rows] of nearestFirst.entries()) {
    const row = rows.find((row) => matches[row]?.cluster === cluster) ?? (rows[0] as number);
    matches[row] = { cluster, similarity: similarityOf(row) };
  }
  const members = clusters.map((): number[] => []);
  for (const [row, match] of matches.entries()) if (match) members[match.cluster]?.push(row);
  return {
    themes: nameThemes(sample, members),
    matches,
    match: (words, embedding) => ifFitting(nearest(space.vectorOf(words, embedding))),
  };
}
