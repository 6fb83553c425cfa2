import type { Collection } from "../../ports/index.ts";
import { withLease } from "../../storage/archive/lease.ts";
import { changeCutOff, moveCutOff, removeCutOff } from "../../storage/bookkeeping/cut-off.ts";
import { isExpiryDue } from "./due.ts";
import { type Expiry, eraseExpired } from "./erase.ts";

/** How many times erasing may send messages and wait for them. */
const ROUNDS = 6;

async function eraseUntilDone(collection: Collection, signal: AbortSignal): Promise<Expiry> {
  const settle = async (): Promise<boolean> => !(await collection.quiet(signal)).isStuck;
  let expiry: Expiry = { isDone: false, damaged: [] };
  for (let round = 0; round < ROUNDS && !expiry.isDone && (await settle()); round++)
    expiry = await eraseExpired(collection.ports, settle);
  return expiry;
}

/** Moves the cut-off to `before`, and erases what is older from every store. Call it while the pipeline works. */
export async function expire(before: string, collection: Collection, signal: AbortSignal): Promise<Expiry> {
  const { ports } = collection;
  await moveCutOff(ports.keyValues, { before, movedAt: ports.clock.now(), isThorough: true });
  return withLease(ports, () => eraseUntilDone(collection, signal), signal);
}

/** Does now what upkeep would do later. Call it while the pipeline works. */
export async function catchUp(collection: Collection, signal: AbortSignal): Promise<void> {
  const { ports } = collection;
  await withLease(ports, async () => (await isExpiryDue(ports)) && eraseUntilDone(collection, signal), signal);
}

/** Lets old posts in again. The erasing is finished first, since a half-erased post could not be loaded again. */
export async function liftCutOff(collection: Collection, signal: AbortSignal): Promise<Expiry> {
  const { ports } = collection;
  const lift = async (): Promise<Expiry> => {
    await changeCutOff(ports.keyValues, () => ({ isThorough: true }));
    const expiry = await eraseUntilDone(collection, signal);
    if (expiry.isDone) await removeCutOff(ports.keyValues);
    return expiry;
  };
  return withLease(ports, lift, signal);
}
