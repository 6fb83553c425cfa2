import { TIMERS } from "../../../operations/timers.ts";
import type { Ports } from "../../../ports/index.ts";
import type { KeyValue } from "../../../ports/key-values.ts";
import { HOUR } from "../../../util/durations.ts";
import { collect } from "../../../util/iterables.ts";
import { WAKE_SECONDS } from "../patience.ts";
import { HEARTBEATS, type Heartbeat, type TimerName } from "../probe.ts";

export const TIMER_NAMES = Object.keys(TIMERS) as TimerName[];
export type Heartbeats = Partial<Record<TimerName, Heartbeat>>;

/** `functionTimeout` in host.json. */
const LONGEST_RUN = HOUR;

/**
 * Gives a function that reads the timers that are alive. A run since this call is proof. So is a recent run of `upkeep`
 * by the build that is running now, which spares a wait of five minutes.
 */
export async function watchTimers({ keyValues, clock }: Ports): Promise<(build?: string) => Promise<Heartbeats>> {
  const read = (): Promise<KeyValue<Heartbeat>[]> => collect(keyValues.list<Heartbeat>(HEARTBEATS));
  const known = new Set((await read()).map(({ key, etag }) => key + etag));
  return async (build) => {
    const rows = await read();
    const alive: Heartbeats = Object.fromEntries(
      rows.filter(({ key, etag }) => !known.has(key + etag)).map(({ key, value }) => [key, value]),
    );
    const upkeep = rows.find(({ key }) => key === "upkeep")?.value;
    if (!upkeep || upkeep.app.build !== (build ?? alive.rollUp?.app.build)) return alive;
    // The app's own clock where possible, since this machine's may be wrong.
    const age = (alive.rollUp?.at ?? clock.now()) - upkeep.at;
    return age < (upkeep.isRunning ? LONGEST_RUN : (TIMERS.upkeep.everySeconds + WAKE_SECONDS) * 1000)
      ? { ...alive, upkeep }
      : alive;
  };
}
