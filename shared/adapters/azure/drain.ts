import { waitingIn } from "../../pipeline/backlog.ts";
import type { Ports } from "../../ports/index.ts";

const POLL_MILLISECONDS = 500;
const PATIENCE = 30_000;

/** The counts are not one snapshot, so work on its way from one queue to another can slip past a single look. */
const EMPTY_LOOKS = 4;

/** Waits for the queues to fall quiet, for as long as their backlog shrinks: a pipeline that is fed live may never be quiet. */
export async function drain(
  { bus, clock, entities }: Pick<Ports, "bus" | "clock" | "entities">,
  signal?: AbortSignal,
): Promise<void> {
  let least = Number.POSITIVE_INFINITY;
  let shrankAt = clock.now();
  for (let emptyLooks = 0; ; await clock.sleep(POLL_MILLISECONDS, signal)) {
    signal?.throwIfAborted();
    const depths = await bus.depths();
    // A blob that has been read turns into many messages, which is progress all the same.
    const messages = waitingIn(depths) + 1000 * waitingIn(depths.filter(({ queue }) => queue === "language"));
    const backlog = messages + (await entities.waiting());
    if (backlog < least) [least, shrankAt] = [backlog, clock.now()];
    emptyLooks = backlog > 0 ? 0 : emptyLooks + 1;
    if (emptyLooks === EMPTY_LOOKS || clock.now() - shrankAt >= PATIENCE) return;
  }
}
