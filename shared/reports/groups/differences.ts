// The note on whether a breakdown's groups really differ.
import type { Lake } from "../../storage/lake/reader.ts";
import { type Field, nameOfGroup } from "../fields.ts";
import { figure, type Note } from "../notes.ts";
import { baseOf, baseSql, MOODS, percent, type ShareName, shareOf } from "../shares.ts";
import { type Difference, pooledShares, raoScott } from "../statistics/rao-scott.ts";
import type { Group, Summaries } from "./summaries.ts";

/** The work grows with the square of this. It takes in the hours of a day. */
export const MOST_COMPARED = 24;
/** The chi-squared distribution fits smaller groups badly. */
export const FEWEST_POSTS = 10;
const SIGNIFICANT = 0.05;

/** Compares the whole mix of moods, or else one share with the rest. */
export type Compared = "mood" | ShareName;

async function test(
  lake: Lake,
  clusters: string,
  groups: Group[],
  compared: Compared,
): Promise<(Difference & { name: string }) | undefined> {
  // The last outcome is whatever the others leave, and so is its residual.
  const named: readonly ShareName[] = compared === "mood" ? MOODS.slice(0, -1) : [compared];
  const base = compared === "mood" ? "negative" : compared;
  const counts = groups.map((group) => {
    const hits = named.map((name) => group[name]);
    return [...hits, hits.reduce((left, count) => left - count, baseOf(group, base))];
  });
  const places = `place IN (${groups.map(({ place }) => place)})`;
  const [shared] = await lake.rows(
    `SELECT 1 FROM ${clusters} WHERE ${places} GROUP BY cluster HAVING sum(posts) > 1 LIMIT 1`,
  );
  if (!shared) {
    const plain = raoScott(counts);
    return plain && { ...plain, name: "Pearson" };
  }
  const pooled = pooledShares(counts);
  const residuals = named.map((name, c) => `${name} - ${pooled[c]}::DOUBLE * ${baseSql(base)} AS r${c}`);
  const sums = named.flatMap((_, c) => named.map((_, d) => `sum(a.r${c} * b.r${d})`));
  const rows = await lake.rows<{ g: number; h: number; sums: number[] }>(
    `WITH residuals AS (
      SELECT cluster, place, ${residuals} FROM ${clusters} WHERE ${places})
    SELECT a.place AS g, b.place AS h, [${sums}] AS sums
    FROM residuals AS a JOIN residuals AS b ON a.cluster = b.cluster AND a.place <= b.place GROUP BY ALL`,
  );
  const byPair = new Map(rows.map(({ g, h, sums }) => [`${g} ${h}`, sums]));
  const last = named.length;
  function products(g: number, c: number, h: number, d: number): number {
    if (c === last) return -named.reduce((sum, _, each) => sum + products(g, each, h, d), 0);
    if (d === last) return -named.reduce((sum, _, each) => sum + products(g, c, h, each), 0);
    const [a = 0, b = 0] = [groups[g]?.place, groups[h]?.place];
    return a > b ? products(h, d, g, c) : (byPair.get(`${a} ${b}`)?.[c * last + d] ?? 0);
  }
  const corrected = raoScott(counts, products);
  return corrected && { ...corrected, name: "Rao–Scott" };
}

/** The share with the widest gap between two groups that is sure by their intervals, and those groups. */
function widestGap(field: Field, groups: Group[], names: readonly ShareName[]): string {
  if (groups.length < 2) return "";
  const [gap] = names
    .map((name) => {
      const end = (group: Group, which: "low" | "high"): number => group.shares[name]?.[which] ?? 0;
      const top = groups.reduce((a, b) => (end(b, "low") > end(a, "low") ? b : a));
      const bottom = groups.reduce((a, b) => (end(b, "high") < end(a, "high") ? b : a));
      return { name, top, bottom, width: end(top, "low") - end(bottom, "high") };
    })
    .sort((a, b) => b.width - a.width);
  if (!gap || gap.width <= 0) return "";
  const cite = (group: Group): string =>
    `${percent(shareOf(group, gap.name) ?? 0)} for ${nameOfGroup(field, group.name)}`;
  return ` The clearest gap is in ${gap.name} posts: ${cite(gap.top)} against ${cite(gap.bottom)}.`;
}

/** A test's result as a finding. `gap` is a sentence that is added if the groups differ. */
export function noteTest(
  { name, chiSquared, degrees, p }: Difference & { name: string },
  compared: string,
  groups: number,
  { which, what, gap }: Record<"which" | "what" | "gap", string>,
): Note {
  const statistics = `${name} χ² = ${figure(Number(chiSquared.toFixed(1)))}, df = ${Number(degrees.toFixed(1))}, p ${p < 0.001 ? "< 0.001" : `= ${p.toFixed(3)}`}`;
  const text =
    p < SIGNIFICANT
      ? `The ${which} differ in ${what} by more than chance (${statistics}).${gap}`
      : `There is no clear difference between the ${which} in ${what}: the gaps could be chance (${statistics}).`;
  return { kind: "finding", text, values: { compared, groups, chi_squared: chiSquared, df: degrees, p } };
}

/**
 * `summaries` must begin with the largest groups: choosing them by their shares would make a difference out of chance.
 * Only groups that are `shown` are cited.
 */
export async function noteDifferences(
  lake: Lake,
  summaries: Summaries,
  { compared, field, shown }: { compared: Compared; field: Field; shown: readonly Group[] },
): Promise<Note[]> {
  if (summaries.groups.length < 2) return [];
  const base = compared === "mood" ? "negative" : compared;
  const groups = summaries.groups.filter((group) => baseOf(group, base) >= FEWEST_POSTS).slice(0, MOST_COMPARED);
  const what = compared === "mood" ? "mood" : `their share of ${compared} posts`;
  const posts = `${FEWEST_POSTS} ${compared === "vulgar" ? "checked" : "scored"} posts`;
  if (groups.length < 2) {
    return [
      {
        kind: "caution",
        text: `The groups are not compared in ${what}, since fewer than two of the largest have ${posts}.`,
      },
    ];
  }
  const difference = await test(lake, summaries.clusters, groups, compared);
  const isAll = groups.length === summaries.groups.length;
  const enough = groups.length < MOST_COMPARED ? ` with ${posts} or more` : "";
  const which = isAll ? `${groups.length} groups` : `${groups.length} largest groups${enough}`;
  if (!difference) return [{ kind: "finding", text: `The ${which} do not differ in ${what}.` }];
  const cited = groups.filter(({ key }) => shown.some((group) => group.key === key));
  const gap = widestGap(field, cited, compared === "mood" ? ["negative", "positive"] : [compared]);
  return [noteTest(difference, compared, groups.length, { which, what, gap })];
}
