// Divides a sample into themes. The graph of nearest neighbours is first cut too finely, since no one resolution suits
// both large and small subjects. Parts that are alike are then joined, and those without a subject are dropped.
import type { SparseMatrix } from "../../analysers/vectors/sparse.ts";
import { matchRows } from "./centroids.ts";
import { communityFinder, groupRows } from "./communities.ts";
import { mergeClusters } from "./merge.ts";
import { joinSideStories } from "./side-stories.ts";
import type { Space } from "./space.ts";

/** When fewer themes are asked for, subjects are joined if they are this share as alike as the parts of one subject. */
const RELATED = 0.15;
/** How often the resolution is doubled in search of enough parts. */
const MOST_DOUBLINGS = 4;
/** Every pair of parts is compared, and posts with no neighbours would each be a part. */
const MOST_PARTS = 1500;

type Clusters = number[][];

const largestFirst = (clusters: Clusters): Clusters => clusters.toSorted((a, b) => b.length - a.length);

/** Moves each row to the nearest centroid, as one step of k-means does. */
const regrouped = (matrix: SparseMatrix, clusters: Clusters): Clusters =>
  groupRows(matchRows(matrix, clusters).map((match) => match?.cluster));

/** Each theme's rows, largest first. There are `count` of them, if that is given and the sample has so many parts. */
export function findClusters(
  { matrix, terms, neighbours, sameSubject }: Space,
  subjectsIn: (rows: number[]) => Clusters,
  count?: number,
): Clusters {
  const communitiesAt = communityFinder(neighbours());
  const partsAt = (resolution: number): Clusters =>
    regrouped(matrix, largestFirst(communitiesAt(resolution)).slice(0, MOST_PARTS));
  // This makes parts of some 50 posts in a large sample, and smaller ones in a small sample.
  const resolution = Math.max(Math.min(6, 3 + matrix.height / 500), matrix.height / 600);

  let parts = partsAt(resolution);
  let clusters = regrouped(matrix, mergeClusters(matrix, parts, sameSubject));
  const subjects = mergeClusters(matrix, clusters.flatMap(subjectsIn), sameSubject, count);
  if (count === undefined) {
    // A few posts on one subject have no word that tells some of them from the others.
    return largestFirst(
      subjects.length > 0 ? joinSideStories(terms, subjects) : subjectsIn([...Array(matrix.height).keys()]),
    );
  }
  if (subjects.length >= count) {
    return largestFirst(mergeClusters(matrix, subjects, RELATED * sameSubject, count)).slice(0, count);
  }

  // With too few subjects, the joining stops early, and if there are still too few the parts are made smaller.
  for (let doubling = 0; clusters.length < count && doubling <= MOST_DOUBLINGS; doubling++) {
    if (doubling > 0) parts = partsAt(resolution * 2 ** doubling);
    clusters = mergeClusters(matrix, parts, sameSubject, count);
  }
  const ranked = clusters.map((rows) => ({ rows, withSubject: subjectsIn(rows).flat().length }));
  ranked.sort((a, b) => b.withSubject - a.withSubject || b.rows.length - a.rows.length);
  return largestFirst(ranked.slice(0, count).map(({ rows }) => rows));
}
