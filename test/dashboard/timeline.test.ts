import fc from "fast-check";
import { expect, test } from "vitest";
import { periodOf, TIME_LEVELS } from "../../shared/model/board/periods.ts";
import { ranked, TallySum } from "../../shared/model/board/tally.ts";
import { INTERVALS } from "../../shared/reports/overview/intervals.ts";
import { overview } from "../../shared/reports/overview/overview.ts";

const START = Date.parse("2024-02-28T00:00:00Z");
const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const iso = (offset) => new Date(START + offset).toISOString();

/** Ports over a rolled-up board of posts at these times after `START`. They count the rows that are read. */
function portsWith(times, { gaps = [], now = 4000 * DAY } = {}) {
  const rows = TIME_LEVELS.flatMap((level) => {
    const sums = new Map();
    for (const at of times.toSorted((a, b) => a - b).map(iso)) {
      const period = periodOf(level, at);
      sums.set(period, (sums.get(period) ?? new TallySum()).addPost({ at, shard: "0" }));
    }
    return [...sums].map(([period, sum]) => ({ level, period, shard: "0", version: 1, tally: ranked(sum.exact()) }));
  });
  const board = {
    rowsRead: 0,
    async *read(level, from = "", to = "~") {
      for (const row of rows.filter((row) => row.level === level && row.period >= from && row.period < to)) {
        board.rowsRead++;
        yield row;
      }
    },
  };
  const list = (table) =>
    table === "gaps" ? gaps.map(([from, to]) => ({ value: { from: iso(from), to: iso(to) } })) : [];
  return { board, keyValues: { list, get: async () => undefined }, clock: { now: () => START + now } };
}

const every = (step, from, to) => Array.from({ length: (to - from) / step }, (_, index) => from + index * step);

async function shape(ports, query = {}) {
  const { interval, columns } = (await overview(ports, query)).timeline;
  return [
    interval,
    ...columns.map(({ gap, figures, partial }) => gap ?? (partial ? `${figures.posts} ${partial}` : figures.posts)),
  ];
}

test("short bursts, years apart, are shown in 10-second windows with a gap between", async () => {
  const times = [...every(SECOND, 0, 20 * SECOND), ...every(SECOND, 900 * DAY, 900 * DAY + 30 * SECOND)];
  expect(await shape(portsWith(times))).toEqual(["10s", 10, 10, "inferred", 10, 10, 10]);
});

test("one person's few posts are shown by month, and their quiet months are zeros", async () => {
  expect(await shape(portsWith([0, 70 * DAY, 200 * DAY]))).toEqual(["month", 1, 0, 0, 1, 0, 0, 0, 1]);
});

test("a stream's recorded gap is a gap even among few posts, and the period still running is marked", async () => {
  const ports = portsWith([0, 2 * HOUR, 5 * HOUR], { gaps: [[2.5 * HOUR, 5 * HOUR]], now: 5.5 * HOUR });
  expect(await shape(ports, { interval: "hour" })).toEqual(["hour", 1, 0, "1 interrupted", "recorded", "1 unfinished"]);
});

test("an interval that is too fine gives way, and a steady week takes few rows", async () => {
  const ports = portsWith(every(MINUTE, 0, 7 * DAY));
  expect(await shape(ports)).toEqual(["hour", ...Array(168).fill(60)]);
  expect(ports.board.rowsRead).toBeLessThan(400);
  expect((await shape(ports, { interval: "10s" }))[0]).toBe("hour");
});

test("dates with no times are drawn by day, in any range and whichever interval is asked for", async () => {
  // Midnight in Berlin, whose clocks change on 31 March.
  const days = every(DAY, 0, 60 * DAY).map((day) => day - (day < 33 * DAY ? HOUR : 2 * HOUR));
  const ports = portsWith(days.flatMap((day) => Array(20).fill(day)));
  for (const query of [{}, { tz: "Europe/Berlin" }, { interval: "hour" }, { interval: "10s" }]) {
    for (const length of [1, 2, 7, 28]) {
      const range = { since: iso(20 * DAY - HOUR), until: iso((20 + length) * DAY - 2 * HOUR) };
      const { timeline } = await overview(ports, { ...query, ...range });
      expect([timeline.interval, timeline.columns.filter(({ gap }) => gap)]).toEqual(["day", []]);
    }
  }
  expect((await shape(ports, { last: "7d" })).join()).not.toContain("inferred");
});

