import type { Command } from "commander";
import type { Compaction } from "../../shared/operations/upkeep/compact.ts";
import { plural } from "../../shared/util/numbers.ts";
import { addCommand, type CollectionOptions, withCollection } from "../collection.ts";
import { interruption } from "../interrupt.ts";
import { print, printJson, say } from "../output/terminal.ts";
import { catchUpWithExpiry, finishWork } from "../work.ts";

async function run(options: CollectionOptions): Promise<void> {
  const [{ compact }, { refuseCutFiles }, { withLease }] = await Promise.all([
    import("../../shared/operations/upkeep/compact.ts"),
    import("../../shared/operations/verify/lake-files.ts"),
    import("../../shared/storage/archive/lease.ts"),
  ]);
  const interrupted = interruption();
  const { isHeldUp, ...done } = await withCollection(options, (collection) =>
    finishWork(collection, { interrupted }, async (signal) => {
      await collection.quiet(signal);
      await catchUpWithExpiry(collection, signal);
      const compactAndCheck = async (): Promise<Compaction> => {
        const compaction = await compact(collection.ports, { thorough: true });
        // Compaction opens only the files that it changes.
        await refuseCutFiles(collection.ports.blobs);
        return compaction;
      };
      return withLease(collection.ports, compactAndCheck, signal);
    }),
  );
  if (isHeldUp)
    say('A stuck message holds up the erasing of deleted posts\' hashtags and topics. See "tattletale dead-letters".');
  if (options.json) return printJson(done);
  print(`Folded ${plural(done.segments, "segment")} into the Parquet of ${plural(done.dates, "date")}.`);
  print(
    `Merged ${plural(done.merged, "small raw blob")}, and erased deleted posts from ${plural(done.erased, "raw record")}.`,
  );
}

export function register(program: Command): void {
  addCommand(program, "compact", "finish queued work, fold the lake into Parquet, and erase deleted posts' text", [
    "compact",
  ])
    .option("--json", "print what was done as JSON")
    .action(run);
}
