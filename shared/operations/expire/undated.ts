// Most posts expire with their whole minute, whose Counters are deleted. Those here share a Counter with posts that
// stay: the undated, and those of the minute that the cut-off falls in. They are subtracted one by one.

import { minuteOf } from "../../model/board/facts.ts";
import { startOf } from "../../model/board/periods.ts";
import type { StoreBatch } from "../../model/messages.ts";
import { liveRunId, liveShard } from "../../model/run-ids.ts";
import { batchId } from "../../pipeline/counting/batches.ts";
import { EXPIRED } from "../../pipeline/counting/version.ts";
import type { Ports } from "../../ports/index.ts";
import { RecordTimes } from "../../storage/archive/blob-times.ts";
import { keyHash, readKeyIndex } from "../../storage/archive/key-index.ts";
import type { Manifest } from "../../storage/archive/manifests.ts";
import { isInExpiredMinute } from "../../storage/bookkeeping/cut-off.ts";
import { type BlobReceipt, noCounts, writeReceipt } from "../../storage/bookkeeping/receipts.ts";
import { slices } from "../../util/iterables.ts";
import { hashTestOf } from "../forget/erase-raw.ts";
import { eraseFromServiceCache } from "../forget/erase-service-cache.ts";
import type { StoredPost } from "../forget/request.ts";
import { isExpiredDocument } from "./documents.ts";
import { openBlob, postsIn, saveBlob, withoutPosts } from "./open-blob.ts";
import { busyBlobs } from "./stuck.ts";

/** The blob's stored posts that have expired and must be subtracted. */
export async function postsToSubtract(ports: Ports, manifest: Manifest, before: string): Promise<StoredPost[]> {
  const times = new RecordTimes(manifest.name);
  const minute = startOf(minuteOf(before));
  const { hasUndated = !manifest.times, newest = before } = manifest.times ?? {};
  if (!(hasUndated && times.arrival < before) && !(minute < before && newest >= minute)) return [];

  const goes = (time: string | undefined): boolean => times.ofPost(time) < before && !isInExpiredMinute(time, before);
  const posts = postsIn((await openBlob(ports, manifest)).lines).filter(({ post }) => goes(post.created_at));
  const found = await ports.posts.read([...new Set(posts.map(({ key }) => key))]);
  return [...found].flatMap(([key, { document }]) =>
    document.post && goes(document.post.created_at) ? { key, post: document.post } : [],
  );
}

/** Has the store stage hide them. Their blob then counts as busy, until each batch has its receipt. */
export async function subtract(ports: Ports, blob: string, posts: readonly StoredPost[]): Promise<void> {
  const { bus, clock, keyValues } = ports;
  await eraseFromServiceCache(
    posts.map(({ post }) => post),
    ports,
  );
  const run = liveRunId();
  const batches = slices(posts, bus.batchLimit.posts).map((slice): StoreBatch => {
    const items = slice.map(({ key }) => ({ key, version: EXPIRED }));
    return { id: batchId(run, blob, items), run, blob, shard: liveShard(clock.now()), items };
  });
  await bus.send("store", batches);
  const ids = batches.map(({ id }) => id);
  const receipt: BlobReceipt = { at: clock.now(), blob, counts: noCounts(), leftOut: [], batches: ids };
  await writeReceipt(keyValues, run, receipt);
}

/**
 * Erases the rows that are copies of expired posts and do not show it: those of a coded table that has lost its column
 * of dates, and those whose date a later load corrected. A replay would bring their posts back.
 * Only the post store knows their times, so this comes before the documents of the `due` blobs are removed.
 */
export async function eraseUndatedCopies(
  ports: Ports,
  all: readonly Manifest[],
  due: readonly Manifest[],
  before: string,
): Promise<void> {
  const { blobs } = ports;
  const holders = all.filter(({ table, times }) => table && (times?.newest ?? before) >= before);
  if (holders.length === 0 || due.length === 0) return;
  const held: Float64Array[] = [];
  for (const { name } of due) held.push((await readKeyIndex(blobs, name))?.held ?? new Float64Array());
  const mayExpire = hashTestOf(held);
  const busy = await busyBlobs(ports, holders);

  for (const manifest of holders) {
    if ((await readKeyIndex(blobs, manifest.name))?.held.some(mayExpire) === false) continue;
    const blob = await openBlob(ports, manifest);
    const suspects = postsIn(blob.lines).filter(({ key, post: { created_at } }) => {
      // A row that is still on its way to the store may be the correction that keeps its post.
      if (busy.has(manifest.name) && blob.times.isDated(created_at)) return false;
      // One that has expired itself is left to lead to its document.
      return blob.times.ofPost(created_at) >= before && mayExpire(keyHash(key));
    });
    const found = await ports.posts.read([...new Set(suspects.map(({ key }) => key))]);
    const going = new Set(
      suspects.filter(({ key }) => {
        const document = found.get(key)?.document;
        return document && isExpiredDocument(document, before);
      }),
    );
    if (going.size === 0) continue;
    const lines = blob.lines.map((line) => withoutPosts(line, manifest, (post) => going.has(post)));
    await saveBlob(ports, blob, lines);
  }
}
