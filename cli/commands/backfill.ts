import { Argument, type Command } from "commander";
import { SERVICE_USES } from "../../shared/analysers/registry.ts";
import { usesTransformer } from "../../shared/analysers/transformers/mood-choice.ts";
import type { Backfill } from "../../shared/operations/backfill.ts";
import { describeReachedCap, isPaid, readUsage } from "../../shared/storage/bookkeeping/caps.ts";
import { loadSettings } from "../../shared/storage/settings.ts";
import { CapError, InputError, UnavailableError } from "../../shared/util/errors.ts";
import { grouped, plural } from "../../shared/util/numbers.ts";
import { addCommand, type CollectionOptions, withCollection } from "../collection.ts";
import { interruption } from "../interrupt.ts";
import { print, printJson, say } from "../output/terminal.ts";
import { finishWork } from "../work.ts";

const PROGRESS_MILLISECONDS = 5000;

async function run(what: string, options: CollectionOptions): Promise<void> {
  const service = SERVICE_USES.find(({ name }) => name === what) as (typeof SERVICE_USES)[number];
  const { backfill } = await import("../../shared/operations/backfill.ts");
  const { replay } = await import("../../shared/operations/replay.ts");
  const interrupted = interruption();
  let lastSaid = Date.now();
  const showProgress = ({ posts, asked }: Backfill): void => {
    if (Date.now() - lastSaid < PROGRESS_MILLISECONDS) return;
    lastSaid = Date.now();
    say(`So far: ${plural(posts, "post")} read, ${plural(asked, service.subject)} asked about.`);
  };

  let reachedCap: string | undefined;
  const counts = await withCollection(options, async (collection) => {
    if (what === "sentiment" && usesTransformer(await loadSettings(collection.ports.blobs))) {
      throw new InputError(
        'The settings take mood from a transformer, so the answers that you paid for would not be used. First replay with "built-in" or "azure" for services.sentiment.',
      );
    }
    const result = await backfill(service, collection.ports, interrupted, showProgress);
    if (result.capped && isPaid(what)) reachedCap = describeReachedCap(await readUsage(what, collection.ports));
    if (result.updated === 0) return result;
    say(`Replaying the archive to update ${plural(result.updated, "post")}.`);
    await finishWork(collection, { interrupted }, (signal) => replay({}, collection.ports, signal));
    return result;
  });

  const { asked, answered, unanswerable, failed, updated } = counts;
  if (options.json) printJson(counts);
  else {
    const outcome = `${grouped(answered)} answered, ${grouped(unanswerable)} with no answer, ${grouped(failed)} failed`;
    print(`Asked about ${plural(asked, service.subject)}: ${outcome}. Updated ${plural(updated, "post")}.`);
  }
  if (reachedCap) throw new CapError(reachedCap);
  if (failed > 0)
    throw new UnavailableError(`No usable reply came for ${plural(failed, service.subject)}. Run it again to retry.`);
}

export function register(program: Command): void {
  addCommand(program, "backfill", "enrich stored posts through an outside service", [
    "backfill urls",
    "backfill places",
    "backfill sentiment --azure",
  ])
    .addArgument(new Argument("<what>", "the service to call").choices(SERVICE_USES.map(({ name }) => name)))
    .option("--json", "print the counts as JSON")
    .action(run);
}
