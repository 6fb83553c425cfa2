import type { ECharts, ElementEvent } from "echarts/core";
import type { VNode } from "preact";
import type { FilterText } from "../../shared/reports/filter.ts";
import { type Column, NO_FIGURES } from "../../shared/reports/overview/columns.ts";
import { type Interval, iso, LENGTHS } from "../../shared/reports/overview/intervals.ts";
import type { Timeline } from "../../shared/reports/overview/series.ts";
import { periodAt } from "../../shared/reports/periods.ts";
import type { Fetched } from "../api.ts";
import { Chart } from "../charts/chart.tsx";
import type { Mark } from "../charts/marks.ts";
import { GAPS, MOODS, PARTIAL, placesOf, timelineOption } from "../charts/timeline.ts";
import { capitalised, counted, period, short } from "../format.ts";
import { postsBehind } from "../links.ts";
import { go, here, param } from "../view.ts";
import { withOffset, zone, zoneName } from "../zone.ts";
import { Choice } from "./choice.tsx";
import { Legend } from "./legend.tsx";
import { Panel } from "./panel.tsx";
import { over } from "./range.tsx";
import { OpenTable, type Sheet } from "./table.tsx";

const INTERVAL_NAMES = { "10s": "10 s", minute: "Minute", hour: "Hour", day: "Day", month: "Month" } as const;
const COUNTS = ["posts", "positive", "neutral", "negative", "checked", "vulgar", "swears"] as const;
const MOST_STRETCHES = 8;
/** In periods. */
const LONGEST_LISTED_GAP = 400;

/** On a touch screen a tap shows a bar's figures and a drag scrolls the page, so neither zooms. */
const isTouchScreen = matchMedia("(pointer: coarse)").matches;

interface Answer {
  filter: FilterText;
  timeline: Timeline;
}

interface Span {
  since: string;
  until: string;
}

/** The runs of periods between gaps. */
function stretchesOf(columns: readonly Column[]): (Span & { posts: number })[] {
  const stretches: (Span & { posts: number })[] = [];
  for (const column of columns) {
    if ("gap" in column) continue;
    const { since, until, figures } = column;
    const last = stretches.at(-1);
    if (last?.until === since) Object.assign(last, { until, posts: last.posts + figures.posts });
    else stretches.push({ since, until, posts: figures.posts });
  }
  return stretches;
}

/** A gap as one column for each of its periods, as `ask timeline` has it, unless they are very many. */
function periodsIn(gap: Column, interval: Interval): Column[] {
  const [since, until] = [Date.parse(gap.since), Date.parse(gap.until)];
  if (until - since > LONGEST_LISTED_GAP * LENGTHS[interval]) return [gap];
  const periods: Column[] = [];
  for (let start = since, end = since; start < until; start = end) {
    end = Math.min(periodAt(interval, start, zone()).until, until);
    periods.push({ ...gap, since: iso(start), until: iso(end) });
  }
  return periods;
}

function sheetOf(answer: Answer): Sheet {
  const { columns, interval } = answer.timeline;
  return {
    title: "Posts over time",
    columns: ["since", "until", ...COUNTS, "note"].map((name) => ({ name })),
    // Worked out only when the table is opened.
    get rows() {
      return columns
        .flatMap((column) => ("gap" in column ? periodsIn(column, interval) : column))
        .map((column) => {
          const { since, until } = column;
          const [figures, note] =
            "gap" in column
              ? [NO_FIGURES, GAPS[column.gap]]
              : [column.figures, column.partial ? PARTIAL[column.partial] : ""];
          return {
            href: postsBehind(answer, { since, until }) ?? over({ since, until }),
            cells: [withOffset(since), withOffset(until), ...COUNTS.map((name) => figures[name]), note],
          };
        });
    },
  };
}

