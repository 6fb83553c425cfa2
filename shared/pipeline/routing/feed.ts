// Each listener has a feed of the posts that it has yet to take. A feed holds keys and no text,
// so a post that is deleted while it waits is never delivered. It is kept in the key-value store, and so works in both homes.

import type { Sentiment } from "../../model/post.ts";
import type { Ports } from "../../ports/index.ts";
import type { RoutedPost } from "../../ports/mood-topic.ts";
import { HOUR } from "../../util/durations.ts";
import { slices } from "../../util/iterables.ts";

const LISTENERS = "listeners";
const FEED = "feed";
const POSTS_AN_ENTRY = 100;

/** How long a post waits for a listener that is behind. */
export const KEEP_HOURS = 24;
export const KEEP_MILLISECONDS = KEEP_HOURS * HOUR;

type FeedPorts = Pick<Ports, "keyValues" | "clock">;

export interface Listener {
  /** In hex digits, since it becomes part of a key. */
  id: string;
  /** Left out to take every post, with a sentiment or not. */
  sentiments?: readonly Sentiment[];
  /** For how long posts are still kept for a listener that has stopped renewing its feed. */
  graceMilliseconds: number;
}

interface Registration extends Pick<Listener, "sentiments"> {
  until: number;
}

export interface Entry {
  at: number;
  keys: string[];
}

export const wants = (
  { sentiments }: Pick<Listener, "sentiments">,
  { sentiment }: { sentiment?: Sentiment },
): boolean => !sentiments || (sentiment !== undefined && sentiments.includes(sentiment));

const feedOf = (id: string): { from: string; to: string } => ({ from: `${id}:`, to: `${id}:z` });

export async function activeListeners({ keyValues, clock }: FeedPorts): Promise<Pick<Listener, "id" | "sentiments">[]> {
  const listeners = [];
  for await (const { key, value } of keyValues.list<Registration>(LISTENERS)) {
    if (value.until >= clock.now()) listeners.push({ id: key, sentiments: value.sentiments });
  }
  return listeners;
}

/** Adds the posts that the listener wants to its feed. The idempotency key keeps this call's entries apart from others. */
export async function addToFeed(
  listener: Pick<Listener, "id" | "sentiments">,
  posts: readonly RoutedPost[],
  idempotencyKey: string,
  { keyValues, clock }: FeedPorts,
): Promise<void> {
  const at = clock.now();
  const wanted = posts.filter((post) => wants(listener, post));
  for (const [index, slice] of slices(wanted, POSTS_AN_ENTRY).entries()) {
    const entry: Entry = { at, keys: slice.map(({ key }) => key) };
    const place = [listener.id, String(at).padStart(15, "0"), idempotencyKey, String(index).padStart(4, "0")];
    await keyValues.put(FEED, place.join(":"), entry);
  }
}

/** Starts or prolongs a listener's feed. */
export function register(
  { id, sentiments, graceMilliseconds }: Listener,
  { keyValues, clock }: FeedPorts,
): Promise<void> {
  return keyValues.put(LISTENERS, id, { sentiments, until: clock.now() + graceMilliseconds } satisfies Registration);
}

export const unregister = ({ id }: Listener, { keyValues }: FeedPorts): Promise<void> =>
  keyValues.delete(LISTENERS, id);

/** Oldest first. An entry comes again until it is `done`. */
export async function* waiting(
  { id }: Listener,
  { keyValues }: FeedPorts,
): AsyncIterable<Entry & { done(): Promise<void> }> {
  for await (const { key, value } of keyValues.list<Entry>(FEED, feedOf(id))) {
    yield { ...value, done: () => keyValues.delete(FEED, key) };
  }
}

/** Takes the keys of posts that are no longer in the post store out of every feed. */
export async function dropMissingPosts({ keyValues, posts }: Pick<Ports, "keyValues" | "posts">): Promise<void> {
  for await (const { key, value, etag } of keyValues.list<Entry>(FEED)) {
    const found = await posts.read(value.keys);
    const keys = value.keys.filter((each) => found.has(each));
    if (keys.length === 0) await keyValues.delete(FEED, key);
    else if (keys.length < value.keys.length) await keyValues.swap(FEED, key, { ...value, keys }, etag);
  }
}

/** Drops the feeds of listeners that have gone, and whatever has waited too long. */
export async function sweepFeeds({ keyValues, clock }: FeedPorts): Promise<void> {
  for await (const { key, value, etag } of keyValues.list<Registration>(LISTENERS)) {
    if (value.until < clock.now()) await keyValues.delete(LISTENERS, key, etag);
  }
  let from: string | undefined = "";
  while (from !== undefined) {
    const entries: AsyncIterable<{ key: string; value: Entry }> = keyValues.list<Entry>(FEED, { from });
    from = undefined;
    for await (const { key, value } of entries) {
      const id = key.slice(0, key.indexOf(":"));
      if (clock.now() - value.at <= KEEP_MILLISECONDS && (await keyValues.get(LISTENERS, id))) {
        // The rest of this feed is newer still.
        from = feedOf(id).to;
        break;
      }
      await keyValues.delete(FEED, key);
    }
  }
}
