import { type Counts, countsByName } from "../../model/board/measures.ts";
import { TIME_LEVELS, type TimeLevel } from "../../model/board/periods.ts";
import type { Board } from "../../ports/board.ts";
import type { KeyValueStore } from "../../ports/key-values.ts";
import { readUnknownTimes } from "../../storage/bookkeeping/gaps.ts";
import { DAY, HOUR, MINUTE } from "../../util/durations.ts";
import { periodAt, periodFinder, UTC, type Zone } from "../periods.ts";
import { type Buckets, type Column, type Figures, NO_FIGURES, type Outage, plus } from "./columns.ts";
import { ceilTo, endOf, floorTo, INTERVALS, type Interval, LENGTHS, type Span, startOfPeriod } from "./intervals.ts";
import { rowsIn } from "./spans.ts";

interface Scale {
  interval: Interval;
  /** Set where the interval can be no finer, because the posts' times are not: `day` for dates with no times. */
  precision?: Interval;
}

export interface Series extends Scale {
  buckets: Buckets;
}

export interface Timeline extends Scale {
  columns: Column[];
}

/** Enough periods with posts for a chart to show a shape. */
const ENOUGH = 30;
/** The most periods with posts that a chart is given unasked, and when its interval is asked for. */
const MOST = 240;
const MOST_ASKED = 1500;

/** The periods with posts in a range of whole minutes, or undefined if there are over `most`. */
async function readBuckets(
  board: Board,
  interval: Interval,
  range: Partial<Span>,
  zone: Zone,
  most: number,
): Promise<Buckets | undefined> {
  const buckets = new Map<number, Figures>();
  const periodOf = periodFinder(interval, zone);
  function add(time: number, counts: Counts): void {
    const start = periodOf(time).since;
    const figures = plus(buckets.get(start) ?? NO_FIGURES, countsByName(counts));
    if (figures.posts === 0) buckets.delete(start);
    else buckets.set(start, figures);
  }

  /** The board's rows are in UTC. One that the range or the zone's periods cut is added up from finer rows. */
  async function addRows(level: TimeLevel, { since, until }: Partial<Span>): Promise<boolean> {
    const cover = { since: since && floorTo(level, since), until: until && ceilTo(level, until) };
    const cut: Span[] = [];
    let cutRows = 0;
    for await (const { period, tally } of rowsIn(board, level, cover, interval === "10s" ? undefined : "totals")) {
      const [start, end] = [startOfPeriod(period), endOf(level, startOfPeriod(period))];
      const wanted = { since: Math.max(start, since ?? start), until: Math.min(end, until ?? end) };
      if (interval === "10s") {
        for (const [slot, counts] of tally.breakdowns.slots ?? []) add(start + Number(slot) * LENGTHS["10s"], counts);
      } else if (
        level === "minute" ||
        (wanted.since === start && Math.min(wanted.until, periodOf(start).until) === end)
      ) {
        add(start, tally.totals);
      } else {
        cutRows++;
        const last = cut.at(-1);
        if (last?.until === wanted.since) last.until = wanted.until;
        else cut.push(wanted);
      }
      // A period lies in at most two rows of its own length.
      if (buckets.size > most || (level === interval && cutRows > 2 * most + 2)) return false;
    }
    for (const span of cut) {
      if (!(await addRows(TIME_LEVELS[TIME_LEVELS.indexOf(level) - 1] as TimeLevel, span))) return false;
    }
    return true;
  }

  const isRead = await addRows(interval === "10s" ? "minute" : interval, range);
  return isRead ? new Map([...buckets].sort(([a], [b]) => a - b)) : undefined;
}

/** Guesses at the finer periods with posts, so that far too many are never read: one between two others is taken as full. */
function likelyCount({ interval, buckets }: Series, finer: Interval, zone: Zone): number {
  const neighbours = (start: number): number[] => [
    periodAt(interval, start - 1, zone).since,
    periodAt(interval, start, zone).until,
  ];
  return [...buckets]
    .filter(([start]) => neighbours(start).every((other) => buckets.has(other)))
    .reduce((count, [, { posts }]) => count + Math.min(posts, LENGTHS[interval] / LENGTHS[finer]), 0);
}