function listenForZoom(chart: ECharts, places: readonly Column[]): () => void {
  if (isTouchScreen) return () => undefined;
  const zoom = (from: number, to: number): void => {
    const picked = places.slice(Math.max(0, from), to + 1).filter((column) => "figures" in column);
    const [first, last] = [picked[0], picked.at(-1)];
    // At the chosen interval, one bar would open into itself.
    if (first && last)
      go(over({ since: first.since, until: last.until, ...(first === last && { interval: undefined }) }));
  };
  const clicked = ({ offsetX, offsetY }: ElementEvent): void => {
    if (!chart.containPixel("grid", [offsetX, offsetY])) return;
    const at = chart.convertFromPixel({ xAxisIndex: 0 }, offsetX);
    zoom(at, at);
  };
  chart.dispatchAction({ type: "takeGlobalCursor", key: "brush", brushOption: { brushType: "lineX" } });
  chart.on("brushEnd", (event) => {
    const range = (event as { areas: { coordRange: [number, number] }[] }).areas[0]?.coordRange;
    chart.dispatchAction({ type: "brush", areas: [] });
    if (range) zoom(...range);
  });
  chart.getZr().on("click", clicked);
  return () => {
    if (!chart.isDisposed()) chart.off("brushEnd").getZr().off("click", clicked);
  };
}

function Drawing({ answer, marks }: { answer: Answer; marks?: readonly Mark[] }): VNode {
  const { timeline } = answer;
  const { columns, interval } = timeline;
  const places = placesOf(columns);
  const stretches = stretchesOf(columns);
  const partial = columns.some((column) => "partial" in column);
  return (
    <>
      <Chart
        label="Posts by mood, and the share of vulgar posts, over time. The Table button gives the figures."
        option={({ width }) => timelineOption(places, interval, width, marks)}
        // Drawing again ends a drag, so marks that have not changed must not cause it.
        inputs={[timeline, JSON.stringify(marks)]}
        listen={(chart) => listenForZoom(chart, places)}
      />
      {stretches.length > 1 && stretches.length <= MOST_STRETCHES && (
        <nav class="row stretches" aria-label="Stretches of collection">
          <span class="about">Collected in {stretches.length} stretches:</span>
          {stretches.map(({ since, until, posts }) => (
            <a key={since} class="chip" href={over({ since, until })} title={counted(posts, "post")}>
              {period(since, until)} <span class="about">· {short(posts)}</span>
            </a>
          ))}
        </nav>
      )}
      <footer>
        <Legend
          keys={[...MOODS.toReversed().map((mood) => [capitalised(mood), mood] as const), ["Not scored", "unscored"]]}
        >
          {!!marks?.length && <span>Numbered bands are spikes.</span>}
          {partial && <span>Pale bars are incomplete.</span>}
        </Legend>
        <OpenTable label="Table" sheet={sheetOf(answer)} />
      </footer>
    </>
  );
}

export function TimelinePanel({ answer, marks }: { answer: Fetched<Answer>; marks?: readonly Mark[] }): VNode {
  const chosen = param("interval");
  const { interval: used, precision } = answer.data?.timeline ?? {};
  const options = [
    { label: "Auto", href: here({ interval: undefined }), chosen: !chosen },
    ...Object.entries(INTERVAL_NAMES).map(([interval, label]) => ({
      label,
      href: here({ interval }),
      chosen: interval === chosen,
    })),
  ];
  const bar = used && `One bar is ${used === "10s" ? "10 seconds" : `one ${used}`}, in ${zoneName()}.`;
  const whyNot = precision ? "The posts' times are no finer." : "Narrow the range for finer bars.";
  const hint = chosen && chosen !== used ? whyNot : isTouchScreen ? "" : "Drag to zoom in.";
  return (
    <Panel
      title="Volume, mood and swearing over time"
      about={bar && `${bar} ${hint}`}
      tools={<Choice label="Interval" options={options} />}
      size="chart"
      wide
      answer={answer}
      empty={({ timeline }) => timeline.columns.length === 0 && "No posts with a date here. Try a wider range."}
    >
      {(data) => <Drawing answer={data} marks={marks} />}
    </Panel>
  );
}

/** The times that an answer covers: the range that was asked for, or else where the posts are. */
export function shownBy(data: { range: Partial<Span>; timeline: Timeline } | undefined): Partial<Span> {
  const columns = data?.timeline.columns;
  return { since: data?.range.since ?? columns?.[0]?.since, until: data?.range.until ?? columns?.at(-1)?.until };
}
