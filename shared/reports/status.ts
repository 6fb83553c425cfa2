import type { QueueName } from "../model/queues.ts";
import { ACTIVITY_KEPT, lastStoredAt, readActivity } from "../pipeline/activity.ts";
import { STAGE_NAMES, STAGES, type StageName } from "../pipeline/topology.ts";
import type { Ports } from "../ports/index.ts";
import { readAllUsage, type Usage } from "../storage/bookkeeping/caps.ts";
import { readGaps } from "../storage/bookkeeping/gaps.ts";
import { readLimits } from "../storage/bookkeeping/limits.ts";
import { unfinishedBatches } from "../storage/bookkeeping/receipts.ts";
import { rejectedRecords } from "../storage/bookkeeping/rejects.ts";
import { readUpkeepFailure, type UpkeepFailure } from "../storage/bookkeeping/upkeep-failure.ts";
import { MINUTE } from "../util/durations.ts";
import { rowsCovering, summed } from "./board.ts";
import { newestEnd } from "./overview/range.ts";
import { type Retention, retentionOf } from "./retention.ts";

const RATE_WINDOW = 300_000;
const LISTED_BATCHES = 20;

export interface StageStatus {
  stage: StageName;
  queue: QueueName;
  waiting: number;
  dead: number;
  /** Messages a minute, over the last five minutes. */
  perMinute: number;
  /** Messages handled, and tries that failed, in the last hour. */
  done: number;
  failed: number;
}

export interface Status extends Awaited<ReturnType<typeof readGaps>> {
  stages: StageStatus[];
  /** Signals that the Joins and Counters have yet to run. */
  waitingSignals: number;
  /** Batches that were sent and are not stored yet, with the first few named. */
  withoutReceipt: { count: number; batches: { id: string; blob?: string }[] };
  rejected: number;
  /** To ten seconds. */
  newestPostAt: string | null;
  newestPostAgeSeconds: number | null;
  lastStoredAt: string | null;
  /** What Twitter's limit notices in the archive say was withheld. */
  limits: { day: string; atLeast: number }[];
  /** Null unless upkeep is failing, so that deleted posts are not being erased. */
  upkeepFailure: UpkeepFailure | null;
  /** This month's use of each paid service. */
  caps: Usage[];
  /** Null if nothing expires. */
  retention: Retention | null;
}

async function stageStatuses({ bus, clock, keyValues }: Ports): Promise<StageStatus[]> {
  const now = clock.now();
  const [depths, activity] = await Promise.all([bus.depths(), readActivity(keyValues, now - ACTIVITY_KEPT)]);
  const recent = activity.filter(({ minuteAt }) => minuteAt > now - RATE_WINDOW);
  const minutes = Math.max(1, (now - (recent[0]?.minuteAt ?? now)) / 60_000);
  return STAGE_NAMES.map((stage) => {
    const { queue } = STAGES[stage];
    const { waiting = 0, dead = 0 } = depths.find((depth) => depth.queue === queue) ?? {};
    const sum = (entries: typeof activity, outcome: "done" | "failed"): number =>
      entries.reduce((total, { stages }) => total + (stages[stage]?.[outcome] ?? 0), 0);
    const perMinute = Math.round((10 * sum(recent, "done")) / minutes) / 10;
    return { stage, queue, waiting, dead, perMinute, done: sum(activity, "done"), failed: sum(activity, "failed") };
  });
}

async function countRejected({ keyValues }: Ports): Promise<number> {
  let count = 0;
  for await (const _ of rejectedRecords(keyValues)) count++;
  return count;
}

/** The start of the ten seconds in which the newest post was written, within the minute that the dashboard shows. */
async function newestPostAt(ports: Ports): Promise<string | undefined> {
  const end = await newestEnd(ports);
  if (end === undefined) return undefined;
  const [since, until] = [end - MINUTE, end].map((time) => new Date(time).toISOString());
  const slot = summed(await rowsCovering(ports.board, { since, until })).breakdowns.slots?.at(-1)?.[0] ?? 0;
  return new Date(end - MINUTE + Number(slot) * 10_000).toISOString();
}

export async function status(ports: Ports): Promise<Status> {
  const [stages, waitingSignals, unfinished, rejected, newest, storedAt, limits, gaps, upkeepFailure, caps] =
    await Promise.all([
      stageStatuses(ports),
      ports.entities.waiting(),
      unfinishedBatches(ports.keyValues),
      countRejected(ports),
      newestPostAt(ports),
      lastStoredAt(ports.keyValues),
      readLimits(ports.keyValues),
      readGaps(ports.keyValues),
      readUpkeepFailure(ports.keyValues),
      readAllUsage(ports),
    ]);
  return {
    stages,
    waitingSignals,
    withoutReceipt: { count: unfinished.length, batches: unfinished.slice(0, LISTED_BATCHES) },
    rejected,
    newestPostAt: newest ?? null,
    newestPostAgeSeconds: newest ? Math.max(0, Math.round((ports.clock.now() - Date.parse(newest)) / 1000)) : null,
    lastStoredAt: storedAt === undefined ? null : new Date(storedAt).toISOString(),
    limits,
    upkeepFailure,
    caps,
    retention: await retentionOf(ports),
    ...gaps,
  };
}
