// Posts with the same text, point or link share one cached result of an outside service, which was paid for. So expiry
// only notes an expired post's results, and compaction deletes those that no other post has.
import { SERVICE_USES } from "../../analysers/registry.ts";
import type { JoinedPost } from "../../model/messages.ts";
import { type CachedResult, keyOf, ROWS_AT_ONCE, SERVICE_CACHE } from "../../pipeline/service-cache.ts";
import type { Ports } from "../../ports/index.ts";
import { type KeyValueStore, startingWith } from "../../ports/key-values.ts";
import type { ServiceName } from "../../ports/services.ts";
import { keyHash } from "../../storage/archive/key-index.ts";
import { withWorkspace } from "../../storage/lake/fold.ts";
import { scanOfFoldedPosts } from "../../storage/lake/pieces.ts";
import { eachAtOnce } from "../../util/concurrency.ts";
import { digest } from "../../util/digest.ts";
import { collect, slices } from "../../util/iterables.ts";
import { cacheKeysOf } from "../forget/erase-service-cache.ts";
import type { StoredPost } from "../forget/request.ts";
import { isRebuilding } from "../rebuilding.ts";

/** The notes lie in the cache itself, which a rebuild keeps. */
const NOTES = "expired.";
const ENTRIES_A_NOTE = 500;

interface Note {
  version: 1;
  /** Keys of the cache. */
  results?: string[];
  /** Hashes of the keys of expired posts, which the lake may still hold. */
  posts?: number[];
}

export async function noteExpiredResults(posts: readonly StoredPost[], { keyValues }: Ports): Promise<void> {
  const results = await cacheKeysOf(
    posts.map(({ post }) => post),
    keyValues,
  );
  if (results.length === 0) return;
  const hashes = posts.map(({ key }) => keyHash(key));
  const notes: Note[] = [
    ...slices(hashes, ENTRIES_A_NOTE).map((slice): Note => ({ version: 1, posts: slice })),
    ...slices(results, ENTRIES_A_NOTE).map((slice): Note => ({ version: 1, results: slice })),
  ];
  for (const note of notes) await keyValues.put(SERVICE_CACHE, NOTES + digest(JSON.stringify(note)), note);
}

/** Of these keys, those of one service, by their result. */
async function keysByResult(
  name: ServiceName,
  keys: ReadonlySet<string>,
  keyValues: KeyValueStore,
): Promise<Map<unknown, string[]>> {
  const found = new Map<unknown, string[]>();
  for await (const { key, value } of keyValues.list<CachedResult<ServiceName>>(SERVICE_CACHE, startingWith(`${name}:`)))
    if (keys.has(key) && !found.get(value.answer)?.push(key)) found.set(value.answer, [key]);
  return found;
}

/** The lake has just been folded, and the caller holds the lease. */
export async function eraseExpiredResults(ports: Ports): Promise<void> {
  const { blobs, keyValues, posts } = ports;
  const notes = await collect(keyValues.list<Note>(SERVICE_CACHE, startingWith(NOTES)));
  if (notes.length === 0 || (await isRebuilding(ports))) return;
  const going = new Set(notes.flatMap(({ value }) => value.results ?? []));
  const expired = new Set(notes.flatMap(({ value }) => value.posts ?? []));

  await withWorkspace(blobs, async (workspace) => {
    const scan = await scanOfFoldedPosts(workspace);
    for (const { name, reads, requestsOf, resultsIn } of SERVICE_USES) {
      if (![...going].some((key) => key.startsWith(`${name}:`))) continue;
      const byResult = resultsIn && (await keysByResult(name, going, keyValues));
      await scan(["key", ...reads], async (rows) => {
        for await (const page of (await workspace.connection.stream(`FROM ${rows}`)).yieldRowObjectJs()) {
          for (const row of page) {
            if (expired.has(keyHash(String(row.key)))) continue;
            const post = Object.fromEntries(reads.map((column) => [column, row[column] ?? undefined])) as JoinedPost;
            for (const request of requestsOf(post)) going.delete(keyOf(name, request));
            for (const result of resultsIn?.(post) ?? [])
              for (const key of byResult?.get(result) ?? []) going.delete(key);
          }
        }
      });
    }
  });
  await eachAtOnce(going, ROWS_AT_ONCE, (key) => keyValues.delete(SERVICE_CACHE, key));
  for (const { key } of notes) await keyValues.delete(SERVICE_CACHE, key);
  // Compaction has cleared the free space already, before it folded.
  if (going.size > 0) await posts.scrub?.();
}
