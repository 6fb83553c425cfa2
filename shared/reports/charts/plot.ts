// What the kinds of chart have in common.
import type { EChartsOption } from "echarts";
import type { Row } from "../../storage/lake/values.ts";
import { cellText } from "../answer-text.ts";
import { nameOfCountry } from "../countries.ts";
import { nameColumn } from "../questions/measures.ts";
import type { Answer, AnswerColumn, Chart } from "../questions/question.ts";
import { INK, LINE_HEIGHT, TEXT_SIZE } from "./style.ts";
import { type Measure, wrap } from "./text.ts";

export type Charted = Answer & { chart: Chart };

/** Where a plot may draw. It takes the height that it needs, from `top` down. */
export interface Frame {
  left: number;
  top: number;
  width: number;
  measure: Measure;
}

export interface Plot {
  option: Pick<EChartsOption, "grid" | "xAxis" | "yAxis" | "series" | "legend"> & { title?: object[] };
  bottom: number;
  /** What a reader needs to know of the drawing itself. */
  notes: string[];
}

/** Which of an answer's values a bar or a point shows, for a page's tooltips and clicks. */
export interface DrawnValue {
  /** An index in the answer's rows. */
  row: number;
  key: string;
}

export function drawnValues({ rows }: Answer): (row: Row, key: string) => DrawnValue {
  const indexes = new Map(rows.map((row, at) => [row, at]));
  return (row, key) => ({ row: indexes.get(row) as number, key });
}

export const columnOf = ({ columns }: Answer, key: string): AnswerColumn =>
  columns.find((column) => column.key === key) ?? { ...nameColumn(key), type: "count" };

export const minuteText = (time: unknown): string => (time ? `${String(time).slice(0, 16).replace("T", " ")} UTC` : "");

export function labelOf(answer: Answer, row: Row, key: string): string {
  const [column, value] = [columnOf(answer, key), row[key]];
  if (column.type === "time" && value) return minuteText(value);
  return (column.format === "country" && nameOfCountry(String(value))) || cellText(value, column) || "unknown";
}

export const numberAt = (row: Row, key: string | undefined): number | null =>
  key !== undefined && typeof row[key] === "number" ? row[key] : null;

/** The rows of each value of `chart.series`, in the order in which they come. */
export function seriesOf(answer: Charted): [name: string, rows: Row[]][] {
  const { series } = answer.chart;
  const groups = new Map<string, Row[]>();
  for (const row of answer.rows) {
    const name = series ? labelOf(answer, row, series) : "";
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)?.push(row);
  }
  return [...groups];
}

const LEGEND = { key: 26, gap: 24, longestName: 200 };

/** A legend across the top of the frame, for series whose ECharts names are their indexes in `names`. */
export function legendOf(names: readonly string[], frame: Frame): { legend: EChartsOption["legend"]; bottom: number } {
  if (names.length < 2) return { legend: [], bottom: frame.top };
  const texts = names.map((name) => wrap(frame.measure, name, LEGEND.longestName, 1).join());
  const lines: string[][] = [];
  let room = 0;
  for (const [index, text] of texts.entries()) {
    const width = LEGEND.key + 5 + frame.measure(text, TEXT_SIZE) + LEGEND.gap;
    if (width > room) {
      lines.push([]);
      room = frame.width;
    }
    lines.at(-1)?.push(String(index));
    room -= width;
  }
  const step = LINE_HEIGHT + 3;
  const legend = lines.map((data, line) => ({
    data,
    left: frame.left,
    top: frame.top + line * step,
    padding: 0,
    itemWidth: LEGEND.key,
    itemHeight: 10,
    itemGap: LEGEND.gap,
    textStyle: { color: INK, fontSize: TEXT_SIZE },
    formatter: (index: string) => texts[Number(index)] as string,
  }));
  return { legend, bottom: frame.top + lines.length * step + 6 };
}
