// The entry point of a bulk thread, and of an isolated process: the same stages, on its own connection to the collection.
import { parentPort, workerData } from "node:worker_threads";
import { messageOf, UnavailableError } from "../../util/errors.ts";
import { openLocalPorts } from "./ports.ts";
import { SharedShelf } from "./shelf.ts";
import { work } from "./worker.ts";

export interface WorkerFailure {
  message: string;
  isOutage: boolean;
}

const stop = new AbortController();
for (const event of ["message", "disconnect"]) (parentPort ?? process).once(event, () => stop.abort());
try {
  const ports = openLocalPorts(process.argv[2] as string);
  ports.queues.mode = parentPort ? "bulk" : "isolated";
  if (workerData) ports.blobs.shelf = new SharedShelf(workerData);
  await work(ports, stop.signal).finally(() => ports.close());
} catch (error) {
  const failure: WorkerFailure = { message: messageOf(error), isOutage: error instanceof UnavailableError };
  if (parentPort) parentPort.postMessage(failure);
  else await new Promise((sent) => process.send?.(failure, sent));
}
if (parentPort) parentPort.close();
else if (process.connected) process.disconnect();
