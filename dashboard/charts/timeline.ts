import type { BarSeriesOption, EChartsOption, LineSeriesOption } from "echarts";
import type { Column, Figures } from "../../shared/reports/overview/columns.ts";
import type { Interval } from "../../shared/reports/overview/intervals.ts";
import { capitalised, clock, day, duration, exact, FEWEST, month, percent, period, ratio, short } from "../format.ts";
import { scored } from "../parts/totals.tsx";
import { colour } from "../theme.ts";
import { onClock, zoneName } from "../zone.ts";
import { tip } from "./chart.tsx";
import { type Mark, marksSeries } from "./marks.ts";
import { isSmall, vulgarShares } from "./swearing-line.ts";

export const MOODS = ["negative", "neutral", "positive"] as const;

export const PARTIAL = {
  unfinished: "Still being counted",
  interrupted: "A stream was down for part of it",
  expired: "Part of it has expired",
  cut: "Cut short by the range",
} as const;

export const GAPS = {
  recorded: "The stream was down",
  expired: "No posts are kept",
  inferred: "No posts were collected",
} as const;

const lengthOf = ({ since, until }: Column): number => Date.parse(until) - Date.parse(since);
const figuresOf = (column: Column): Figures | undefined => ("gap" in column ? undefined : column.figures);

/** A column for each place on the axis. A gap takes its true width, or a short break where that would crowd out the posts. */
export function placesOf(columns: readonly Column[]): Column[] {
  const periods = columns.filter(figuresOf);
  const unit = Math.max(...periods.map(lengthOf));
  const widest = Math.ceil(periods.length / Math.max(12, 3 * (columns.length - periods.length)));
  return columns.flatMap((column) =>
    Array<Column>("gap" in column ? Math.max(1, Math.min(widest, Math.round(lengthOf(column) / unit))) : 1).fill(
      column,
    ),
  );
}

/** Labels that fit: first where collection resumes, then at round times. The date is given wherever it changes. */
function axisLabels(places: readonly Column[], interval: Interval, width: number): Map<number, string> {
  const room = (78 * places.length) / width;
  const roundness = (at: number): number => {
    const since = `${onClock((places[at] as Column).since)}Z`;
    if (at === 0 || !figuresOf(places[at - 1] as Column)) return 100;
    if (interval === "month") return [3, 6, 12].filter((step) => (Number(since.slice(5, 7)) - 1) % step === 0).length;
    if (interval === "day") return [7, 14, 99].filter((step) => (Number(since.slice(8, 10)) - 1) % step === 0).length;
    return [0.5, 1, 5, 15, 30, 60, 180, 360, 720, 1440].filter((step) => Date.parse(since) % (step * 60_000) === 0)
      .length;
  };
  const chosen: number[] = [];
  const candidates = [...places.keys()].filter((at) => figuresOf(places[at] as Column));
  const ranks = new Map(candidates.map((at) => [at, roundness(at)]));
  for (const at of candidates.sort((a, b) => (ranks.get(b) ?? 0) - (ranks.get(a) ?? 0))) {
    if (chosen.every((other) => Math.abs(other - at) >= room)) chosen.push(at);
  }
  let lastDay = "";
  return new Map(
    chosen
      .sort((a, b) => a - b)
      .map((at) => {
        const { since } = places[at] as Column;
        if (interval === "month" || interval === "day") return [at, (interval === "day" ? day : month)(since)];
        const label = day(since) === lastDay ? clock(since) : `${clock(since)}\n${day(since)}`;
        lastDay = day(since);
        return [at, label];
      }),
  );
}

function describe(column: Column): HTMLElement {
  const title = `${period(column.since, column.until)} ${zoneName()}`;
  if ("gap" in column) return tip(title, [[`${GAPS[column.gap]} for ${duration(lengthOf(column))}`]]);
  const { figures, partial } = column;
  return tip(title, [
    ["Posts", exact(figures.posts)],
    ...MOODS.toReversed().map((mood) => [capitalised(mood), exact(figures[mood])] as const),
    ["Vulgar", `${percent(ratio(figures.vulgar, figures.checked))} of ${exact(figures.checked)}`],
    ...(partial ? [[PARTIAL[partial]] as const] : []),
  ]);
}

function hatching(): HTMLCanvasElement {
  const tile = Object.assign(document.createElement("canvas"), { width: 8, height: 8 });
  const pen = tile.getContext("2d") as CanvasRenderingContext2D;
  pen.strokeStyle = colour("line");
  pen.stroke(new Path2D("M0 8L8 0"));
  return tile;
}

