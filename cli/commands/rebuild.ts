import { type Command, Option } from "commander";
import type { RebuildOptions } from "../../shared/operations/rebuild.ts";
import type { Collection } from "../../shared/ports/index.ts";
import { plural } from "../../shared/util/numbers.ts";
import { addCommand, type CollectionOptions, nameInSuggestions, withCollection } from "../collection.ts";
import { interruption } from "../interrupt.ts";
import { print, say } from "../output/terminal.ts";
import { finishWork } from "../work.ts";

type Options = CollectionOptions & { dropDamaged?: boolean };

async function run(options: Options): Promise<void> {
  const [{ finishRebuild, startRebuild }, { counters }, { startProgress }, { printSummary }] = await Promise.all([
    import("../../shared/operations/rebuild.ts"),
    import("../../shared/reports/counters.ts"),
    import("../output/progress.ts"),
    import("../output/summary.ts"),
  ]);
  const interrupted = interruption();
  const request: RebuildOptions = { dropDamaged: options.dropDamaged, warn: say };

  async function rebuild(collection: Collection, onceEnqueued?: () => Promise<void>): Promise<void> {
    const { ports } = collection;
    const tracker = await startRebuild(ports, request, interrupted);
    await onceEnqueued?.();
    const progress = startProgress(1);
    const summary = await finishWork(collection, { interrupted }, async (signal) => {
      await tracker.finish(signal, ({ counts }) =>
        progress.update(tracker.shareDone, counts.records, tracker.postsExpected),
      );
      await finishRebuild(collection, signal);
      return tracker.summary;
    }).finally(progress.stop);
    await printSummary(summary, ports.keyValues, options.json);
    if (!options.json)
      print(`Rebuilt ${collection.name}, which holds ${plural((await counters(ports.board)).posts, "post")}.`);
  }

  if (options.azure) return withCollection(options, rebuild);
  nameInSuggestions(options);
  const { openEmptied } = await import("../../shared/adapters/local/rebuild.ts");
  const { collection, release } = await openEmptied(options.data, request);
  await rebuild(collection, release).finally(() => collection.close());
}

export function register(program: Command): void {
  addCommand(program, "rebuild", "make the database and the lake again from the raw archive", [
    "rebuild",
    "rebuild --drop-damaged",
  ])
    .addOption(
      new Option("--drop-damaged", "go on without the records that damaged raw blobs have lost").conflicts("azure"),
    )
    .option("--json", "print the counts as JSON")
    .action(run);
}
