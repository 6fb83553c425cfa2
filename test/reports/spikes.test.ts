import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openLocalPorts } from "../../shared/adapters/local/ports.ts";
import { parseFilter } from "../../shared/reports/filter.ts";
import { listPosts } from "../../shared/reports/posts.ts";
import { prepareQuestion } from "../../shared/reports/questions.ts";
import { selectionOf } from "../../shared/reports/selection.ts";
import { findSpikes } from "../../shared/reports/spikes/detect.ts";
import { Runs } from "../../shared/reports/spikes/runs.ts";
import { SCALES, Series } from "../../shared/reports/spikes/series.ts";
import { keepGap } from "../../shared/storage/bookkeeping/gaps.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { HOUR, MINUTE } from "../../shared/util/durations.ts";
import { lakeOf, post } from "../storage/lake/support.ts";
import { chatter, saying } from "../support/chatter.ts";
import { json } from "../support/quick-cli.ts";

const MONDAY = Date.UTC(2020, 2, 2);
const at = (hour) => new Date(MONDAY + hour * HOUR).toISOString();
const daily = (hour) => 1 + 0.8 * Math.sin((hour / 12) * Math.PI);
const isWeekend = (hour) => hour % 168 >= 120;

test("runs of periods hold what a set of them would", () => {
  const cuts = fc.array(fc.tuple(fc.nat(30), fc.nat(30)), { maxLength: 3 });
  const property = fc.property(fc.array(fc.boolean(), { maxLength: 30 }), cuts, (held, removed) => {
    const runs = new Runs();
    for (const [number, isHeld] of held.entries()) runs.append(number, number + Number(isHeld));
    for (const [from, to] of removed) runs.remove(from, to);
    const kept = [...held.keys()].filter(
      (each) => held[each] && !removed.some(([from, to]) => from <= each && each < to),
    );
    expect([...held.keys()].filter((number) => runs.has(number))).toEqual(kept);
    expect(Array.from({ length: runs.size }, (_, rank) => runs.at(rank))).toEqual(kept);
  });
  fc.assert(property, { seed: 1 });
});

describe("in counts alone", () => {
  /** `rate` gives the posts an hour. Collecting starts and ends within an hour and a day. */
  function spikesIn(days, rate) {
    const { poisson } = chatter(days);
    const scales = SCALES.filter(({ length }) => length >= 10 * MINUTE);
    const counts = scales.map(() => new Map());
    for (let step = 40; step < days * 144 + 40; step++) {
      const posts = poisson(rate(step / 6) / 6);
      for (const [number, { length }] of posts ? scales.entries() : []) {
        const period = Math.floor((MONDAY + step * 10 * MINUTE) / length);
        const volume = posts + (counts[number].get(period)?.volume ?? 0);
        const noMood = { negative: 0, positive: 0, vulgar: 0, scored: 0, checked: 0 };
        counts[number].set(period, { volume, collected: volume, ...noMood });
      }
    }
    const series = scales.map((scale, number) => new Series(scale, counts[number], []));
    return findSpikes(series, { start: 0, end: Infinity });
  }

  test.each([
    ["a daily rhythm", daily],
    ["office hours", (hour) => (hour % 24 >= 9 && hour % 24 < 17 && !isWeekend(hour) ? 3 : 0)],
    ["a sharp daily peak", (hour) => (Math.floor(hour % 24) === 20 ? 8 : 1)],
    ["a daily peak that moves with the clocks", (hour) => (Math.floor(hour % 24) === (hour < 240 ? 20 : 19) ? 8 : 1)],
    ["busy weekends", (hour) => daily(hour) * (isWeekend(hour) ? 3 : 1)],
    ["a weekly show", (hour) => daily(hour) * (Math.floor(hour % 168) === 92 ? 10 : 1)],
    ["a trickle of old posts before collecting began", (hour) => daily(hour) * (hour > 47 ? 1 : 0.02)],
    ["days that were not collected", (hour) => (hour % 100 > 60 && hour % 100 < 83.3 ? 0 : daily(hour))],
    ["steady growth", (hour) => daily(hour) * (0.2 + hour / 200)],
  ])("there is none in %s", (_, shape) => {
    for (const [days, posts] of [
      [3, 300],
      [22, 20],
      [21, 300],
    ]) {
      expect(
        spikesIn(days, (hour) => posts * shape(hour)),
        `${days} days`,
      ).toEqual([]);
    }
  });

  test.each([
    ["ten minutes", 100, 1 / 6, 10],
    ["an hour of the night, still quieter than any noon", 114, 1, 5],
    ["half a day", 96, 12, 3],
    ["two days", 144, 48, 3],
  ])("one of %s is found once, with its bounds and what was expected", (_, start, hours, factor) => {
    const during = (hour) => hour >= start && hour < start + hours - 0.01;
    const [spike, ...others] = spikesIn(14, (hour) => 200 * daily(hour) * (during(hour) ? factor : 1));
    expect(others).toEqual([]);
    expect([spike.start, spike.end]).toEqual([MONDAY + start * HOUR, MONDAY + (start + hours) * HOUR]);
    expect(spike.posts / spike.expected / factor).toBeCloseTo(1, 0.3);
  });

  test.each([100.5, 125.5, 173.5, 197.5, 245.5])(
    "three busy hours from hour %d, each too weak alone, are one",
    (start) => {
      const extra = (hour) => (hour >= start && hour < start + 3 ? 36 : 0);
      const spikes = spikesIn(14, (hour) => 20 * daily(hour) + extra(hour));
      expect(spikes).toMatchObject([{ ongoing: false }]);
      expect(Math.abs((spikes[0].start - MONDAY) / HOUR - start)).toBeLessThan(1.6);
    },
  );

  test.each([1 / 3, 3, 30])("one in the last %d hours is still going on", (hours) => {
    const start = 14 * 24 + 40 / 6 - hours;
    const spikes = spikesIn(14, (hour) => 100 * daily(hour) * (hour >= start - 0.01 ? 4 : 1));
    expect(spikes).toMatchObject([{ ongoing: true }]);
    expect(Math.abs((spikes[0].start - MONDAY) / HOUR - start)).toBeLessThanOrEqual(Math.max(0.01, hours / 4));
  });

  test.each([
    ["a new normal", 14, (hour) => 100 * daily(hour) * (hour > 220 ? 3 : 1)],
    ["the real start of collecting", 14, (hour) => (hour > 330 ? 1000 : 3)],
    ["the first morning", 1, (hour) => (hour > 28 ? 300 : 60) * (hour > 26 || hour < 8 ? 1 : 0.5)],
  ])("a rise to the end that is %s is none", (_, days, rate) => {
    expect(spikesIn(days, rate)).toEqual([]);
  });
});

