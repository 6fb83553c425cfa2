import { isDeepStrictEqual } from "node:util";
import type { ServiceUse } from "../analysers/analyser.ts";
import { lookUp } from "../pipeline/service-cache.ts";
import type { Ports } from "../ports/index.ts";
import type { PostDocument } from "../ports/post-store.ts";
import type { Reply, ServiceName } from "../ports/services.ts";

export interface Backfill {
  /** Stored posts with a request for the service. */
  posts: number;
  /** Distinct requests sent in this run. The next three add up to it. */
  asked: number;
  answered: number;
  /** The service has no result, so they are not sent again. */
  unanswerable: number;
  /** Sent again by the next run. */
  failed: number;
  /** Posts that the cached results would change, which takes a replay. */
  updated: number;
  /** Set if the month's cap kept some requests from being sent. */
  capped?: true;
}

type StoredPost = NonNullable<PostDocument["post"]>;
type StoredPostService = ServiceUse<ServiceName, StoredPost, object>;

/** Enough to fill the service's batches, and few enough to hold in memory. */
const POSTS_A_ROUND = 1000;

const changes = (post: StoredPost, found: object | null): boolean =>
  Object.entries(found ?? {}).some(([column, value]) => !isDeepStrictEqual(post[column as keyof StoredPost], value));

async function* rounds(service: StoredPostService, { posts }: Ports): AsyncGenerator<StoredPost[]> {
  let round: StoredPost[] = [];
  for await (const page of posts.scan()) {
    for (const { post } of page) {
      if (post && service.requestsOf(post).length > 0) round.push(post);
      if (round.length < POSTS_A_ROUND) continue;
      yield round;
      round = [];
    }
  }
  yield round;
}

/** Sends a service the stored posts' requests that the cache lacks. The cache is all the state that it needs to resume. */
export async function backfill(
  service: StoredPostService,
  ports: Ports,
  signal?: AbortSignal,
  onProgress?: (soFar: Backfill) => void,
): Promise<Backfill> {
  // A missing key is reported before the posts are read.
  await ports.services[service.name]();
  const counts: Backfill = { posts: 0, asked: 0, answered: 0, unanswerable: 0, failed: 0, updated: 0 };
  const failedKeys = new Set<string>();
  const mayCall = (key: string): boolean => !counts.capped && !failedKeys.has(key);
  const onCap = (): void => {
    counts.capped = true;
  };
  const onReply = (key: string, reply: Reply<ServiceName>): void => {
    if (reply === undefined) failedKeys.add(key);
    counts.asked++;
    counts[reply === undefined ? "failed" : reply === null ? "unanswerable" : "answered"]++;
  };
  for await (const posts of rounds(service, ports)) {
    signal?.throwIfAborted();
    const requests = posts.flatMap(service.requestsOf);
    const resultOf = await lookUp(service.name, requests, ports, { mayCall, onReply, onCap, signal });
    counts.posts += posts.length;
    counts.updated += posts.filter((post) => changes(post, service.apply(post, resultOf))).length;
    onProgress?.(counts);
  }
  return counts;
}
