// Labels in an export: each field is a column, after the post's and the user's own.
import type { Privacy } from "../../model/columns.ts";
import type { Lake } from "../../storage/lake/reader.ts";
import { fieldsOfLabel } from "../label-fields.ts";

export interface ExportedLabel {
  heading: string;
  /** Its column in `revisions`, quoted. */
  column: string;
  privacy: Privacy;
}

/** Joins every label to `revisions`. A value is scrubbed as a text is, since it may be made of posts' words. */
export async function exportedLabels(lake: Lake): Promise<ExportedLabel[]> {
  const columns: ExportedLabel[] = [];
  for (const label of lake.labels.all) {
    for (const { name, part, value, score } of await fieldsOfLabel(lake, label))
      columns.push({
        heading: name,
        column: part === "score" ? score : value,
        privacy: part === "value" ? "scrub" : "keep",
      });
  }
  return columns;
}
