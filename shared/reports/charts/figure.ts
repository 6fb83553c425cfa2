// An answer's chart as an ECharts option. Nothing here needs Node or loads ECharts, so a page can draw the same figure.
import type { EChartsOption } from "echarts";
import type { Answer } from "../questions/question.ts";
import { barPlot } from "./bars.ts";
import { linePlot } from "./lines.ts";
import type { Frame, Plot } from "./plot.ts";
import { FAINT_INK, FONT, INK } from "./style.ts";
import { type Measure, wrap } from "./text.ts";

/** The words around a plot. A page that has its own heading and notes leaves them out. */
export interface Caption {
  title?: string;
  /** Which posts were selected. */
  subtitle?: string;
  notes?: readonly string[];
}

export interface Figure {
  option: EChartsOption;
  width: number;
  height: number;
}

const MARGIN = 16;

/** The caption of a figure that stands alone. The notes on method are too long for it, and go with the table. */
export const captionOf = ({ title, chart, notes }: Answer, selection: string): Caption => ({
  title: chart?.title ?? title,
  subtitle: selection,
  notes: notes.filter(({ kind }) => kind !== "method").map(({ text }) => text),
});

function plotOf(answer: Answer, frame: Frame): Plot {
  const { chart, rows } = answer;
  if (!chart || rows.length === 0) return { option: {}, bottom: frame.top, notes: ["Nothing was found."] };
  // A further value that no row knows, such as the authors of a table with none, is not drawn.
  const values = chart.values.filter((key, index) => index === 0 || rows.some((row) => typeof row[key] === "number"));
  return (chart.type === "lines" ? linePlot : barPlot)({ ...answer, chart: { ...chart, values } }, frame);
}

export function figureOf(answer: Answer, caption: Caption, width: number, measure: Measure): Figure {
  const inner = width - 2 * MARGIN;
  const texts: object[] = [];
  let top = MARGIN;
  function write(text: string | undefined, fontSize: number, color: string, fontWeight: "bold" | "normal"): void {
    if (!text) return;
    // Widths are measured for the regular weight.
    const lines = wrap(measure, text, inner * (fontWeight === "bold" ? 0.88 : 0.98), 12, fontSize);
    const lineHeight = Math.round(1.3 * fontSize);
    const textStyle = { fontSize, color, fontWeight, lineHeight };
    texts.push({ text: lines.join("\n"), left: MARGIN, top, padding: 0, textStyle });
    top += lines.length * lineHeight + 4;
  }

  write(caption.title, 16, INK, "bold");
  write(caption.subtitle, 12, FAINT_INK, "normal");
  const plot = plotOf(answer, { left: MARGIN, top: texts.length > 0 ? top + 8 : 4, width: inner, measure });
  top = plot.bottom;
  write([...plot.notes, ...(caption.notes ?? [])].join(" "), 11, FAINT_INK, "normal");
  return {
    width,
    height: Math.ceil(top + MARGIN / 2),
    option: {
      ...plot.option,
      title: [...texts, ...(plot.option.title ?? [])],
      animation: false,
      useUTC: true,
      backgroundColor: "#ffffff",
      textStyle: { fontFamily: FONT },
    },
  };
}
