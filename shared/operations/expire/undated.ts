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
import type { Manifest } from "../../storage/archive/manifests.ts";
import { isInExpiredMinute } from "../../storage/bookkeeping/cut-off.ts";
import { type BlobReceipt, noCounts, writeReceipt } from "../../storage/bookkeeping/receipts.ts";
import { slices } from "../../util/iterables.ts";
import type { StoredPost } from "../forget/request.ts";
import { openBlob, postsIn } from "./open-blob.ts";
import { noteExpiredResults } from "./service-results.ts";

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
  await noteExpiredResults(posts, ports);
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
