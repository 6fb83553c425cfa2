// What an answer that uses a label says of the posts that have none.
import type { LabelDescription } from "../model/labels.ts";
import type { Lake, Parameters } from "../storage/lake/reader.ts";
import { labelFieldNamed } from "./label-fields.ts";
import { figure, type Note } from "./notes.ts";

type Counts = Record<"posts" | "missing" | "kept", number>;

function whyUnlabelled({ filter, posts, selected }: LabelDescription): string {
  const reasons = [
    "came or were edited after the label was made",
    ...(Object.keys(filter).length > 0 ? ["were outside its selection"] : []),
    ...(posts < selected ? ["could not be given a value"] : []),
  ];
  return `Such posts ${reasons.join(", or ")}.`;
}

/**
 * Says how many of these posts lack the label, if `typed` is one of its fields and any do.
 * A condition such as `theme!=other` holds for them, so `keptIf` tells whether they are left out.
 */
export async function noteUnlabelled(
  lake: Lake,
  { where, parameters }: { where: string; parameters: Parameters },
  typed: string,
  keptIf = "false",
): Promise<Note[]> {
  const field = await labelFieldNamed(lake, typed);
  if (!field) return [];
  const [{ posts, missing, kept } = { posts: 0, missing: 0, kept: 0 }] = await lake.rows<Counts>(
    `SELECT count(*) AS posts, posts - count(${field.value}) AS missing,
      count(*) FILTER (${field.value} IS NULL AND ${keptIf}) AS kept FROM revisions WHERE ${where}`,
    parameters,
  );
  if (missing === 0) return [];
  const fate = kept > 0 ? "Selected, though they have" : "Left out for having";
  const text = `${fate} no ${field.name}: ${figure(missing)} of ${figure(posts)} posts. ${whyUnlabelled(field.label)}`;
  return [{ kind: kept > 0 ? "caution" : "left-out", text, values: { lacking: field.name, missing, posts } }];
}

/** An answer's notes, with one that says why posts lack each label among its `fields` in place of any plainer one. */
export async function withNotesOnLabels(
  lake: Lake,
  selection: { where: string; parameters: Parameters },
  fields: readonly string[],
  notes: readonly Note[],
): Promise<Note[]> {
  const added: Note[] = [];
  for (const typed of fields) added.push(...(await noteUnlabelled(lake, selection, typed)));
  return [...notes.filter(({ values }) => !added.some((note) => note.values?.lacking === values?.lacking)), ...added];
}

export const noteUnreadableLabels = ({ labels }: Lake): Note[] =>
  labels.unreadable.map(({ label, problem }) => ({ kind: "caution", text: problem, values: { label } }));
