import { decode } from "../../model/wire.ts";
import { type Payload, payloadsOf } from "../../pipeline/routing/payload.ts";
import type { MoodTopic, RoutedPost } from "../../ports/mood-topic.ts";
import type { PostStore } from "../../ports/post-store.ts";
import { codeOf } from "../../util/errors.ts";
import { MOOD_TOPIC } from "./config.ts";
import { bodyOf, idOf, type QueueOrSubscription, type Received, type ServiceBus } from "./service-bus.ts";

export interface AzureMoodTopic extends MoodTopic {
  /** Takes posts that have since been deleted, or have expired, out of the messages that still wait for a consumer. */
  eraseDeleted(): Promise<void>;
}

const postsIn = (message: Received): RoutedPost[] => decode<Payload>(bodyOf(message)).posts;

export function azureMoodTopic(serviceBus: ServiceBus, store: PostStore): AzureMoodTopic {
  async function send(posts: readonly RoutedPost[]): Promise<void> {
    const messages = MOOD_TOPIC.subscriptions.flatMap((subject) =>
      payloadsOf(posts.filter(({ sentiment }) => sentiment === subject)).map((body) => ({
        body,
        subject,
        contentType: "application/json",
      })),
    );
    try {
      await serviceBus.send(MOOD_TOPIC.name, messages);
    } catch (error) {
      if (codeOf((error as Error).cause) !== "QuotaExceeded") throw error;
      // The host guesses a stderr line's log level from its words, and host.json drops whatever is below a warning.
      console.warn(`Warning: the topic "${MOOD_TOPIC.name}" is full, so up to ${posts.length} posts were not routed.`);
    }
  }

  async function eraseFrom(source: QueueOrSubscription): Promise<void> {
    const deleted = new Set<string>();
    const tainted: string[] = [];
    for await (const message of serviceBus.peek(source)) {
      const keys = postsIn(message).map(({ key }) => key);
      const found = await store.read(keys);
      const gone = keys.filter((key) => !found.get(key)?.document.post);
      for (const key of gone) deleted.add(key);
      if (gone.length > 0) tainted.push(idOf(message));
    }
    await serviceBus.remove(source, tainted, (message) =>
      send(postsIn(message).filter(({ key }) => !deleted.has(key))),
    );
  }

  return {
    send,
    async eraseDeleted() {
      for (const subscription of MOOD_TOPIC.subscriptions) {
        await eraseFrom({ topic: MOOD_TOPIC.name, subscription });
        await eraseFrom({ topic: MOOD_TOPIC.name, subscription, dead: true });
      }
    },
  };
}