test("times with no seconds are drawn by the minute", async () => {
  const times = every(MINUTE, 0, 4 * MINUTE).flatMap((minute) => Array(40).fill(minute));
  expect(await shape(portsWith(times))).toEqual(["minute", 40, 40, 40, 40]);
});

test("a range is compared with the time before only if both were collected throughout", async () => {
  const steady = every(SECOND / 2, 55 * SECOND, 5 * MINUTE);
  const previous = async (from, to, setting) =>
    (await overview(portsWith(steady, setting), { since: iso(from * MINUTE), until: iso(to * MINUTE) })).previous
      ?.posts;
  expect([await previous(2, 3), await previous(4, 5), await previous(3, 5)]).toEqual([120, 120, 240]);
  // Collecting began in the time before, ended in the range, is still going on, or broke off.
  expect([await previous(1, 2), await previous(2, 4), await previous(4, 6)]).toEqual([undefined, undefined, undefined]);
  expect(await previous(4, 5, { now: 4.5 * MINUTE })).toBeUndefined();
  expect(await previous(3, 4, { gaps: [[2.2 * MINUTE, 2.6 * MINUTE]] })).toBeUndefined();
});

test("trending is of about the last quarter of the time with posts", async () => {
  const window = async (times, query = {}) => {
    const { since, until } = (await overview(portsWith(times), query)).trending;
    return [Date.parse(since) - START, Date.parse(until) - START];
  };
  const months = every(DAY, 0, 90 * DAY);
  expect(await window(months)).toEqual([60 * DAY, 90 * DAY]);
  expect(await window(months, { since: iso(0), until: iso(28 * DAY) })).toEqual([21 * DAY, 28 * DAY]);
  expect(await window(every(MINUTE, 0, 2 * HOUR))).toEqual([HOUR, 2 * HOUR]);
});

test("a post dated in the future is not the newest", async () => {
  const { range } = await overview(portsWith([0, 9000 * DAY]), { last: "1h" });
  expect(range.until).toBe("2024-02-28T00:01:00Z");
});

test("for any posts, range, interval and zone, columns are in order and each holds exactly its posts", async () => {
  const moment = fc
    .tuple(fc.nat(3), fc.constantFrom(0, 1, 23), fc.nat(3), fc.constantFrom(0, 58))
    .map(([d, h, m, late]) => d * DAY + h * HOUR + (m + late) * MINUTE);
  const time = fc.tuple(moment, fc.nat(59)).map(([minute, seconds]) => minute + seconds * SECOND);
  const end = fc.option(moment, { nil: undefined });
  const property = fc.asyncProperty(
    fc.array(time, { maxLength: 60, size: "max" }),
    end,
    end,
    fc.constantFrom(undefined, ...INTERVALS),
    fc.constantFrom(undefined, "Asia/Kathmandu", "America/New_York"),
    async (times, from, to, interval, tz) => {
      fc.pre(!(from >= to));
      const within = (since = -Infinity, until = Infinity) => times.filter((at) => at >= since && at < until).length;
      const [since, until] = [from, to].map((offset) => (offset === undefined ? undefined : iso(offset)));
      const { totals, timeline } = await overview(portsWith(times), { since, until, interval, tz });
      expect(totals.posts).toBe(within(from, to));
      expect(timeline.columns.reduce((sum, { figures }) => sum + (figures?.posts ?? 0), 0)).toBe(totals.posts);
      for (const [index, column] of timeline.columns.entries()) {
        expect(column.figures?.posts ?? 0).toBe(
          within(Date.parse(column.since) - START, Date.parse(column.until) - START),
        );
        if (index > 0 && timeline.interval === "day") {
          expect(new Date(column.since).toLocaleTimeString("en-GB", { timeZone: tz ?? "UTC" })).toBe("00:00:00");
        }
        if (index > 0) expect(column.since).toBe(timeline.columns[index - 1].until);
      }
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 120 });
});
