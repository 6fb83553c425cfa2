// Counts of posts in periods of one length, and which of those periods were collected.
import { DAY, HOUR, MINUTE } from "../../util/durations.ts";
import { isLikelyGap, slotOfPeriod } from "../silences.ts";
import { Runs } from "./runs.ts";

const WEEK = 7 * DAY;

export interface Scale {
  /** Of a period, in milliseconds. */
  length: number;
  /** How many periods on each side of a period give its usual level. */
  reach: number;
  /** The cycles, in milliseconds, with which posting may repeat. */
  rhythms: readonly number[];
  /** Within `reach` the first rhythm changes the level so much that a period's neighbours alone say little. */
  followsRhythm?: true;
}

export const SCALES: readonly Scale[] = [
  { length: 10_000, reach: 30, rhythms: [MINUTE, HOUR, DAY, WEEK] },
  { length: MINUTE, reach: 30, rhythms: [HOUR, DAY, WEEK] },
  { length: 10 * MINUTE, reach: 12, rhythms: [HOUR, DAY, WEEK] },
  { length: HOUR, reach: 24, rhythms: [DAY, WEEK], followsRhythm: true },
  { length: 4 * HOUR, reach: 6, rhythms: [DAY, WEEK], followsRhythm: true },
  { length: DAY, reach: 14, rhythms: [WEEK] },
  { length: WEEK, reach: 12, rhythms: [] },
];

export const MOODS = ["negative", "positive", "vulgar"] as const;
export type Mood = (typeof MOODS)[number];
export type Measure = "volume" | Mood;

/** `scored` posts have a mood and `checked` ones a count of swear words. `collected` includes those not selected. */
export type Counts = Record<Measure | "scored" | "checked" | "collected", number>;

/** In milliseconds, `end` exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** In fewer days than this, the daily rhythm is known only roughly. */
export const FEW_CYCLES = 5;

export class Series {
  readonly scale: Scale;
  /** The periods that hold any of the collection's posts, in order. Period `n` starts at `n * scale.length`. */
  readonly counts: ReadonlyMap<number, Counts>;
  /** The collection's posts in all of them. */
  readonly collected: number;
  /** When the last of them ends. */
  readonly end: number;
  /** The last period that was collected from start to end. */
  readonly lastWhole: number;
  readonly #whole = new Runs();
  /** The same counts from the first period on, if few periods are empty: a list is far quicker to look in than a map. */
  readonly #listed: (Counts | undefined)[] | undefined;
  readonly #first: number;

  /** `gaps` are the times when a stream is known to have been down. */
  constructor(scale: Scale, counts: ReadonlyMap<number, Counts>, gaps: readonly Span[]) {
    this.scale = scale;
    this.counts = counts;
    const periods = [...counts.keys()];
    const [first = 0, last = 0] = [periods[0], periods.at(-1)];
    this.#first = first;
    if (last - first < 4 * periods.length)
      this.#listed = Array.from({ length: last - first + 1 }, (_, at) => counts.get(first + at));
    const slots = periods.map((period) => slotOfPeriod(period, this.count(period, "collected")));
    const runsOn = periods.map((period, at) => !isLikelyGap(slots, at + 1, (periods[at + 1] ?? Infinity) - period - 1));
    for (const [at, period] of periods.entries())
      if (runsOn[at]) this.#whole.append(runsOn[at - 1] ? period : period + 1, periods[at + 1] as number);
    const { length } = scale;
    for (const { start, end } of gaps) {
      // A stream that reconnects within seconds leaves its day as good as whole.
      const isLost = (period: number): boolean =>
        Math.min(end, (period + 1) * length) - Math.max(start, period * length) >= length / 10;
      const [first, last] = [Math.floor(start / length), Math.floor(end / length)];
      this.#whole.remove(isLost(first) ? first : first + 1, isLost(last) ? last + 1 : last);
    }
    this.collected = periods.reduce((posts, period) => posts + this.count(period, "collected"), 0);
    this.end = (last + 1) * scale.length;
    this.lastWhole = this.size > 0 ? this.wholePeriod(this.size - 1) : last;
  }

  /** How many periods were collected from start to end. */
  get size(): number {
    return this.#whole.size;
  }

  get days(): number {
    return (this.size * this.scale.length) / DAY;
  }

  /** The whole period of this rank, from 0. Only those show what is usual: one at the edge of collecting has too few posts. */
  wholePeriod(rank: number): number {
    return this.#whole.at(rank);
  }

  count(period: number, of: keyof Counts): number {
    const counts = this.#listed ? this.#listed[period - this.#first] : this.counts.get(period);
    return counts?.[of] ?? 0;
  }

  /** The count in `width` periods together. */
  total(first: number, width: number, of: keyof Counts): number {
    let total = 0;
    for (let period = first; period < first + width; period++) total += this.count(period, of);
    return total;
  }

  /** The whole periods among the `times` that lie at steps of `step` from a period. A negative step looks back. */
  around(period: number, step: number, times: number): number[] {
    const periods: number[] = [];
    for (let at = 1; at <= times; at++) if (this.#whole.has(period + at * step)) periods.push(period + at * step);
    return periods;
  }

  /** The same moment of earlier cycles of a rhythm, and of later ones. */
  peers(period: number, rhythm: number): [earlier: number[], later: number[]] {
    const [step, times] = [rhythm / this.scale.length, rhythm === WEEK ? 4 : 7];
    return [this.around(period, -step, times), this.around(period, step, times)];
  }
}
