// Which coded posts came from `export --unsure`. They are the hardest ones, so they must not be taken for a random sample.
import type { Lake } from "../../storage/lake/reader.ts";
import { literal } from "../../storage/lake/sql.ts";
import { sum } from "../../util/numbers.ts";
import { labelsOf } from "../coding.ts";
import { findField } from "../fields.ts";
import { cellOf, columnNamed, comparableName, type OwnColumn, ownColumns, ownColumnsInRange } from "../own-columns.ts";
import { type LearntLabel, learntDetailsOf, learntLabelOf } from "./learnt-label.ts";

/** The column that the export adds, which comes back with the sheet. */
export const markerColumnOf = (column: string): string => `unsure_${column}`;

/** A log-likelihood ratio that a random sample's scores pass about once in a thousand times. */
const BEYOND_CHANCE = 10;
/** Longer than any way of writing "no code". */
const LONGEST_BLANK = 12;

/** SQL for whether a post has a code in the column: a cell such as `NA` is none. */
export async function hasCodeSql(lake: Lake, column: OwnColumn): Promise<string> {
  const short = await lake.rows<{ cell: string }>(
    `SELECT DISTINCT ${cellOf(column)} AS cell FROM revisions WHERE length(cell) <= ${LONGEST_BLANK} AND NOT regexp_matches(cell, '\\d')`,
  );
  const blanks = [...labelsOf(["", ...short.map(({ cell }) => cell)])].filter(([, label]) => !label);
  return `(coalesce(${cellOf(column)}, '') NOT IN (${blanks.map(([cell]) => literal(cell))}))`;
}

/** The posts that had one score, and how many of them have been coded since. */
export interface ScoreCount {
  score: number;
  posts: number;
  coded: number;
}

function logLikelihood(coded: number, posts: number): number {
  const term = (count: number): number => (count > 0 ? count * Math.log(count / posts) : 0);
  return term(coded) + term(posts - coded);
}

/** The score up to which posts have been coded far more often than the rest, if there is one. Scores must rise. */
export function highestChosenScore(counts: readonly ScoreCount[]): number | undefined {
  const all = { posts: sum(counts.map(({ posts }) => posts)), coded: sum(counts.map(({ coded }) => coded)) };
  let [posts, coded, best, cut] = [0, 0, BEYOND_CHANCE, -1];
  for (const [at, count] of counts.entries()) {
    posts += count.posts;
    coded += count.coded;
    const apart = logLikelihood(coded, posts) + logLikelihood(all.coded - coded, all.posts - posts);
    const gain = apart - logLikelihood(all.coded, all.posts);
    if (gain > best && coded / posts > all.coded / all.posts) [best, cut] = [gain, at];
  }
  // A second sheet, from a narrower selection, lies more thinly and further up.
  return cut < 0 ? undefined : (highestChosenScore(counts.slice(cut + 1)) ?? counts[cut]?.score);
}

async function chosenByScore(lake: Lake, { score, isCoded, isChosen }: LearntLabel, hasCode: string): Promise<string> {
  const counts = await lake.rows<ScoreCount>(
    `SELECT ${score} AS score, count(*) AS posts, count_if(${hasCode})::BIGINT AS coded FROM revisions
    WHERE ${score} IS NOT NULL AND NOT ${isCoded} GROUP BY 1 ORDER BY 1`,
  );
  const highest = highestChosenScore(counts);
  return highest === undefined ? isChosen : `${isChosen} OR (NOT ${isCoded} AND ${score} <= ${highest}::DOUBLE)`;
}

/**
 * SQL for whether a post's code in this column was asked for by `export --unsure`. The sheet's marker says so. Codes
 * that were copied into another table have lost it, and are known by crowding among the lowest scores of a label that
 * was learnt from the column. Each new label remembers what the last one knew.
 */
export async function isChosenSql(lake: Lake, column: OwnColumn): Promise<string> {
  const labels = lake.labels.all.filter(
    ({ description }) => comparableName(learntDetailsOf(description)?.column ?? "") === comparableName(column.name),
  );
  // A post's marker is in its own row, but crowding shows only among all the posts.
  const columns = await (labels.length > 0 ? ownColumns(lake) : ownColumnsInRange(lake));
  const marker = columnNamed(columns, markerColumnOf(column.name));
  if (!marker && labels.length === 0) return "false";
  const hasCode = await hasCodeSql(lake, columnNamed(columns, column.name) ?? column);
  const tests = marker ? [`${cellOf(marker)} IS NOT NULL`] : [];
  for (const { description } of labels) {
    const learnt = learntLabelOf(await findField(lake, description.name)) as LearntLabel;
    tests.push(await chosenByScore(lake, learnt, hasCode));
  }
  return `coalesce(${hasCode} AND (${tests.join(" OR ")}), false)`;
}