describe("among posts", async () => {
  const { random, words, poisson } = chatter(3);
  let number = 0;
  const inHour = (hour, count, text, fields = {}) =>
    Array.from({ length: count }, () =>
      post(number++, { author: `u${number}`, created_at: at(hour + random()), ...saying(text()), ...fields }),
    );
  const angry = { sentiment: "negative" };
  const ordinary = (hour, count) =>
    inHour(hour, count, () => words(4)).map((each) => ({ ...each, ...(random() < 0.1 && angry) }));
  const { blobs } = await lakeOf([
    ...Array.from({ length: 144 }, (_, hour) =>
      hour === 102
        ? inHour(hour, 36, () => `${words(2)}, refund. ${words(1)}`, angry)
        : ordinary(hour, poisson(20 * daily(hour))),
    ).flat(),
    ...inHour(50, 150, () => `${words(2)}, power cut. ${words(2)}`),
    ...inHour(85, 90, () => "Look at this otter", { kind: "repost" }),
  ]);
  const ask = (text = {}, from = blobs) => readLake(from, prepareQuestion("spikes", text));

  test("each has its words, a typical post and the filter for its posts, largest first", async () => {
    const { rows, behind, notes } = await ask();
    expect(rows).toMatchObject([
      {
        start: at(50),
        end: at(51),
        unusual: ["volume"],
        terms: ["power cut"],
        text: expect.stringContaining("power cut"),
      },
      { start: at(85), end: at(86), terms: ["otter"], text: "Look at this otter" },
      { start: at(102), end: at(103), unusual: ["negative"], posts: 36, authors: 36, terms: ["refund"] },
    ]);
    expect(notes[0].text).toBe(`The spike at ${at(85)} is mostly one text, repeated.`);
    await readLake(blobs, async (lake) => {
      for (const [index, { posts }] of rows.entries()) {
        expect((await listPosts(lake, await selectionOf(lake, parseFilter(behind[index])))).total).toBe(posts);
      }
    });
  });

  test("a narrow range is judged by the time around it, and a rare word by the whole collection's", async () => {
    expect((await ask({ since: at(50), until: at(52) })).rows).toMatchObject([{ start: at(50) }]);
    expect((await ask({ words: "otter" })).rows).toMatchObject([{ start: at(85), posts: 90 }]);
  });

  test("the time between two recorded gaps is no spike, though another source trickled on", async () => {
    const { data } = await lakeOf(
      Array.from({ length: 30 }, (_, hour) => ordinary(hour, hour === 15 ? 120 : 6)).flat(),
    );
    expect(await json(["ask", "spikes", ...data])).toMatchObject([{ start: at(15) }]);
    const ports = openLocalPorts(data[1]);
    for (const [from, to] of [
      [0, 15],
      [16, 30],
    ]) {
      await keepGap(ports.keyValues, { source: "bluesky", from: at(from), to: at(to), cause: "stopped" });
    }
    ports.close();
    expect(await json(["ask", "spikes", ...data])).toEqual([]);
  });

  test("a time with none says so", async () => {
    const { rows, notes } = await ask({ until: at(40) });
    expect([rows, notes[0].kind, notes[0].text]).toEqual([[], "finding", expect.stringMatching(/^No moment stands/)]);
  });

  test("one that has not ended has a caution", async () => {
    const usual = Array.from({ length: 72 }, (_, hour) => ordinary(hour, 10)).flat();
    const { blobs } = await lakeOf([...usual, ...inHour(72, 120, () => `${words(2)}, power cut. ${words(2)}`)]);
    const { rows, notes } = await ask({}, blobs);
    expect(rows).toMatchObject([{ start: at(72), posts: 120, ongoing: true, terms: ["power cut"] }]);
    expect(notes[0].text).toContain("still going on");
  });

  test("undated posts have none, and a note says why", async () => {
    const { rows, notes } = await ask({}, (await lakeOf([post(1, { created_at: undefined })])).blobs);
    expect([rows, notes[0].text]).toEqual([[], "The posts cover too little time to tell what is usual."]);
  });
});
