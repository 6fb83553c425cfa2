import { availableParallelism } from "node:os";
import { usesTransformer } from "../../analysers/transformers/mood-choice.ts";
import { RENEW_EVERY_MILLISECONDS } from "../../model/queues.ts";
import { TIMERS } from "../../operations/timers.ts";
import { resumeUnfinished } from "../../operations/upkeep/upkeep.ts";
import { waitingIn } from "../../pipeline/backlog.ts";
import { systemClock } from "../../ports/clock.ts";
import type { OutageWatcher, WorkOptions } from "../../ports/index.ts";
import { rollUp } from "../../storage/roll-up.ts";
import { loadSettings } from "../../storage/settings.ts";
import { backOff } from "../../util/back-off.ts";
import { MINUTE } from "../../util/durations.ts";
import { messageOf } from "../../util/errors.ts";
import { sweepTemporaryFiles } from "./blobs.ts";
import type { LocalPorts } from "./ports.ts";
import { isolateSuspects, renewLocks, workInThread } from "./supervisor.ts";
import { keepHeapCompact, tuneV8 } from "./tune-v8.ts";
import { queueOf, TASKS, work, workOn } from "./worker.ts";

// SQLite has one writer at a time, so more threads than this only add memory.
const MOST_THREADS = 6;
const BLOBS_WORTH_THREADS = 4;
/** New threads must load their models again, so those of a backlog wait this long for another. */
const THREADS_LINGER = 2 * MINUTE;

type Loop = (until: AbortSignal) => Promise<void>;

/** Runs `task` again and again, pausing long enough that it takes at most a tenth of the time. */
async function repeat(milliseconds: number, stop: AbortSignal, task: () => Promise<void>): Promise<void> {
  for (let pause = milliseconds; ; ) {
    await systemClock.sleep(pause, stop);
    if (stop.aborted) return;
    const start = performance.now();
    await task();
    pause = Math.max(milliseconds, 9 * (performance.now() - start));
  }
}

/** A transformer uses every core by itself, and each thread would load its own copy. The stages report bad settings. */
const wouldThreadsHelp = async ({ blobs }: LocalPorts): Promise<boolean> =>
  !usesTransformer(await loadSettings(blobs).catch(() => ({})));

const LONGEST_OUTAGE_PAUSE = 15_000;

/** Starts `loop` again whenever it fails, until it ends by itself or `stop` aborts. */
async function outlastFailures(loop: () => Promise<void>, onOutage: OutageWatcher, stop: AbortSignal): Promise<void> {
  for (let failures = 1; !stop.aborted; failures++) {
    const began = performance.now();
    try {
      return await loop();
    } catch (error) {
      if (performance.now() - began > 4 * LONGEST_OUTAGE_PAUSE) failures = 1;
      const pause = backOff(1000, failures, LONGEST_OUTAGE_PAUSE);
      onOutage(messageOf(error), pause);
      await systemClock.sleep(pause, stop);
    }
  }
}

/**
 * Stands in for the Functions host while `job` runs. Light work is done on this thread, which starts at once, or for a
 * server on one other. For bulk, a thread for each core takes over, and so it does for as long as there is a backlog.
 */