/** Whether finer periods would mostly hold a single post, while the coarser ones already spread over a chart. */
function isTooFine({ interval, buckets }: Series, finer: Buckets): boolean {
  const starts = [...buckets.keys()];
  const spread = ((starts.at(-1) ?? 0) - (starts[0] ?? 0)) / LENGTHS[interval];
  return spread >= 5 && [...finer.values()].reduce((sum, { posts }) => sum + posts, 0) < 2 * finer.size;
}

/** For times rounded to each length, in any zone: what they are multiples of, and how far apart they can be. */
const ROUNDINGS: readonly [precision: Interval, multiple: number, fits: (step: number) => boolean][] = [
  ["day", HOUR / 4, (step) => step > HOUR && (step + HOUR) % DAY <= 2 * HOUR],
  ["hour", HOUR / 4, (step) => step % HOUR === 0],
  ["minute", MINUTE, (step) => step % MINUTE === 0],
];
/** Fewer times than this may be round by chance. */
const FEWEST_TIMES = 3;

/** The length that the posts' times are rounded to, if it is longer than the series' periods. */
async function precisionOf(board: Board, range: Partial<Span>, series: Series): Promise<Interval | undefined> {
  const stepsOf = (starts: number[]): number[] => starts.slice(1).map((start, at) => start - (starts[at] as number));
  const length = (range.until ?? Infinity) - (range.since ?? -Infinity);
  const possible = ROUNDINGS.filter(
    ([precision, , fits]) =>
      LENGTHS[precision] > LENGTHS[series.interval] && stepsOf([...series.buckets.keys()]).every(fits),
  );
  if (possible.length === 0 || series.buckets.size === 0) return undefined;
  const finest = await readBuckets(board, "10s", range, UTC, series.buckets.size);
  const times = [...(finest?.keys() ?? [])];
  return possible.find(
    ([precision, multiple, fits]) =>
      finest &&
      times.every((time) => time % multiple === 0) &&
      stepsOf(times).every(fits) &&
      (times.length >= FEWEST_TIMES || length >= 0.9 * LENGTHS[precision]),
  )?.[0];
}

async function suitedSeries(board: Board, range: Partial<Span>, zone: Zone): Promise<Series> {
  const months = (await readBuckets(board, "month", range, zone, Infinity)) as Buckets;
  let series: Series = { interval: "month", buckets: months };
  for (const interval of INTERVALS.slice(1)) {
    if (series.buckets.size >= ENOUGH || likelyCount(series, interval, zone) > MOST) break;
    const buckets = await readBuckets(board, interval, range, zone, MOST);
    if (!buckets || isTooFine(series, buckets)) break;
    series = { interval, buckets };
  }
  return series;
}

/**
 * Posts over time, at the interval asked for if that gives few enough periods. Otherwise the interval suits the time
 * that holds posts, not the range's length: six short bursts in eight years are shown by the minute or finer.
 * It is never finer than the posts' times, which would show the rest of each day as a gap.
 */
export async function chooseSeries(
  board: Board,
  range: Partial<Span>,
  asked: Interval | undefined,
  zone: Zone,
): Promise<Series> {
  const wanted = asked && (await readBuckets(board, asked, range, zone, MOST_ASKED));
  const series = wanted ? { interval: asked, buckets: wanted } : await suitedSeries(board, range, zone);
  const precision = await precisionOf(board, range, series);
  if (!precision) return series;
  return {
    interval: precision,
    precision,
    buckets: (await readBuckets(board, precision, range, zone, Infinity)) as Buckets,
  };
}

/** When live sources are known to have been down, and the time that has expired. */
export async function readOutages(keyValues: KeyValueStore): Promise<Outage[]> {
  const gaps = await readUnknownTimes(keyValues);
  return gaps.map(({ from, to, hasExpired }) => ({ since: Date.parse(from), until: Date.parse(to), hasExpired }));
}
