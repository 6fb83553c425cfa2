import { randomUUID } from "node:crypto";
import type {
  ServiceBusClient,
  ServiceBusMessage,
  ServiceBusReceivedMessage,
  ServiceBusReceiver,
  ServiceBusSender,
} from "@azure/service-bus";
import Long from "long";
import { codeOf, UnavailableError } from "../../util/errors.ts";
import type { Lazy } from "./clients.ts";
import { call, when } from "./failures.ts";

export type Received = ServiceBusReceivedMessage;

/** A queue or a topic's subscription, or the dead letters of either. */
export type QueueOrSubscription = ({ queue: string } | { topic: string; subscription: string }) & { dead?: true };

const PEEK_PAGE = 250;
/** The AMQP library fails a link once 2,048 deliveries have followed one that is still unsettled. */
const LOCKS_A_LINK = 500;

export const idOf = (message: Received): string => String(message.sequenceNumber);

/** Other producers may send an AMQP value in place of bytes. */
export function bodyOf({ body }: Received): Uint8Array {
  if (body instanceof Uint8Array) return body;
  return Buffer.from(typeof body === "string" ? body : (JSON.stringify(body) ?? ""));
}

const isLockLost = (error: unknown): boolean => codeOf(error) === "MessageLockLost";

/** A receiver that does one thing at a time: the SDK loses one of two different outcomes given in the same tick. */
class Link {
  readonly #receiver: ServiceBusReceiver;
  #last: Promise<unknown> = Promise.resolve();

  constructor(receiver: ServiceBusReceiver) {
    this.#receiver = receiver;
  }

  receive(max: number, maxWaitTimeInMs: number): Promise<Received[]> {
    return this.#inTurn((abortSignal) =>
      this.#receiver.receiveMessages(Math.min(max, LOCKS_A_LINK), { maxWaitTimeInMs, abortSignal }),
    );
  }

  /** Says whether the lock still held. If not, the message comes again. */
  settle(outcome: (receiver: ServiceBusReceiver) => Promise<void>): Promise<boolean> {
    return this.#inTurn(() => outcome(this.#receiver).then(() => true, when(isLockLost, false)));
  }

  #inTurn<Result>(exchange: (abortSignal: AbortSignal) => Promise<Result>): Promise<Result> {
    const result = this.#last.then(() => call("Service Bus", exchange));
    this.#last = result.catch(() => undefined);
    return result;
  }
}

/** What the queues and the topic both need from one connection. */
export class ServiceBus {
  readonly #client: Lazy<ServiceBusClient>;
  readonly #senders = new Map<string, ServiceBusSender>();

  constructor(client: Lazy<ServiceBusClient>) {
    this.#client = client;
  }

  /** Sends in as few transfers as the service's size limit allows. */
  async send(target: string, messages: readonly ServiceBusMessage[]): Promise<void> {
    const sender = await this.#sender(target);
    let next = 0;
    while (next < messages.length) {
      await call("Service Bus", async (abortSignal) => {
        const batch = await sender.createMessageBatch({ abortSignal });
        const add = (message: ServiceBusMessage | undefined): boolean =>
          // Partitioned and Premium entities take at most 100 in a transfer. Renewing a lock needs an id.
          message !== undefined && batch.count < 100 && batch.tryAddMessage({ ...message, messageId: randomUUID() });
        while (add(messages[next])) next++;
        if (batch.count === 0) throw new Error(`A message is too large for ${target}.`);
        await sender.sendMessages(batch, { abortSignal });
      });
    }
  }

  /** Sends a message that no receiver gets before `dueAt`. */
  async schedule(target: string, message: ServiceBusMessage, dueAt: Date): Promise<{ cancel(): Promise<void> }> {
    const sender = await this.#sender(target);
    const numbers = await call("Service Bus", (abortSignal) =>
      sender.scheduleMessages({ ...message, messageId: randomUUID() }, dueAt, { abortSignal }),
    );
    return {
      cancel: () => call("Service Bus", (abortSignal) => sender.cancelScheduledMessages(numbers, { abortSignal })),
    };
  }

  /** Every message, locked or not, oldest first, without touching it. */
  async *peek(source: QueueOrSubscription): AsyncIterable<Received> {
    const receiver = await this.#receiver(source);
    try {
      let fromSequenceNumber = Long.ZERO;
      for (;;) {
        const page = await call("Service Bus", (abortSignal) =>
          receiver.peekMessages(PEEK_PAGE, { fromSequenceNumber, abortSignal }),
        );
        const last = page.at(-1)?.sequenceNumber;
        if (!last) return;
        yield* page;
        fromSequenceNumber = last.add(1);
      }
    } finally {
      await receiver.close();
    }
  }

  /**
   * Removes the messages with these ids, each after `replace` has succeeded for it.
   * The service cannot fetch by id, so those ahead of them are locked meanwhile, and then handed back.
   */
  async remove(
    source: QueueOrSubscription,
    ids: Iterable<string>,
    replace: (message: Received) => Promise<void>,
  ): Promise<void> {
    const wanted = new Set(ids);
    const newest = [...wanted].reduce((a, b) => (BigInt(b) > a ? BigInt(b) : a), -1n);
    const receivers: ServiceBusReceiver[] = [];
    const held = new Map<Received, Link>();
    const seen = new Set<string>();
    try {
      while (wanted.size > 0) {
        const receiver = await this.#receiver(source);
        receivers.push(receiver);
        const link = new Link(receiver);
        // Most often they are the first in line: then no other is locked, and a full page does not wait for more.
        const page = await link.receive(seen.size === 0 ? wanted.size : LOCKS_A_LINK, 2000);
        for (const message of page) held.set(message, link);
        for (const message of page.filter((message) => wanted.has(idOf(message)))) {
          await replace(message);
          held.delete(message);
          if (await link.settle(() => receiver.completeMessage(message))) wanted.delete(idOf(message));
        }
        // Past the newest, or back at the start because the first locks have run out.
        const ids = page.map(idOf);
        if (ids.every((id) => BigInt(id) > newest || seen.has(id))) break;
        for (const id of ids) seen.add(id);
      }
    } finally {
      // Whatever cannot be handed back returns by itself when its lock runs out.
      await Promise.allSettled([...held].map(([message, link]) => link.settle((it) => it.abandonMessage(message))));
      await Promise.allSettled(receivers.map((receiver) => receiver.close()));
    }
    if (wanted.size === 0) return;
    for await (const message of this.peek(source)) {
      if (wanted.has(idOf(message))) {
        throw new UnavailableError("A message on Service Bus is locked, or behind too many others. Try again later.");
      }
    }
  }

  async #sender(target: string): Promise<ServiceBusSender> {
    const client = await this.#client();
    const sender = this.#senders.get(target) ?? client.createSender(target);
    this.#senders.set(target, sender);
    return sender;
  }

  async #receiver(source: QueueOrSubscription): Promise<ServiceBusReceiver> {
    const client = await this.#client();
    // Parsing a body as JSON would round its 64-bit ids.
    const options = {
      skipParsingBodyAsJson: true,
      maxAutoLockRenewalDurationInMs: 0,
      subQueueType: source.dead && ("deadLetter" as const),
    };
    if ("topic" in source) return client.createReceiver(source.topic, source.subscription, options);
    return client.createReceiver(source.queue, options);
  }
}
