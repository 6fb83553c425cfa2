import type { QueueDepth } from "../ports/bus.ts";
import type { Ports } from "../ports/index.ts";

// Enough to keep every worker fed, and little enough to finish soon after a stop.
export const BLOBS_AHEAD = 16;
export const POSTS_AHEAD = 100_000;
const SIGNALS_AHEAD = 2000;

export const waitingIn = (depths: readonly QueueDepth[]): number =>
  depths.reduce((sum, { waiting }) => sum + waiting, 0);
export const deadIn = (depths: readonly QueueDepth[]): number => depths.reduce((sum, { dead }) => sum + dead, 0);

/** The two places where work waits. */
export type Queueing = Pick<Ports, "bus" | "entities">;

export interface Backlog {
  depths: QueueDepth[];
  /** Entity signals that have not yet run. */
  signals: number;
  /** Messages and signals together. */
  waiting: number;
}

/** One look, which can miss work as it passes between the bus and an entity. Where that matters, use `isIdle`. */
export async function readBacklog({ bus, entities }: Queueing): Promise<Backlog> {
  const [depths, signals] = await Promise.all([bus.depths(), entities.waiting()]);
  return { depths, signals, waiting: waitingIn(depths) + signals };
}

/**
 * Whether everything that was queued before the call has run to its end, dead letters aside. Each step sends before it
 * completes, so looks that follow the flow (bus, Joins, bus, Counters, bus) cannot be slipped past.
 */
export async function isIdle({ bus, entities }: Queueing): Promise<boolean> {
  const messages = async (): Promise<number> => waitingIn(await bus.depths());
  const signals = (): Promise<number> => entities.waiting();
  for (const look of [messages, signals, messages, signals, messages]) if ((await look()) > 0) return false;
  return true;
}

async function isBehind(ports: Ports): Promise<boolean> {
  const { depths, signals } = await readBacklog(ports);
  const blobs = waitingIn(depths.filter(({ queue }) => queue === "language"));
  const batches = waitingIn(depths.filter(({ queue }) => !["posts", "language", "publish"].includes(queue)));
  // Where there is a shelf, blobs beyond its size would have to be unpacked again.
  const blobsAhead = ports.blobs.shelf?.size ?? BLOBS_AHEAD;
  return blobs >= blobsAhead || batches * ports.bus.batchLimit.posts >= POSTS_AHEAD || signals >= SIGNALS_AHEAD;
}

/** Holds a producer back while the pipeline is behind. Returns early if `signal` aborts. */
export async function waitForRoom(ports: Ports, signal?: AbortSignal): Promise<void> {
  for (let pause = 20; !signal?.aborted && (await isBehind(ports)); pause = Math.min(pause * 1.5, 1000)) {
    await ports.clock.sleep(pause, signal);
  }
}
