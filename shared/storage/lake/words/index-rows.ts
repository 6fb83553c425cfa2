// SQL that ties posts to their word indexes. `IndexedParts` says what the columns mean.
import { type PostsFile, postsIn, withEveryColumn } from "../files.ts";
import type { IndexedParts } from "./indexed-parts.ts";

/** A query for some stored rows that no index has. */
export const inNoIndex = (rows: string): string =>
  `SELECT *, -1 AS index_row, text AS unindexed_text, topics AS unindexed_topics, cursed_topics AS unindexed_cursed_topics
  FROM ${rows}`;

/** As `postsIn`, with the further columns. */
export function withIndexRows(files: readonly PostsFile[], { parts }: IndexedParts): string {
  const byName = new Map(parts.map((part) => [part.name, part]));
  const indexRowOf = (some: readonly PostsFile[]): string =>
    `, [${some.map(({ name }) => byName.get(name)?.first)}][file_index::INTEGER + 1] + file_row_number::INTEGER AS index_row`;
  const indexed = [true, undefined].flatMap((needsTexts) => {
    const some = files.filter(({ name }) => byName.has(name) && byName.get(name)?.needsTexts === needsTexts);
    if (some.length === 0) return [];
    return `SELECT *, ${needsTexts ? "text" : "NULL::VARCHAR"} AS unindexed_text, NULL::VARCHAR[] AS unindexed_topics,
      NULL::VARCHAR[] AS unindexed_cursed_topics FROM ${withEveryColumn(some, indexRowOf)}`;
  });
  const others = inNoIndex(postsIn(files.filter(({ name }) => !byName.has(name))));
  return `(${[...indexed, others].join(" UNION ALL ")})`;
}
