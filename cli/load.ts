import { findInputs, nameOf } from "../shared/inputs/files/find.ts";
import type { TableChoices } from "../shared/operations/ingest/table-load.ts";
import type { InputResult } from "../shared/operations/ingest.ts";
import { readBacklog } from "../shared/pipeline/backlog.ts";
import type { KeyValueStore } from "../shared/ports/key-values.ts";
import { InputError } from "../shared/util/errors.ts";
import { type CollectionOptions, withCollection } from "./collection.ts";
import { interruption } from "./interrupt.ts";
import { fileOptionsOf, type GivenReadOptions } from "./options/read.ts";
import { useSettings } from "./options/settings.ts";
import { startProgress } from "./output/progress.ts";
import { firstRejects, printSummary } from "./output/summary.ts";
import { say } from "./output/terminal.ts";
import { finishWork } from "./work.ts";

export type IngestOptions = CollectionOptions &
  GivenReadOptions &
  TableChoices & { encoding?: string; sheet?: string; settings?: string; dryRun?: boolean };

const BULK_BYTES = 1024 * 1024;
/** Opening a file is as much work as this many bytes of it. */
const BYTES_FOR_OPENING = 1024;

async function faultOf(
  { input, summary, failure }: InputResult,
  keyValues: KeyValueStore,
): Promise<string | undefined> {
  if (failure || summary.counts.records > summary.counts.rejected) return failure;
  const name = input.path === "-" ? "The standard input" : nameOf(input);
  const [first] = await firstRejects(keyValues, summary, 1, nameOf(input));
  return `${name} has no record that could be read${first ? ` (line ${first.line}: ${first.cause})` : ""}.`;
}

/** What makes a load a failure. A folder may well hold other things than posts, so those are only warned of. */
export async function faultsOf(
  results: readonly InputResult[],
  keyValues: KeyValueStore,
  warn: (message: string) => void,
): Promise<string[]> {
  const faults: string[] = [];
  for (const result of results) {
    const fault = await faultOf(result, keyValues);
    if (fault && (result.input.named || result.failure)) faults.push(fault);
    else if (fault && result.summary.counts.records > 0) warn(fault);
  }
  return faults;
}

export async function load(paths: string[], options: IngestOptions): Promise<void> {
  const inputs = await findInputs(paths);
  const size = inputs.every((input) => input.size !== undefined)
    ? inputs.reduce((sum, input) => sum + (input.size ?? 0), 0)
    : undefined;
  const interrupted = interruption();
  await withCollection(
    options,
    async (collection) => {
      const { ports } = collection;
      const { languages } = await useSettings(options, ports);
      const readOptions = fileOptionsOf({ ...options, lang: options.lang ?? languages });
      const wasWorkQueued = (await readBacklog(ports)).waiting > 0;
      const progress = startProgress(size);
      const { summary, results } = await finishWork(
        collection,
        { interrupted, bulk: (size ?? 0) + inputs.length * BYTES_FOR_OPENING >= BULK_BYTES },
        async (signal) => {
          // Loaded only now, so that the worker threads start meanwhile.
          const [{ ingest }, { columnReporter }] = await Promise.all([
            import("../shared/operations/ingest.ts"),
            import("./output/column-report.ts"),
          ]);
          return ingest(inputs, readOptions, ports, signal, {
            onWarning: progress.say,
            onTable: columnReporter(readOptions, progress.say),
            onProgress: (bytes, { counts }, postsExpected) => progress.update(bytes, counts.records, postsExpected),
          });
        },
      ).finally(progress.stop);

      const isAnyRead = summary.counts.records > summary.counts.rejected;
      if (isAnyRead || options.json) await printSummary(summary, ports.keyValues, options.json);
      if (wasWorkQueued && summary.counts.duplicates > 0)
        say(
          "Work that another command had queued was done too. Any of these posts that it stored count as duplicates.",
        );
      const faults = await faultsOf(results, ports.keyValues, say);
      if (!isAnyRead && faults.length === 0) faults.push(`No record could be read from ${paths.join(", ")}.`);
      if (faults.length > 0) throw new InputError(faults.join("\n"));
    },
    { create: true },
  );
}
