// An uploaded file is read in a process of its own. So the server goes on answering, a file that exhausts the memory
// takes only that process down, and nothing that it had open outlasts a cancel.
import { fork } from "node:child_process";
import { once } from "node:events";
import { dirname } from "node:path";
import type { Choices, LoadProgress, UploadedFile, UploadReader } from "../../shared/adapters/http/uploads/reader.ts";
import { InputError } from "../../shared/util/errors.ts";
import { packageFile } from "../../shared/util/package-files.ts";
import type { CollectionOptions } from "../collection.ts";

/** Time to enqueue the chunk that is being archived. */
const STOP_MILLISECONDS = 5000;

export interface Task {
  action: "preview" | "load";
  file: UploadedFile;
  choices: Choices;
  collection: CollectionOptions;
}

export type Report = { progress: LoadProgress } | { result: unknown } | { error: string };

async function run<Result>(
  task: Task,
  signal: AbortSignal,
  onProgress?: (progress: LoadProgress) => void,
): Promise<Result> {
  signal.throwIfAborted();
  // Its temporary files go when the upload does.
  const folder = dirname(task.file.path);
  const env = { ...process.env, TMPDIR: folder, TMP: folder, TEMP: folder };
  const child = fork(packageFile("dist/cli/uploads/process.js"), { env, stdio: "ignore" });
  let last: Report | undefined;
  child.on("message", (report: Report) => {
    if ("progress" in report) onProgress?.(report.progress);
    else last = report;
  });
  child.send(task, () => undefined);
  const stop = (): void => {
    child.kill(task.action === "load" ? "SIGTERM" : "SIGKILL");
    setTimeout(() => child.kill("SIGKILL"), STOP_MILLISECONDS).unref();
  };
  signal.addEventListener("abort", stop);
  const [status, killedBy] = await once(child, "close").finally(() => signal.removeEventListener("abort", stop));
  if (last && "result" in last) return last.result as Result;
  signal.throwIfAborted();
  if (last && "error" in last) throw new InputError(last.error);
  const end = killedBy ? `signal ${killedBy}` : `exit status ${status}`;
  throw new InputError(`Reading ${task.file.name} ended its process (${end}). The usual reason is a lack of memory.`);
}

export function uploadReader({ data, azure }: CollectionOptions): UploadReader {
  const collection = { data, azure };
  return {
    preview: (file, choices, signal) => run({ action: "preview", file, choices, collection }, signal),
    load: (file, choices, signal, onProgress) => run({ action: "load", file, choices, collection }, signal, onProgress),
  };
}
