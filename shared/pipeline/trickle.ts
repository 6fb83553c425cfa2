import type { BlobJob, Messages } from "../model/messages.ts";
import { decode, encode } from "../model/wire.ts";
import type { Ports } from "../ports/index.ts";
import { unlessThrown } from "../util/errors.ts";
import { saveActivity } from "./activity.ts";
import { withShortcut } from "./shortcut.ts";
import { runStage, runStageOn } from "./stages/run.ts";
import type { StageName } from "./topology.ts";

// Where each run of a stage is billed, a small live chunk goes from `archive` or `language` to the Counters in one run.
// A job marked `isTrickle` never reaches a real Join. Whenever it cannot be done at once, an unmarked copy takes its
// place, and that always goes by the queues. So however the two are repeated, no Join is left with one half.

/** Longer than a cold instance takes over a chunk. A spare that comes too soon is only a second delivery. */
const SPARE_AFTER_MILLISECONDS = 60_000;

export interface Delivery {
  /** A message that comes again may have killed its process. */
  isFirst: boolean;
  /** Is told why work has gone back to the queues. */
  onDetour(error: unknown): void;
}

/**
 * Ports on which a send to `queue` does the work here, once a spare copy of the message is safe on the bus. A message
 * that is half stored can be finished only by the very same bytes, and working them out again may give others.
 */
function workingHere<Q extends "language" | "store">(
  queue: Q,
  work: (message: Messages[Q]) => Promise<void>,
  ports: Ports,
  { onDetour }: Delivery,
): Ports {
  const { bus } = ports;
  let hasFailed = false;
  async function take(message: Messages[Q]): Promise<void> {
    const spare = hasFailed ? undefined : await bus.sendLater?.(queue, message, SPARE_AFTER_MILLISECONDS);
    if (!spare) return bus.send(queue, [message]);
    try {
      await work(message);
      await spare.cancel();
    } catch (error) {
      hasFailed = true;
      onDetour(error);
    }
  }
  return {
    ...ports,
    bus: {
      ...bus,
      async send(to, messages) {
        for (const message of messages) {
          const isForHere = (to as string) === queue && (queue === "store" || isTrickleJob(message));
          await (isForHere ? take(message as Messages[Q]) : bus.send(to, [message]));
        }
      },
    },
  };
}

const isTrickleJob = (message: unknown): message is BlobJob => Object(message).isTrickle === true;

const handOver = ({ isTrickle, ...job }: BlobJob, { bus }: Ports): Promise<void> => bus.send("language", [job]);

async function runWhole(job: BlobJob, ports: Ports, delivery: Delivery): Promise<void> {
  const storing: Ports = {
    ...ports,
    entities: {
      ...ports.entities,
      signal: (signals) => ports.entities.signal(signals.map((signal) => ({ ...signal, isTrickle: true }))),
    },
  };
  const direct = workingHere("store", (batch) => runStage("store", [encode(batch)], storing), ports, delivery);
  try {
    await runStageOn("language", job, withShortcut(direct));
  } catch (error) {
    delivery.onDetour(error);
    await handOver(job, ports);
  }
  // The instance may be gone before another chunk comes.
  await saveActivity(ports);
}

/** Like `runStage`, but it takes a trickle's chunk all the way. */
export async function runDelivery(
  name: StageName,
  bodies: readonly Uint8Array[],
  ports: Ports,
  delivery: Delivery,
): Promise<void> {
  if (name === "archive" && delivery.isFirst) {
    const read = (job: Messages["language"]): Promise<void> => runWhole(job as BlobJob, ports, delivery);
    await runStage(name, bodies, workingHere("language", read, ports, delivery));
    return saveActivity(ports);
  }
  const job = name === "language" && unlessThrown(() => decode(bodies[0] as Uint8Array));
  if (!isTrickleJob(job)) return runStage(name, bodies, ports);
  return delivery.isFirst ? runWhole(job, ports, delivery) : handOver(job, ports);
}
