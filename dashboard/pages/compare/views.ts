// How Compare draws the answers to its questions.
import { methodNote } from "../../../shared/reports/notes.ts";
import { MOOD_CHART } from "../../../shared/reports/questions/mood-chart.ts";
import type { Answer, Chart } from "../../../shared/reports/questions/question.ts";
import { capitalised, FEWEST } from "../../format.ts";

type View = (answer: Answer) => Answer;

const SIZES: Chart = { type: "bars", category: "group", values: ["posts"] };

const fieldOf = ({ columns }: Answer): string => columns[0]?.title.toLowerCase() ?? "group";

/** A breakdown's finding is about mood, and stands with that chart. A learnt label's sizes are drawn corrected. */
export const asVolume: View = (answer) => {
  const isCorrected = answer.chart?.values[0] === "corrected_share";
  return {
    ...answer,
    columns: answer.columns.filter(({ key, type }) => type !== "share" || key === "corrected_share"),
    notes: answer.notes.filter(({ kind, values }) =>
      kind === "method" ? isCorrected : kind !== "finding" && (kind !== "caution" || values || isCorrected),
    ),
    chart: { ...(isCorrected && answer.chart ? answer.chart : SIZES), title: `Posts by ${fieldOf(answer)}` },
  };
};

export const asMood: View = (answer) => ({ ...answer, chart: { ...MOOD_CHART, title: `Mood by ${fieldOf(answer)}` } });

/** Draws a timeline's groups by their share of one mood, in place of their posts. */
const asShareOf =
  (mood: "positive" | "negative"): View =>
  (answer) => {
    const key = `${mood}_share`;
    const rows = answer.rows.map((row) => {
      const scored = Number(row.positive) + Number(row.neutral) + Number(row.negative);
      return { ...row, [key]: scored >= FEWEST ? Number(row[mood]) / scored : null };
    });
    const title = `${capitalised(mood)} share`;
    const text = `Shares are of scored posts. A line breaks where its group has under ${FEWEST} of them in a period.`;
    const isDrawn = rows.some((row) => typeof row[key] === "number");
    return {
      ...answer,
      rows,
      columns: [...answer.columns, { key, title, type: "share" }],
      notes: [
        isDrawn
          ? { ...methodNote(text), kind: "left-out" }
          : { kind: "caution", text: `No group has ${FEWEST} scored posts in any period. Choose longer periods.` },
        ...answer.notes,
      ],
      chart: isDrawn && answer.chart ? { ...answer.chart, title: `${title} over time`, values: [key] } : null,
    };
  };

export const LINES: readonly { name?: string; label: string; present?: View }[] = [
  { label: "Posts" },
  { name: "negative", label: "Negative share", present: asShareOf("negative") },
  { name: "positive", label: "Positive share", present: asShareOf("positive") },
];
