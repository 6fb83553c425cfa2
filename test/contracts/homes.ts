import { QueueServiceClient } from "@azure/storage-queue";
import { afterAll, beforeAll, describe, vi } from "vitest";
import { portsOf } from "../../shared/adapters/azure/functions/app-ports.ts";
import { stageFunction } from "../../shared/adapters/azure/functions/stage.ts";
import { CONTROL_QUEUES } from "../../shared/adapters/azure/task-hub.ts";
import { openLocalPorts } from "../../shared/adapters/local/ports.ts";
import { workOn } from "../../shared/adapters/local/worker.ts";
import { LOCK_SECONDS } from "../../shared/model/queues.ts";
import { systemClock } from "../../shared/ports/clock.ts";
import { startStandIns } from "../adapters/azure/stand-ins.ts";
import { scratch } from "../support/cli.ts";
import { numbers } from "../support/numbers.ts";

function openLocal() {
  let ahead = 0;
  const ports = openLocalPorts(scratch(), { ...systemClock, now: () => Date.now() + ahead });
  return {
    ports,
    deliver: (stage) => workOn(stage, ports),
    causeOfFailure: /^refused$/,
    expireLocks() {
      ahead += (LOCK_SECONDS + 1) * 1000;
    },
    holdSignals: (count) =>
      ports.entities.signal(numbers(count).map((key) => ({ entity: "join", key: `${key}`, message: { erase: [] } }))),
    async runSignals() {
      while (await workOn("join", ports));
    },
    close: () => ports.close(),
  };
}

async function openAzure() {
  const standIns = await startStandIns();
  const { broker } = standIns.bus;
  for (const [name, value] of Object.entries(standIns.env)) vi.stubEnv(name, value);
  const context = { warn: () => undefined };
  const ports = portsOf(context);
  const queues = QueueServiceClient.fromConnectionString(standIns.env.TATTLETALE_STORAGE);
  const controls = CONTROL_QUEUES.map((name) => queues.getQueueClient(name));
  return {
    ports,
    /** The host's part: it locks messages, and completes or abandons them all. */
    async deliver(stage) {
      const { queueName, handler } = stageFunction(stage);
      const locks = broker.entries(queueName).flatMap(() => broker.lock(queueName) ?? []);
      if (locks.length === 0) return;
      const bodies = locks.map(({ entry }) => entry.message.body.content);
      const outcome = await handler(bodies, context).then(
        () => "completed",
        () => "abandoned",
      );
      for (const lock of locks) broker.settle(lock, outcome);
    },
    // The host keeps the error in its log, not on the message.
    causeOfFailure: /after 10 delivery attempts/,
    expireLocks: () => broker.expireLocks(),
    /** The Durable extension's part: it spreads signals over its queues, and hides those that an instance has taken. */
    async holdSignals(count) {
      for (const number of numbers(count)) await controls[number % controls.length].sendMessage("signal");
      await controls[1].receiveMessages({ visibilityTimeout: 300 });
    },
    runSignals: () => Promise.all(controls.map((control) => control.clearMessages())),
    async close() {
      await ports.close();
      await standIns.stop();
    },
  };
}

/** Runs each suite in both homes. A home's tests share its `ports`, so each keeps to names of its own. */
export function inBothHomes(suites) {
  describe.each([
    ["local", openLocal],
    ["Azure", openAzure],
  ])("%s", (_, open) => {
    const home = {};
    beforeAll(async () => {
      Object.assign(home, await open());
    });
    afterAll(() => home.close?.());
    for (const [port, suite] of Object.entries(suites)) describe(port, () => suite(home));
  });
}
