import type { LoadSummary } from "../../shared/adapters/http/uploads/reader.ts";
import type { RunSummary } from "../../shared/pipeline/tracker.ts";
import type { KeyValueStore } from "../../shared/ports/key-values.ts";
import { type Rejected, rejectedRecords } from "../../shared/storage/bookkeeping/rejects.ts";
import { grouped, plural } from "../../shared/util/numbers.ts";
import { describeExpiredOnArrival } from "./expired.ts";
import { describeLeftOut, leftOutFields } from "./left-out.ts";
import { print, printJson, say } from "./terminal.ts";

const SHOWN_REJECTS = 5;

export const placeOf = ({ file, line, post }: Rejected): string =>
  post ? `post ${post} in ${file}` : `${file}, line ${line}`;

/** Small files share a blob, so `input` narrows them to those of one file or archive. */
export async function firstRejects(
  keyValues: KeyValueStore,
  { blobsWithRejects }: RunSummary,
  most: number,
  input?: string,
): Promise<Rejected[]> {
  const rejects: Rejected[] = [];
  for (const blob of blobsWithRejects) {
    for await (const reject of rejectedRecords(keyValues, blob)) {
      const isWanted = input === undefined || reject.post || `${reject.file}/`.startsWith(`${input}/`);
      if (isWanted && rejects.push(reject) === most) return rejects;
    }
  }
  return rejects;
}

/** Accounts for every record of an ingest or a replay, in the terminal and on the dashboard. */
export async function describeSummary(summary: RunSummary, keyValues: KeyValueStore): Promise<LoadSummary> {
  const { counts, leftOut } = summary;
  const notes = leftOut.size > 0 ? [describeLeftOut(leftOut)] : [];
  if (counts.expired) notes.push(await describeExpiredOnArrival(counts.expired, keyValues));
  for (const reject of await firstRejects(keyValues, summary, SHOWN_REJECTS))
    notes.push(`Rejected: ${placeOf(reject)}: ${reject.cause}`);
  if (counts.rejected > SHOWN_REJECTS)
    notes.push(`"tattletale dead-letters" lists all ${grouped(counts.rejected)} rejected records.`);
  const removed = `${plural(counts.removed, "stored post was", "stored posts were")} removed: deleted on the platform, or now in a language that is left out.`;
  return {
    counts,
    heading: `${plural(counts.records, "record")}:`,
    lines: [
      [counts.stored, "stored"],
      [counts.duplicates, "duplicates of stored posts"],
      [counts.filtered, `filtered: another language, ${counts.expired ? "expired, " : ""}or already deleted`],
      [counts.notices, "notices: deletes, limits and the like"],
      [counts.rejected, "rejected"],
    ],
    removed: counts.removed > 0 ? removed : undefined,
    notes,
  };
}

export async function printSummary(
  summary: RunSummary,
  keyValues: KeyValueStore,
  json: boolean | undefined,
): Promise<void> {
  const { counts, heading, lines, removed, notes } = await describeSummary(summary, keyValues);
  if (json) printJson({ ...counts, ...leftOutFields(summary.leftOut) });
  else {
    const width = grouped(counts.records).length + 2;
    const table = lines.map(([count, meaning]) => `${grouped(count).padStart(width)}  ${meaning}`);
    print([heading, ...table, ...(removed ? [removed] : [])].join("\n"));
  }
  for (const note of notes) say(note);
}
