import type { Messages } from "../model/messages.ts";
import type { QueueName } from "../model/queues.ts";

export interface DeadLetter {
  queue: QueueName;
  /** Unique in its queue. */
  id: string;
  cause: string;
  body: Uint8Array;
}

export interface QueueDepth {
  queue: QueueName;
  /** Messages not yet completed, whether or not someone holds their lock. */
  waiting: number;
  dead: number;
}

/** Durable queues that deliver at least once, in no promised order. Each home hands their messages to `runStage`. */
export interface Bus {
  /** The most that the language stage may put in one batch. */
  readonly batchLimit: { posts: number; bytes: number };
  /** Only where stages sleep: how long a message may wait for its stage to wake. */
  readonly wakeMilliseconds?: number;
  /** Resolves once every message is durable. A failure may leave some of them sent. */
  send<Q extends QueueName>(queue: Q, messages: readonly Messages[Q][]): Promise<void>;
  /**
   * Only where trickles take one run (`pipeline/trickle.ts`). The message is durable, and counts as waiting, but is not
   * delivered for this long. Undefined if it is too large to send this way.
   */
  sendLater?<Q extends QueueName>(
    queue: Q,
    message: Messages[Q],
    milliseconds: number,
  ): Promise<{ cancel(): Promise<void> } | undefined>;
  depths(): Promise<QueueDepth[]>;
  deadLetters(queue: QueueName): AsyncIterable<DeadLetter>;
  /** Moves dead letters back to their queue, each with the `body` given here, and keeps no copy of the old one. */
  retry(letters: readonly DeadLetter[]): Promise<void>;
}
