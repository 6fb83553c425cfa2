// Whether a range can fairly be compared with the time before it.
import type { Ports } from "../../ports/index.ts";
import type { Zone } from "../periods.ts";
import { POSTS_DUE } from "../silences.ts";
import { type Column, toColumns } from "./columns.ts";
import { type Span, startOfPeriod } from "./intervals.ts";
import { LATEST, wholeMinutes } from "./range.ts";
import { chooseSeries, readOutages } from "./series.ts";

/** The part of either period that may have gone uncollected. */
const TOLERANCE = 0.05;

type Bar = Span & { posts: number };

/** The runs of periods between gaps, from the first post to the last. */
function runsOf(columns: readonly Column[]): Bar[][] {
  const hasPosts = (column: Column): boolean => "figures" in column && column.figures.posts > 0;
  const runs: Bar[][] = [[]];
  for (const column of columns.slice(columns.findIndex(hasPosts), columns.findLastIndex(hasPosts) + 1)) {
    if ("gap" in column) runs.push([]);
    else
      runs
        .at(-1)
        ?.push({ since: Date.parse(column.since), until: Date.parse(column.until), posts: column.figures.posts });
  }
  return runs.filter((run) => run.length > 0);
}

/** How much of the period at the end of a run passed with no collecting, going by the posts of the next one in. */
function idleTime(end: Bar, inner: Bar | undefined): number {
  if (!inner || inner.posts - end.posts < POSTS_DUE.likely) return 0;
  return (end.until - end.since) * (1 - end.posts / inner.posts);
}

const overlap = (spans: readonly Span[], { since, until }: Span): number =>
  spans.reduce((sum, span) => sum + Math.max(0, Math.min(span.until, until) - Math.max(span.since, since)), 0);

/** The period of the same length just before a range, if posts were being collected throughout both. */
export async function baselineFor(
  { board, keyValues, clock }: Pick<Ports, "board" | "keyValues" | "clock">,
  { since, until }: Partial<Span>,
  zone: Zone,
): Promise<Span | undefined> {
  if (since === undefined || until === undefined) return undefined;
  const length = until - since;
  const before = { since: since - length, until: since };
  // The margins show whether collecting began or ended at an edge, or simply went on.
  const around = { since: before.since - length, until: until + length };
  if (around.since < startOfPeriod("0000") || around.until > LATEST) return undefined;

  const [range, now, outages] = [wholeMinutes(around), clock.now(), await readOutages(keyValues)];
  const { interval, buckets, precision } = await chooseSeries(board, range, undefined, zone);
  const collected = runsOf(toColumns(buckets, { interval, zone, range, outages, now })).map((run): Span => {
    const [first, last] = [run[0], run.at(-1)] as [Bar, Bar];
    // Bare dates say nothing of when in a day collecting began.
    const [lateStart, earlyEnd] = precision ? [0, 0] : [idleTime(first, run[1]), idleTime(last, run.at(-2))];
    return { since: first.since + lateStart, until: Math.min(last.until - earlyEnd, now) };
  });
  const isWhole = (span: Span): boolean =>
    overlap(collected, span) - overlap(outages, span) >= (1 - TOLERANCE) * length;
  return isWhole(before) && isWhole({ since, until }) ? before : undefined;
}
