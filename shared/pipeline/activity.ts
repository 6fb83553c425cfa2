import { randomBytes } from "node:crypto";
import type { Ports } from "../ports/index.ts";
import type { KeyValueStore } from "../ports/key-values.ts";
import { HOUR, MINUTE } from "../util/durations.ts";
import { UnavailableError } from "../util/errors.ts";
import { collect } from "../util/iterables.ts";
import type { StageName } from "./topology.ts";

// Each worker counts what its stages did in memory, and saves the minute's counts now and then. They are a gauge
// for `status`, not accounting: a worker that dies takes its last seconds with it.

const ACTIVITY = "activity";
const SAVE_EVERY = 5000;
export const ACTIVITY_KEPT = HOUR;

/** A stage that is still held up has tried again within this time. */
const OUTAGE_LASTS = 3 * MINUTE;

interface LastTry {
  at: number;
  /** The cause, if the stage had to leave its message waiting. */
  outage?: string;
}

export type StageActivity = Partial<Record<StageName, { done: number; failed: number; last?: LastTry }>>;

interface Meter {
  worker: string;
  minute: string;
  stages: StageActivity;
  savedAt: number;
  isSaved: boolean;
  storedAt?: number;
}

const meters = new WeakMap<KeyValueStore, Meter>();
const minuteAt = (time: number): string => new Date(time).toISOString().slice(0, 16);

export async function saveActivity({ clock, keyValues }: Ports): Promise<void> {
  const meter = meters.get(keyValues);
  if (!meter || meter.isSaved) return;
  const { storedAt } = meter;
  Object.assign(meter, { savedAt: clock.now(), isSaved: true, storedAt: undefined });
  // A gauge that can't be written must not fail the work that it counts.
  await Promise.allSettled([
    keyValues.put(ACTIVITY, `${meter.minute}_${meter.worker}`, meter.stages),
    storedAt === undefined || keyValues.put("state", "stored-at", storedAt),
  ]);
}

async function count(
  stage: StageName,
  outcome: "done" | "failed",
  messages: number,
  ports: Ports,
  outage?: string,
): Promise<void> {
  const now = ports.clock.now();
  const minute = minuteAt(now);
  const meter = meters.get(ports.keyValues) ?? {
    worker: randomBytes(4).toString("hex"),
    minute,
    stages: {},
    savedAt: 0,
    isSaved: true,
  };
  meters.set(ports.keyValues, meter);
  if (meter.minute !== minute) {
    const saving = saveActivity(ports);
    Object.assign(meter, { minute, stages: {} });
    await saving;
  }
  meter.stages[stage] ??= { done: 0, failed: 0 };
  meter.stages[stage][outcome] += messages;
  meter.stages[stage].last = { at: now, outage };
  meter.isSaved = false;
  if (stage === "store" && outcome === "done") meter.storedAt = now;
  if (now - meter.savedAt >= SAVE_EVERY) await saveActivity(ports);
}

export async function metered(
  stage: StageName,
  messages: number,
  ports: Ports,
  work: () => Promise<void>,
): Promise<void> {
  try {
    await work();
  } catch (error) {
    await count(stage, "failed", messages, ports, error instanceof UnavailableError ? error.message : undefined);
    throw error;
  }
  await count(stage, "done", messages, ports);
}

/** Each worker's counts for each minute since `since`. */
export async function readActivity(
  keyValues: KeyValueStore,
  since: number,
): Promise<{ minuteAt: number; stages: StageActivity }[]> {
  const found = await collect(keyValues.list<StageActivity>(ACTIVITY, { from: minuteAt(since) }));
  return found.map(({ key, value }) => ({ minuteAt: Date.parse(`${key.slice(0, 16)}Z`), stages: value }));
}

/** The stages whose latest try, by any worker, met an outage. */
export async function outagesOfStages(
  keyValues: KeyValueStore,
  now: number,
): Promise<{ stage: StageName; cause: string }[]> {
  const latest = new Map<StageName, LastTry>();
  for (const { stages } of await readActivity(keyValues, now - OUTAGE_LASTS)) {
    for (const stage of Object.keys(stages) as StageName[]) {
      const last = stages[stage]?.last;
      if (last && last.at >= (latest.get(stage)?.at ?? 0)) latest.set(stage, last);
    }
  }
  return [...latest].flatMap(([stage, { outage }]) => (outage ? { stage, cause: outage } : []));
}

export const lastStoredAt = async (keyValues: KeyValueStore): Promise<number | undefined> =>
  (await keyValues.get<number>("state", "stored-at"))?.value;

export async function pruneActivity({ clock, keyValues }: Ports): Promise<void> {
  for await (const { key } of keyValues.list(ACTIVITY, { to: minuteAt(clock.now() - ACTIVITY_KEPT) }))
    await keyValues.delete(ACTIVITY, key);
}
