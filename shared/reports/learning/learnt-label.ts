// What `learn` stores beside a label's values, and how a question reads it.
import type { LabelDescription } from "../../model/labels.ts";
import type { LabelField } from "../label-fields.ts";
import type { Note } from "../notes.ts";

export const LEARN_COMMAND = "learn";

/** In the label's description. */
export interface LearntDetails {
  /** The user's column that has the codes. */
  column: string;
  isWeak: boolean;
}

/** In the row of each coded post, whose value is its own code. Other rows have none. */
export interface CodedDetail {
  /** What a model said that had seen neither the post nor a copy of it. Missing if the post was not learnt from. */
  heldOut?: string;
  /** What it would have been labelled if it had not been coded. */
  asIfUncoded: string;
  /** It was coded because `export --unsure` gave it, so it is no part of a random sample. */
  isChosen: boolean;
}

/** A learnt label's field, with SQL on the `revisions` view for each part of a `CodedDetail`. */
export interface LearntLabel extends LearntDetails, Pick<LabelField, "name" | "value" | "score" | "label"> {
  isCoded: string;
  isChosen: string;
  /** For an uncoded post, these two are its value. */
  heldOut: string;
  asIfUncoded: string;
}

export const learntDetailsOf = ({ command, details }: LabelDescription): LearntDetails | undefined =>
  command === LEARN_COMMAND ? (details as LearntDetails) : undefined;

/** Undefined for any field but the value of a label that `learn` made. */
export function learntLabelOf(field: Partial<LabelField>): LearntLabel | undefined {
  const details = field.part === "value" && field.label && learntDetailsOf(field.label);
  if (!details) return undefined;
  const { name, value, score, label, detail } = field as LabelField;
  const part = (key: keyof CodedDetail): string => `json_extract_string(${detail}, '/${key}')`;
  return {
    ...details,
    name,
    value,
    score,
    label,
    isCoded: `(${detail} IS NOT NULL)`,
    isChosen: `coalesce(${part("isChosen")} = 'true', false)`,
    heldOut: `if(${detail} IS NULL, ${value}, ${part("heldOut")})`,
    asIfUncoded: `coalesce(${part("asIfUncoded")}, ${value})`,
  };
}

/** For any answer that uses the label. */
export function notesOnLearning(label: LabelDescription): Note[] {
  const details = learntDetailsOf(label);
  if (!details) return [];
  const f1 = label.figures?.f1 ?? 0;
  const start = `${label.name} was learnt from the codes in ${details.column} (macro F1 ${f1.toFixed(2)})`;
  const text = details.isWeak
    ? `${start}, and is too weak to use for selecting or counting posts. Only a corrected share allows for its errors.`
    : `${start}, so the posts under each value include some wrong ones. Only a corrected share allows for that.`;
  return [{ kind: details.isWeak ? "caution" : "method", text, values: { label: label.name, f1 } }];
}
