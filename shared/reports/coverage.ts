// When posts were being collected, as far as the streams' recorded gaps and the times of the collection's posts show it.
import type { Gap } from "../storage/bookkeeping/gaps.ts";
import { rangeBetween } from "../storage/lake/layout.ts";
import type { Lake } from "../storage/lake/reader.ts";
import { DAY, HOUR } from "../util/durations.ts";
import { POSTS_DUE, paceFrom, postsDue, type Slot } from "./silences.ts";

/** Milliseconds since 1970, from `start` up to `end`. Either may be infinite. */
export interface Stretch {
  start: number;
  end: number;
}

const SLOTS_A_PERIOD = 24;
const MOST_SLOTS = 20_000;
/** Far enough to see whether a silence comes back every week. */
const MARGIN = 10 * DAY;
/** The pace on one side of a silence is that of about this many posts. */
const NEIGHBOURS = { posts: 50 };
/** A period is partial if it lacks more than this part of its length. */
const TOLERANCE = 0.05;

/** A silence that comes again a day or a week away, about as long, is a night or a weekend. */
function withoutRhythm(silences: readonly Stretch[]): Stretch[] {
  const byDay = new Map<number, Stretch[]>();
  const dayOf = (moment: number): number => Math.floor(moment / DAY);
  for (const silence of silences)
    byDay.set(dayOf(silence.start), [...(byDay.get(dayOf(silence.start)) ?? []), silence]);
  return silences.filter(({ start, end }) => {
    const slack = (end - start) / 4;
    const comesAgain = (shift: number): boolean =>
      end - start < 0.75 * Math.abs(shift) &&
      [-1, 0, 1]
        .flatMap((days) => byDay.get(dayOf(start + shift) + days) ?? [])
        .some((other) => Math.abs(other.start - start - shift) < slack && Math.abs(other.end - end - shift) < slack);
    return ![DAY, -DAY, 7 * DAY, -7 * DAY].some(comesAgain);
  });
}

/** Unlike a test of a moment, this lets DuckDB pass over the rows of other times. */
const isWithin = ({ start, end }: Stretch): string =>
  [
    "created_at IS NOT NULL",
    ...(start > -Infinity ? [`created_at >= make_timestamptz(${start}::BIGINT * 1000)`] : []),
    ...(end < Infinity ? [`created_at < make_timestamptz(${end}::BIGINT * 1000)`] : []),
  ].join(" AND ");

/** Has the lake cover a margin on each side, and gives what it took in: all of a side whose margin shows no pace. */
async function widenAround(lake: Lake, from: number, to: number): Promise<Stretch> {
  await lake.widen(rangeBetween(from - MARGIN, to + MARGIN));
  const showsPace = async (margin: Stretch): Promise<boolean> =>
    (await lake.rows(`SELECT 1 FROM lake.stored WHERE ${isWithin(margin)} LIMIT ${NEIGHBOURS.posts}`)).length ===
    NEIGHBOURS.posts;
  const start = (await showsPace({ start: from - MARGIN, end: from })) ? from - MARGIN : -Infinity;
  const end = (await showsPace({ start: to, end: to + MARGIN })) ? to + MARGIN : Infinity;
  await lake.widen(rangeBetween(start, end));
  return { start, end };
}

/** The stretches in which nothing was collected, in order, that can touch these periods. */
async function findSilences(lake: Lake, periods: readonly Stretch[]): Promise<Stretch[]> {
  const [from, to] = [periods[0]?.start ?? 0, periods.at(-1)?.end ?? 0];
  const period = (to - from) / periods.length;
  const width = Math.ceil(Math.max(period / SLOTS_A_PERIOD, (to - from) / MOST_SLOTS));
  const around = await widenAround(lake, from, to);
  const slots = await lake.rows<Slot>(
    `SELECT min(moment) AS first, max(moment) AS last, count(*) AS posts
    FROM (SELECT epoch_us(created_at) // 1000 AS moment FROM lake.stored WHERE ${isWithin(around)})
    -- The slots before, within and after the periods each leave their own remainder by 3.
    GROUP BY CASE WHEN moment < ${from} THEN 3 * (greatest(${from - MARGIN}, moment) // ${HOUR})
      WHEN moment < ${to} THEN 3 * ((moment - (${from})) // ${width}) + 1
      ELSE 3 * (least(${to + MARGIN}, moment) // ${HOUR}) + 2 END
    ORDER BY first`,
  );
  // Bare dates, in any time zone, say nothing of when in a day posts were collected.
  if (slots.every(({ first, last }) => first === last && first % (HOUR / 4) === 0)) return [];
  const [first, last] = [slots[0], slots.at(-1)] as [Slot, Slot];
  const within = slots.flatMap(({ first: end }, at) => {
    const start = slots[at - 1]?.last ?? end;
    const isLong = end - start > TOLERANCE * period;
    return isLong && postsDue(slots, at, end - start, NEIGHBOURS) >= POSTS_DUE.sure ? { start, end } : [];
  });
  /** Whether posts are missing from this stretch at an end, which they are not if it is as empty a day further in. */
  function isMissed({ start, end }: Stretch, nearest: number, step: 1 | -1): boolean {
    const [since, until] = [start + step * DAY, end + step * DAY];
    const slack = (end - start) / 4;
    const isUsual =
      end - start < DAY &&
      first.first < since &&
      until < last.last &&
      !slots.some((slot) => slot.last > since + slack && slot.first < until - slack);
    return !isUsual && paceFrom(slots, nearest, step, NEIGHBOURS) * (end - start) >= POSTS_DUE.atEnd;
  }
  const lacksStart = isMissed({ start: from, end: first.first }, 0, 1);
  const lacksEnd = isMissed({ start: last.last, end: to }, slots.length - 1, -1);
  return [
    ...(lacksStart ? [{ start: -Infinity, end: first.first }] : []),
    ...withoutRhythm(within),
    ...(lacksEnd ? [{ start: last.last, end: Infinity }] : []),
  ];
}

/** The same time as these stretches, in order and with no overlap. */
function union(stretches: readonly Stretch[]): Stretch[] {
  const merged: Stretch[] = [];
  for (const { start, end } of [...stretches].sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

/**
 * For each of some consecutive periods, the part of it that was collected and is within `selected`, from 0 to 1.
 * It is exactly 1 unless the period is partial.
 */
export async function coverageOf(
  lake: Lake,
  periods: readonly Stretch[],
  selected: Stretch,
  gaps: readonly Gap[],
): Promise<number[]> {
  if (periods.length === 0) return [];
  const recorded = gaps.map(({ from, to }) => ({ start: Date.parse(from), end: Date.parse(to) }));
  const silences = union([...recorded, ...(await findSilences(lake, periods))]);
  let next = 0;
  return periods.map((period) => {
    const [start, end] = [Math.max(period.start, selected.start), Math.min(period.end, selected.end)];
    while ((silences[next]?.end ?? Infinity) <= start) next++;
    let silent = 0;
    for (let at = next; (silences[at]?.start ?? Infinity) < end; at++) {
      const silence = silences[at] as Stretch;
      silent += Math.min(silence.end, end) - Math.max(silence.start, start);
    }
    const length = period.end - period.start;
    return (end - start - (silent > TOLERANCE * length ? silent : 0)) / length;
  });
}
