// What an answer that uses a label says of the posts that have none.
import type { LabelDescription } from "../model/labels.ts";
import type { Lake, Parameters } from "../storage/lake/reader.ts";
import { labelFieldNamed } from "./label-fields.ts";
import { type Note, noteMissing } from "./notes.ts";

function whyUnlabelled({ filter, posts, selected }: LabelDescription): string {
  const reasons = [
    "came or were edited after the label was made",
    ...(Object.keys(filter).length > 0 ? ["were outside its selection"] : []),
    ...(posts < selected ? ["could not be given a value"] : []),
  ];
  return `Such posts ${reasons.join(", or ")}.`;
}

/** Nothing if `typed` is no label's field, or every selected post has it. `areCounted` is for a condition that they meet. */
export async function noteUnlabelled(
  lake: Lake,
  selection: { where: string; parameters: Parameters },
  typed: string,
  areCounted = false,
): Promise<Note[]> {
  const field = await labelFieldNamed(lake, typed);
  if (!field) return [];
  return (await noteMissing(lake, selection, field.value, field.name)).map((note) => ({
    ...note,
    ...(areCounted && { kind: "caution" }),
    text: `${areCounted ? note.text.replace("Left out for having", "Not ruled out, though they have") : note.text} ${whyUnlabelled(field.label)}`,
  }));
}

export const noteUnreadableLabels = ({ labels }: Lake): Note[] =>
  labels.unreadable.map(({ label, problem }) => ({ kind: "caution", text: problem, values: { label } }));
