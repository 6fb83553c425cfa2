// A question's answer as a chart, a table and notes. Explore and Compare are both made of these.
import type { VNode } from "preact";
import { useContext, useMemo } from "preact/hooks";
import type { Counted, ServedAnswer } from "../../shared/adapters/http/lake-routes.ts";
import { cellWithInterval } from "../../shared/reports/answer-text.ts";
import { captionOf, type Figure, figureOf } from "../../shared/reports/charts/figure.ts";
import type { DrawnValue } from "../../shared/reports/charts/plot.ts";
import { WIDTH } from "../../shared/reports/charts/style.ts";
import { maskedAnswer } from "../../shared/reports/masked-answer.ts";
import type { Narrowing } from "../../shared/reports/narrow.ts";
import type { Note } from "../../shared/reports/notes.ts";
import type { Answer, AnswerColumn } from "../../shared/reports/questions/question.ts";
import type { Row } from "../../shared/storage/lake/values.ts";
import { Chart } from "../charts/chart.tsx";
import { measure, type Picture, selectionOf, svgOf } from "../charts/picture.ts";
import { countryName } from "../format.ts";
import { postsBehind } from "../links.ts";
import { type Mask, useMask } from "../masks.ts";
import { TableDownloads } from "../parts/downloads.tsx";
import { type Cell, type Sheet, Table } from "../parts/table.tsx";
import { CurrentTheme } from "../theme.ts";
import { type Change, go, here, param } from "../view.ts";
import { withOffset } from "../zone.ts";
import { forPage, onValueClick } from "./figure.ts";

export type PageAnswer = ServedAnswer & Counted;

const LONG_LIST = "500";
/** For a question that would otherwise give every row. A timeline that chooses its own periods has fewer. */
export const SHORT_LIST = "250";

/** What a bar or point adds to its row's filter, by the key that it draws. */
function partOf(key: string): Narrowing {
  const [name] = key.split("_share");
  if (name === "positive" || name === "neutral" || name === "negative") return { sentiment: name };
  return name === "vulgar" || name === "swears" || name === "rate" ? { vulgar: "yes" } : {};
}

const textsOf = (notes: readonly Note[], mask: Mask, ...kinds: Note["kind"][]): string[] =>
  notes.filter(({ kind }) => kinds.includes(kind)).map(({ text }) => mask(text));

/** Why an answer has no rows, if so. That may be a finding itself, as when nothing unusual happened. */
export function whyEmpty({ rows, noteDetails }: ServedAnswer, mask: Mask): string | false {
  if (rows.length > 0) return false;
  const reasons = textsOf(noteDetails, mask, "finding", "caution");
  const leftOut = textsOf(noteDetails, mask, "left-out");
  return reasons.length > 0
    ? [...reasons, ...leftOut].join(" ")
    : ["No post here answers this question.", ...leftOut, "Remove a filter or widen the range."].join(" ");
}

function AnswerChart({ served, answer }: { served: PageAnswer; answer: Answer }): VNode {
  const [mask, theme] = [useMask(), useContext(CurrentTheme)];
  const figureAt = useMemo(() => {
    let last: Figure | undefined;
    return (width: number): Figure => {
      if (last?.width !== width) last = figureOf(answer, {}, width, measure);
      return last;
    };
  }, [answer]);
  const title = answer.chart?.title ?? answer.title;

  function open({ row, key }: DrawnValue): void {
    const filter = answer.behind[row];
    const address = filter && postsBehind({ filter }, partOf(key));
    if (address) go(address);
  }

  function picture(): Picture {
    const caption = captionOf(answer, selectionOf(served.filter, mask));
    return { title, svg: svgOf(figureOf(answer, caption, WIDTH, measure)) };
  }

  return (
    <Chart
      label={`A chart: ${title} The table gives the figures.`}
      option={({ width }) => forPage(figureAt(width).option, answer, theme)}
      heightAt={(width) => figureAt(width).height}
      inputs={[answer]}
      listen={onValueClick(answer, open)}
      picture={picture}
    />
  );
}

function cellOf(column: AnswerColumn, row: Row): Cell {
  const { key, type, format, interval } = column;
  const value = row[key];
  if (interval) return cellWithInterval(row, column) || null;
  if (Array.isArray(value)) return value.join(", ");
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "string" && type === "time") return withOffset(value);
  if (typeof value === "string") return format === "country" ? countryName(value) : value;
  return (value as number | null) ?? (format ? "Unknown" : null);
}

function sheetOf({ title, columns, rows, behind }: Answer): Sheet {
  return {
    title,
    columns: columns.map(({ title, type }) => ({ name: title, share: type === "share" })),
    rows: rows.map((row, at) => ({
      href: behind[at] && postsBehind({ filter: behind[at] }),
      cells: columns.map((column) => cellOf(column, row)),
    })),
  };
}

interface Props {
  answer: PageAnswer;
  /** What was asked, for the download of every row. */
  question: string;
  options: Change;
  /** Changes what is drawn or said. The answer is drawn again only when this function is a new one. */
  present?(answer: Answer): Answer;
  /** Whether the table starts folded. */
  isFolded?: boolean;
  /** Whether `limit` in the address gives this answer more rows. */
  followsLimit?: boolean;
}

export function AnswerView({ answer: served, question, options, present, isFolded, followsLimit }: Props): VNode {
  const mask = useMask();
  const answer = useMemo(() => {
    const whole = { ...served, notes: served.noteDetails };
    return maskedAnswer(present?.(whole) ?? whole, mask);
  }, [served, present, mask]);
  const notes = (...kinds: Note["kind"][]): string[] => textsOf(answer.notes, String, ...kinds);
  const hasMore = answer.notes.some(({ kind, remedy }) => kind === "more-rows" && remedy?.option === "limit");
  const table = <Table sheet={sheetOf(answer)} />;
  return (
    <>
      {notes("finding").map((text) => (
        <p key={text}>{text}</p>
      ))}
      {answer.chart && <AnswerChart served={served} answer={answer} />}
      {notes("caution").map((text) => (
        <p key={text} class="notice">
          {text}
        </p>
      ))}
      {isFolded ? (
        <details class="figures">
          <summary>The figures</summary>
          {table}
        </details>
      ) : (
        table
      )}
      <p class="about">{notes("method", "left-out", "more-rows").join(" ")}</p>
      <footer class="wrapping">
        <p class="about">
          {followsLimit && hasMore && param("limit") !== LONG_LIST && (
            <a href={here({ limit: LONG_LIST })}>Show up to {LONG_LIST}</a>
          )}
        </p>
        <TableDownloads question={question} query={{ ...served.filter, ...options }} />
      </footer>
    </>
  );
}
