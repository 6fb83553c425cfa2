// How surprising the posts of a few periods are, in their number or in their mood.
import { MINUTE } from "../../util/durations.ts";
import { lazy } from "../../util/lazy.ts";
import { countScore, shareScore } from "../significance.ts";
import { Baseline, median, type Sides, sum } from "./baseline.ts";
import { FEW_CYCLES, type Measure, MOODS, type Mood, type Series } from "./series.ts";

/** How many times the expected posts, or the expected odds of a mood, a spike has at least. */
const LEAST_RATIO = { volume: 1.5, mood: 2 };
/** Volume is tested in windows of so many periods, since a burst keeps to no clock and may be too weak in any one. */
const WIDTHS = [1, 2, 4];
/** Shorter periods are tested singly: they are very many, and a window of them adds little to one of this length. */
const SHORTEST_WIDENED = 10 * MINUTE;
/** How many periods show how much counts vary when nothing happens. */
const PERIODS_FOR_NOISE = 150;
/** Real posting is never steadier than this: a standard deviation of 7% on top of chance. */
const LEAST_DISPERSION = 0.005;
/** The median size of a standard normal value. */
const NORMAL_MEDIAN = 0.6745;

export interface Reading {
  expected: number;
  score: number;
  isLarge: boolean;
}

/** Tests the window of `width` periods that starts at a period. */
export interface WindowTest {
  width: number;
  /** A quick look that rules out most windows. */
  isWorthTesting(first: number): boolean;
  read(first: number): Sides<Reading>;
}

const periodsFrom = (first: number, width: number): number[] => Array.from({ length: width }, (_, at) => first + at);

const onEachSide = <From, To>([before, after]: Sides<From>, change: (side: From) => To): Sides<To> => [
  before && change(before),
  after && change(after),
];

/** Some of the whole periods, from all over the series. */
function spread(series: Series): number[] {
  const { size } = series;
  const count = Math.min(size, PERIODS_FOR_NOISE);
  // Steps of the golden ratio fall evenly, and keep time with no rhythm.
  const at = (step: number): number => (count < size ? Math.floor(((step * 0.618034) % 1) * size) : step);
  return Array.from({ length: count }, (_, step) => series.wholePeriod(at(step)));
}

/** The median size that so many standard normal scores would stay under five times in six. */
const ordinarySurprise = (scores: number): number => NORMAL_MEDIAN * (1 + 1.17 / Math.sqrt(scores));

/** Well under the score that a spike needs, which grows with the number of periods. */
const roughThreshold = ({ size }: Series): number => Math.sqrt(2 * Math.log(size + 1));

function volumeTest(series: Series, baseline: Baseline, ordinary: readonly number[], width: number): WindowTest {
  const count = (first: number): number => series.total(first, width, "volume");
  const { reach, followsRhythm } = series.scale;
  /** About how many windows an expectation rests on. */
  const support = Math.max(
    1,
    followsRhythm ? Math.min(reach, series.days - 1) : Math.min(reach, series.size / 2) / width,
  );
  // The last term allows for the error of an expectation that rests on few posts.
  const scoreOf = (first: number, expected: number, dispersion: number): number =>
    countScore(count(first), expected, dispersion + 1 / (expected * support));

  function estimate(first: number) {
    const periods = periodsFrom(first, width).map((period) => baseline.volume(period));
    const total = (side: 0 | 1) => {
      const known = periods.flatMap((sides) => sides[side] ?? []);
      if (known.length < width) return undefined;
      return { expected: sum(known.map(({ expected }) => expected)), bar: sum(known.map(({ bar }) => bar)) };
    };
    return [total(0), total(1)] satisfies Sides<unknown>;
  }

  // The least at which the typical window is no more surprising than it should be. Thin series never need it.
  const usualDispersion = lazy(() => {
    const known = ordinary
      .map((first) => ({ first, sides: estimate(first).map((side) => side?.bar ?? 0) }))
      .filter(({ sides }) => Math.min(...sides) >= 2);
    const surpriseAt = (dispersion: number): number =>
      median(
        known.map(({ first, sides }) => Math.min(...sides.map((side) => Math.abs(scoreOf(first, side, dispersion))))),
      );
    // A few periods may be steady by luck, so they start higher.
    let dispersion = LEAST_DISPERSION + 0.1 / (known.length + 1);
    while (known.length >= 5 && surpriseAt(dispersion) > ordinarySurprise(known.length)) dispersion *= 1.15;
    return dispersion;
  });

  return {
    width,
    isWorthTesting(first) {
      const steps = [-reach, -reach >> 1, -3 * width, -width, width, 3 * width, reach >> 1, reach];
      const low = (steps.map((step) => count(first + step)).sort((a, b) => a - b)[2] as number) + 0.5;
      return count(first) >= LEAST_RATIO.volume * low && countScore(count(first), low) > roughThreshold(series);
    },
    read: (first) =>
      onEachSide(estimate(first), ({ expected, bar }) => ({
        expected,
        score: scoreOf(first, bar, usualDispersion()),
        isLarge: count(first) >= LEAST_RATIO.volume * bar,
      })),
  };
}

function moodTest(series: Series, baseline: Baseline, ordinary: readonly number[], mood: Mood): WindowTest {
  const overall = lazy(() => baseline.share([...series.counts.keys()], mood));
  function read(period: number, inflation: number): Sides<Reading> {
    const own = baseline.share([period], mood);
    if (own.posts === 0) return [undefined, undefined];
    return onEachSide(baseline.mood(period, mood), (usual) => ({
      expected: (own.posts * usual.hits) / usual.posts,
      score: shareScore(own, usual) / inflation,
      isLarge: own.hits * (usual.posts - usual.hits) >= LEAST_RATIO.mood * usual.hits * (own.posts - own.hits),
    }));
  }
  const usualInflation = lazy(() => {
    const scores = ordinary.flatMap((period) =>
      read(period, 1).flatMap((side) => (side && side.expected >= 2 ? Math.abs(side.score) : [])),
    );
    return scores.length >= 10 ? Math.max(1, median(scores) / ordinarySurprise(scores.length)) : 1;
  });
  return {
    width: 1,
    isWorthTesting: (period) => shareScore(baseline.share([period], mood), overall()) > roughThreshold(series) - 1,
    read: (period) => read(period, usualInflation()),
  };
}

/** The tests of each measure. The first is of single periods. */
export function testsOf(series: Series): [Measure, WindowTest[]][] {
  const baseline = new Baseline(series);
  const ordinary = spread(series);
  // A wide window must leave most periods around it to show what is usual, and would add up the errors of a rough rhythm.
  const { reach, length, followsRhythm } = series.scale;
  const widest = followsRhythm && series.days < FEW_CYCLES ? 1 : Math.min(reach, series.size / 4) / 3;
  const widths = WIDTHS.filter((width) => width === 1 || (width <= widest && length >= SHORTEST_WIDENED));
  return [
    ["volume", widths.map((width) => volumeTest(series, baseline, ordinary, width))],
    ...MOODS.map((mood): [Measure, WindowTest[]] => [mood, [moodTest(series, baseline, ordinary, mood)]]),
  ];
}
