import type { BlobJob } from "../../model/messages.ts";
import { isLiveRun } from "../../model/run-ids.ts";
import { decode } from "../../model/wire.ts";
import { pruneActivity } from "../../pipeline/activity.ts";
import { deadIn, isIdle, waitingIn } from "../../pipeline/backlog.ts";
import { replayOneBlob } from "../../pipeline/replay-blob.ts";
import { sweepFeeds } from "../../pipeline/routing/feed.ts";
import type { QueueDepth } from "../../ports/bus.ts";
import type { Ports } from "../../ports/index.ts";
import { updateValue } from "../../ports/key-values.ts";
import { ifLeaseIsFree } from "../../storage/archive/lease.ts";
import { MANIFESTS, type Manifest } from "../../storage/archive/manifests.ts";
import { readBans } from "../../storage/bookkeeping/bans.ts";
import { pruneSources } from "../../storage/bookkeeping/live-sources.ts";
import { RECEIPTS, receiptsByRun } from "../../storage/bookkeeping/receipts.ts";
import { recordingFailure } from "../../storage/bookkeeping/upkeep-failure.ts";
import { foldHandles } from "../../storage/lake/fold-handles.ts";
import { HANDLES, isSmall } from "../../storage/lake/handle-files.ts";
import { SEGMENTS } from "../../storage/lake/segments.ts";
import { HOUR } from "../../util/durations.ts";
import { unlessThrown } from "../../util/errors.ts";
import { isExpiryDue } from "../expire/due.ts";
import { followRetention } from "../expire/retention.ts";
import { FORGETTING } from "../forget/in-progress.ts";
import { hasUnfinishedReplay, resumeReplay } from "../replay.ts";
import { pruneCounters, pruneJoins } from "./prune.ts";
import { pruneTombstones } from "./prune-tombstones.ts";
import { settle } from "./settle.ts";

// Twice a day, so that a platform's 24 hours for honouring a delete are kept with time to spare.
const COMPACT_EVERY = 12 * HOUR;
// Past either, reading segments starts to slow every question down.
const SEGMENTS_DUE = { count: 200, bytes: 8 * 1024 * 1024 };
const RECEIPTS_KEPT = { live: HOUR / 6, awaited: 7 * 24 * HOUR };

/** Enqueues the rest of a replay whose command was stopped. */
export async function resumeUnfinished(ports: Ports): Promise<void> {
  if (await hasUnfinishedReplay(ports)) await ifLeaseIsFree(ports, () => resumeReplay(ports));
}

const blobQueueOf = async ({ bus }: Ports): Promise<QueueDepth[]> =>
  (await bus.depths()).filter(({ queue }) => queue === "language");

/** A blob that is delivered again needs its receipts. So none go while any blob waits, nor those of a dead letter. */
async function pruneReceipts(ports: Ports): Promise<void> {
  const { bus, clock, keyValues } = ports;
  const deadRuns = new Set<string | undefined>();
  if (deadIn(await blobQueueOf(ports)) > 0)
    for await (const { body } of bus.deadLetters("language"))
      deadRuns.add(unlessThrown(() => decode<BlobJob>(body).run));
  if (waitingIn(await blobQueueOf(ports)) > 0) return;
  for await (const { run, receipts, missing } of receiptsByRun(keyValues)) {
    const before = clock.now() - RECEIPTS_KEPT[isLiveRun(run) ? "live" : "awaited"];
    if (deadRuns.has(run) || missing.length > 0 || [...receipts.values()].some(({ at }) => at > before)) continue;
    // The run's own receipt goes first, since it names the others.
    for (const id of receipts.keys()) await keyValues.delete(RECEIPTS, id);
  }
}

/** Reads the blobs of producers that died between archiving and enqueuing. */
async function readAbandonedBlobs(ports: Ports): Promise<void> {
  const { blobs, clock, keyValues } = ports;
  for await (const { key, value, etag } of keyValues.list<Manifest>(MANIFESTS)) {
    if (value.unread.length === 0 || value.claimedAt > clock.now() - HOUR) continue;
    if (await blobs.get(value.name)) {
      await replayOneBlob(value.name, ports);
      await updateValue<Manifest>(
        keyValues,
        MANIFESTS,
        key,
        (now) => now && { ...now, unread: now.unread.filter((run) => !value.unread.includes(run)) },
      );
    } else await keyValues.delete(MANIFESTS, key, etag);
  }
}

/** For a `forget` that was cut short, once its deletes have gone through. A live pipeline may never be idle. */
async function isErasureDue(ports: Ports): Promise<boolean> {
  const started = await ports.keyValues.get<number>(...FORGETTING);
  return started !== undefined && (ports.clock.now() - started.value > HOUR / 6 || (await isIdle(ports)));
}

async function isCompactionDue({ clock, keyValues }: Ports): Promise<boolean> {
  const last = await updateValue<number>(keyValues, "state", "compacted-at", (at) =>
    at === undefined ? clock.now() : undefined,
  );
  return clock.now() - (last as number) >= COMPACT_EVERY;
}

async function isFoldDue({ blobs }: Ports): Promise<boolean> {
  const segments = await blobs.list(SEGMENTS);
  return (
    segments.length >= SEGMENTS_DUE.count || segments.reduce((sum, { size }) => sum + size, 0) >= SEGMENTS_DUE.bytes
  );
}

async function expireIfDue(ports: Ports): Promise<void> {
  await followRetention(ports);
  if (await isExpiryDue(ports)) await (await import("../expire/erase.ts")).eraseExpired(ports);
}

async function compactIfDue(ports: Ports, allRead: boolean): Promise<void> {
  if (await isErasureDue(ports)) await (await import("../forget/erase.ts")).eraseWhatIsForgotten(ports);
  else if (await isCompactionDue(ports)) {
    await (await import("./compact.ts")).compact(ports);
    if (allRead) await readAbandonedBlobs(ports);
  } else if (await isFoldDue(ports))
    await (await import("../../storage/lake/words/update.ts")).foldAndIndex(ports.blobs);
  if ((await ports.blobs.list(HANDLES)).filter(isSmall).length >= SEGMENTS_DUE.count) {
    await foldHandles(ports.blobs, (await readBans(ports.keyValues)).all, "small");
  }
}

async function pruneAndErase(ports: Ports): Promise<void> {
  await pruneTombstones(ports);
  await pruneReceipts(ports);
  const blobQueue = await blobQueueOf(ports);
  const allRead = waitingIn(blobQueue) + deadIn(blobQueue) === 0;

  // Expiry comes first, since compaction finishes its work. Deletes are erased even if it fails.
  await expireIfDue(ports).finally(() => compactIfDue(ports, allRead));
}

/** What needs DuckDB is imported only when it is due. */
async function doWhatIsDue(ports: Ports): Promise<void> {
  await resumeReplay(ports);
  await pruneActivity(ports);
  await pruneSources(ports.keyValues, ports.clock.now());
  await sweepFeeds(ports);
  await settle(ports);
  await pruneCounters(ports);
  // On Azure the Durable host does this, and its refusal must not keep deleted posts from being erased.
  await pruneJoins(ports).finally(() => pruneAndErase(ports));
}

export const upkeep = (ports: Ports): Promise<void> =>
  ifLeaseIsFree(ports, () => recordingFailure(ports, () => doWhatIsDue(ports)));
