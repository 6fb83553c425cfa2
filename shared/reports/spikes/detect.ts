// Finds the runs of periods that hold more posts, or more posts in one mood, than anything ordinary explains.
import { HOUR, MINUTE } from "../../util/durations.ts";
import { chanceAbove, countScore } from "../significance.ts";
import { type Reading, testsOf, type WindowTest } from "./scores.ts";
import { FEW_CYCLES, type Measure, type Series, type Span } from "./series.ts";

/** The chance of any false spike, for one measure in windows of one length. */
const FALSE_ALARMS = 0.005;
/**
 * The two sides are judged by their mean score, as each alone is noisy. The lower may fall short by this much, if the
 * daily rhythm is known and neither side expects `STEP` times what the other does.
 */
const SHORTFALL = 0.6;
const STEP = 3;
const FEWEST_POSTS = 8;
/** A spike runs on through neighbours that score this much. */
const STILL_RAISED = 2.5;
/**
 * A rise that lasts to the end has at most these parts of the collection's time and posts. A larger one is a new
 * normal, or the real start of collecting after a trickle of older posts.
 */
const LAST_RISE = { time: 0.2, posts: 0.5 };

export interface Spike extends Span {
  /** `posts` and `expected` are of the first: all posts, or those with that mood. */
  measures: Measure[];
  posts: number;
  expected: number;
  /** The z-score of its strongest window. */
  score: number;
  /** The length of the periods in which it was found. */
  resolution: number;
  /** It had not ended when collecting did. */
  ongoing: boolean;
}

/** Whether the periods from `first` to `last` can be a spike though nothing after them shows it to end. */
function isLastRise(series: Series, first: number, last: number): boolean {
  const { length } = series.scale;
  // Without two days to go by, every morning would be one.
  const knowsRhythm = length <= MINUTE || series.days >= 2;
  return (
    knowsRhythm &&
    last >= series.lastWhole &&
    series.lastWhole + 1 - first <= LAST_RISE.time * series.size &&
    series.total(first, last + 1 - first, "collected") <= LAST_RISE.posts * series.collected
  );
}

const byScore = (sides: (Reading | undefined)[]): Reading[] =>
  sides.flatMap((side) => side ?? []).sort((a, b) => a.score - b.score);

/** Every significant window, with the raised periods beside it. They may overlap. */
function runsOf(series: Series, measure: Measure, tests: WindowTest[], range: Span): Omit<Spike, "ongoing">[] {
  const { length } = series.scale;
  const single = tests[0] as WindowTest;
  const inRange = (period: number): boolean => period * length >= range.start && (period + 1) * length <= range.end;
  const isSignificant = (score: number): boolean => chanceAbove(score) <= FALSE_ALARMS / series.size;
  function standsAboveBoth(before: Reading, after: Reading): boolean {
    const isLevel = before.expected < STEP * after.expected && after.expected < STEP * before.expected;
    const shortfall = isLevel && series.days >= FEW_CYCLES ? SHORTFALL : 0;
    const lower = Math.min(before.score, after.score);
    return after.isLarge && isSignificant(lower + shortfall) && isSignificant((before.score + after.score) / 2);
  }

  function runFrom(start: number, { width, read }: WindowTest) {
    const [before, after] = read(start);
    if (!before?.isLarge) return undefined;
    // It must stand above both sides: a step up or down is a change in what is collected, or a new normal.
    const hasEnded = after !== undefined && standsAboveBoth(before, after);
    if (!hasEnded && !isSignificant(before.score)) return undefined;
    let { expected, score } = hasEnded && after.score < before.score ? after : before;
    const extend = (from: number, step: 1 | -1): number => {
      for (let last = from; ; last += step) {
        const next = last + step;
        const [earlier, later] = inRange(next) ? single.read(next) : [];
        if (!earlier || (!later && next + 1 < series.lastWhole)) return last;
        // Beside a spike, one side holds the spike itself, so the other side is what counts.
        const sides = byScore(hasEnded ? [earlier, later] : [earlier]);
        const [strict, lenient] = [sides[0], sides.at(-1)] as [Reading, Reading];
        if (!lenient.isLarge || lenient.score < STILL_RAISED) return last;
        expected += lenient.expected;
        score = Math.max(score, strict.score);
      }
    };
    const [first, last] = [extend(start, -1), extend(start + width - 1, 1)];
    if (!hasEnded && !isLastRise(series, first, last)) return undefined;
    const posts = series.total(first, last + 1 - first, measure);
    return { start: first * length, end: (last + 1) * length, posts, expected, score };
  }

  let most = 0;
  for (const counts of series.counts.values()) most = Math.max(most, counts[measure]);
  return tests.flatMap((test) => {
    if (most * test.width < FEWEST_POSTS) return [];
    let reached = -Infinity;
    return [...series.counts.keys()].flatMap((period) => {
      const last = period + test.width - 1;
      const isOpen = last * length >= reached && inRange(period) && inRange(last);
      if (!isOpen || series.total(period, test.width, measure) < FEWEST_POSTS || !test.isWorthTesting(period))
        return [];
      const run = runFrom(period, test);
      if (!run) return [];
      reached = run.end;
      return { ...run, measures: [measure], resolution: length };
    });
  });
}

export const overlaps = (one: Span, other: Span): boolean => one.start < other.end && other.start < one.end;

/** Of the spans that describe one event, the likeliest is the tightest that holds most of its extra posts. */
const evidence = ({ posts, expected, start, end }: Spike): number =>
  // Where next to nothing was expected, the shorter span must still win.
  countScore(posts, expected + Math.sqrt((end - start) / HOUR) / 4);

/** The spikes within `range`, each event once, with the most extra posts first. */
export function findSpikes(allSeries: readonly Series[], range: Span): Spike[] {
  const collectedUntil = Math.min(...allSeries.map(({ end }) => end));
  const found = allSeries
    .flatMap((series) => testsOf(series).flatMap(([measure, tests]) => runsOf(series, measure, tests, range)))
    .map((run) => ({ ...run, ongoing: run.end + run.resolution / 2 >= collectedUntil }));
  const isVolume = ({ measures }: Spike): number => Number(measures[0] === "volume");
  const spikes: Spike[] = [];
  for (const spike of found.sort((a, b) => isVolume(b) - isVolume(a) || evidence(b) - evidence(a))) {
    const same = spikes.find((other) => overlaps(other, spike));
    if (same) same.measures = [...new Set([...same.measures, ...spike.measures])];
    else spikes.push(spike);
  }
  return spikes.sort((a, b) => b.posts - b.expected - (a.posts - a.expected) || a.start - b.start);
}
