// Numbered spans on the time chart, such as spikes, with their words above them.
import type { LineSeriesOption } from "echarts";
import type { Column } from "../../shared/reports/overview/columns.ts";
import { colour } from "../theme.ts";

export interface Mark {
  since: string;
  until: string;
  /** Most telling first. */
  words: readonly string[];
}

const FONT_SIZE = 11;
const MOST_WORDS = 3;
const SPACING = 8;

/** The places on the axis that each mark touches. Marks that start in one place share it, with the words of the first. */
function spansOf(marks: readonly Mark[], places: readonly Column[]) {
  const spans: { from: number; to: number; number: string; words: readonly string[] }[] = [];
  for (const [at, { since, until, words }] of marks.entries()) {
    const touches = (place: Column): boolean =>
      "figures" in place && Date.parse(place.since) < Date.parse(until) && Date.parse(place.until) > Date.parse(since);
    const [from, to] = [places.findIndex(touches), places.findLastIndex(touches) + 1];
    const last = spans.at(-1);
    if (from < 0) continue;
    if (last?.from === from) Object.assign(last, { to: Math.max(last.to, to), number: `${last.number}, ${at + 1}` });
    else spans.push({ from, to, number: `${at + 1}`, words });
  }
  return spans;
}

/** `marks` are in order of time, and `width` is the plot's. It is drawn on `xAxisIndex`, on which a place's edges are whole. */
export function marksSeries(
  marks: readonly Mark[],
  places: readonly Column[],
  { width, xAxisIndex }: { width: number; xAxisIndex: number },
): LineSeriesOption {
  const pen = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  pen.font = `bold ${FONT_SIZE}px ${getComputedStyle(document.body).fontFamily}`;
  const pixelOf = (place: number): number => (place * width) / places.length;
  const spans = spansOf(marks, places);
  let taken = -SPACING;
  return {
    type: "line",
    xAxisIndex,
    markArea: {
      silent: true,
      itemStyle: { color: colour("plain"), opacity: 0.14 },
      data: spans.map(({ from, to, number, words }, at) => {
        const next = spans[at + 1];
        // A label starts at its span, or further left if that gives its words room. It never covers another.
        const [start, end] = [taken + SPACING, next ? pixelOf(next.from) - SPACING : width];
        const labels = words.slice(0, MOST_WORDS).map((_, last) => `${number} ${words.slice(0, last + 1).join(", ")}`);
        const text = labels.findLast((label) => pen.measureText(label).width <= end - start) ?? number;
        const length = pen.measureText(text).width;
        const left = Math.max(start, Math.min(pixelOf(from), end - length));
        taken = left + length;
        const label = {
          // As a function's result, the text is not read as a template.
          formatter: () => text,
          position: [left - pixelOf(from), -FONT_SIZE - 4] as [number, number],
          color: colour("plain"),
          opacity: 1,
          fontSize: FONT_SIZE,
          fontWeight: "bold" as const,
        };
        return [{ xAxis: from, label }, { xAxis: to }];
      }),
    },
  };
}
