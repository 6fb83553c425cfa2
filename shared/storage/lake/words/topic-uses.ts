// Which posts have given topics, and which topics given posts have, without reading the topics of an indexed part.
import type { Lake, Parameters } from "../reader.ts";
import { IS_TOPIC, NO_WORD, type PartIndex, WORD_MASK, wordsOfTopic } from "./format.ts";
import { eachIndex } from "./indexed-parts.ts";
import { addPlacedRows, createTable, PLACED_ROWS } from "./number-tables.ts";

/** Topics that a post must all have. */
type Phrase = readonly string[];

/** `place` is the phrase's index. */
export type UseVisitor = (indexRow: number, place: number) => void;

interface NumberedTopic {
  first: number;
  last: number;
}

function numbered(index: PartIndex, topic: string): NumberedTopic | undefined {
  const [first, last] = wordsOfTopic(topic).map((word) => (word === undefined ? NO_WORD : index.numberOf(word)));
  return first === undefined || last === undefined ? undefined : { first, last };
}

function isAt(index: PartIndex, at: number, { first, last }: NumberedTopic): boolean {
  const code = index.codeAt(at);
  return (code & WORD_MASK) === last && (first === NO_WORD ? (code & IS_TOPIC) !== 0 : index.pairedWith(at) === first);
}

function hasAll(index: PartIndex, post: number, topics: readonly NumberedTopic[]): boolean {
  const [start, end] = [index.starts[post] as number, index.starts[post + 1] as number];
  return topics.every((topic) => {
    for (let at = start; at < end; at++) if (isAt(index, at, topic)) return true;
    return false;
  });
}

function eachUseIn(
  index: PartIndex,
  firstRow: number,
  phrases: readonly Phrase[],
  visit: UseVisitor,
  among?: Int32Array,
): void {
  const endingWith = new Map<number, { place: number; topic: NumberedTopic; others: NumberedTopic[] }[]>();
  for (const [place, phrase] of phrases.entries()) {
    const [topic, ...others] = phrase.flatMap((each) => numbered(index, each) ?? []);
    if (topic && others.length === phrase.length - 1)
      endingWith.set(topic.last, [...(endingWith.get(topic.last) ?? []), { place, topic, others }]);
  }
  index.eachCodeOf(
    endingWith.keys(),
    (at, post) => {
      const candidates = endingWith.get(index.codeAt(at) & WORD_MASK);
      if (!candidates) return;
      for (const { place, topic, others } of candidates)
        if (isAt(index, at, topic) && (others.length === 0 || hasAll(index, post, others)))
          visit(firstRow + post, place);
    },
    among?.subarray(firstRow),
  );
}

/** Visits each indexed post that has a phrase. It may pass over the rows that have 0 in `among`. */
export const eachIndexedUse = (
  { indexed }: Lake,
  phrases: readonly Phrase[],
  visit: UseVisitor,
  among?: Int32Array,
): Promise<void> =>
  eachIndex(phrases.length > 0 ? indexed.parts : [], (index, { first }) =>
    eachUseIn(index, first, phrases, visit, among),
  );

interface Posts {
  /** What follows FROM. */
  table: string;
  parameters: Parameters;
}

/** The same for the other posts of a table that has `unindexed_topics`: they come with their columns and `place`. */
export function unindexedUses({ table, parameters }: Posts, phrases: readonly Phrase[]): Posts {
  // Carrying a post's topics beside each of them is slow, and only a longer phrase needs it.
  const hasOthers = phrases.some((phrase) => phrase.length > 1)
    ? "if(len(terms) = 1, true, list_has_all(unindexed_topics, terms))"
    : "true";
  return {
    table: `(
      SELECT post.* EXCLUDE (unindexed_topics, used), place
      FROM (SELECT *, unnest(unindexed_topics) AS used FROM ${table} WHERE unindexed_topics IS NOT NULL) AS post
      JOIN (
        SELECT string_split(unnest($phrases::VARCHAR[]), chr(9)) AS terms, generate_subscripts($phrases::VARCHAR[], 1) - 1 AS place
      ) ON used = terms[1] WHERE ${hasOthers})`,
    parameters: { ...parameters, phrases: phrases.map((phrase) => phrase.join("\t")) },
  };
}

/** Holds both kinds of use. The table must also have `index_row`. `find` is for a caller that knows the indexed ones. */
export async function holdUses(
  lake: Lake,
  posts: Posts,
  phrases: readonly Phrase[],
  find = (visit: UseVisitor): Promise<void> | void => eachIndexedUse(lake, phrases, visit),
): Promise<string> {
  const { connection } = lake;
  const found = await createTable(connection, PLACED_ROWS);
  await addPlacedRows(connection, found, find);
  const { table, parameters } = unindexedUses(posts, phrases);
  const indexed = `SELECT post.* EXCLUDE (unindexed_topics), place FROM ${posts.table} AS post JOIN lake.${found} USING (index_row)`;
  // The planner underrates the posts, and would hold them all in the join.
  await connection.run("SET disabled_optimizers = 'build_side_probe_side,join_order'");
  const held = await lake
    .hold(
      phrases.length > 0
        ? `SELECT * EXCLUDE (index_row) FROM (${indexed} UNION ALL FROM ${table})`
        : `${indexed} LIMIT 0`,
      parameters,
    )
    .finally(() => connection.run(`RESET disabled_optimizers; DROP TABLE lake.${found}`));
  return held.table;
}

/** The topics of each of these posts that is in an index, by its `index_row`. */
export async function topicsOfRows({ indexed }: Lake, indexRows: readonly number[]): Promise<Map<number, string[]>> {
  const rows = Int32Array.from(indexRows.filter((row) => row >= 0)).sort();
  const topics = new Map<number, string[]>();
  let next = 0;
  await eachIndex(rows.length > 0 ? indexed.parts : [], (index, { first }) => {
    for (; next < rows.length && (rows[next] as number) < first + index.posts; next++)
      topics.set(rows[next] as number, index.topicsOf((rows[next] as number) - first));
  });
  return topics;
}
