import { SERVICE_USES } from "../../analysers/registry.ts";
import type { JoinedPost } from "../../model/messages.ts";
import { type CachedResult, isInUse, keyOf, ROWS_AT_ONCE, SERVICE_CACHE } from "../../pipeline/service-cache.ts";
import type { Ports } from "../../ports/index.ts";
import { type KeyValueStore, startingWith } from "../../ports/key-values.ts";
import type { ServiceName } from "../../ports/services.ts";
import { eachAtOnce } from "../../util/concurrency.ts";

/** The keys under which the cache may hold what outside services said about these stored posts. */
export async function cacheKeysOf(posts: readonly JoinedPost[], keyValues: KeyValueStore): Promise<string[]> {
  const keys = new Set<string>();
  for (const { name, requestsOf, resultsIn } of SERVICE_USES) {
    if (posts.length === 0 || !(await isInUse(name, keyValues))) continue;
    for (const request of posts.flatMap((post) => requestsOf(post))) keys.add(keyOf(name, request));
    if (!resultsIn) continue;
    const results = new Set<unknown>(posts.flatMap((post) => resultsIn(post)));
    const range = startingWith(`${name}:`);
    for await (const { key, value } of keyValues.list<CachedResult<ServiceName>>(SERVICE_CACHE, range))
      if (results.has(value.answer)) keys.add(key);
  }
  return [...keys];
}

export async function eraseFromServiceCache(
  posts: readonly JoinedPost[],
  { keyValues }: Pick<Ports, "keyValues">,
): Promise<void> {
  await eachAtOnce(await cacheKeysOf(posts, keyValues), ROWS_AT_ONCE, (key) => keyValues.delete(SERVICE_CACHE, key));
}
