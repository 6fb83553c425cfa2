import type { Lake, Parameters } from "../storage/lake/reader.ts";

/** What a reader must know beside a table. Programs go by `kind` and `values`, never by the sentence. */
export interface Note {
  /** How a figure is made; posts that it does not count; rows that are not shown; a result; a reason to doubt one. */
  kind: "method" | "left-out" | "more-rows" | "finding" | "caution";
  /** Whole sentences, which name no option: a page has none. */
  text: string;
  values?: Record<string, string | number>;
  /** The option that changes this, and how. A command line shows it as "--limit gives more". */
  remedy?: { option: string; value?: string; effect: string };
}

export const figure = (count: number): string => count.toLocaleString("en-US");

export const methodNote = (text: string): Note => ({ kind: "method", text });

export const moreRowsNote = (end: "first" | "last", shown: number): Note => ({
  kind: "more-rows",
  text: `Only the ${end} ${figure(shown)} are shown.`,
  values: { shown },
  remedy: { option: "limit", effect: "gives more" },
});

export function missingNotes(missing: number, posts: number, what: string): Note[] {
  const text = `Left out for having no ${what}: ${figure(missing)} of ${figure(posts)} posts.`;
  return missing > 0 ? [{ kind: "left-out", text, values: { lacking: what, missing, posts } }] : [];
}

/** Says for how many of the selected posts the SQL `value` is NULL, if for any. */
export async function noteMissing(
  lake: Lake,
  selection: { where: string; parameters: Parameters },
  value: string,
  what: string,
  table = "revisions",
): Promise<Note[]> {
  // Where nothing is missing, a plain column's files say so without being read.
  const [any] = await lake.rows(`SELECT 1 FROM ${table} WHERE ${value} IS NULL LIMIT 1`, selection.parameters);
  if (!any) return [];
  const [{ posts, missing } = { posts: 0, missing: 0 }] = await lake.rows<{ posts: number; missing: number }>(
    `SELECT count(*) AS posts, posts - count(${value}) AS missing FROM ${table} WHERE ${selection.where}`,
    selection.parameters,
  );
  return missingNotes(missing, posts, what);
}
