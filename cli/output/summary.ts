import type { RunSummary } from "../../shared/pipeline/tracker.ts";
import type { KeyValueStore } from "../../shared/ports/key-values.ts";
import { type Rejected, rejectedRecords } from "../../shared/storage/bookkeeping/rejects.ts";
import { grouped, plural } from "../../shared/util/numbers.ts";
import { describeLeftOut, leftOutFields } from "./left-out.ts";
import { print, printJson, say } from "./terminal.ts";

const SHOWN_REJECTS = 5;

export const placeOf = ({ file, line, post }: Rejected): string =>
  post ? `post ${post} in ${file}` : `${file}, line ${line}`;

export async function firstRejects(
  keyValues: KeyValueStore,
  { blobsWithRejects }: RunSummary,
  most: number,
): Promise<Rejected[]> {
  const rejects: Rejected[] = [];
  for (const blob of blobsWithRejects) {
    for await (const reject of rejectedRecords(keyValues, blob)) if (rejects.push(reject) === most) return rejects;
  }
  return rejects;
}

/** Accounts for every record of an ingest or a replay. */
export async function printSummary(
  summary: RunSummary,
  keyValues: KeyValueStore,
  json: boolean | undefined,
): Promise<void> {
  const { counts, leftOut } = summary;
  if (json) printJson({ ...counts, ...leftOutFields(leftOut) });
  else {
    const width = grouped(counts.records).length + 2;
    const line = (count: number, meaning: string): string => `${grouped(count).padStart(width)}  ${meaning}`;
    print(
      [
        `${plural(counts.records, "record")}:`,
        line(counts.stored, "stored"),
        line(counts.duplicates, "duplicates of stored posts"),
        line(counts.filtered, "filtered: another language, or already deleted"),
        line(counts.notices, "notices: deletes, limits and the like"),
        line(counts.rejected, "rejected"),
        ...(counts.removed > 0
          ? [
              `${plural(counts.removed, "stored post was", "stored posts were")} removed: deleted on the platform, or now in a language that is left out.`,
            ]
          : []),
      ].join("\n"),
    );
  }
  if (leftOut.size > 0) say(describeLeftOut(leftOut));
  for (const reject of await firstRejects(keyValues, summary, SHOWN_REJECTS))
    say(`Rejected: ${placeOf(reject)}: ${reject.cause}`);
  if (counts.rejected > SHOWN_REJECTS)
    say(`"tattletale dead-letters" lists all ${grouped(counts.rejected)} rejected records.`);
}
