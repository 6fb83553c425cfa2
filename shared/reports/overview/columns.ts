import { periodAt, UTC, type Zone } from "../periods.ts";
import { isLikelyGap, slotOfPeriod } from "../silences.ts";
import { type Interval, iso, LENGTHS, type Span } from "./intervals.ts";

export const FIGURES = ["posts", "reposts", "positive", "neutral", "negative", "checked", "vulgar", "swears"] as const;
export type Figures = Record<(typeof FIGURES)[number], number>;

export const NO_FIGURES: Figures = Object.fromEntries(FIGURES.map((name) => [name, 0])) as Figures;

export const plus = (a: Figures, b: Figures): Figures =>
  Object.fromEntries(FIGURES.map((name) => [name, a[name] + b[name]])) as Figures;

/** The periods that hold posts, by their start, in order. */
export type Buckets = ReadonlyMap<number, Figures>;

/** One period of a time chart, or a whole gap, however long. */
export type Column = { since: string; until: string } & (
  | {
      figures: Figures;
      /** Why it may be short: it is still running, a stream was down for part of it, part has expired, or the range cuts it. */
      partial?: "unfinished" | "interrupted" | "expired" | "cut";
    }
  | { gap: "recorded" | "expired" | "inferred" }
);

/** When a stream is known to have been down, or the time before the cut-off. */
export type Outage = Span & { hasExpired?: boolean };

interface Setting {
  interval: Interval;
  zone?: Zone;
  range: Partial<Span>;
  outages: readonly Outage[];
  now: number;
}

/**
 * Lays periods out for a chart. A quiet period is a zero; a time when nothing was being collected is a gap.
 * `buckets` holds every post and decides which is which. `shown` may hold fewer.
 */
export function toColumns(
  buckets: Buckets,
  { interval, zone = UTC, range, outages, now }: Setting,
  shown: Buckets = buckets,
): Column[] {
  const starts = [...buckets.keys()];
  const slots = [...buckets].map(([start, { posts }]) => slotOfPeriod(start / LENGTHS[interval], posts));
  const { since: first = -Infinity, until: last = Infinity } = range;
  const columns: Column[] = [];
  const endOf = (start: number): number => periodAt(interval, start, zone).until;
  const bounds = (since: number, until: number) => ({
    since: iso(Math.max(since, first)),
    until: iso(Math.min(until, last)),
  });
  const outageIn = (since: number, until: number): Outage | undefined =>
    outages.find((outage) => outage.since < until && outage.until > since);
  const gapOf = (outage: Outage | undefined) => (!outage ? "inferred" : outage.hasExpired ? "expired" : "recorded");

  function addPeriod(since: number): void {
    const until = endOf(since);
    const figures = shown.get(since) ?? NO_FIGURES;
    const unfinished = since <= now && now < until;
    const cut = since < first || until > last;
    const outage = unfinished ? undefined : outageIn(since, until);
    const loss = outage && (outage.hasExpired ? "expired" : "interrupted");
    const partial = unfinished ? "unfinished" : (loss ?? (cut ? "cut" : undefined));
    const previous = columns.at(-1);
    if (!outage || buckets.has(since)) columns.push({ ...bounds(since, until), figures, partial });
    else if (previous && "gap" in previous) previous.until = bounds(since, until).until;
    else columns.push({ ...bounds(since, until), gap: gapOf(outage) });
  }

  function addSilence(since: number, until: number, next: number): void {
    if (since >= until) return;
    // Only whole periods count: the posts of one that the range cuts may all lie outside it, as those with a bare date do.
    const empty = (periodAt(interval, until, zone).since - (since < first ? endOf(since) : since)) / LENGTHS[interval];
    if (isLikelyGap(slots, next, empty)) {
      columns.push({ ...bounds(since, until), gap: gapOf(outageIn(since, until)) });
    } else for (let start = since; start < until; start = endOf(start)) addPeriod(start);
  }

  if (starts.length === 0) return columns;
  let reached = range.since === undefined ? (starts[0] as number) : periodAt(interval, range.since, zone).since;
  for (const [index, start] of starts.entries()) {
    addSilence(reached, start, index);
    addPeriod(start);
    reached = endOf(start);
  }
  if (range.until !== undefined) addSilence(reached, Math.min(range.until, now), starts.length);
  return columns;
}
