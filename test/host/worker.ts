import { fork } from "node:child_process";
import { once } from "node:events";

/** Starts a worker process on a deployment package. A request fails if its function throws or the process dies. */
export async function startWorker(folder, env, onLog) {
  const child = fork(new URL("worker-process.mjs", import.meta.url), {
    cwd: folder,
    env: { ...process.env, NODE_PATH: undefined, ...env },
    execArgv: [],
    serialization: "advanced",
  });
  const exited = once(child, "exit");
  const pending = new Map();
  let nextId = 0;
  child.on("message", ({ id, result, error, log }) => {
    if (log) return onLog(log);
    if (error) pending.get(id).reject(new Error(error));
    else pending.get(id).resolve(result);
    pending.delete(id);
  });
  child.on("close", () => {
    for (const { reject } of pending.values()) reject(new Error("The worker died."));
  });
  const ask = (request, ...args) =>
    new Promise((resolve, reject) => {
      pending.set(nextId, { resolve, reject });
      child.send({ id: nextId++, request, args }, (error) => error && reject(error));
    });

  const functions = (await ask("load")).map(({ name, bindings }) => ({
    name,
    bindings: Object.values(bindings),
    trigger: Object.values(bindings).find(({ type }) => type.endsWith("Trigger")),
  }));
  return {
    functions,
    invoke: (name, request) => ask("invoke", name, request),
    loadedFiles: () => ask("loadedFiles"),
    resourceUsage: () => ask("resourceUsage"),
    async kill() {
      child.kill("SIGKILL");
      await exited;
    },
  };
}
