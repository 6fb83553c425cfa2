import type { Lake } from "../../storage/lake/reader.ts";
import type { Selection } from "../selection.ts";
import { NearCopies } from "./near-copies.ts";

/** Many people write the same "good morning" unprompted. */
export const FEWEST_WORDS = 5;
/** A long post is compared by its beginning. */
const MOST_WORDS = 100;
/** Bounds the memory. Exact copies are found across any number of texts. */
export const TEXTS_AT_ONCE = 1_200_000;

/** Lemmas are in lower case, have no links, mentions, emoji or punctuation, and are split even in unspaced scripts. */
const WORDS = `strip_accents(array_to_string(lemmas[:${MOST_WORDS}], ' '))`;

export interface CopiedPosts {
  /**
   * Has `key`, `id`, `author`, `account` (the author in lower case), `created_at`, `wording` (equal for the same words)
   * and `copy_group` (equal for nearly the same words), for each post whose group has two posts or more.
   */
  table: string;
  /** How many different wordings were compared. */
  texts: number;
}

export async function findCopiedPosts(lake: Lake, { where, parameters }: Selection): Promise<CopiedPosts> {
  const compared = `FROM revisions WHERE ${where} AND len(lemmas) >= ${FEWEST_WORDS}`;
  const texts = await lake.hold(
    `SELECT hash(words) AS wording, words, count(*) > 1 AS repeated
    FROM (SELECT ${WORDS} AS words, created_at ${compared}) GROUP BY words ORDER BY min(created_at), hash(words)`,
    parameters,
  );
  const groups = await lake.hold("SELECT 0 AS text, 0 AS copy_group LIMIT 0");
  const appender = await lake.connection.createAppender(groups.table.replace("lake.", ""), "lake");
  for (let first = 0; first < texts.count; first += TEXTS_AT_ONCE) {
    const count = Math.min(TEXTS_AT_ONCE, texts.count - first);
    const copies = new NearCopies(count);
    const part = await lake.view(
      `SELECT words FROM ${texts.table} WHERE rowid BETWEEN ${first} AND ${first + count - 1}`,
    );
    for await (const page of part.pages<{ words: string }>()) for (const { words } of page) copies.addSpaced(words);
    for (let text = 0; text < count; text++) {
      if (copies.groupOf(text) === text) continue;
      appender.appendInteger(first + text);
      appender.appendInteger(first + copies.groupOf(text));
      appender.endRow();
    }
  }
  appender.closeSync();
  const { table } = await lake.hold(
    `WITH grouped AS (
      SELECT wording, coalesce(copy_group, texts.rowid) AS copy_group
      FROM ${texts.table} AS texts LEFT JOIN ${groups.table} ON text = texts.rowid
      WHERE repeated OR copy_group IS NOT NULL OR texts.rowid IN (SELECT copy_group FROM ${groups.table}))
    SELECT *, lower(author) AS account
    FROM (SELECT key, id, ltrim(coalesce(author, author_id), '@') AS author, created_at, hash(${WORDS}) AS wording ${compared})
    JOIN grouped USING (wording)`,
    parameters,
  );
  return { table, texts: texts.count };
}
