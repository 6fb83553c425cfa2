/** A vector's non-zero entries, in no particular order. */
export interface SparseVector {
  columns: Int32Array;
  values: Float32Array;
}

/** Compressed sparse rows: the entries of row `r` lie from `starts[r]` up to `starts[r + 1]`. */
export interface SparseMatrix extends SparseVector {
  height: number;
  width: number;
  starts: Int32Array;
}

export function rowOf({ starts, columns, values }: SparseMatrix, row: number): SparseVector {
  const [start, end] = [starts[row], starts[row + 1]];
  return { columns: columns.subarray(start, end), values: values.subarray(start, end) };
}

/** Adds a multiple of one row to `sums`, which has an entry for each column. */
export function addRow(sums: Float32Array | Float64Array, matrix: SparseMatrix, row: number, factor: number): void {
  const { starts, columns, values } = matrix;
  for (let at = starts[row] as number, end = starts[row + 1] as number; at < end; at++)
    (sums[columns[at] as number] as number) += factor * (values[at] as number);
}

export function matrixOf(rows: readonly SparseVector[], width: number): SparseMatrix {
  const starts = new Int32Array(rows.length + 1);
  for (const [at, row] of rows.entries()) starts[at + 1] = (starts[at] as number) + row.columns.length;
  const columns = new Int32Array(starts[rows.length] as number);
  const values = new Float32Array(columns.length);
  for (const [at, row] of rows.entries()) {
    columns.set(row.columns, starts[at]);
    values.set(row.values, starts[at]);
  }
  return { height: rows.length, width, starts, columns, values };
}

/** Each row of the result has its entries in rising order of column. */
export function transpose(matrix: SparseMatrix): SparseMatrix {
  const starts = new Int32Array(matrix.width + 1);
  for (const column of matrix.columns) (starts[column + 1] as number)++;
  for (let row = 0; row < matrix.width; row++) (starts[row + 1] as number) += starts[row] as number;
  const next = starts.slice();
  const columns = new Int32Array(matrix.columns.length);
  const values = new Float32Array(columns.length);
  for (let row = 0; row < matrix.height; row++) {
    for (let from = matrix.starts[row] as number; from < (matrix.starts[row + 1] as number); from++) {
      const to = (next[matrix.columns[from] as number] as number)++;
      columns[to] = row;
      values[to] = matrix.values[from] as number;
    }
  }
  return { height: matrix.width, width: matrix.height, starts, columns, values };
}
