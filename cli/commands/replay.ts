import { type Command, InvalidArgumentError } from "commander";
import type { Ports } from "../../shared/ports/index.ts";
import type { Counters } from "../../shared/reports/counters.ts";
import { withLease } from "../../shared/storage/archive/lease.ts";
import { grouped } from "../../shared/util/numbers.ts";
import { addCommand, type CollectionOptions, withCollection } from "../collection.ts";
import { interruption } from "../interrupt.ts";
import { addReadOptions, type GivenReadOptions, givenReadOptions } from "../options/read.ts";
import { addSettingsOption, useSettings } from "../options/settings.ts";
import { say } from "../output/terminal.ts";
import { finishWork } from "../work.ts";

type Options = CollectionOptions &
  GivenReadOptions & { archivedSince?: string; archivedUntil?: string; settings?: string };

function parseDay(text: string): string {
  const day = text.replace(/T00:00(:00(\.0+)?)?Z?$/, "");
  const time = /^\d{4}-\d\d-\d\d$/.test(day) ? Date.parse(day) : Number.NaN;
  if (Number.isNaN(time) || !new Date(time).toISOString().startsWith(day)) {
    throw new InvalidArgumentError("The archive is kept by day: give a UTC date such as 2024-03-04.");
  }
  return day;
}

const TOTALS = [
  ["posts", "posts"],
  ["vulgar", "vulgar posts"],
  ["swears", "swear words"],
  ["positive", "positive posts"],
  ["negative", "negative posts"],
] as const;

function describeChanges(before: Counters, after: Counters): string {
  const changes = TOTALS.filter(([key]) => before[key] !== after[key]).map(
    ([key, name]) => `${name} from ${grouped(before[key])} to ${grouped(after[key])}`,
  );
  return changes.length > 0 ? `The totals changed: ${changes.join(", ")}.` : "The totals are as they were.";
}

/** A replay only adds to the lake, so it would leave a damaged file as it is. */
async function refuseDamagedLake(ports: Ports, isWhole: boolean, signal: AbortSignal): Promise<void> {
  const { refuseCutFiles, refuseUnreadableParquet } = await import("../../shared/operations/verify/lake-files.ts");
  const check = async (): Promise<void> => {
    if (isWhole) await refuseUnreadableParquet(ports.blobs);
    await refuseCutFiles(ports.blobs);
  };
  await withLease(ports, check, signal);
}

async function run(blobs: string[], options: Options): Promise<void> {
  const [{ startReplay }, { counters }, { startProgress }, { printSummary }] = await Promise.all([
    import("../../shared/operations/replay.ts"),
    import("../../shared/reports/counters.ts"),
    import("../output/progress.ts"),
    import("../output/summary.ts"),
  ]);
  const interrupted = interruption();
  await withCollection(options, async (collection) => {
    const { ports } = collection;
    const isWhole = blobs.length === 0 && !options.archivedSince && !options.archivedUntil;
    await refuseDamagedLake(ports, isWhole, interrupted);
    await useSettings(options, ports);
    const request = {
      blobs,
      since: options.archivedSince,
      until: options.archivedUntil,
      options: givenReadOptions(options),
    };
    const before = await counters(ports.board);
    const progress = startProgress(1);
    const summary = await finishWork(collection, { interrupted }, async (signal) => {
      const tracker = await startReplay(request, ports, signal);
      return tracker.finish(signal, ({ counts }) =>
        progress.update(tracker.shareDone, counts.records, tracker.postsExpected),
      );
    }).finally(progress.stop);
    await printSummary(summary, ports.keyValues, options.json);
    if (summary.counts.records === 0) say("No raw blob was chosen, so nothing was replayed.");
    else if (!options.json && summary.counts.duplicates > 0)
      say("Posts that were stored already count as duplicates. They have been analysed again.");
    if (summary.counts.records > 0 && !options.json) say(describeChanges(before, await counters(ports.board)));
  });
}

export function register(program: Command): void {
  const command = addCommand(program, "replay [blobs...]", "read the raw archive again, under today's settings", [
    "replay --lang all",
    "replay --settings words.json",
    "replay --archived-since 2024-03-01 --archived-until 2024-04-01",
  ])
    .option("--archived-since <date>", "only blobs that arrived on or after this UTC date", parseDay)
    .option("--archived-until <date>", "only blobs that arrived before this UTC date", parseDay);
  addSettingsOption(addReadOptions(command, { lang: "as each blob was loaded" }))
    .option("--json", "print the counts as JSON")
    .action(run);
}
