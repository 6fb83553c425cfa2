import { isExpiryDue } from "../shared/operations/expire/due.ts";
import type { Collection } from "../shared/ports/index.ts";
import { capWatcher } from "./reached-caps.ts";
import { watchRetention } from "./retention.ts";

/** Erases whatever has expired since the last command, or has come too late. */
export async function catchUpWithExpiry(collection: Collection, signal: AbortSignal): Promise<void> {
  await watchRetention(collection.ports);
  if (await isExpiryDue(collection.ports))
    await (await import("../shared/operations/expire/expire.ts")).catchUp(collection, signal);
}

/** Runs `job` with the pipeline working, then waits for whatever else is queued, so that the board is up to date. */
export function finishWork<Result>(
  collection: Collection,
  { interrupted, bulk = false }: { interrupted: AbortSignal; bulk?: boolean },
  job: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const run = async (failed: AbortSignal): Promise<Result> => {
    const signal = AbortSignal.any([failed, interrupted]);
    const result = await job(signal);
    await collection.quiet(signal);
    await catchUpWithExpiry(collection, signal);
    await capWatcher(collection.ports)();
    return result;
  };
  return collection.whileWorking(run, { bulk });
}
