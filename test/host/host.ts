import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { CONNECTION_STRINGS } from "../../shared/adapters/azure/config.ts";
import { busTrigger } from "./bus-trigger.ts";
import { chaosOf } from "./chaos.ts";
import { smallDisk } from "./disk.ts";
import { startHttpFront } from "./http-front.ts";
import { instancesOf } from "./instances.ts";
import { startTaskHub } from "./task-hub.ts";
import { startWorker } from "./worker.ts";

const TICK_MILLISECONDS = 10;

/** Reads the two kinds of schedule in use: every so many seconds, and every so many minutes. */
export function secondsOf(schedule) {
  const [, seconds, minutes] = /^(?:\*\/(\d+) \*|0 \*\/(\d+)) \* \* \* \*$/.exec(schedule);
  return seconds ? Number(seconds) : minutes * 60;
}

/**
 * Stands in for the Functions host. It runs the package in `folder` against `standIns`, and knows only what that
 * package registers and its host.json.
 *
 * A `seed` makes it redeliver, reorder, and rerun entity batches. Timers run `timerSpeed` times as fast as their
 * schedules, and a batch stops filling `batchSpeed` times as soon. With `diskMegabytes`, a run that needs more disk fails.
 * The dashboard is at `${origin}/dashboard/?code=${key}`.
 */
export async function startHost(
  folder,
  standIns,
  { seed = undefined, timerSpeed = 1, batchSpeed = 1, diskMegabytes = undefined, env = standIns.env } = {},
) {
  const { extensions } = JSON.parse(readFileSync(join(folder, "host.json"), "utf8"));
  const { broker } = standIns.bus;
  const counts = { runs: {}, entityOperations: 0, largestSignal: 0, largestState: 0, redelivered: 0, rerun: 0 };
  const logs = [];
  const broken = new Set();
  const failOnce = new Set();
  const disk = diskMegabytes && smallDisk(diskMegabytes);
  const newWorker = () => startWorker(folder, { ...env, ...disk?.env }, (log) => logs.push(log));
  let worker = newWorker();
  const { functions } = await worker;
  const triggeredBy = (type) => functions.filter(({ trigger }) => trigger.type === type);

  async function invoke(name, data, triggerMetadata = undefined) {
    const { trigger, bindings } = functions.find((found) => found.name === name);
    const clients = bindings.filter(({ type }) => type === "durableClient");
    counts.runs[name] = (counts.runs[name] ?? 0) + 1;
    try {
      if (broken.has(name) || failOnce.delete(name)) throw new Error(`${name} is broken.`);
      const inputData = [
        { name: trigger.name, data },
        ...clients.map((client) => ({ name: client.name, data: { string: hub.client } })),
      ];
      const run = (await worker).invoke(name, { inputData, triggerMetadata });
      return await (disk ? disk.watch(run) : run);
    } catch (error) {
      logs.push({ name, level: "error", message: error.message });
      throw error;
    }
  }

  const shared = { invoke, counts, chaos: chaosOf(seed), instances: instancesOf() };
  const storage = standIns.env[CONNECTION_STRINGS.storage];
  const hub = await startTaskHub({ ...shared, storage, settings: extensions.durableTask });
  const front = await startHttpFront(triggeredBy("httpTrigger"), { invoke, settings: extensions.http });

  const timerRuns = new Map();
  /** Runs a timer now, after any run of it that is under way. */
  function fire(name) {
    const run = Promise.resolve(timerRuns.get(name)).then(() => invoke(name, { json: '{"IsPastDue":false}' }));
    timerRuns.set(
      name,
      run.catch(() => undefined),
    );
    return run;
  }
  function timerTrigger({ name, trigger }) {
    const period = (secondsOf(trigger.schedule) * 1000) / timerSpeed;
    let due = Date.now() + period;
    return async () => {
      if (Date.now() < due) return;
      due = Number.POSITIVE_INFINITY;
      await fire(name).catch(() => undefined);
      due = Date.now() + period;
    };
  }

  const timers = triggeredBy("timerTrigger").map(timerTrigger);
  const triggers = [
    hub.tick,
    ...triggeredBy("serviceBusTrigger").map((found) =>
      busTrigger(found, { ...shared, broker, batchSpeed, settings: extensions.serviceBus }),
    ),
  ];
  const startWhatIsDue = () => triggers.map((tick) => tick()).includes(true);
  const ticking = setInterval(() => {
    startWhatIsDue();
    for (const tick of timers) tick();
  }, TICK_MILLISECONDS);

  return {
    functions,
    origin: front.origin,
    key: front.key,
    counts,
    logs,
    disk,
    /** The names of functions whose every run fails. */
    broken,
    /** The names of functions whose next run fails. */
    failOnce,
    loseOnce: hub.loseOnce,
    refuseSignals: hub.refuseSignals,
    instances: shared.instances,
    /** The names of entities whose instance dies as it takes their next batch. */
    diesOn: hub.diesOn,
    /** Says whether any stage or entity is running afterwards. */
    startWhatIsDue,
    entities: hub.entities,
    restoreEntity: hub.restore,
    signal: hub.signal,
    /** The names of the blobs in the Durable extension's own container. */
    largeMessages: hub.largeMessages,
    fire,
    loadedFiles: async () => (await worker).loadedFiles(),
    resourceUsage: async () => (await worker).resourceUsage(),
    /** Resolves when no message or signal is left, and the board is rolled up. */
    async quiet() {
      while (!hub.idle() || broker.queueNames.some((queue) => broker.depth(queue) > 0)) await setTimeout(20);
      await fire("rollUp");
    },
    /** Kills the worker in the middle of whatever it is doing, and starts another. What it had scheduled comes at once. */
    async crash() {
      worker = worker.then((old) => old.kill()).then(newWorker);
      await worker;
      broker.releaseScheduled();
    },
    async stop() {
      clearInterval(ticking);
      await (await worker).kill();
      await Promise.all([hub.stop(), front.stop()]);
      disk?.remove();
    },
  };
}
