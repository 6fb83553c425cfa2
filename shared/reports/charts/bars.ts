// Horizontal bars, side by side or stacked, in one panel or in one for each group.
import type { BarSeriesOption, CustomSeriesOption } from "echarts";
import type { Row } from "../../storage/lake/values.ts";
import { cellText } from "../answer-text.ts";
import { figure } from "../notes.ts";
import type { AnswerColumn, Chart } from "../questions/question.ts";
import {
  type Charted,
  columnOf,
  drawnValues,
  type Frame,
  labelOf,
  legendOf,
  numberAt,
  type Plot,
  seriesOf,
} from "./plot.ts";
import { colourOf, FAINT_INK, INK, LINE_HEIGHT, SKY_BLUE, TEXT_SIZE, valueAxis } from "./style.ts";
import { wrap } from "./text.ts";

const MOST_BARS = 60;
const MOST_PANELS = 12;
const BAR = 14;
const FIGURE_SIZE = 11;
const PANEL = { gap: 16, heading: 22, axis: 44, narrowest: 210 };

const totalOf = ({ chart }: Charted, row: Row): number =>
  chart.values.reduce((sum, key) => sum + (numberAt(row, key) ?? 0), 0);

function lengthOf(answer: Charted, row: Row, key: string): number | null {
  const value = numberAt(row, key);
  return answer.chart.asShares && value !== null ? value / (totalOf(answer, row) || 1) : value;
}

type Span = [from: number, to: number];

/** The first value's interval. Among stacked shares the last has one too, which is measured from the right. */
function whiskersOf({ chart }: Charted, row: Row): Span[] {
  const ends = (interval: Chart["interval"]): Span[] => {
    const [low, high] = [numberAt(row, interval?.low), numberAt(row, interval?.high)];
    return low === null || high === null ? [] : [[low, high]];
  };
  return [...ends(chart.interval), ...ends(chart.lastInterval).map(([low, high]): Span => [1 - high, 1 - low])];
}

/** The figure that follows each of a row's bars, or its stack, and how far that bar and its whisker reach. */
function figuresOf(answer: Charted, row: Row): { text: string; reach: number }[] {
  const { type, values, asShares } = answer.chart;
  const total = totalOf(answer, row);
  if (type === "stacked-bars") return [{ text: `n = ${figure(total)}`, reach: asShares && total > 0 ? 1 : total }];
  return values.map((key, index) => ({
    text: cellText(row[key], columnOf(answer, key)) || "not known",
    reach: Math.max(0, numberAt(row, key) ?? 0, ...(index === 0 ? whiskersOf(answer, row).flat() : [])),
  }));
}

function annotations(answer: Charted, rows: readonly Row[]): CustomSeriesOption {
  return {
    type: "custom",
    z: 10,
    clip: false,
    data: rows.map((_, index) => [0, index]),
    renderItem({ dataIndex }, api) {
      const row = rows[dataIndex] as Row;
      const figures = figuresOf(answer, row);
      const xOf = (value: number): number => api.coord([value, dataIndex])[0] as number;
      const y = (api.coord([0, dataIndex])[1] as number) - ((figures.length - 1) * BAR) / 2;
      const strokes = whiskersOf(answer, row).flatMap(([from, to], index, { length }) => {
        // Two whiskers on one bar may overlap, so each has its own height.
        const [level, cap] = length > 1 ? [y + (index - 0.5) * 6, 2.5] : [y, 4];
        return [
          { x1: xOf(from), y1: level, x2: xOf(to), y2: level },
          ...[from, to].map((end) => ({ x1: xOf(end), y1: level - cap, x2: xOf(end), y2: level + cap })),
        ];
      });
      const look = { fill: FAINT_INK, font: api.font({ fontSize: FIGURE_SIZE }), verticalAlign: "middle" } as const;
      return {
        type: "group",
        children: [
          ...strokes.map((shape) => ({ type: "line" as const, shape, style: { stroke: INK, lineWidth: 1.3 } })),
          ...figures.map(({ text, reach }, index) => ({
            type: "text" as const,
            x: xOf(reach) + 5,
            y: y + index * BAR,
            style: { ...look, text },
          })),
        ],
      };
    },
  };
}

function bars(answer: Charted, rows: readonly Row[]): BarSeriesOption[] {
  const { type, values, interval } = answer.chart;
  const drawn = drawnValues(answer);
  return values.map((key, index) => ({
    type: "bar",
    name: String(index),
    stack: type === "stacked-bars" ? "all" : undefined,
    barWidth: BAR,
    barGap: 0,
    // A black whisker is hard to see on the dark blue.
    itemStyle: { color: interval && type === "bars" && index === 0 ? SKY_BLUE : colourOf(key, index) },
    data: rows.map((row) => ({ value: lengthOf(answer, row, key), drawn: drawn(row, key) })),
  }));
}

function axisName({ axis, asShares }: Chart, columns: readonly AnswerColumn[]): string {
  const titles = columns.map(({ title }, index) => (index > 0 ? title.toLowerCase() : title)).join(" and ");
  return axis ?? (asShares || (columns.length > 1 && columns[0]?.type === "share") ? "Share of posts" : titles);
}

