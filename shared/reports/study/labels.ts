// The labels of a report's posts, and the sentences of its methods that say how they were made.
import type { Lake } from "../../storage/lake/reader.ts";
import { plural } from "../../util/numbers.ts";
import { labelFieldNamed } from "../label-fields.ts";
import { type LabelSummary, pairsText, summariseLabels } from "../labels.ts";
import { figure } from "../notes.ts";
import type { Selection } from "../selection.ts";

export interface StudyLabel extends LabelSummary {
  /** Whether the report groups, selects or checks by it. */
  isUsed: boolean;
}

/** `fields` are all those that the report was given, as typed. */
export async function labelsOfStudy(
  lake: Lake,
  selection: Selection,
  fields: readonly string[],
): Promise<StudyLabel[]> {
  const used = new Set<string | undefined>();
  for (const typed of fields) used.add((await labelFieldNamed(lake, typed))?.label.name);
  return (await summariseLabels(lake, selection))
    .map((label) => ({ ...label, isUsed: used.has(label.name) }))
    .filter(({ isUsed, labelled }) => isUsed || labelled > 0);
}

function sentencesOf({ name, command, madeAt, method, model, figures, labelled, unlabelled }: StudyLabel): string[] {
  const withModel = model && !method.includes(model) ? ` and the model ${model}` : "";
  const lacking = unlabelled > 0 ? `; ${figure(unlabelled)} of the selected posts had none` : "";
  return [
    `The label "${name}" was given to ${plural(labelled, "post")} on ${madeAt.slice(0, 10)}, with its command "${command}"${withModel}${lacking}.`,
    method,
    ...(pairsText(figures) ? [`Its figures were: ${pairsText(figures)}.`] : []),
  ];
}

export const labelSentences = ({ labels }: { labels: readonly StudyLabel[] }): string[] =>
  labels.filter(({ isUsed }) => isUsed).flatMap(sentencesOf);
