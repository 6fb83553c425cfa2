import type { Lake } from "../../storage/lake/reader.ts";
import { readRowNumbers } from "../../storage/lake/words/row-numbers.ts";
import { eachIndexedUse, unindexedUses } from "../../storage/lake/words/topic-uses.ts";
import type { SelectedPosts } from "../selected-posts.ts";
import type { Keyword } from "./phrases.ts";

/** A post's groups are the bits of an INTEGER. */
const GROUPS_A_PASS = 31;

/**
 * For each group, how many of its posts have each of the keywords that `find` gives for it.
 * `tests` are SQL that is true for a group's posts. `find` may run no query.
 */
export async function countPosts(
  lake: Lake,
  posts: SelectedPosts,
  tests: readonly string[],
  find: () => Promise<Keyword[][]>,
): Promise<(Keyword & { count: number })[][]> {
  function readGroups(first: number, meanwhile?: () => Promise<void>): Promise<Int32Array> {
    const bits = tests.slice(first, first + GROUPS_A_PASS).map((test, at) => `if(${test}, ${2 ** at}, 0)`);
    return readRowNumbers(lake, posts, bits.join(" + "), meanwhile);
  }
  let found: Keyword[][] = [];
  const firstGroups = await readGroups(0, async () => {
    found = await find();
  });
  const keys = [...new Set(found.flat().map(({ terms }) => terms.join("\t")))];
  if (keys.length === 0) return found.map(() => []);
  const phrases = keys.map((key) => key.split("\t"));
  const counts = keys.map(() => tests.map(() => 0));
  const others = unindexedUses(posts, phrases);
  const unindexed = await lake.rows<{ place: number; counts: number[] }>(
    `SELECT place, [${tests.map((test) => `count(*) FILTER (${test})`)}] AS counts FROM ${others.table} GROUP BY place`,
    others.parameters,
  );
  for (const row of unindexed) counts[row.place] = row.counts;
  for (let first = 0; first < tests.length; first += GROUPS_A_PASS) {
    const groups = first === 0 ? firstGroups : await readGroups(first);
    await eachIndexedUse(
      lake,
      phrases,
      (row, place) => {
        for (let left = groups[row] as number; left !== 0; left &= left - 1)
          ((counts[place] as number[])[first + 31 - Math.clz32(left & -left)] as number)++;
      },
      groups,
    );
  }
  const byKey = new Map(keys.map((key, place) => [key, counts[place]]));
  return found.map((keywords, group) =>
    keywords.map((keyword) => ({ ...keyword, count: byKey.get(keyword.terms.join("\t"))?.[group] ?? 0 })),
  );
}
