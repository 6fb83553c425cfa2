import { readActivity } from "../../pipeline/activity.ts";
import { type Queueing, readBacklog } from "../../pipeline/backlog.ts";
import { STAGE_NAMES, STAGES } from "../../pipeline/topology.ts";
import type { Ports } from "../../ports/index.ts";
import {
  countsOf,
  describeStall,
  describeWaiting,
  HIDDEN_SECONDS,
  PATIENCE,
  type Place,
  WAKE_SECONDS,
} from "./patience.ts";

const LOOK_MILLISECONDS = 10_000;
/** A function that is awake takes its work sooner than this. */
const ASLEEP_MILLISECONDS = 20_000;

type Watched = Queueing & Pick<Ports, "clock" | "keyValues">;

interface Stillness {
  count: number;
  /** When the count last fell, or began to rise from nothing. A queue that only grows is not being worked. */
  since: number;
  isWarnedOf?: true;
}

/** A queue that is refilled as fast as it is worked has one length at every look, so its stage's own counts decide. */
async function hasWorkedSince(place: Place, since: number, { keyValues }: Watched): Promise<boolean> {
  const stage = STAGE_NAMES.find((name) => STAGES[name].queue === place);
  if (!stage) return false;
  const activity = await readActivity(keyValues, since).catch(() => []);
  return activity.some(({ stages }) => {
    const { done = 0, last } = stages[stage] ?? {};
    return done > 0 && last !== undefined && last.at > since;
  });
}

const noticeOf = (place: Place, count: number): string =>
  `Waiting for the function app to wake (${describeWaiting(place, count)}). ` +
  (place === "entities"
    ? `That can take ${WAKE_SECONDS / 60} minutes, and ${HIDDEN_SECONDS / 60} more if an instance has just stopped.`
    : `After a quiet spell, each stage can take ${WAKE_SECONDS / 60} minutes.`);

/**
 * Until `signal` aborts: says once that the stages are waking, and once that the entities are, and warns each time that
 * work has sat for longer than waking explains. A command would otherwise wait in silence for an app that is stopped.
 */
export async function watchForStall(
  ports: Watched,
  say: (message: string) => void,
  signal: AbortSignal,
): Promise<void> {
  const { clock } = ports;
  const still = new Map<Place, Stillness>();
  const noticed = new Set<"stages" | "entities">();

  async function review(place: Place, stillness: Stillness): Promise<void> {
    const { count, since, isWarnedOf } = stillness;
    const waited = clock.now() - since;
    const kind = place === "entities" ? "entities" : "stages";
    const isStalled = waited >= (kind === "entities" ? PATIENCE.hidden : PATIENCE.asleep);
    if (isWarnedOf || waited < ASLEEP_MILLISECONDS || (!isStalled && noticed.has(kind))) return;
    if (await hasWorkedSince(place, since, ports)) stillness.since = clock.now();
    else if (isStalled) {
      stillness.isWarnedOf = true;
      say(describeStall(place, count, waited));
    } else {
      noticed.add(kind);
      say(noticeOf(place, count));
    }
  }

  for (;;) {
    await clock.sleep(LOOK_MILLISECONDS, signal);
    if (signal.aborted) return;
    // The command itself reports an outage.
    const backlog = await readBacklog(ports).catch(() => undefined);
    for (const [place, count] of backlog ? countsOf(backlog) : []) {
      const last = still.get(place);
      const stillness =
        last && last.count > 0 && count >= last.count ? { ...last, count } : { count, since: clock.now() };
      still.set(place, stillness);
      await review(place, stillness);
    }
  }
}
