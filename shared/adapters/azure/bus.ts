import type { QueueRuntimeProperties, ServiceBusAdministrationClient } from "@azure/service-bus";
import { QUEUES, type QueueName } from "../../model/queues.ts";
import { encode } from "../../model/wire.ts";
import type { Blobs } from "../../ports/blobs.ts";
import type { Bus } from "../../ports/bus.ts";
import type { Clock } from "../../ports/clock.ts";
import { UnavailableError } from "../../util/errors.ts";
import type { Lazy } from "./clients.ts";
import { call } from "./failures.ts";
import { discardBody, LARGEST_BODY, removeOrphans, resolveBody, sendThroughBlob } from "./large-bodies.ts";
import { PATIENCE } from "./patience.ts";
import { bodyOf, idOf, type Received, type ServiceBus } from "./service-bus.ts";

const causeOf = ({ deadLetterReason, deadLetterErrorDescription }: Received): string =>
  (deadLetterErrorDescription || deadLetterReason) ?? "No cause was given.";

/** The SDK would write any other kind of body out as JSON. */
const asMessage = (body: Uint8Array): { body: Buffer } => ({
  body: Buffer.from(body.buffer, body.byteOffset, body.byteLength),
});

export interface AzureBus extends Bus {
  /** Deletes large bodies that no message or signal names. Where it finds any, it takes a minute to be sure. */
  removeOrphans(waitingSignals: () => Promise<number>): Promise<void>;
}

export function azureBus(
  serviceBus: ServiceBus,
  administration: Lazy<ServiceBusAdministrationClient>,
  { blobs, clock }: { blobs: Blobs; clock: Clock },
): AzureBus {
  async function send(queue: QueueName, bodies: readonly Uint8Array[]): Promise<void> {
    const transfer = (parts: readonly Uint8Array[]): Promise<void> => serviceBus.send(queue, parts.map(asMessage));
    await transfer(bodies.filter((body) => body.length <= LARGEST_BODY));
    for (const body of bodies.filter((body) => body.length > LARGEST_BODY)) {
      await sendThroughBlob(queue, body, (ticket) => transfer([ticket]), { blobs, clock });
    }
  }

  return {
    batchLimit: { posts: 100, bytes: 48 * 1024 },
    wakeMilliseconds: PATIENCE.asleep,

    send: (queue, messages) => send(queue, messages.map(encode)),

    async sendLater(queue, message, milliseconds) {
      const body = encode(message);
      if (body.length > LARGEST_BODY) return undefined;
      return serviceBus.schedule(queue, asMessage(body), new Date(clock.now() + milliseconds));
    },

    async depths() {
      const found = new Map<string, QueueRuntimeProperties>();
      await call("Service Bus", async (abortSignal) => {
        for await (const queue of (await administration()).listQueuesRuntimeProperties({ abortSignal })) {
          found.set(queue.name, queue);
        }
      });
      return QUEUES.map((queue) => {
        const counts = found.get(queue);
        if (!counts) throw new UnavailableError(`Service Bus has no queue "${queue}". Deploy infra/main.bicep again.`);
        // After cancellations the service has been seen to count fewer than no scheduled messages, which would hide others.
        const waiting = counts.activeMessageCount + Math.max(0, counts.scheduledMessageCount);
        return { queue, waiting, dead: counts.deadLetterMessageCount };
      });
    },

    async *deadLetters(queue) {
      for await (const message of serviceBus.peek({ queue, dead: true })) {
        const body = (await resolveBody(bodyOf(message), blobs)) ?? bodyOf(message);
        yield { queue, id: idOf(message), cause: causeOf(message), body };
      }
    },

    async retry(letters) {
      for (const queue of QUEUES) {
        const bodies = new Map(letters.filter((letter) => letter.queue === queue).map(({ id, body }) => [id, body]));
        await serviceBus.remove({ queue, dead: true }, bodies.keys(), async (message) => {
          await send(queue, [bodies.get(idOf(message)) as Uint8Array]);
          await discardBody(bodyOf(message), blobs);
        });
      }
    },

    removeOrphans: (waitingSignals) =>
      removeOrphans(
        // The queue comes first, so that a message that dies meanwhile is still seen.
        async function* (queue) {
          for await (const message of serviceBus.peek({ queue })) yield bodyOf(message);
          for await (const message of serviceBus.peek({ queue, dead: true })) yield bodyOf(message);
        },
        { blobs, clock, waitingSignals },
      ),
  };
}
