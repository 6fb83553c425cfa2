// Which questions a report asks, and in what order.
import type { Gap } from "../../storage/bookkeeping/gaps.ts";
import type { Lake } from "../../storage/lake/reader.ts";
import { flagOf } from "../../util/errors.ts";
import { isOnAnalysers } from "../analyser-versions.ts";
import { type FilterText, filterTextOf } from "../filter.ts";
import type { Note } from "../notes.ts";
import { MOOD_CHART } from "../questions/mood-chart.ts";
import type { Answer } from "../questions/question.ts";
import { prepareQuestion } from "../questions.ts";
import type { Totals } from "./totals.ts";

export interface StudyRequest extends FilterText {
  /** The field whose groups are compared. */
  by?: string;
  /** A field whose shares in those groups are compared too. */
  split?: string;
  /** The user's own labels, to check the mood against, and what they mean. */
  column?: string;
  labels?: string;
}

export interface Finding {
  question: string;
  /** Gives the same answer. */
  command: string;
  answer: Answer;
}

interface Planned {
  question: string;
  options?: Record<string, string | undefined>;
  title?: string;
  /** For a question to which no rows is an answer worth giving. */
  keepsEmpty?: true;
  present?(answer: Answer): Answer;
}

/** The user did not name the field, so need not be told that it hides a column of theirs. */
const notesOnPosts = ({ notes }: Answer): Note[] => notes.filter(({ values }) => !values?.column);

/** A list of the largest groups is about their sizes, so what is said of comparing their moods is dropped. */
const asTopList = (answer: Answer): Answer => ({
  ...answer,
  notes: notesOnPosts(answer).filter(({ kind, values }) => kind !== "finding" && (kind !== "caution" || values)),
  chart: { type: "bars", category: "group", values: ["posts"] },
});

/** The finding above the chart is about mood, so that is drawn, however few of a group's posts have one. */
const asMoods = (answer: Answer): Answer =>
  answer.rows.some(({ scored }) => scored) ? { ...answer, chart: MOOD_CHART } : answer;

/** With one source, its row is the whole selection. */
const asWhole = (answer: Answer): Answer => ({
  ...asMoods(answer),
  notes: notesOnPosts(answer),
  rows: answer.rows.length === 1 ? [{ ...answer.rows[0], group: "all posts" }] : answer.rows,
});

function plan({ by, split, column, labels }: StudyRequest, totals: Totals): Planned[] {
  const top = (field: string, title: string): Planned | false =>
    field !== by?.toLowerCase() && {
      question: "breakdown",
      options: { by: field, limit: "10" },
      title,
      present: asTopList,
    };
  const planned: (Planned | false | "" | undefined)[] = [
    totals.scored > 0 && {
      question: "breakdown",
      options: { by: "source" },
      title: "In what mood are the posts?",
      present: asWhole,
    },
    by && { question: "breakdown", options: { by }, keepsEmpty: true, present: asMoods },
    by && split && { question: "breakdown", options: { by, split }, keepsEmpty: true },
    by &&
      totals.vulgar > 0 && {
        question: "breakdown",
        options: { by, rank: "vulgar" },
        title: "Which groups swear most?",
      },
    { question: "keywords", options: by ? { by, limit: "10", groups: "12" } : {}, keepsEmpty: true },
    top("hashtag", "Which hashtags are used most?"),
    top("domain", "Which sites are linked most?"),
    totals.dated > 0 && { question: "timeline" },
    totals.dated > 0 && by && { question: "timeline", options: { split: by } },
    totals.dated > 0 && { question: "spikes", keepsEmpty: true },
    totals.authors > 1 && top("author", "Who posts most?"),
    { question: "copies", options: { limit: "10" }, keepsEmpty: true },
    top("country", "Where are the posts from?"),
    column && { question: "agreement", options: { column, labels }, keepsEmpty: true },
  ];
  return planned.filter((each) => typeof each === "object");
}

const shellWord = (text: string): string =>
  /^[\w.,:=/+@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

function commandFor(question: string, options: Record<string, string | readonly string[] | undefined>): string {
  const words = Object.entries(options).flatMap(([name, values]) =>
    [values ?? []].flat().flatMap((value) => [flagOf(name), shellWord(value)]),
  );
  return ["tattletale ask", question, ...words].join(" ");
}

export async function gatherFindings(
  lake: Lake,
  request: StudyRequest,
  totals: Totals,
  gaps: readonly Gap[],
  onQuestion: (question: string) => void,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  const planned = plan(request, totals);
  for (const [index, { question, options, title, keepsEmpty, present }] of planned.entries()) {
    onQuestion(`${index + 1} of ${planned.length}: ${question}`);
    const asked = { ...options, ...filterTextOf(request) };
    const answer = await lake.holdOnlyDuring(() => prepareQuestion(question, asked)(lake, gaps));
    if (answer.rows.length === 0 && !keepsEmpty) continue;
    // The report says these once, at its top.
    answer.notes = answer.notes.filter((note) => !isOnAnalysers(note));
    findings.push({
      question,
      command: commandFor(question, asked),
      answer: { ...(present?.(answer) ?? answer), title: title ?? answer.chart?.title ?? answer.title },
    });
  }
  return findings;
}
