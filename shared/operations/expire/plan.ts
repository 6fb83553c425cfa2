import type { Ports } from "../../ports/index.ts";
import { counters } from "../../reports/counters.ts";
import { undatedPosts } from "../../reports/retention.ts";
import { holdsExpired } from "../../storage/archive/blob-times.ts";
import { keyHash } from "../../storage/archive/key-index.ts";
import { listManifests } from "../../storage/archive/manifests.ts";
import { sortedHashes } from "../forget/erase-raw.ts";
import { postsToSubtract } from "./undated.ts";

export interface ExpiryPlan {
  before: string;
  /** Stored posts that go, and that stay. */
  expired: number;
  kept: number;
  /** Those among each that have no time. */
  undatedExpired: number;
  undatedKept: number;
}

/** Counts what a cut-off would erase. It changes nothing. */
export async function planExpiry(ports: Ports, before: string): Promise<ExpiryPlan> {
  const { board, keyValues } = ports;
  // A post may be in several blobs. Sorted hashes count each once, in 8 bytes.
  const [dated, undated]: [Float64Array[], Float64Array[]] = [[], []];
  for (const manifest of await listManifests(keyValues)) {
    if (manifest.times && !holdsExpired(manifest.times, before)) continue;
    const posts = await postsToSubtract(ports, manifest, before);
    const hashes = (isDated: boolean): Float64Array =>
      Float64Array.from(
        posts.filter(({ post }) => Boolean(post.created_at) === isDated).map(({ key }) => keyHash(key)),
      );
    dated.push(hashes(true));
    undated.push(hashes(false));
  }
  const distinct = (parts: readonly Float64Array[]): number =>
    sortedHashes(parts).reduce((count, hash, at, all) => count + Number(hash !== all[at - 1]), 0);
  const undatedExpired = distinct(undated);
  const expired = (await counters(board, { until: before })).posts + distinct(dated) + undatedExpired;
  const kept = (await counters(board)).posts - expired;
  return { before, expired, kept, undatedExpired, undatedKept: (await undatedPosts(board)) - undatedExpired };
}