export async function runPipeline<Result>(
  ports: LocalPorts,
  job: (signal: AbortSignal) => Promise<Result>,
  { bulk: isMuchComing = false, isServing = false, onOutage }: WorkOptions = {},
): Promise<Result> {
  const { database, queues } = ports;
  const bulk = isMuchComing && (await wouldThreadsHelp(ports));
  const stop = new AbortController();
  const failure = new AbortController();
  const running = new Set<Promise<void>>();
  const guarded = (loop: () => Promise<void>, until: AbortSignal): Promise<void> =>
    onOutage ? outlastFailures(loop, onOutage, until) : loop().catch((error: unknown) => failure.abort(error));
  const start = (loop: () => Promise<void>, until = stop.signal): void => {
    const ended: Promise<void> = guarded(loop, until).finally(() => running.delete(ended));
    running.add(ended);
  };

  let shift = new AbortController();
  /** Ends the loops that it was last given, each after the message in hand, and starts these. */
  const handOverTo = (loops: readonly Loop[]): void => {
    shift.abort();
    shift = new AbortController();
    const until = AbortSignal.any([stop.signal, shift.signal]);
    for (const loop of loops) start(() => loop(until), until);
  };
  // A server's own worker thread is in no shift, and stays throughout.
  const hasOwnThread = isServing && !bulk;
  const workLightly = (): void => handOverTo(hasOwnThread ? [] : [(until) => work(ports, until)]);
  const startThreads = (): void => {
    tuneV8();
    const length = Math.min(availableParallelism(), MOST_THREADS) - Number(hasOwnThread);
    handOverTo(Array.from({ length }, () => (until) => workInThread(ports, until)));
  };

  /** When a backlog was last seen, for as long as its threads run. */
  let backlogAt: number | undefined;
  const supervise = async (): Promise<void> => {
    queues.takeBackFromDeadProcesses();
    if (bulk) return;
    const blobs = waitingIn((await ports.bus.depths()).filter(({ queue }) => queue === "language"));
    if (blobs >= BLOBS_WORTH_THREADS) {
      if (backlogAt === undefined) {
        if (!(await wouldThreadsHelp(ports)) || stop.signal.aborted) return;
        startThreads();
      }
      backlogAt = ports.clock.now();
    } else if (backlogAt !== undefined && ports.clock.now() - backlogAt >= THREADS_LINGER && !stop.signal.aborted) {
      backlogAt = undefined;
      if (!hasOwnThread) ports.blobs.shelf = undefined;
      workLightly();
    }
  };

  // A container's process often has the id that the killed one before it had.
  queues.takeBack({ pid: process.pid });
  queues.takeBackFromDeadProcesses();
  sweepTemporaryFiles(database.folder);
  if (onOutage) start(() => resumeUnfinished(ports));
  else await resumeUnfinished(ports);
  const upkeep = await TIMERS.upkeep.load();
  const tidyUp = (): Promise<void> => {
    if (backlogAt === undefined) keepHeapCompact();
    return upkeep(ports);
  };

  if (bulk) startThreads();
  else if (isServing) start(() => workInThread(ports, stop.signal));
  else workLightly();
  start(() => isolateSuspects(ports, stop.signal));
  start(() => repeat(200, stop.signal, supervise));
  // Each roll-up reads whole hours again, which a bulk job would keep it doing.
  start(() => repeat(bulk && !isServing ? 2000 : 400, stop.signal, () => rollUp(ports)));
  // A bulk job leaves upkeep to its end, when the threads have given back their memory.
  if (!bulk) start(() => repeat(TIMERS.upkeep.everySeconds * 1000, stop.signal, tidyUp));

  // A handler may still be finishing long after `stop`.
  const workEnded = new AbortController();
  // Where no handler blocks this thread, a timer will do, and saves starting another.
  const renewal = (): Promise<void> =>
    bulk || isServing
      ? repeat(RENEW_EVERY_MILLISECONDS, workEnded.signal, async () => queues.renewLocksOf({ pid: process.pid }))
      : renewLocks(database.folder, process.pid, workEnded.signal);
  const renewing = guarded(renewal, workEnded.signal);

  let result: Result;
  try {
    result = await job(failure.signal);
  } finally {
    stop.abort();
    await Promise.all(running);
    workEnded.abort();
    await renewing;
  }
  failure.signal.throwIfAborted();
  await rollUp(ports);
  await upkeep(ports);
  // Upkeep may have told Counters what to forget.
  while (await workOn("counter", ports));
  database.shrink();
  return result;
}

/**
 * Follows the flow, waiting at each queue for the messages that are there by then. So it ends even while another
 * process keeps feeding the pipeline. Stages that send to their own queue need the second round.
 */
export async function untilQuiet(ports: LocalPorts, signal?: AbortSignal): Promise<void> {
  const flow = TASKS.toReversed().map(queueOf);
  for (const queue of [...flow, ...flow]) {
    const newest = ports.queues.newestId();
    while (ports.queues.hasWaitingUpTo(queue, newest)) {
      signal?.throwIfAborted();
      await systemClock.sleep(10, signal);
    }
  }
  await rollUp(ports);
}
