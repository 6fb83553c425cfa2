import { setImmediate } from "node:timers/promises";
import { ENTITY_NAMES, type EntityName } from "../../model/queues.ts";
import { saveActivity } from "../../pipeline/activity.ts";
import { withShortcut } from "../../pipeline/shortcut.ts";
import { runStage } from "../../pipeline/stages/run.ts";
import { STAGE_NAMES, STAGES, type StageName } from "../../pipeline/topology.ts";
import { systemClock } from "../../ports/clock.ts";
import { messageOf, StoppedError, UnavailableError } from "../../util/errors.ts";
import { runSignals } from "./entities.ts";
import type { LocalPorts } from "./ports.ts";
import type { LocalQueue, Locked } from "./queues.ts";

type Task = StageName | EntityName;

/** Each entity comes just after the stage that signals it. The end of the flow is served first, so little waits half-done. */
export const TASKS: readonly Task[] = STAGE_NAMES.flatMap((stage): Task[] => [
  stage,
  ...STAGES[stage].signals,
]).reverse();

/** Messages that are small and many are locked together. */
const AT_ONCE: Partial<Record<Task, number>> = { archive: 1000, join: 4, counter: 250, publish: 250 };

const isEntity = (task: Task): task is EntityName => (ENTITY_NAMES as readonly string[]).includes(task);
export const queueOf = (task: Task): LocalQueue => (isEntity(task) ? task : STAGES[task].queue);

async function runMessages(stage: StageName, messages: readonly Locked[], ports: LocalPorts): Promise<void> {
  const { queues } = ports;
  const done: Locked[] = [];
  // After a failure each runs alone, so that a bad one does not use up its neighbours' deliveries.
  const isOneRun = messages.length > 1 && messages.every(({ deliveries }) => deliveries === 1);
  for (const group of isOneRun ? [messages] : messages.map((message) => [message])) {
    // A blob that comes again goes by the queues, where a fault holds up only its own batch.
    const takesShortcut = queues.mode === "bulk" && stage === "language" && group[0]?.isUntried;
    try {
      await runStage(
        stage,
        group.map(({ body }) => body),
        takesShortcut ? withShortcut(ports) : ports,
      );
      done.push(...group);
    } catch (error) {
      if (error instanceof UnavailableError) throw error;
      for (const message of group) queues.fail(message, messageOf(error));
    }
  }
  queues.remove(...done.map(({ id }) => id));
}

/** Does a task's next piece of work, and says whether there was any. An outage leaves the work queued, and is thrown. */
export async function workOn(task: Task, ports: LocalPorts): Promise<boolean> {
  const { database, queues } = ports;
  const messages = queues.lock(queueOf(task), AT_ONCE[task] ?? 1);
  if (messages.length === 0) return false;
  try {
    await (isEntity(task) ? runSignals(database, queues, task, messages) : runMessages(task, messages, ports));
  } catch (error) {
    try {
      for (const message of messages) queues.release(message);
    } catch {
      // A full disk refuses this write too. The next command then takes the messages back.
    }
    throw error;
  }
  return true;
}

async function workOnAny(ports: LocalPorts): Promise<boolean> {
  for (const task of TASKS) if (await workOn(task, ports)) return true;
  return false;
}

const LONGEST_PAUSE = 100;

/** Works every queue until `stop` aborts. An isolated process also stops when it has no more to do. */
export async function work(ports: LocalPorts, stop: AbortSignal): Promise<void> {
  let wake = new AbortController();
  const wakeUp = (): void => wake.abort();
  ports.queues.onAdded = wakeUp;
  stop.addEventListener("abort", wakeUp);
  const stoppable = { ...ports, stopping: stop };
  try {
    for (let pause = 2; !stop.aborted; ) {
      if (await workOnAny(stoppable)) {
        pause = 2;
        // Stages are mostly synchronous, so without this the thread's timers and I/O would never get a turn.
        await setImmediate();
        continue;
      }
      if (ports.queues.mode === "isolated") return;
      wake = new AbortController();
      if (!stop.aborted) await systemClock.sleep(pause, wake.signal);
      if (pause < LONGEST_PAUSE && pause * 2 >= LONGEST_PAUSE) await saveActivity(ports);
      pause = Math.min(pause * 2, LONGEST_PAUSE);
    }
  } catch (error) {
    if (!(error instanceof StoppedError)) throw error;
  } finally {
    ports.queues.onAdded = undefined;
    await saveActivity(ports);
  }
}
