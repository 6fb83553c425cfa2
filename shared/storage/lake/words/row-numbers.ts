// Fetches a number for each indexed post, for a pass over the indexes to look up. Joining millions of rows in SQL is far slower.
import { numbersIn } from "../number-cells.ts";
import type { Lake, Parameters } from "../reader.ts";

/**
 * By `index_row`, the SQL `number` of each post of `table`, and 0 for other posts.
 * The table must have `index_row`, and the number must be an INTEGER that is never NULL.
 * `meanwhile` is run while DuckDB reads, and may run no query.
 */
export async function readRowNumbers(
  lake: Lake,
  { table, parameters }: { table: string; parameters: Parameters },
  number: string,
  meanwhile?: () => Promise<void>,
): Promise<Int32Array> {
  const byRow = new Int32Array(lake.indexed.rows);
  const sql = `SELECT index_row, (${number})::INTEGER FROM ${table} WHERE index_row >= 0`;
  const running = byRow.length > 0 ? (await lake.start(sql, parameters)).result : undefined;
  // Both must end before either's failure is thrown, which closes the database.
  const working = meanwhile?.();
  await Promise.allSettled([running, working]);
  const [result] = await Promise.all([running, working]);
  for (let next = 0; result && next < result.chunkCount; next++) {
    const chunk = result.getChunk(next);
    const [rows, numbers] = [numbersIn(chunk, 0, Int32Array), numbersIn(chunk, 1, Int32Array)];
    for (let at = 0; at < rows.length; at++) byRow[rows[at] as number] = numbers[at] as number;
  }
  return byRow;
}
