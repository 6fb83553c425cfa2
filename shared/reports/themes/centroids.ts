import {
  addRow,
  matrixOf,
  rowOf,
  type SparseMatrix,
  type SparseVector,
  transpose,
} from "../../analysers/vectors/sparse.ts";

/** A centroid keeps only so many of its heaviest terms, which makes a post quick to compare with all of them. */
const MOST_TERMS = 1000;

/** For each cluster, the sum of its rows. */
export function sumsOf(matrix: SparseMatrix, clusters: readonly (readonly number[])[]): SparseVector[] {
  const sums = new Float32Array(matrix.width);
  const lastCluster = new Int32Array(matrix.width).fill(-1);
  return clusters.map((rows, cluster) => {
    const used: number[] = [];
    for (const row of rows) {
      for (let at = matrix.starts[row] as number; at < (matrix.starts[row + 1] as number); at++) {
        const column = matrix.columns[at] as number;
        if (lastCluster[column] !== cluster) {
          lastCluster[column] = cluster;
          sums[column] = 0;
          used.push(column);
        }
        (sums[column] as number) += matrix.values[at] as number;
      }
    }
    return { columns: Int32Array.from(used), values: Float32Array.from(used, (column) => sums[column] as number) };
  });
}

/** Makes a function that gives a vector's dot product with each of `vectors`, in an array that the next call overwrites. */
export function dotProductsWith(
  vectors: readonly SparseVector[],
  width: number,
): (vector: SparseVector) => Float64Array {
  const index = transpose(matrixOf(vectors, width));
  const products = new Float64Array(vectors.length);
  return ({ columns, values }) => {
    products.fill(0);
    for (let at = 0; at < columns.length; at++) addRow(products, index, columns[at] as number, values[at] as number);
    return products;
  };
}

function centroidOf({ columns, values }: SparseVector): SparseVector {
  const lightest = values.map(Math.abs).sort().at(-MOST_TERMS) ?? 0;
  const kept = [...values.keys()].filter((at) => Math.abs(values[at] as number) >= lightest);
  const length = Math.sqrt(kept.reduce((sum, at) => sum + (values[at] as number) ** 2, 0));
  return {
    columns: Int32Array.from(kept, (at) => columns[at] as number),
    values: Float32Array.from(kept, (at) => (values[at] as number) / length),
  };
}

export interface Match {
  cluster: number;
  /** The cosine with its centroid. */
  similarity: number;
}

/** Makes a function that finds the cluster whose centroid is nearest to a vector, if any shares a term with it. */
export function centroidMatcher(
  matrix: SparseMatrix,
  clusters: readonly (readonly number[])[],
): (vector: SparseVector) => Match | undefined {
  const similaritiesOf = dotProductsWith(sumsOf(matrix, clusters).map(centroidOf), matrix.width);
  return (vector) => {
    const similarities = similaritiesOf(vector);
    let cluster = 0;
    for (let at = 1; at < similarities.length; at++) {
      if ((similarities[at] as number) > (similarities[cluster] as number)) cluster = at;
    }
    const similarity = similarities[cluster] ?? 0;
    return similarity > 0 ? { cluster, similarity } : undefined;
  };
}

export function matchRows(matrix: SparseMatrix, clusters: readonly (readonly number[])[]): (Match | undefined)[] {
  const match = centroidMatcher(matrix, clusters);
  return Array.from({ length: matrix.height }, (_, row) => match(rowOf(matrix, row)));
}
