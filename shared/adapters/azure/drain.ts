import { type Queueing, readBacklog } from "../../pipeline/backlog.ts";
import { STAGE_NAMES, STAGES } from "../../pipeline/topology.ts";
import type { Ports } from "../../ports/index.ts";
import { countsOf, PATIENCE, type Place } from "./patience.ts";

const POLL_MILLISECONDS = 500;

/** The counts are not one snapshot, so work on its way from one queue to another can slip past a single look. */
const EMPTY_LOOKS = 4;

/** A queue that moves, and yet has been no shorter for this long, is being kept full by another producer. */
const BUSY_MILLISECONDS = 30_000;

export type Drained =
  /** What was queued has run to its end. */
  | { outcome: "done" }
  /** As much has left `place` as was there, but other work keeps it from ever being seen empty. */
  | { outcome: "busy"; place: Place }
  | { outcome: "stuck"; place: Place; count: number; milliseconds: number };

const FLOW = STAGE_NAMES.flatMap((name): Place[] => {
  const { queue, signals } = STAGES[name];
  return signals.length > 0 ? [queue, "entities"] : [queue];
});

/**
 * Follows the flow, and waits at each place until what was there has left. So each sleeping function gets its own
 * time to wake, and the wait ends even while another producer feeds the pipeline.
 */
export async function drain(
  ports: Queueing & Pick<Ports, "clock">,
  signal?: AbortSignal,
  patience: number = PATIENCE.hidden,
): Promise<Drained> {
  const { clock } = ports;
  let looks = 0;
  let emptyLooks = 0;

  async function countAt(place: Place): Promise<number> {
    if (looks++ > 0) await clock.sleep(POLL_MILLISECONDS, signal);
    signal?.throwIfAborted();
    const backlog = await readBacklog(ports);
    emptyLooks = backlog.waiting > 0 ? 0 : emptyLooks + 1;
    return countsOf(backlog).get(place) ?? 0;
  }

  async function waitAt(place: Place): Promise<Drained> {
    let count = await countAt(place);
    let [toLeave, least] = [count, count];
    let [fellAt, leastAt] = [clock.now(), clock.now()];
    while (count > 0) {
      const now = clock.now();
      if (now - fellAt >= patience) return { outcome: "stuck", place, count, milliseconds: now - fellAt };
      if (toLeave <= 0 && now - leastAt >= BUSY_MILLISECONDS) return { outcome: "busy", place };
      const before = count;
      count = await countAt(place);
      if (count < before) [toLeave, fellAt] = [toLeave - (before - count), clock.now()];
      if (count < least) [least, leastAt] = [count, clock.now()];
    }
    return { outcome: "done" };
  }

  async function followFlow(): Promise<Drained> {
    let result: Drained = { outcome: "done" };
    for (const place of FLOW) {
      const here = await waitAt(place);
      if (here.outcome === "stuck" || emptyLooks >= EMPTY_LOOKS) return here;
      if (here.outcome === "busy") result = here;
    }
    return result;
  }

  const first = await followFlow();
  // A stage may send to its own queue, and the Joins' signals cannot be told from the Counters'.
  return first.outcome === "stuck" || emptyLooks >= EMPTY_LOOKS ? first : followFlow();
}
