// Labels as fields: `NAME`, `NAME.CLASS` for each class that is scored by itself, and `.score` after either.
import { type LabelDescription, SCORE_SUFFIX } from "../model/labels.ts";
import type { StoredLabel } from "../storage/lake/label-files.ts";
import type { Lake } from "../storage/lake/reader.ts";
import { InputError, UsageError } from "../util/errors.ts";
import { comparableName } from "./own-columns.ts";

export interface LabelField {
  name: string;
  /** SQL on the `revisions` view for a post's value as text, or NULL if it has none. */
  value: string;
  /** The same for its score, as a number. */
  score: string;
  /** The same for the JSON that its command keeps with a row. */
  detail: string;
  /** Which of the label's fields this is. */
  part: "value" | "class" | "score";
  label: LabelDescription;
}

export const fieldNamesOf = ({ name, classes = [] }: LabelDescription): string[] =>
  [name, ...classes.map((each) => `${name}.${each}`)].flatMap((each) => [each, each + SCORE_SUFFIX]);

export const isLabelField = ({ labels }: Lake, typed: string): boolean =>
  labels.all.some(({ description }) => fieldNamesOf(description).map(comparableName).includes(comparableName(typed)));

/** Throws if the label's file cannot be read. */
export function labelNamed({ labels }: Lake, typed: string): StoredLabel | undefined {
  const name = comparableName(typed);
  const unreadable = labels.unreadable.find(({ label }) => label === name);
  if (unreadable) throw new InputError(unreadable.problem);
  return labels.all.find(({ description }) => comparableName(description.name) === name);
}

/** A sentence for a message about a name that was not found. */
export const listLabels = ({ labels: { all } }: Lake): string =>
  all.length === 0
    ? "There are no labels."
    : `The labels are ${all.flatMap(({ description }) => fieldNamesOf(description).filter((name) => !name.endsWith(SCORE_SUFFIX))).join(", ")}.`;

/** For an option that takes only a label. */
export function findLabel(lake: Lake, typed: string): StoredLabel {
  const label = labelNamed(lake, typed);
  if (!label) throw new UsageError(`There is no label "${typed}". ${listLabels(lake)}`);
  return label;
}

/** Joins the label to `revisions`, and gives all its fields. */
export async function fieldsOfLabel(lake: Lake, stored: StoredLabel): Promise<LabelField[]> {
  const label = stored.description;
  return (await lake.labels.join(stored)).flatMap(({ name, isClass, value, score, detail }): LabelField[] => [
    { name, value, score, detail, part: isClass ? "class" : "value", label },
    { name: name + SCORE_SUFFIX, value: `${score}::VARCHAR`, score, detail, part: "score", label },
  ]);
}

export async function labelFieldNamed(lake: Lake, typed: string): Promise<LabelField | undefined> {
  const label = labelNamed(lake, typed.split(".")[0] as string);
  return label && (await fieldsOfLabel(lake, label)).find(({ name }) => comparableName(name) === comparableName(typed));
}
