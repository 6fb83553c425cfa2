// One pass of erasing. Each step can be repeated, and finds its work in a store that no earlier step has emptied.
import { dropMissingPosts } from "../../pipeline/routing/feed.ts";
import type { Ports } from "../../ports/index.ts";
import { holdsExpired, RecordTimes } from "../../storage/archive/blob-times.ts";
import { compactSoon } from "../../storage/archive/damage.ts";
import { listManifests, type Manifest } from "../../storage/archive/manifests.ts";
import { type CutOff, changeCutOff, LATE_ARRIVALS, readCutOff } from "../../storage/bookkeeping/cut-off.ts";
import { dropGapsBefore } from "../../storage/bookkeeping/gaps.ts";
import { dropLimitsBefore } from "../../storage/bookkeeping/limits.ts";
import { expireLake } from "../../storage/lake/expire.ts";
import { DAY } from "../../util/durations.ts";
import { noteErasedKeys } from "../forget/erase-history.ts";
import { eraseFromArchive } from "../forget/erase-raw.ts";
import { adoptUnknownBlobs } from "../rebuild.ts";
import { compact } from "../upkeep/compact.ts";
import { countsExpiredPosts, expireBoard } from "./board.ts";
import { eraseCopiesInTables } from "./copies.ts";
import { sweepDocuments } from "./documents.ts";
import { eraseHandlesOfExpiredPosts } from "./handles.ts";
import { type Limits, limitsOf } from "./limits.ts";
import { busyBlobs, expireStuckPosts } from "./stuck.ts";
import { trimBlob } from "./trim-blob.ts";
import { postsToSubtract, subtract } from "./undated.ts";

export interface Expiry {
  /** False if it waits for queued messages, and must run again. */
  isDone: boolean;
  /** Raw blobs that may hold expired records, and could not be read whole. */
  damaged: string[];
}

const losesDeletes = ({ name, times }: Manifest, { deletesBefore = "" }: Limits): boolean =>
  times?.hasDeletes === true && new RecordTimes(name).arrival < deletesBefore;

const isDue = (manifest: Manifest, limits: Limits): boolean =>
  !manifest.times || holdsExpired(manifest.times, limits.before) || losesDeletes(manifest, limits);

/** Gives the damaged blobs, or nothing if queued messages must run first. Nothing is then removed, so the stores still agree. */
async function expireArchive(ports: Ports, cutOff: CutOff): Promise<string[] | undefined> {
  const { before, movedAt, isThorough } = cutOff;
  const limits = await limitsOf(ports, cutOff);
  const all = await listManifests(ports.keyValues);
  const due = all.filter((manifest) => isDue(manifest, limits));
  if (await expireStuckPosts(ports, due, before)) return undefined;
  const busy = await busyBlobs(ports, due);
  // A blob that was taken up after the cut-off moved stores nothing older, and is left for a later pass.
  if (due.some(({ name, claimedAt }) => busy.has(name) && claimedAt <= movedAt)) return undefined;
  const idle = due.filter(({ name }) => !busy.has(name));

  if (isThorough) await eraseHandlesOfExpiredPosts(ports, all, before);
  let hasSent = false;
  for (const manifest of idle) {
    const posts = await postsToSubtract(ports, manifest, before);
    if (posts.length > 0) await subtract(ports, manifest.name, posts);
    hasSent ||= posts.length > 0;
  }
  if (hasSent) return undefined;

  // A deleted post with no time, or a later one, may have come again since the last compaction. Only its delete leads to it.
  if (idle.some((manifest) => losesDeletes(manifest, limits))) await eraseFromArchive(ports);
  await eraseCopiesInTables(ports, all, idle, before);
  const damaged: string[] = [];
  for (const manifest of idle) if (!(await trimBlob(ports, manifest, limits))) damaged.push(manifest.name);
  if (due.some(({ name, times }) => times && busy.has(name))) await ports.keyValues.put(...LATE_ARRIVALS, true);
  return damaged;
}

/** Waits for the queues, and says whether their work got done. Upkeep cannot wait, and has none. */
type Settle = () => Promise<boolean>;

/**
 * Has compaction erase labels and handles, and clear the free space: now if a command waits, and otherwise in upkeep's
 * own time. False if the Counters' removal is stuck in a queue.
 */
async function tidyAfter(
  ports: Ports,
  { before, erasedBefore, isThorough }: CutOff,
  settle?: Settle,
): Promise<boolean> {
  await noteErasedKeys(ports, []);
  if (settle && !(await settle())) return false;
  const isLongStep = !erasedBefore || Date.parse(before) - Date.parse(erasedBefore) > DAY / 2;
  if (isThorough || isLongStep) await (settle ? compact(ports, { thorough: isThorough }) : compactSoon(ports));
  return true;
}

/**
 * Erases what is older than the cut-off, at a cost in proportion to that. Labels, handles and the database's free space
 * cost as much as the whole collection, so after a small step of `retainDays` they wait for the next compaction.
 * The caller holds the lease.
 */
export async function eraseExpired(ports: Ports, settle?: Settle): Promise<Expiry> {
  const { board, keyValues } = ports;
  const late = await keyValues.get(...LATE_ARRIVALS);
  const cutOff = await readCutOff(keyValues);
  if (!cutOff) return { isDone: true, damaged: [] };
  const { before, erasedBefore, isThorough } = cutOff;
  const hasMoved = erasedBefore !== before;

  if (isThorough) await adoptUnknownBlobs(ports);
  const damaged = await expireArchive(ports, cutOff);
  if (!damaged) {
    // Posts that are being subtracted will need the steps below, even if the cut-off has not moved.
    if (!hasMoved) await changeCutOff(keyValues, () => ({ erasedBefore: undefined }));
    return { isDone: false, damaged: [] };
  }

  if (hasMoved || isThorough || (await countsExpiredPosts(board, before))) {
    if (isThorough || damaged.length > 0) await sweepDocuments(ports, before);
    await expireLake(ports, before, isThorough === true);
    await expireBoard(ports, before);
    await dropGapsBefore(keyValues, before);
    await dropLimitsBefore(keyValues, before);
    if (isThorough) await dropMissingPosts(ports);
    if (!(await tidyAfter(ports, cutOff, settle))) return { isDone: false, damaged };
    await ports.purge();
    await changeCutOff(keyValues, (now) =>
      now.before === before ? { erasedBefore: before, isThorough: isThorough ? undefined : now.isThorough } : undefined,
    );
  }
  if (late) await keyValues.delete(...LATE_ARRIVALS, late.etag);
  const left = damaged.length > 0 ? await listManifests(keyValues) : [];
  return { isDone: true, damaged: left.flatMap(({ name }) => (damaged.includes(name) ? name : [])) };
}
