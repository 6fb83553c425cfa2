import type { Collection } from "../../ports/index.ts";
import { withLease } from "../../storage/archive/lease.ts";
import { type Erasure, eraseWhatIsForgotten } from "./erase.ts";
import { deadCounterSignals } from "./erase-stuck.ts";
import { FORGETTING } from "./in-progress.ts";
import type { ForgetPlan } from "./plan.ts";
import { archiveRequest } from "./request.ts";

/** How many times erasing may send messages and wait for them. Each round takes one kind of straggler. */
const ROUNDS = 4;

/** The caller holds the lease. */
export async function eraseUntilDone(collection: Collection, signal: AbortSignal): Promise<Erasure> {
  let erasure: Erasure = "queued";
  for (let round = 0; round < ROUNDS && erasure === "queued"; round++) {
    const { isStuck } = await collection.quiet(signal);
    erasure = await eraseWhatIsForgotten(collection.ports);
    // A Counter that has yet to subtract a post still holds its author's name.
    if (isStuck) return "held";
  }
  return erasure;
}

/** Deletes the plan's posts and erases every copy. Call it while the pipeline works. */
export async function forget(
  { bans, posts }: ForgetPlan,
  collection: Collection,
  signal: AbortSignal,
): Promise<Erasure> {
  const { ports } = collection;
  // Held throughout, so that upkeep elsewhere does not take the work for done before the deletes are in.
  const erase = async (): Promise<Erasure> => {
    await ports.keyValues.put(...FORGETTING, ports.clock.now());
    const signals = await deadCounterSignals(ports);
    if (signals.length > 0) await ports.bus.retry(signals);
    await (await archiveRequest(bans, posts, ports)).finish(signal);
    return eraseUntilDone(collection, signal);
  };
  return withLease(ports, erase, signal);
}
