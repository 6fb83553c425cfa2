// Each post's most similar posts, found through an index of the posts that have each term.
import { addRow, rowOf, type SparseMatrix, transpose } from "../../analysers/vectors/sparse.ts";

/** The most entries of the index that are read for one post. Its rarest terms come first, and say most. */
const MOST_VISITS = 30_000;

export interface Neighbour {
  row: number;
  similarity: number;
}

/** For each row, the `count` others with the largest dot products, largest first. `dense` has further columns of each row. */
export function nearestNeighbours(
  matrix: SparseMatrix,
  count: number,
  dense: readonly Float32Array[] = [],
): Neighbour[][] {
  const index = transpose(matrix);
  const { starts } = index;
  const lengthOf = (column: number): number => (starts[column + 1] as number) - (starts[column] as number);
  const sums = new Float32Array(matrix.height);
  return Array.from({ length: matrix.height }, (_, own) => {
    const { columns, values } = rowOf(matrix, own);
    const rarestFirst = [...columns.keys()].sort(
      (a, b) => lengthOf(columns[a] as number) - lengthOf(columns[b] as number),
    );
    let visits = 0;
    for (const at of rarestFirst) {
      if (visits > MOST_VISITS) break;
      const column = columns[at] as number;
      addRow(sums, index, column, values[at] as number);
      visits += lengthOf(column);
    }
    for (const [row, other] of dense.entries()) (sums[row] as number) += dotProduct(dense[own] as Float32Array, other);
    sums[own] = 0;
    const nearest = largest(sums, count);
    sums.fill(0);
    return nearest;
  });
}

function largest(similarities: Float32Array, count: number): Neighbour[] {
  const nearest: Neighbour[] = [];
  let lowest = 0;
  for (let row = 0; row < similarities.length; row++) {
    const similarity = similarities[row] as number;
    if (similarity <= lowest) continue;
    nearest.splice(nearest.findLastIndex((other) => other.similarity >= similarity) + 1, 0, { row, similarity });
    if (nearest.length > count) nearest.pop();
    if (nearest.length === count) lowest = (nearest.at(-1) as Neighbour).similarity;
  }
  return nearest;
}

function dotProduct(one: Float32Array, other: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < one.length; at++) sum += (one[at] as number) * (other[at] as number);
  return sum;
}
