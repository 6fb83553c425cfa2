// The stored labels, as they stand now.
import type { LabelDescription } from "../model/labels.ts";
import type { StoredLabel } from "../storage/lake/label-files.ts";
import type { Lake } from "../storage/lake/reader.ts";
import { sum } from "../util/numbers.ts";
import { fieldsOfLabel } from "./label-fields.ts";
import type { Selection } from "./selection.ts";
import { conditionsOf } from "./selection-text.ts";

export interface LabelSummary extends Omit<LabelDescription, "values"> {
  /** How many of the posts have it now, and how many do not. */
  labelled: number;
  unlabelled: number;
  /** Largest first. */
  values: { value: string; posts: number }[];
}

const EVERY_POST = { where: "true", parameters: {} };

export async function summariseLabel(
  lake: Lake,
  label: StoredLabel,
  { where, parameters }: Pick<Selection, "where" | "parameters"> = EVERY_POST,
): Promise<LabelSummary> {
  const [field] = await fieldsOfLabel(lake, label);
  const counts = await lake.rows<{ value: string | null; posts: number }>(
    `SELECT ${field?.value} AS value, count(*) AS posts FROM revisions WHERE ${where} GROUP BY 1 ORDER BY 2 DESC, 1`,
    parameters,
  );
  const values = counts.flatMap(({ value, posts }) => (value === null ? [] : { value, posts }));
  const labelled = sum(values.map(({ posts }) => posts));
  return { ...label.description, labelled, unlabelled: sum(counts.map(({ posts }) => posts)) - labelled, values };
}

export async function summariseLabels(lake: Lake, selection?: Selection): Promise<LabelSummary[]> {
  const summaries: LabelSummary[] = [];
  for (const label of lake.labels.all) summaries.push(await summariseLabel(lake, label, selection));
  return summaries;
}

export const pairsText = (values: Record<string, string | number | boolean> = {}): string =>
  Object.entries(values)
    .map(
      ([name, value]) =>
        `${name} ${typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(3)) : value}`,
    )
    .join(", ");

/** How a label was made, as titles and texts. */
export function factsOf(label: LabelSummary): [title: string, text: string][] {
  const { command, madeAt, filter, method, model = "", settings, figures, classes = [] } = label;
  const selection = [...conditionsOf(filter), ...(filter.limit ? [`a random ${filter.limit} of them`] : [])];
  const facts: [string, string][] = [
    ["Made by", `tattletale ${command}, on ${madeAt.slice(0, 10)} at ${madeAt.slice(11, 16)} UTC`],
    ["Selection", selection.join("; ") || "all posts"],
    ["Method", method],
    ["Model", model],
    ["Settings", pairsText(settings)],
    ["Figures", pairsText(figures)],
    ["Classes", classes.join(", ")],
  ];
  return facts.filter(([, text]) => text !== "");
}
