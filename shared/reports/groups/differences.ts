// The note on whether a breakdown's groups really differ.
import { type Field, nameOfGroup } from "../fields.ts";
import { figure, type Note } from "../notes.ts";
import { baseOf, MOODS, percent, type ShareName, shareOf } from "../shares.ts";
import { type Difference, pooledShares, raoScott } from "../statistics/rao-scott.ts";
import type { ClusterTotals, Weigh } from "./clusters.ts";
import { type Compared, FEWEST_POSTS, MOST_COMPARED, placesCompared } from "./compared.ts";
import type { Group, Summaries } from "./summaries.ts";

const SIGNIFICANT = 0.05;

/** Less than this part of what was added up is only rounding. */
const ROUNDING = 1e-13;

function test(
  clusters: ClusterTotals,
  groups: Group[],
  compared: Compared,
): (Difference & { name: string }) | undefined {
  // The last outcome is whatever the others leave.
  const named: readonly ShareName[] = compared === "mood" ? MOODS.slice(0, -1) : [compared];
  const base = compared === "mood" ? "negative" : compared;
  const counts = groups.map((group) => {
    const hits = named.map((name) => group[name]);
    return [...hits, hits.reduce((left, count) => left - count, baseOf(group, base))];
  });
  if (!clusters.isShared) {
    const plain = raoScott(counts);
    return plain && { ...plain, name: "Pearson" };
  }
  const pooled = pooledShares(counts);
  const size: Weigh = (posts) => baseOf(posts, base);
  const hitsOf =
    (c: number): Weigh =>
    (posts) =>
      c < named.length ? posts[named[c] as ShareName] : named.reduce((left, name) => left - posts[name], size(posts));
  const residualOf =
    (c: number): Weigh =>
    (posts) =>
      hitsOf(c)(posts) - (pooled[c] as number) * size(posts);
  const known = new Map<string, number>();
  function products(g: number, c: number, h: number, d: number): number {
    const key = `${g} ${c} ${h} ${d}`;
    if (!known.has(key)) {
      const [one, other] = [groups[g]?.place as number, groups[h]?.place as number];
      const product = clusters.product(one, residualOf(c), other, residualOf(d));
      known.set(key, Math.abs(product) > ROUNDING * clusters.product(one, size, other, size) ? product : 0);
    }
    return known.get(key) as number;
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
 * It compares the largest groups: choosing them by their shares would make a difference out of chance.
 * Only groups that are `shown` are cited.
 */
export function noteDifferences(
  summaries: Summaries,
  { compared, field, shown }: { compared: Compared; field: Field; shown: readonly Group[] },
): Note[] {
  if (summaries.largest.length < 2) return [];
  const groups = placesCompared(summaries.largest, compared).map((place) => summaries.largest[place] as Group);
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
  const difference = test(summaries.clusters, groups, compared);
  const isAll = groups.length === summaries.largest.length;
  const enough = groups.length < MOST_COMPARED ? ` with ${posts} or more` : "";
  const which = isAll ? `${groups.length} groups` : `${groups.length} largest groups${enough}`;
  if (!difference) return [{ kind: "finding", text: `The ${which} do not differ in ${what}.` }];
  const cited = groups.filter(({ key }) => shown.some((group) => group.key === key));
  const gap = widestGap(field, cited, compared === "mood" ? ["negative", "positive"] : [compared]);
  return [noteTest(difference, compared, groups.length, { which, what, gap })];
}
