// Starts the threads and processes that work the queues, and deals with their deaths.
//
// When a worker dies, nothing tells which of the messages in hand killed it, if any did. So they all become suspects,
// and run again one at a time in a child process. The innocent finish there, and the killer takes only the child down.
import { fork } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { systemClock } from "../../ports/clock.ts";
import { messageOf, UnavailableError } from "../../util/errors.ts";
import { packageFile } from "../../util/package-files.ts";
import type { LocalPorts } from "./ports.ts";
import { WEIGHT_OF_ISOLATED_CRASH } from "./queues.ts";
import { SharedShelf } from "./shelf.ts";
import type { WorkerFailure } from "./thread.ts";
import { THREAD_HEAP } from "./tune-v8.ts";

const SIGNALS_FROM_THE_USER = ["SIGINT", "SIGTERM", "SIGHUP"];

const entryPoint = (name: string): string => packageFile(`dist/shared/adapters/local/${name}.js`);
const errorOf = ({ message, isOutage }: WorkerFailure): Error => new (isOutage ? UnavailableError : Error)(message);

/** Calls `action` if `signal` aborts before `ended` settles. */
async function onAbort<Result>(signal: AbortSignal, action: () => void, ended: Promise<Result>): Promise<Result> {
  if (signal.aborted) action();
  signal.addEventListener("abort", action);
  return ended.finally(() => signal.removeEventListener("abort", action));
}

/** Renews the locks of process `pid` until `stop` aborts. */
export async function renewLocks(folder: string, pid: number, stop: AbortSignal): Promise<void> {
  const thread = new Worker(entryPoint("lock-renewal"), { workerData: { folder, pid }, execArgv: [] });
  await onAbort(stop, () => thread.postMessage("stop"), once(thread, "exit"));
}

/** Two blobs wait for each thread, and two more are being archived. */
const SHELF_SIZE = Math.min(2 * availableParallelism() + 2, 14);

/** Keeps one bulk thread working until `stop` aborts. One that dies over a message is replaced. */
export async function workInThread({ blobs, database, queues }: LocalPorts, stop: AbortSignal): Promise<void> {
  const shelf = blobs.shelf instanceof SharedShelf ? blobs.shelf : new SharedShelf({ size: SHELF_SIZE });
  blobs.shelf = shelf;
  while (!stop.aborted) {
    const thread = new Worker(entryPoint("thread"), {
      argv: [database.folder],
      workerData: shelf.memory,
      resourceLimits: THREAD_HEAP,
    });
    const holder = { pid: process.pid, thread: thread.threadId };
    let failure: Error | undefined;
    let crash: unknown = "it exited";
    thread.on("message", (reported) => (failure = errorOf(reported))).on("error", (error) => (crash = error));
    await onAbort(stop, () => thread.postMessage("stop"), new Promise((resolve) => thread.once("exit", resolve)));
    if (failure) throw failure;
    if (!queues.takeBack(holder) && !stop.aborted) throw new Error(`A worker thread died: ${messageOf(crash)}`);
  }
}

/** Runs suspects in a child process, until none is left or one has killed it. */
async function isolate({ database, queues }: LocalPorts, stop: AbortSignal): Promise<void> {
  const child = fork(entryPoint("thread"), [database.folder], { stdio: "ignore" });
  const exited = new AbortController();
  const closed = once(child, "close");
  let failure: Error | undefined;
  child.on("message", (reported: WorkerFailure) => (failure = errorOf(reported)));
  const pid = child.pid as number;
  const blame = ([code, signal]: unknown[]): Error | undefined => {
    if (SIGNALS_FROM_THE_USER.includes(signal as string)) return void queues.takeBack({ pid }, 0);
    const end = signal ? `signal ${signal}` : `exit status ${code}`;
    const cause = `It killed its process (${end}) even when it ran alone. The usual reason is a lack of memory.`;
    const hadMessage = queues.takeBack({ pid }, WEIGHT_OF_ISOLATED_CRASH, cause);
    return hadMessage || code === 0 ? undefined : new Error(`A worker process died with ${end}.`);
  };
  const [unexplained] = await Promise.all([
    once(child, "exit")
      .finally(() => exited.abort())
      .then(blame),
    onAbort(stop, () => child.send("stop", () => undefined), closed),
    renewLocks(database.folder, pid, exited.signal),
  ]);
  if (failure ?? unexplained) throw failure ?? unexplained;
}

/** Isolates suspects as they turn up, until `stop` aborts. */
export async function isolateSuspects(ports: LocalPorts, stop: AbortSignal): Promise<void> {
  while (!stop.aborted) await (ports.queues.hasSuspects() ? isolate(ports, stop) : systemClock.sleep(200, stop));
}
