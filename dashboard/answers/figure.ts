// The figure that `ask --chart` draws, made fit for the page: its colours, its tooltips and its clicks.
import type { EChartsOption } from "echarts";
import type { ECharts } from "echarts/core";
import { cellWithInterval } from "../../shared/reports/answer-text.ts";
import { columnOf, type DrawnValue, labelOf } from "../../shared/reports/charts/plot.ts";
import { FAINT_INK, INK, RULE } from "../../shared/reports/charts/style.ts";
import type { Answer } from "../../shared/reports/questions/question.ts";
import type { Row } from "../../shared/storage/lake/values.ts";
import { tip } from "../charts/chart.tsx";
import { colour, type Theme } from "../theme.ts";

type Item = { value: number[]; drawn?: DrawnValue };

/** How far from a line's point a click may land, in pixels. */
const REACH = 24;

/** A figure is coloured for white paper. The page has its own inks, and its own colour for each mood. */
function pageColours(theme: Theme, hasMoods: boolean): Map<string, string> {
  const inks = { "#ffffff": "card", "#000000": "ink", [INK]: "ink", [FAINT_INK]: "soft", [RULE]: "line" };
  const moods = hasMoods ? { "#0072b2": "positive", "#d55e00": "negative", "#cc79a7": "swear" } : {};
  const named = Object.entries({ ...inks, "#c4c4c4": "neutral", ...moods });
  const colours = new Map(named.map(([paper, name]) => [paper, colour(name)]));
  // On a dark card the dark blue must be lighter, and the pale blue darker, for the whiskers on it to show.
  return theme === "dark" ? new Map([["#0072b2", "#4d8fe8"], ["#56b4e9", "#2a86a8"], ...colours]) : colours;
}

function recoloured<Part>(part: Part, colours: Map<string, string>, key = ""): Part {
  if (typeof part === "string") return (/color|fill|stroke/i.test(key) ? (colours.get(part) ?? part) : part) as Part;
  if (typeof part === "function" && key === "renderItem")
    return ((...given: unknown[]) => recoloured(part(...given), colours)) as Part;
  if (typeof part !== "object" || part === null || key === "data") return part;
  if (Array.isArray(part)) return part.map((item) => recoloured(item, colours)) as Part;
  return Object.fromEntries(Object.entries(part).map(([key, item]) => [key, recoloured(item, colours, key)])) as Part;
}

function tipFor(answer: Answer, values: readonly DrawnValue[]): HTMLElement | string {
  const { chart, rows, columns } = answer;
  const [first] = values;
  if (!chart || !first) return "";
  const row = rows[first.row] as Row;
  const title = labelOf(answer, row, chart.category);
  if (chart.type !== "lines") {
    const figures = columns.filter(({ type }) => type !== "text" && type !== "time");
    const lines = figures.map((column) => [column.title, cellWithInterval(row, column) || "–"] as const);
    return tip(title, lines);
  }
  const lines = values.map(({ row: at, key }) => {
    const [point, column] = [rows[at] as Row, columnOf(answer, key)];
    const name = chart.series ? labelOf(answer, point, chart.series) : column.title;
    return [name, cellWithInterval(point, column) || "–"] as const;
  });
  return tip(row.caution ? `${title} (${row.caution})` : title, lines);
}

export function forPage(option: EChartsOption, answer: Answer, theme: Theme): EChartsOption {
  const hasMoods = Boolean(answer.chart?.values.includes("negative") && !answer.chart.series);
  const themed = recoloured(option, pageColours(theme, hasMoods));
  return {
    ...themed,
    // Hiding one part of a stack would leave its whiskers and totals behind.
    legend: [themed.legend ?? []].flat().map((line) => ({ ...line, selectedMode: false })),
    tooltip: {
      trigger: answer.chart?.type === "lines" ? "axis" : "item",
      formatter: (items) =>
        tipFor(
          answer,
          [items].flat().flatMap(({ data }) => (data as Item | undefined)?.drawn ?? []),
        ),
    },
  };
}

function nearestPoint(chart: ECharts, x: number, y: number): DrawnValue | undefined {
  let [nearest, least] = [undefined as DrawnValue | undefined, REACH];
  for (const { value, drawn } of (chart.getOption().series as { data: Item[] }[]).flatMap(({ data }) => data)) {
    const [left = NaN, top = NaN] = value[1] === null ? [] : chart.convertToPixel({ gridIndex: 0 }, value);
    const distance = Math.hypot(left - x, top - y);
    if (distance < least) [nearest, least] = [drawn, distance];
  }
  return nearest;
}

/** Calls `open` with the bar that was clicked, or with the nearest point of a line, since most points have no dot to hit. */
export const onValueClick =
  ({ chart: description }: Answer, open: (value: DrawnValue) => void) =>
  (chart: ECharts): (() => void) => {
    const found = (value: DrawnValue | undefined): void => value && open(value);
    if (description?.type === "lines") {
      const click = ({ offsetX, offsetY }: { offsetX: number; offsetY: number }): void =>
        found(nearestPoint(chart, offsetX, offsetY));
      chart.getZr().on("click", click);
      return () => chart.isDisposed() || chart.getZr().off("click", click);
    }
    const click = ({ data }: { data?: unknown }): void => found((data as Item | undefined)?.drawn);
    chart.on("click", click);
    return () => chart.isDisposed() || chart.off("click", click);
  };
