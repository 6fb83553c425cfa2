import { type Command, Option } from "commander";
import type { Expiry } from "../../shared/operations/expire/erase.ts";
import type { Collection } from "../../shared/ports/index.ts";
import { retentionCutOff, retentionOf } from "../../shared/reports/retention.ts";
import { parseTime } from "../../shared/reports/times.ts";
import { cutOffText, readCutOff } from "../../shared/storage/bookkeeping/cut-off.ts";
import { loadSettings } from "../../shared/storage/settings.ts";
import { InputError, UsageError } from "../../shared/util/errors.ts";
import { addCommand, type CollectionOptions, withCollection } from "../collection.ts";
import { isConfirmed } from "../confirm.ts";
import { interruption } from "../interrupt.ts";
import { print, printJson, say } from "../output/terminal.ts";
import { finishWork } from "../work.ts";

type Options = CollectionOptions & { before?: string; lift?: boolean; yes?: boolean };

const operations = () => import("../../shared/operations/expire/expire.ts");

function refuseUnfinished({ isDone }: Expiry): void {
  if (isDone) return;
  throw new InputError(
    'Queued or stuck messages hold up the erasing. See "tattletale status" and "tattletale dead-letters": once they go through, upkeep erases the rest.',
  );
}

async function erase(given: string | undefined, options: Options, collection: Collection): Promise<void> {
  const [{ expire }, { planExpiry }, { applyRetention }, { mentionUndated, postsGoing }] = await Promise.all([
    operations(),
    import("../../shared/operations/expire/plan.ts"),
    import("../../shared/operations/expire/retention.ts"),
    import("../expiry.ts"),
  ]);
  const { ports } = collection;
  const retainDays = given ? undefined : (await loadSettings(ports.blobs)).retainDays;
  const asked = given ?? (retainDays && retentionCutOff(retainDays, ports.clock.now()));
  if (!asked) throw new UsageError("Say what to erase, with --before DATE or the setting retainDays.");
  const { before: standing = asked } = (await readCutOff(ports.keyValues)) ?? {};
  const isSuperseded = standing > asked;
  if (given && isSuperseded) say(`The cut-off is already later, at ${cutOffText(standing)}, and stays there.`);
  const plan = await planExpiry(ports, isSuperseded ? standing : asked);

  if (!options.yes) {
    say(`From ${collection.name}, this erases ${postsGoing(plan)}.`);
    mentionUndated(plan);
    say("It also erases older records in the raw archive that were never stored, and keeps out any that come later.");
    say("A newer repost or quote stays, with its copy of the older post's text. It can't be undone.");
    if (!(await isConfirmed("Erase them?"))) {
      if (options.json) printJson({ ...plan, erased: false });
      const warning = given ? null : (await retentionOf(ports))?.warning;
      if (warning) say(warning);
      throw new InputError("Nothing was erased. To erase without being asked, add --yes.");
    }
  }
  const expiry = await finishWork(collection, { interrupted: interruption() }, async (signal) => {
    if (retainDays) await applyRetention(ports, retainDays, true);
    return expire(plan.before, collection, signal);
  });
  refuseUnfinished(expiry);
  const { damaged } = expiry;
  if (options.json) printJson({ ...plan, erased: true, ...(damaged.length > 0 && { unsearched: damaged }) });
  else print(`Erased ${postsGoing(plan)}. Older posts that come later will be kept out.`);
  if (options.yes) mentionUndated(plan);

  for (const name of damaged) say(`${name} is damaged or missing, so it could not be searched whole.`);
  if (damaged.length > 0)
    throw new InputError('A copy may be left. "tattletale verify" says how to mend the archive; then run this again.');
}

async function lift(options: Options, collection: Collection): Promise<void> {
  const { blobs, keyValues } = collection.ports;
  if ((await loadSettings(blobs)).retainDays !== undefined)
    throw new InputError("The setting retainDays would set the cut-off again. Take it out of the settings first.");
  const cutOff = await readCutOff(keyValues);
  if (cutOff?.hasDroppedDeletes) {
    say(
      `Deletes that platforms sent before ${cutOffText(cutOff.before)} have expired too. Without the cut-off, a file that has those posts and not their deletes brings them back. What "forget" erased stays out.`,
    );
    if (!options.yes && !(await isConfirmed("Lift it?")))
      throw new InputError("The cut-off stays. To lift it without being asked, add --yes.");
  }
  if (cutOff) {
    const { liftCutOff } = await operations();
    refuseUnfinished(
      await finishWork(collection, { interrupted: interruption() }, (signal) => liftCutOff(collection, signal)),
    );
  }
  if (options.json) printJson({ lifted: cutOff?.before ?? null });
  else if (!cutOff) print("This collection has no cut-off.");
  else
    print(`Posts from before ${cutOffText(cutOff.before)} can be loaded again. Nothing that was erased has come back.`);
}

async function run(options: Options): Promise<void> {
  const before = options.before === undefined ? undefined : parseTime(options.before, "before");
  if (before && Date.parse(before) > Date.now()) {
    throw new UsageError(
      `--before ${cutOffText(before)} is in the future, and would keep out posts that are yet to be written. Give a time up to now, in UTC.`,
    );
  }
  await withCollection(
    options,
    (collection) => (options.lift ? lift(options, collection) : erase(before, options, collection)),
    // Without a date, `retainDays` is what this command asks about.
    { appliesRetention: before !== undefined },
  );
}

export function register(program: Command): void {
  addCommand(program, "expire", "erase the posts from before a date from every store, and keep older ones out", [
    "expire --before 2024-01-01",
    "expire --before 2024-03-31T18:00Z --yes",
    "expire --lift",
  ])
    .option("--before <time>", "the first date or time to keep, in UTC (default: as the setting retainDays says)")
    .addOption(new Option("--lift", "erase nothing more, and let older posts be loaded again").conflicts("before"))
    .option("--yes", "don't ask first")
    .option("--json", "print the result as JSON")
    .action(run);
}
