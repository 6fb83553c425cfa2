import type { DuckDBDataChunk } from "@duckdb/node-api";

/**
 * The numbers of a column that has no NULLs. The library keeps them in such an array, but its public way to them is one
 * at a time, and several times slower.
 */
export function numbersIn<Numbers>(chunk: DuckDBDataChunk, at: number, Type: new (items: never[]) => Numbers): Numbers {
  const vector = chunk.getColumnVector(at);
  const { items } = vector as unknown as { items: unknown };
  return items instanceof Type ? items : new Type(vector.toArray() as never[]);
}
