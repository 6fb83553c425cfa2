import type { Command } from "commander";
import type { ArchiveDifference, Difference } from "../../shared/operations/verify/difference.ts";
import type { Verdict } from "../../shared/operations/verify/verify.ts";
import type { Collection } from "../../shared/ports/index.ts";
import { InputError } from "../../shared/util/errors.ts";
import { plural } from "../../shared/util/numbers.ts";
import { addCommand, type CollectionOptions, withCollection } from "../collection.ts";
import { interruption } from "../interrupt.ts";
import { print, printJson, say } from "../output/terminal.ts";
import { catchUpWithExpiry } from "../work.ts";

type Options = CollectionOptions & { repair?: boolean };

function placeOf(difference: Difference): string {
  if (difference.in === "archive") return difference.blob;
  if (difference.in === "post store") return `post ${difference.key}`;
  const { level, period, shard } = difference.place;
  return `board ${level} ${period}`.trim() + (shard === "0" ? "" : ` (shard ${shard})`);
}

/** Also says whether work was queued or came in meanwhile, in which case a difference may be only work on its way. */
async function check(collection: Collection, signal: AbortSignal): Promise<Verdict & { isSteady: boolean }> {
  const [{ verify }, { lakeStamp }, { unfinishedWork }, { isIdle }] = await Promise.all([
    import("../../shared/operations/verify/verify.ts"),
    import("../../shared/storage/lake/listing.ts"),
    import("../../shared/operations/unfinished.ts"),
    import("../../shared/pipeline/backlog.ts"),
  ]);
  const { ports } = collection;
  await collection.quiet(signal);
  const stamp = await lakeStamp(ports.blobs);
  const verdict = await verify(ports).catch(async (error: unknown) => {
    if (!(error instanceof InputError))
      await (await import("../../shared/operations/verify/lake-files.ts")).refuseUnreadableParquet(ports.blobs);
    throw error;
  });
  // A post reaches the lake before its Counter, so a reset is safe only once nothing that was recounted is on its way.
  const isDone = (await isIdle(ports)) && !(await unfinishedWork(ports)).queued;
  return { ...verdict, isSteady: isDone && stamp === (await lakeStamp(ports.blobs)) };
}

async function obstacleTo(
  { ports }: Collection,
  { differences, isSteady }: Awaited<ReturnType<typeof check>>,
): Promise<string | undefined> {
  if (!isSteady)
    return 'Work was queued during the check, so differences may be only work on its way. Stop the producers, and verify again once "tattletale status" shows nothing waiting.';
  const { deadCounterSignals } = await import("../../shared/operations/forget/erase-stuck.ts");
  const dead = (await ports.bus.depths()).filter((depth) => depth.dead > 0).map(({ queue }) => queue);
  // A Counter's signal that was retried after a reset would be counted twice.
  const hasDeadSignal = dead.includes("merge") && (await deadCounterSignals(ports)).length > 0;
  if (hasDeadSignal || dead.includes("store") || dead.includes("publish")) {
    return 'A dead letter may be half applied. Run "tattletale dead-letters retry" first.';
  }
  return differences.some((difference) => difference.in === "post store")
    ? 'The lake and the post store differ: "tattletale replay" writes both again from the archive.'
    : undefined;
}

function adviceOn(ofArchive: readonly ArchiveDifference[]): string {
  return ofArchive.some(({ isLost }) => isLost)
    ? 'To mend a raw blob, load the original file again, or put the blob back from a backup. "tattletale rebuild --drop-damaged" goes on without it.'
    : 'The database is older than the archive: "tattletale rebuild" makes it again.';
}

async function run(options: Options): Promise<void> {
  const interrupted = interruption();
  await withCollection(
    options,
    (collection) =>
      collection.whileWorking(async (failed) => {
        const signal = AbortSignal.any([failed, interrupted]);
        const { archiveDifferences } = await import("../../shared/operations/verify/archive.ts");
        await collection.quiet(signal);
        // The stores disagree until an expiry that was cut short is finished.
        if (!collection.isReadOnly) await catchUpWithExpiry(collection, signal);
        const ofArchive = await archiveDifferences(collection, signal);
        let verdict = await check(collection, signal);
        let repaired = 0;
        if (options.repair && verdict.differences.length > 0 && !(await obstacleTo(collection, verdict))) {
          const { repairBoard } = await import("../../shared/operations/verify/repair.ts");
          for (const difference of verdict.differences) say(`Repairing ${placeOf(difference)}: ${difference.what}`);
          await repairBoard(
            collection.ports,
            verdict.differences.filter((difference) => difference.in === "board"),
          );
          repaired = verdict.differences.length;
          verdict = await check(collection, signal);
        }

        const { posts } = verdict;
        const differences = [...ofArchive, ...verdict.differences].map((difference) => ({
          place: placeOf(difference),
          what: difference.what,
        }));
        if (options.json) printJson({ posts, differences, repaired });
        else if (differences.length === 0)
          print(`The lake, the board and the post store agree on ${plural(posts, "post")}.`);
        else for (const { place, what } of differences) print(`${place}: ${what}`);
        if (differences.length === 0) return (await import("../unfinished.ts")).mentionUnfinishedWork(collection);
        const advice =
          ofArchive.length > 0
            ? adviceOn(ofArchive)
            : ((await obstacleTo(collection, verdict)) ?? '"tattletale verify --repair" mends the board.');
        throw new InputError(`${plural(differences.length, "difference")}. ${advice}`);
      }),
    { onlyReads: !options.repair, appliesRetention: true },
  );
}

export function register(program: Command): void {
  addCommand(program, "verify", "read the archive, and recount the lake against the board and the post store", [
    "verify",
    "verify --repair",
  ])
    .option("--repair", "mend the board from the lake")
    .option("--json", "print the result as JSON")
    .action(run);
}
