import fc from "fast-check";
import { expect, test } from "vitest";
import { ranked } from "../../shared/model/board/tally.ts";
import { leadersOnBoard } from "../../shared/reports/overview/lists.ts";
import { rolledUp } from "../../shared/storage/roll-up.ts";

const rowOf = (entries) => ({ tally: ranked({ totals: [], breakdowns: {}, lists: { hashtags: { entries } } }) });
const rollUp = (rows) => ({ tally: ranked(rolledUp(rows)) });
const leaders = (rows) =>
  leadersOnBoard(
    rows.map(({ tally }) => tally.lists.hashtags),
    "hashtags",
  );
const filler = (length, count, prefix = "a") => Array.from({ length }, (_, n) => [`${prefix}${n}`, count]);

test("a name that is last in every minute leads their sum, where the lists are small", () => {
  const minutes = ["a", "b", "c"].map((prefix) => rowOf([...filler(400, 1, prefix), ["zebra", 1]]));
  for (const rows of [minutes, [rollUp(minutes)]]) {
    const { entries, error } = leaders(rows);
    expect([entries[0], entries.length, error]).toEqual([["zebra", 3], 100, undefined]);
  }
});

test("a long list that was cut once is still exact", () => {
  expect(leaders([rowOf([...filler(3000, 2), ["zebra", 3]])])).toEqual({
    entries: expect.arrayContaining([["zebra", 3]]),
  });
});

test("names that are too close to order share a tier, and the list ends where an unlisted name could be next", () => {
  const busy = rowOf([...filler(3000, 2), ["top", 90], ["near", 41]]);
  const other = rowOf([...filler(3000, 2, "b"), ["top", 10], ["rival", 42]]);
  expect(leaders([busy, other])).toEqual({
    entries: [
      ["top", 100],
      ["near", 41],
      ["rival", 42],
    ],
    error: 4,
    bounds: [
      { atMost: 100, tier: 0 },
      { atMost: 43, tier: 1 },
      { atMost: 44, tier: 1 },
    ],
  });
});

test("however lists are cut and rolled up, every bound and every order that is shown is true", () => {
  const name = (n) => `${n}`.padEnd(120, "x");
  const counts = fc.array(fc.constantFrom(0, 1, 1, 1, 2, 3, 9, 40), { minLength: 120, maxLength: 220, size: "max" });
  const property = fc.property(fc.array(counts, { minLength: 1, maxLength: 5 }), fc.nat(4), (minutes, rolled) => {
    const rows = minutes.map((each) => rowOf(each.map((count, n) => [name(n), count])));
    const { entries, bounds } = leaders(rolled ? [rollUp(rows.slice(0, rolled)), ...rows.slice(rolled)] : rows);
    const truth = new Map(filler(220).map((_, n) => [name(n), minutes.reduce((sum, each) => sum + (each[n] ?? 0), 0)]));
    const tiers = new Map(entries.map(([listed], at) => [listed, bounds?.[at].tier ?? at]));
    for (const [at, [listed, count]] of entries.entries()) {
      const below = [...truth].filter(([other]) => (tiers.get(other) ?? Infinity) > tiers.get(listed));
      expect(truth.get(listed)).toBeGreaterThanOrEqual(Math.max(count, ...below.map(([, real]) => real)));
      expect(truth.get(listed)).toBeLessThanOrEqual(bounds?.[at].atMost ?? count);
    }
  });
  fc.assert(property, { seed: 21, numRuns: 25 });
});
