// Finds the posts whose text has a word, by trying the search's pattern on each vocabulary instead of on each text.
import type { Lake } from "../reader.ts";
import { IS_IN_TEXT, type PartIndex, WORD_MASK } from "./format.ts";
import { eachIndex } from "./indexed-parts.ts";
import { addPlacedRows, createTable, PLACED_ROWS } from "./number-tables.ts";

/** A search that a text meets just if one of its listed words does: see `build.ts`. */
export interface WordSearch {
  /** The RE2 pattern that decides. */
  pattern: string;
  /** The only words in ASCII that can match it. */
  asciiWords: readonly string[];
  /** A global pattern that is found in every other word that can. */
  sign: RegExp;
}

const MOST_REMEMBERED = 100_000;

function* linesWith(sign: RegExp, lines: string): Iterable<string> {
  for (const { index } of lines.matchAll(sign))
    yield lines.slice(lines.lastIndexOf("\n", index) + 1, lines.indexOf("\n", index));
}

/** A query for the `index_row` of each post that matches. Posts with an `unindexed_text` must be tested as well. */
export async function searchIndexes(lake: Lake, { pattern, asciiWords, sign }: WordSearch): Promise<string> {
  const indexed = await lake.indexed.open();
  const table = await createTable(lake.connection, PLACED_ROWS);
  const verdicts = new Map<string, boolean>();

  async function matchingWords(index: PartIndex): Promise<Set<number>> {
    const words = [...new Set([...asciiWords, ...linesWith(sign, index.otherWords())])];
    const untried = words.filter((word) => !verdicts.has(word));
    if (untried.length > 0) {
      const tried = await lake.rows<{ matches: boolean }>(
        `SELECT regexp_matches(word, $pattern) AS matches
        FROM (SELECT unnest($untried) AS word, generate_subscripts($untried, 1) AS place) ORDER BY place`,
        { pattern, untried },
      );
      for (const [at, { matches }] of tried.entries()) verdicts.set(untried[at] as string, matches);
    }
    const matching = words.filter((word) => verdicts.get(word));
    // In a script without spaces, a word is a whole clause and seldom comes again.
    if (verdicts.size > MOST_REMEMBERED) verdicts.clear();
    return new Set(matching.flatMap((word) => index.numberOf(word) ?? []));
  }

  await indexed.follow((parts) =>
    addPlacedRows(lake.connection, table, (add) =>
      eachIndex(parts, async (index, part) => {
        const words = await matchingWords(index);
        if (index.unlisted.some((word) => words.has(word))) part.needsTexts = true;
        if (part.needsTexts) return;
        index.eachCodeOf(words, (at, post) => {
          const code = index.codeAt(at);
          if (code & IS_IN_TEXT && words.has(code & WORD_MASK)) add(part.first + post, 0);
        });
      }),
    ),
  );
  return `SELECT index_row FROM lake.${table}`;
}
