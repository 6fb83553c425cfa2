import type { Batch, BlobJob, Item } from "../../model/messages.ts";
import type { PlaceHints, Post } from "../../model/post.ts";
import type { Bus } from "../../ports/bus.ts";
import { digest } from "../../util/digest.ts";
import { slices } from "../../util/iterables.ts";
import type { Candidate, ParsedBlob } from "./parse-blob.ts";
import { DELETED, RECHECK } from "./version.ts";

export interface Cut {
  batch: Batch<Post>;
  hints: (PlaceHints | null)[];
}

/** Begins with the run's id, so that a run's receipts sort together and its dead letters can be recognised. */
export function batchId(run: string, position: string, items: readonly Item<unknown>[]): string {
  return run + digest(`${position}\n${items.map(({ key, version }) => `${key} ${version}`).join("\n")}`);
}

/** A delete or stub is about this many times smaller than a post. */
const REMOVALS_A_POST = 4;

// Close to an item's size as JSON, without the cost of writing it out. The bus takes a body of any size.
const estimatedBytes = ({ key, post, columns }: Item<Post>): number =>
  320 +
  key.length +
  Buffer.byteLength(post?.text ?? "") +
  (post?.extra?.length ?? 0) +
  (columns ? 100 + 20 * columns.cells.length : 0);

function groupsOf(candidates: readonly Candidate[], limit: Bus["batchLimit"]): Candidate[][] {
  const groups: Candidate[][] = [];
  let bytes = 0;
  for (const candidate of candidates) {
    const size = estimatedBytes(candidate.item);
    const group = groups.at(-1);
    if (group && group.length < limit.posts && bytes + size <= limit.bytes) {
      group.push(candidate);
      bytes += size;
    } else {
      groups.push([candidate]);
      bytes = size;
    }
  }
  return groups;
}

/** Deletes and stubs have nothing to analyse, so they make batches of their own, which go straight to the store. */
export function cutBatches(
  { candidates, repeats, deletedAccounts, forgotten }: ParsedBlob,
  { run, blob, shard, options }: BlobJob,
  limit: Bus["batchLimit"],
): { ofPosts: Cut[]; ofRemovals: Batch<never>[] } {
  let position = 0;
  const batchOf = <P>(items: Item<P>[]): Batch<P> => ({
    id: batchId(run, `${blob} ${position++}`, items),
    run,
    blob,
    shard,
    items,
  });
  const rounds = [[...candidates.values()], ...repeats];

  const groups = rounds.flatMap((round) =>
    groupsOf(
      round.filter(({ item }) => item.post),
      limit,
    ),
  );
  const ofPosts = groups.map((group) => ({
    batch: { ...batchOf(group.map(({ item }) => item)), entities: options.entities || undefined },
    hints: group.map(({ hints }) => hints ?? null),
  }));
  const ofRemovals = rounds.flatMap((round) => {
    const removals = round.flatMap(({ item }) => (item.post ? [] : (item as Item<never>)));
    return slices(removals, limit.posts * REMOVALS_A_POST).map(batchOf);
  });
  if (deletedAccounts.length + forgotten.length > 0)
    ofRemovals.push({ ...batchOf<never>([]), deletedAccounts, forgotten });
  return { ofPosts, ofRemovals };
}

/**
 * Turns the posts that must be erased into deletes, in their places, so that the batch still lines up with its other half.
 * `redact` gives new values for the fields of a post that stays.
 */
export function eraseFromBatch<B extends Batch<Post>>(
  batch: B,
  shouldErase: (item: Item<Post>) => boolean,
  redact: (post: Post, key: string) => Pick<Post, "refers_to_author" | "extra"> | undefined,
): B {
  const items = batch.items.map((item) => {
    const { key, post } = item;
    if ((post || item.extra) && shouldErase(item)) return { key, version: DELETED };
    const left = post && redact(post, key);
    // An emptied field may be absent from `left`, which can have come through JSON.
    return left ? { ...item, post: { ...post, refers_to_author: left.refers_to_author, extra: left.extra } } : item;
  });
  return { ...batch, items };
}

/** The same for posts that have expired, whose places are taken by items that store nothing and name no post. */
export function dropFromBatch<B extends Batch<Post>>(batch: B, shouldDrop: (item: Item<Post>) => boolean): B {
  const items = batch.items.map((item, place) =>
    (item.post || item.extra) && shouldDrop(item) ? { key: `expired:${place}`, version: RECHECK } : item,
  );
  return { ...batch, items };
}
