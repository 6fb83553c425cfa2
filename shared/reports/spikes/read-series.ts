import type { Lake } from "../../storage/lake/reader.ts";
import { DAY } from "../../util/durations.ts";
import type { Selection } from "../selection.ts";
import { type Counts, type Mood, SCALES, Series, type Span } from "./series.ts";

/** Bounds time and memory: a length of period is passed over if more periods than this hold posts. */
const MOST_PERIODS = 50_000;
/** Seconds matter only in a collection of a few hours. */
const MOST_SHORTEST_PERIODS = 2000;
/** How far outside the range the baseline can look. */
export const MARGIN = 91 * DAY;

const MOMENT = "(epoch_us(created_at) // 1000)";

export const HAS_MOOD: Record<Mood, string> = {
  negative: "sentiment = 'negative'",
  positive: "sentiment = 'positive'",
  vulgar: "swear_count > 0",
};

const TESTS: Record<keyof Counts, string> = {
  ...HAS_MOOD,
  volume: "true",
  scored: "sentiment IS NOT NULL",
  checked: "swear_count IS NOT NULL",
  collected: "true",
};

type Columns = Record<keyof Counts | "period", number[]>;

/** Columns of plain numbers are read several times quicker than rows. */
function byPeriod({ period: periods, ...columns }: Columns): Map<number, Counts> {
  const rows = periods.map(() => ({}) as Counts);
  for (const [name, values] of Object.entries(columns))
    for (let at = 0; at < rows.length; at++) (rows[at] as Counts)[name as keyof Counts] = values[at] as number;
  return new Map(periods.map((period, at) => [period, rows[at] as Counts]));
}

/** Counts the selected posts at each length of period. The collection's other posts show when it was collecting. */
export async function readSeries(
  lake: Lake,
  selection: Selection,
  range: Span,
  gaps: readonly Span[],
): Promise<Series[]> {
  const shortest = Math.min(...SCALES.map(({ length }) => length));
  const counts = Object.entries(TESTS).map(([name, test]) =>
    name === "collected" ? "count(*) AS collected" : `count_if(selected AND ${test}) AS ${name}`,
  );
  const { table } = await lake.hold(
    `SELECT floor(moment / ${shortest})::BIGINT * ${shortest} AS start, ${counts}
    FROM (SELECT ${MOMENT} AS moment, coalesce(${selection.where}, false) AS selected, * FROM revisions)
    WHERE moment >= ${range.start - MARGIN} AND moment < ${range.end + MARGIN} GROUP BY ALL`,
    selection.parameters,
  );
  const sums = Object.keys(TESTS).map((name) => `coalesce(sum(${name}), 0)::INTEGER AS ${name}`);
  const [{ onlyDates = false } = {}] = await lake.rows<{ onlyDates?: boolean }>(
    `SELECT bool_and(start % ${DAY} = 0) AS "onlyDates" FROM ${table}`,
  );
  const series: Series[] = [];
  let coarserPeriods = 0;
  for (const scale of SCALES.toReversed()) {
    // Dates with no times all stand for midnight, which says nothing of the hour.
    if (onlyDates && scale.length < DAY) break;
    const most = scale.length === shortest ? MOST_SHORTEST_PERIODS : MOST_PERIODS;
    if (coarserPeriods > most) break;
    const found = await lake.connection.runAndReadAll(
      `SELECT floor(start / ${scale.length}) AS period, ${sums} FROM ${table} GROUP BY period ORDER BY period LIMIT ${most + 1}`,
    );
    if (found.currentRowCount > most) break;
    coarserPeriods = found.currentRowCount;
    const periods = byPeriod(found.getColumnsObject() as Columns);
    series.push(new Series(scale, periods, gaps));
  }
  return series;
}