/** Posts by mood as bars, and under them the share of vulgar posts. */
export function timelineOption(
  places: readonly Column[],
  interval: Interval,
  width: number,
  marks: readonly Mark[] = [],
): EChartsOption {
  const labels = axisLabels(places, interval, width - 70);
  const text = { color: colour("soft"), fontSize: 11 };
  const sides = { left: 40, right: 24 };

  const bars = (tone: string, count: (figures: Figures) => number): BarSeriesOption => ({
    type: "bar",
    stack: "posts",
    color: colour(tone),
    barCategoryGap: places.length > width / 4 ? "0%" : "18%",
    barMaxWidth: 64,
    emphasis: { disabled: true },
    data: places.map((column) =>
      "gap" in column ? "-" : { value: count(column.figures), itemStyle: { opacity: column.partial ? 0.45 : 1 } },
    ),
  });
  const figures = places.map(figuresOf);
  const shares = vulgarShares(figures);
  // The marks' words go between the plot and the name of its axis.
  const headroom = marks.length > 0 ? 14 : 0;
  const line: LineSeriesOption = {
    type: "line",
    xAxisIndex: 1,
    yAxisIndex: 1,
    color: colour("swear"),
    lineStyle: { width: 1.5 },
    areaStyle: { opacity: 0.12 },
    symbol: "circle",
    showAllSymbol: true,
    // A point with no neighbour has no line to show it.
    symbolSize: (_, { dataIndex: at }) => (shares[at - 1] === undefined && shares[at + 1] === undefined ? 5 : 0),
    data: shares.map((share) => share ?? "-"),
  };
  // Gaps are shaded on an axis of plain numbers, on which a place's edges are whole.
  const shading = (axis: number): LineSeriesOption => ({
    type: "line",
    xAxisIndex: 2 + axis,
    yAxisIndex: axis,
    markArea: {
      silent: true,
      itemStyle: { color: { image: hatching(), repeat: "repeat" } },
      label: {
        ...text,
        show: axis === 0,
        position: "inside",
        rotate: 90,
        backgroundColor: colour("card"),
        padding: [1, 4],
      },
      data: [...new Set(places)]
        .filter((column) => "gap" in column)
        .map((gap) => {
          const [from, to] = [places.indexOf(gap), places.lastIndexOf(gap) + 1];
          const name = ((to - from) * width) / places.length > 20 ? `gap of ${duration(lengthOf(gap))}` : "";
          return [{ xAxis: from, name }, { xAxis: to }];
        }),
    },
  });

  return {
    grid: [
      { ...sides, top: 24 + headroom, bottom: "41%", outerBoundsMode: "none" },
      { ...sides, top: "72%", bottom: 36, outerBoundsMode: "none" },
    ],
    axisPointer: { link: [{ xAxisIndex: [0, 1] }] },
    tooltip: {
      trigger: "axis",
      axisPointer: { type: "line", lineStyle: { color: colour("soft") } },
      formatter: (items) => describe(places[[items].flat()[0]?.dataIndex ?? 0] as Column),
    },
    brush: { xAxisIndex: [0, 1], brushStyle: { color: `${colour("plain")}33`, borderWidth: 0 }, toolbox: [] },
    xAxis: [
      ...[0, 1].map((gridIndex) => ({
        type: "category" as const,
        gridIndex,
        data: [...places.keys()],
        axisLine: { lineStyle: { color: colour("line") } },
        axisTick: { show: gridIndex === 1, alignWithLabel: true, interval: (at: number) => labels.has(at) },
        axisLabel: {
          ...text,
          show: gridIndex === 1,
          lineHeight: 14,
          interval: (at: number) => labels.has(at),
          formatter: (at: string) => labels.get(Number(at)) ?? "",
        },
      })),
      ...[0, 1].map((gridIndex) => ({
        type: "value" as const,
        gridIndex,
        min: 0,
        max: places.length,
        show: false,
        axisPointer: { show: false, triggerTooltip: false },
      })),
    ],
    yAxis: [
      { name: "Posts", splitNumber: 4, minInterval: 1, format: short },
      {
        name: figures.some(isSmall)
          ? `Vulgar share (periods of under ${FEWEST} pooled)`
          : "Vulgar share of checked posts",
        splitNumber: 2,
        format: (share: number) => `${+(share * 100).toFixed(1)}%`,
      },
    ].map(({ format, ...axis }, gridIndex) => ({
      ...axis,
      gridIndex,
      axisLine: { show: false },
      axisTick: { show: false },
      nameGap: gridIndex === 0 ? 10 + headroom : 10,
      nameMoveOverlap: false,
      nameTextStyle: { ...text, align: "left" as const },
      axisLabel: { ...text, formatter: format },
      splitLine: { lineStyle: { color: colour("line"), type: "dotted" as const } },
    })),
    series: [
      ...MOODS.map((mood) => bars(mood, (figures) => figures[mood])),
      bars("unscored", (figures) => figures.posts - scored(figures)),
      line,
      shading(0),
      shading(1),
      marksSeries(marks, places, { width: width - sides.left - sides.right, xAxisIndex: 2 }),
    ],
  };
}
