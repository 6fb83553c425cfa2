import { measuresSql } from "../model/board/measures.ts";
import type { Ports } from "../ports/index.ts";
import type { Lake } from "../storage/lake/reader.ts";
import { HOUR } from "../util/durations.ts";
import type { Filter } from "./filter.ts";
import { baselineFor } from "./overview/baseline.ts";
import { FIGURES, type Figures, NO_FIGURES, plus, toColumns } from "./overview/columns.ts";
import { type Interval, LENGTHS, type Span } from "./overview/intervals.ts";
import { wholeMinutes, zoneOf } from "./overview/range.ts";
import { chooseSeries, readOutages, type Timeline } from "./overview/series.ts";
import { remembering, written } from "./overview/spans.ts";
import { periodAt, periodFinder, UTC, type Zone } from "./periods.ts";
import { selectionOf } from "./selection.ts";

/** The totals and the time chart of the posts that a filter selects. */
export interface Summary {
  range: { since?: string; until?: string };
  totals: Figures;
  /** The same filter in the period of the same length just before, if that has posts and both were collected throughout. */
  previous?: Figures;
  /** How many of the selected posts have no date. */
  undated: number;
  timeline: Timeline;
}

/** By the start of each period, or null for posts with no date. */
async function countBy(
  lake: Lake,
  filter: Filter,
  interval: Interval,
  zone: Zone,
): Promise<Map<number | null, Figures>> {
  const { where, parameters } = await selectionOf(lake, filter);
  // No period ends within a step: every zone's clock is a whole number of quarter hours from UTC.
  const step = Math.min(LENGTHS[interval], zone === UTC ? LENGTHS.day : HOUR / 4);
  const rows = await lake.rows<Figures & { time: number | null }>(
    `SELECT floor(epoch_us(created_at) / ${step * 1000})::BIGINT * ${step} AS time, ${measuresSql(...FIGURES)}
    FROM revisions WHERE ${where} GROUP BY time ORDER BY time`,
    parameters,
  );
  const periodOf = periodFinder(interval, zone);
  const counts = new Map<number | null, Figures>();
  for (const { time, ...figures } of rows) {
    const start = time === null ? null : periodOf(time).since;
    counts.set(start, plus(counts.get(start) ?? NO_FIGURES, figures));
  }
  return counts;
}

const sum = (groups: ReadonlyMap<unknown, Figures>): Figures => [...groups.values()].reduce(plus, NO_FIGURES);

/**
 * The counts come from the lake. The interval and the gaps come from the board, which counts every post:
 * an hour in which nobody used a word is a zero, not a gap in collection.
 */
export async function summarise(
  lake: Lake,
  ports: Pick<Ports, "board" | "keyValues" | "clock">,
  filter: Filter,
  asked?: Interval,
): Promise<Summary> {
  const [board, { keyValues, clock }, zone] = [remembering(ports.board), ports, zoneOf(filter)];
  const [since, until] = [filter.since, filter.until].map((time) => (time ? Date.parse(time) : undefined));
  const range: Partial<Span> = { since, until };
  const { buckets, ...scale } = await chooseSeries(board, wholeMinutes(range), asked, zone);
  const { interval } = scale;
  const counts = await countBy(lake, filter, interval, zone);
  const before = await baselineFor({ board, keyValues, clock }, range, zone);
  if (before) await lake.widen(written(before));
  const previous = before && sum(await countBy(lake, { ...filter, ...written(before) }, "month", UTC));

  const dated = [...counts].filter((entry): entry is [number, Figures] => entry[0] !== null);
  const collected = [...buckets].filter(
    ([start]) => start < (until ?? Infinity) && periodAt(interval, start, zone).until > (since ?? -Infinity),
  );
  // The lake may be a moment ahead of the board.
  const all = new Map([...dated, ...collected].sort(([a], [b]) => a - b));
  const setting = { interval, zone, range, outages: await readOutages(keyValues), now: clock.now() };
  return {
    range: written(range),
    totals: sum(counts),
    previous: previous?.posts ? previous : undefined,
    undated: counts.get(null)?.posts ?? 0,
    timeline: { ...scale, columns: dated.length > 0 ? toColumns(all, setting, new Map(dated)) : [] },
  };
}
