// The entry point of the process that reads an uploaded file. The server's own pipeline works on what it enqueues.
import { once } from "node:events";
import type { LoadOutcome, LoadProgress } from "../../shared/adapters/http/uploads/reader.ts";
import type { FileOptions } from "../../shared/inputs/files/member.ts";
import type { Input } from "../../shared/inputs/files.ts";
import type { Collection } from "../../shared/ports/index.ts";
import { loadSettings } from "../../shared/storage/settings.ts";
import { messageOf } from "../../shared/util/errors.ts";
import { withCollection } from "../collection.ts";
import { interruption } from "../interrupt.ts";
import { fileOptionsOf, parseLanguages, parseZone } from "../options/read.ts";
import type { Report, Task } from "./reader.ts";

const MOST_WARNINGS = 50;

const report = (message: Report): Promise<unknown> => new Promise((sent) => process.send?.(message, sent));

const serverGone = new AbortController();
process.once("disconnect", () => serverGone.abort());
const stop = AbortSignal.any([interruption(), serverGone.signal]);
const taskGiven = once(process, "message");

async function load(input: Input, options: FileOptions, collection: Collection): Promise<LoadOutcome> {
  const [{ ingest }, { faultsOf }, { describeSummary }] = await Promise.all([
    import("../../shared/operations/ingest.ts"),
    import("../load.ts"),
    import("../output/summary.ts"),
  ]);
  const { ports } = collection;
  const progress: LoadProgress = { share: 0, records: 0, warnings: [] };
  const warn = (message: string): void => {
    if (progress.warnings.length < MOST_WARNINGS) progress.warnings.push(message);
  };
  const { summary, results } = await ingest([input], options, ports, stop, {
    onWarning: warn,
    onProgress(bytesDone, { counts }) {
      progress.share = Math.max(progress.share, Math.min(1, bytesDone / (input.size || 1)));
      progress.records = counts.records;
      void report({ progress });
    },
  });
  await collection.quiet(stop);
  return {
    summary:
      summary.counts.records > summary.counts.rejected ? await describeSummary(summary, ports.keyValues) : undefined,
    warnings: progress.warnings,
    faults: await faultsOf(results, ports.keyValues, warn),
  };
}

function perform({ action, file, choices, collection }: Task): Promise<unknown> {
  const input: Input = { ...file, named: true };
  const lang = choices.lang && parseLanguages(String(choices.lang));
  const tz = choices.tz && parseZone(choices.tz);
  const read = async (opened: Collection): Promise<unknown> => {
    const { languages } = await loadSettings(opened.ports.blobs);
    const options = fileOptionsOf({ ...choices, lang: lang ?? languages, tz });
    if (action === "load") return load(input, options, opened);
    return (await import("./preview.ts")).previewFile(input, options);
  };
  // The server's pipeline does that, and its page gives the warning.
  return withCollection(collection, read, { appliesRetention: false });
}

try {
  const [task] = await taskGiven;
  await report({ result: await perform(task) });
} catch (error) {
  await report({ error: messageOf(error) });
}
// A reader that was left in the middle of a file may still hold it open.
process.exit();
