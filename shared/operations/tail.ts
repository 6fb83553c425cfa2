import { revisionOf } from "../pipeline/counting/history.ts";
import { type Entry, KEEP_HOURS, type Listener, register, waiting, wants } from "../pipeline/routing/feed.ts";
import type { Ports } from "../ports/index.ts";
import type { RoutedPost } from "../ports/mood-topic.ts";
import { backOff } from "../util/back-off.ts";
import { messageOf, UnavailableError } from "../util/errors.ts";

const POLL_MILLISECONDS = 250;
const RENEW_MILLISECONDS = 60_000;
const LONGEST_PAUSE_SECONDS = 60;

export interface Consumer {
  /** An `UnavailableError` has the posts read afresh and offered again, after a pause. */
  take(posts: RoutedPost[]): Promise<void>;
  warn(message: string): void;
}

type FollowPorts = Pick<Ports, "keyValues" | "posts" | "clock">;

/** The entry's posts as they are now. */
async function postsOf({ keys }: Entry, listener: Listener, ports: FollowPorts): Promise<RoutedPost[]> {
  const found = await ports.posts.read(keys);
  return keys.flatMap((key) => {
    const document = found.get(key)?.document;
    const post = document?.post;
    return post && wants(listener, post) ? [{ key, revision: revisionOf(document), ...post }] : [];
  });
}

/** Hands a registered listener's posts to `consumer`, at least once each, until `signal` aborts. */
export async function deliverFeed(
  listener: Listener,
  consumer: Consumer,
  ports: FollowPorts,
  signal: AbortSignal,
): Promise<void> {
  const { clock } = ports;
  let renewedAt = clock.now();
  let failures = 0;

  async function renew(): Promise<void> {
    const silence = clock.now() - renewedAt;
    if (silence < RENEW_MILLISECONDS) return;
    await register(listener, ports);
    renewedAt = clock.now();
    if (silence > listener.graceMilliseconds) {
      consumer.warn(`This command was held up for ${Math.round(silence / 60_000)} minutes, and may have missed posts.`);
    }
  }

  async function deliver(): Promise<void> {
    await renew();
    for await (const entry of waiting(listener, ports)) {
      if (signal.aborted) return;
      const posts = await postsOf(entry, listener, ports);
      if (posts.length > 0) await consumer.take(posts);
      await entry.done();
      failures = 0;
      await renew();
    }
  }

  while (!signal.aborted) {
    try {
      await deliver();
      failures = 0;
      await clock.sleep(POLL_MILLISECONDS, signal);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof UnavailableError)) throw error;
      const seconds = backOff(1, ++failures, LONGEST_PAUSE_SECONDS);
      consumer.warn(`${messageOf(error)} Trying again in ${seconds} s; posts wait for ${KEEP_HOURS} hours.`);
      await clock.sleep(seconds * 1000, signal);
    }
  }
}
