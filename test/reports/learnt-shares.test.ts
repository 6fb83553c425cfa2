import { expect, it } from "vitest";
import { seeded } from "../../scripts/train/random.ts";
import { highestChosenScore } from "../../shared/reports/learning/chosen-posts.ts";
import { correctGroup } from "../../shared/reports/learning/corrected-shares.ts";
import { wilsonInterval } from "../../shared/reports/samples.ts";
import { compareShares, widenedBy } from "../../shared/reports/statistics/effective-counts.ts";
import { raoScott } from "../../shared/reports/statistics/rao-scott.ts";
import { inventPosts, tableOf } from "../support/coded-posts.ts";
import { inProcess } from "../support/in-process.ts";
import { ask } from "../support/labels.ts";

const RUNS = 400;
const VALUES = ["a", "b", "c"];
const plainShare = (hits, posts) => ({ share: hits / posts, ...wilsonInterval(hits, posts) });

/** A fifth of the posts are hard, and are all taken for "a". The first `coded` are a random sample. */
function simulate(random, { coded, chosen = 0, shares = [0.1, 0.3] }) {
  const tallies = new Map();
  const truths = [0, 0, 0];
  let left = chosen;
  for (let at = 0; at < 500; at++) {
    const draw = random.next();
    const truth = draw < shares[0] ? 0 : draw < shares[0] + shares[1] ? 1 : 2;
    const isHard = random.next() < 0.2;
    const asIfUncoded = isHard ? "a" : random.next() < 0.1 ? random.pick(VALUES) : VALUES[truth];
    const isChosen = at >= coded && isHard && left-- > 0;
    const isCoded = at < coded || isChosen;
    const value = isCoded ? VALUES[truth] : asIfUncoded;
    const key = value + asIfUncoded + isCoded + isChosen;
    if (!tallies.has(key)) tallies.set(key, { value, asIfUncoded, isCoded, isChosen, posts: 0 });
    tallies.get(key).posts++;
    truths[truth]++;
  }
  const { correctedShareOf } = correctGroup([...tallies.values()]);
  const labelled = (value) =>
    [...tallies.values()].reduce((all, tally) => all + (tally.value === value ? tally.posts : 0), 0);
  return VALUES.map((value, at) => {
    const corrected = correctedShareOf(value);
    return {
      corrected,
      truth: truths[at] / 500,
      compared: corrected && widenedBy(corrected, plainShare(labelled(value), 500)),
    };
  });
}

it.each([{ coded: 15 }, { coded: 100 }, { coded: 100, chosen: 60 }, { coded: 450 }])(
  "intervals hold the truth, and alike groups seldom differ: %o",
  (design) => {
    const random = seeded(1);
    const groups = Array.from({ length: 2 * RUNS }, () => simulate(random, design));
    for (const at of VALUES.keys()) {
      const held = groups.filter(({ [at]: { corrected, truth } }) => corrected.low <= truth && truth <= corrected.high);
      expect(held.length / groups.length).toBeGreaterThan(0.92);
    }
    const differ = (pair) => compareShares(pair.map((group) => group.map(({ compared }) => compared))).p < 0.05;
    const alarms = groups.slice(0, RUNS).filter((group, at) => differ([group, groups[RUNS + at]]));
    // 5%, and three standard errors of so few runs.
    expect(alarms.length / RUNS).toBeLessThan(0.083);
    if (design.coded >= 100)
      expect(differ([groups[0], simulate(random, { ...design, shares: [0.1, 0.6] })])).toBe(true);
  },
);

it("corrects nothing from a handful of codes", () => {
  expect(simulate(seeded(1), { coded: 9, chosen: 50 })[0].corrected).toBeUndefined();
});

it("compares plain shares as Pearson's test does", () => {
  const counts = [
    [30, 50, 20],
    [10, 25, 25],
  ];
  const shares = counts.map((row, at) => row.map((hits) => plainShare(hits, at ? 60 : 100)));
  expect(compareShares(shares).chiSquared).toBeCloseTo(raoScott(counts).chiSquared, 2);
});

it("tells codes that crowd among the lowest scores from a random sample", () => {
  const random = seeded(2);
  const countsOf = (isCoded) =>
    Array.from({ length: 2000 }, (_, score) => ({ score, posts: 1, coded: Number(isCoded(score)) }));
  const alarms = Array.from({ length: 100 }, () => highestChosenScore(countsOf(() => random.next() < 0.1)));
  expect(alarms.filter((score) => score !== undefined).length).toBeLessThanOrEqual(1);
  expect(highestChosenScore(countsOf((score) => score < 40 || score % 20 === 10))).toBe(39);
  expect(highestChosenScore(countsOf((score) => score < 100 || (score <= 600 && score % 25 === 0)))).toBe(600);
});

it("splits groups by a field that was not learnt", async () => {
  const { ports, load } = await inProcess();
  const posts = inventPosts(120);
  await load(tableOf(posts, ({ reason }, at) => (at < 20 ? "" : at % 3 ? reason : reason.toUpperCase())));
  const { rows, notes } = await ask(ports, "breakdown", { by: "line", split: "code" });
  expect(rows).toHaveLength(6);
  for (const { group, value, posts: hits, share, low } of rows) {
    expect(hits).toBe(
      posts.slice(20).filter(({ line, reason }) => line === group && reason === value.toLowerCase()).length,
    );
    expect([share, low]).toEqual([hits / 50, expect.closeTo(wilsonInterval(hits, 50).low, 6)]);
  }
  expect(notes.map(({ text }) => text).join(" ")).toMatch(/differ in Code by more than chance.*no Code: 20 of 120/);
  await expect(ask(ports, "breakdown", { by: "line", split: "hashtag" })).rejects.toThrow("can have several");
});
