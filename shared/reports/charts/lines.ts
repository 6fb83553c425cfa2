// Lines over time: one for each value, or else one for each group.
import type { LineSeriesOption } from "echarts";
import type { Row } from "../../storage/lake/values.ts";
import { figure } from "../notes.ts";
import { type Charted, columnOf, drawnValues, type Frame, legendOf, numberAt, type Plot, seriesOf } from "./plot.ts";
import { colourOf, dashOf, FAINT_INK, INK, TEXT_SIZE, tickText, valueAxis } from "./style.ts";

const HEIGHT = 280;
const MOST_LINES = 14;
/** Up to this many points, each has a dot. */
const FEW_POINTS = 40;

const TICKS = {
  year: "{yyyy}",
  month: "{MMM} {yyyy}",
  day: "{d} {MMM}",
  hour: "{HH}:{mm}",
  minute: "{HH}:{mm}",
  second: "{HH}:{mm}:{ss}",
};

/** Reads `2024-03` or `2024-03-31 14:00` as if it were UTC, so that the axis shows the period's own clock. */
function clockTime(label: unknown): number {
  const [year = 0, month = 1, day = 1, hour = 0, minute = 0] = String(label).match(/\d+/g)?.map(Number) ?? [];
  return Date.UTC(year, month - 1, day, hour, minute);
}

interface Line {
  name: string;
  key: string;
  rows: Row[];
  colour: string;
}

function linesOf(answer: Charted): Line[] {
  const { series, values } = answer.chart;
  if (series) {
    const key = values[0] as string;
    return seriesOf(answer).map(([name, rows], index) => ({ name, key, rows, colour: colourOf(name, index) }));
  }
  return values.map((key, index) => ({
    name: columnOf(answer, key).title,
    key,
    rows: answer.rows,
    colour: key === "posts" ? INK : colourOf(key, index),
  }));
}

export function linePlot(answer: Charted, frame: Frame): Plot {
  const { category, values, partial, axis } = answer.chart;
  const all = linesOf(answer);
  const lines = all.slice(0, MOST_LINES);
  const { legend, bottom: top } = legendOf(
    lines.map(({ name }) => name),
    frame,
  );
  const { title, type } = columnOf(answer, values[0] as string);
  const highest = lines
    .flatMap(({ rows, key }) => rows.map((row) => numberAt(row, key) ?? 0))
    .reduce((most, value) => Math.max(most, value));
  const tickWidth = frame.measure(tickText(Math.ceil(2 * highest), type), TEXT_SIZE) + 14;
  const isPartial = (row: Row): boolean => partial !== undefined && Boolean(row[partial]);
  // A partial period with no posts at all says nothing, so lines break there and do not fall to zero.
  const withPosts = new Set(answer.rows.filter((row) => numberAt(row, values[0])).map((row) => row[category]));
  const isBlank = (row: Row | undefined): boolean => !row || (isPartial(row) && !withPosts.has(row[category]));
  const [first, last] = [lines[0]?.rows[0], lines[0]?.rows.at(-1)].map((row) => row?.[category]);

  const drawn = drawnValues(answer);
  const series = lines.map(
    ({ key, rows, colour }, index): LineSeriesOption => ({
      type: "line",
      name: String(index),
      color: colour,
      lineStyle: { width: 1.8, type: dashOf(index) },
      symbol: "none",
      showAllSymbol: true,
      data: rows.map((row, at) => ({
        value: [clockTime(row[category]), isBlank(row) ? null : numberAt(row, key)],
        drawn: drawn(row, key),
        ...((rows.length <= FEW_POINTS || (isBlank(rows[at - 1]) && isBlank(rows[at + 1]))) && {
          symbol: "circle",
          symbolSize: 4,
        }),
        ...(isPartial(row) && { symbol: "emptyCircle", symbolSize: 7 }),
      })),
    }),
  );
  return {
    bottom: top + HEIGHT + 52,
    notes: [
      answer.rows.some(isBlank) ? "Lines break where nothing was collected." : "",
      answer.rows.some((row) => isPartial(row) && !isBlank(row))
        ? "A hollow dot marks a period that was only partly collected."
        : "",
      all.length > lines.length ? `${figure(lines.length)} of ${figure(all.length)} lines are drawn.` : "",
    ].filter(Boolean),
    option: {
      legend,
      series,
      grid: {
        left: frame.left + tickWidth + 16,
        top: top + 6,
        width: frame.width - tickWidth - 36,
        height: HEIGHT,
        outerBoundsMode: "none",
      },
      xAxis: {
        type: "time",
        name: `${columnOf(answer, category).title}, ${first === last ? first : `${first} to ${last}`}`,
        nameLocation: "middle",
        nameGap: 28,
        nameTextStyle: { color: INK, fontSize: TEXT_SIZE },
        axisLine: { lineStyle: { color: FAINT_INK } },
        axisTick: { show: true },
        axisLabel: { color: FAINT_INK, hideOverlap: true, formatter: TICKS },
      },
      yAxis: { ...valueAxis(type), name: axis ?? title, nameGap: tickWidth },
    },
  };
}
