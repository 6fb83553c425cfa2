import type { Ports } from "../../ports/index.ts";
import { keyHash, readKeyIndex } from "../../storage/archive/key-index.ts";
import type { Manifest } from "../../storage/archive/manifests.ts";
import { hashTestOf } from "../forget/erase-raw.ts";
import { isExpiredDocument } from "./documents.ts";
import { openBlob, postsIn, saveBlob, withoutPosts } from "./open-blob.ts";
import { busyBlobs } from "./stuck.ts";

/**
 * Erases the rows that are copies of expired posts and do not show it: those of a coded table that has lost its column
 * of dates, and those whose date a later load corrected. A replay would bring their posts back.
 * Only the post store knows their times, so this comes before the documents of the `due` blobs are removed.
 */
export async function eraseCopiesInTables(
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