function notesOn(answer: Charted, rows: readonly Row[]): string[] {
  const { type, lastInterval, values } = answer.chart;
  const drawn = rows.length;
  const keys = values.length > 1 ? [...values.slice(0, 1), ...(lastInterval ? values.slice(-1) : [])] : [];
  const of = keys.map((key) => columnOf(answer, key).title.toLowerCase()).join(" and ");
  return [
    rows.some((row) => whiskersOf(answer, row).length > 0) ? `Whiskers are 95% intervals${of && ` for ${of}`}.` : "",
    type === "stacked-bars" ? "n is the number of posts in a bar." : "",
    drawn < answer.rows.length ? `${figure(drawn)} of the answer's ${figure(answer.rows.length)} rows are drawn.` : "",
  ].filter(Boolean);
}

export function barPlot(answer: Charted, frame: Frame): Plot {
  const { type, category, detail, values, series: panelKey, asShares } = answer.chart;
  const { measure } = frame;
  const columns = values.map((key) => columnOf(answer, key));
  const { legend, bottom: top } = legendOf(
    columns.map(({ title }) => title),
    frame,
  );
  const groups = seriesOf(answer).slice(0, MOST_PANELS);
  const fitting = Math.max(1, Math.floor(frame.width / PANEL.narrowest));
  const across = Math.min(fitting, groups.length > 4 || groups.length === 3 ? 3 : Math.min(groups.length, 2));
  const width = (frame.width - (across - 1) * PANEL.gap) / across;
  // On a phone, names give way to the bars.
  const labelShare = fitting === 1 ? 0.32 : across === 3 ? 0.56 : 0.48;
  const nameOf = (row: Row): string =>
    [labelOf(answer, row, category), detail && cellText(row[detail], columnOf(answer, detail))]
      .filter(Boolean)
      .join(": ");
  const panels = groups.map(([name, all]) => {
    const rows = all.slice(0, MOST_BARS);
    const labels = rows.map((row) => wrap(measure, nameOf(row), labelShare * width, 2));
    return { name, rows, labels };
  });
  const labels = panels.flatMap(({ labels }) => labels);
  const labelWidth = Math.max(...labels.flat().map((line) => measure(line, TEXT_SIZE))) + 14;
  const rowHeight =
    8 + Math.max(BAR * (type === "bars" ? values.length : 1), ...labels.map(({ length }) => length * LINE_HEIGHT - 2));
  const drawn = panels.flatMap(({ rows }) => rows);
  const figures = drawn.flatMap((row) => figuresOf(answer, row));
  const figureWidth = Math.max(...figures.map(({ text }) => measure(text, FIGURE_SIZE))) + 6;
  const reach = Math.max(...figures.map(({ reach }) => reach));

  // The axis's name is centred under the bars, so it has less room than the whole panel.
  const axisLines = wrap(measure, axisName(answer.chart, columns), width - Math.abs(labelWidth - figureWidth), 2);
  const axisHeight = PANEL.axis + (axisLines.length > 1 ? LINE_HEIGHT : 0);

  let bottom = top;
  let rowTop = top;
  const places = panels.map(({ rows }, index) => {
    if (index % across === 0) rowTop = bottom;
    const left = frame.left + (index % across) * (width + PANEL.gap);
    const place = { left, top: rowTop + (panelKey ? PANEL.heading : 0), height: rows.length * rowHeight };
    bottom = Math.max(bottom, place.top + place.height + axisHeight);
    return place;
  });

  return {
    bottom,
    notes: notesOn(answer, drawn),
    option: {
      legend,
      title: places.map(({ left, top }, index) => ({
        text: wrap(measure, panels[index]?.name ?? "", 0.85 * width, 1).join(),
        left,
        top: top - PANEL.heading + 4,
        padding: 0,
        textStyle: { color: INK, fontSize: TEXT_SIZE + 1 },
      })),
      grid: places.map((place) => ({
        ...place,
        left: place.left + labelWidth,
        width: width - labelWidth - figureWidth,
        outerBoundsMode: "none",
      })),
      xAxis: panels.map((_, gridIndex) => ({
        ...valueAxis(asShares ? "share" : (columns[0]?.type ?? "count")),
        gridIndex,
        name: axisLines.join("\n"),
        nameTextStyle: { color: INK, fontSize: TEXT_SIZE, lineHeight: axisLines.length > 1 ? LINE_HEIGHT : undefined },
        nameGap: 24,
        splitNumber: across > 1 ? 2 : 5,
        max: asShares ? 1 : undefined,
      })),
      yAxis: panels.map(({ labels }, gridIndex) => ({
        type: "category",
        gridIndex,
        inverse: true,
        data: labels.map((_, index) => index),
        axisTick: { show: false },
        axisLine: { lineStyle: { color: FAINT_INK } },
        axisLabel: {
          color: INK,
          interval: 0,
          lineHeight: LINE_HEIGHT - 1,
          formatter: (index: string) => labels[Number(index)]?.join("\n") ?? "",
        },
      })),
      series: panels.flatMap(({ rows }, index) => {
        // An unseen point gives every panel one scale, with room for the whiskers.
        const scale = { type: "line" as const, data: [[reach, 0]], symbol: "none" };
        return [...bars(answer, rows), annotations(answer, rows), scale].map((series) => ({
          ...series,
          ...("stack" in series && series.stack && { stack: `panel ${index}` }),
          xAxisIndex: index,
          yAxisIndex: index,
        }));
      }),
    },
  };
}
