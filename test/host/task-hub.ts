import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { TableClient } from "@azure/data-tables";
import { QueueServiceClient } from "@azure/storage-queue";
import { largeMessages } from "./large-messages.ts";

/** The Durable extension: takes signals over its local HTTP endpoint, and keeps each entity's state as JSON text. */
export async function startTaskHub({ storage, settings, invoke, chaos, counts, instances }) {
  const control = QueueServiceClient.fromConnectionString(storage).getQueueClient(`${settings.hubName}-control-00`);
  const large = largeMessages(storage, settings.hubName);
  const rows = TableClient.fromConnectionString(storage, `${settings.hubName}Instances`, {
    allowInsecureConnection: true,
  });
  await rows.createTable();
  const entities = new Map();
  const diesOn = new Set();
  let waiting = 0;
  let toRefuse = 0;
  const loseOnce = new Set();

  async function signal(name, key, operation, input) {
    waiting++;
    await large.keepIfLarge("message", { name, key }, input);
    // The command line reads this queue's length to learn whether signals are waiting.
    const receipt = await control.sendMessage("signal");
    const id = `@${name}@${key}`;
    if (!entities.has(id)) entities.set(id, { self: { name, key }, exists: false, inbox: [] });
    entities.get(id).inbox.push({ request: { name: operation, input, isSignal: true }, receipt });
    counts.largestSignal = Math.max(counts.largestSignal, input.length);
  }

  async function runBatch(entity) {
    const { self, exists, state } = entity;
    entity.inbox = chaos.shuffled(entity.inbox);
    const signals = entity.inbox.filter(instances.isVisible).slice(0, settings.maxEntityOperationBatchSize);
    if (diesOn.delete(self.name)) return instances.hide(signals);
    entity.inbox = entity.inbox.filter((signal) => !signals.includes(signal));
    const batch = signals.map(({ request }) => request);
    const returned = await invoke(self.name, { string: JSON.stringify({ self, exists, state, batch }) }).catch(
      () => undefined,
    );
    // A crash before the state is saved: what the batch sent stays sent, and it runs again.
    if (!returned || loseOnce.delete(self.name) || chaos.strikes()) {
      counts.rerun++;
      instances.hide(signals);
      entity.inbox.unshift(...signals);
      return;
    }
    const result = JSON.parse(returned.json);
    await large.keepIfLarge("history", self, result.entityState);
    if (!entity.hasRow) await rows.upsertEntity({ partitionKey: `@${self.name}@${self.key}`, rowKey: "" });
    Object.assign(entity, { hasRow: true, exists: result.entityExists, state: result.entityState });
    counts.entityOperations += batch.length;
    counts.largestState = Math.max(counts.largestState, entity.state?.length ?? 0);
    for (const { target, name, input } of result.signals) await signal(target.name, target.key, name, input);
    for (const { receipt } of signals) await control.deleteMessage(receipt.messageId, receipt.popReceipt);
    waiting -= signals.length;
  }

  /** Signals that are waiting start the entity afresh. */
  async function purge(id) {
    const entity = entities.get(id);
    await running.get(entity);
    if (!entity?.hasRow) return 404;
    Object.assign(entity, { hasRow: false, exists: false, state: undefined });
    if (entity.inbox.length === 0 && !running.has(entity)) entities.delete(id);
    await rows.deleteEntity(id, "");
    return 200;
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, "http://127.0.0.1");
    const [, instance] = /^\/durabletask\/instances\/([^/]+)$/.exec(url.pathname) ?? [];
    if (request.method === "DELETE" && instance)
      return response.writeHead(await purge(instance).catch(() => 500)).end("{}");
    const [, name, key] = /^\/durabletask\/entities\/(\w+)\/([^/]+)$/.exec(url.pathname) ?? [];
    if (request.method !== "POST" || !key) return response.writeHead(404).end();
    if (toRefuse > 0 && toRefuse--) return response.writeHead(503).end();
    const status = await text(request)
      .then((input) => signal(name, key, url.searchParams.get("op"), input))
      .then(
        () => 202,
        () => 500,
      );
    response.writeHead(status).end();
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");

  const running = new Map();
  return {
    /** The data of a durableClient binding. */
    client: JSON.stringify({
      taskHubName: settings.hubName,
      creationUrls: {},
      managementUrls: {},
      rpcBaseUrl: `http://127.0.0.1:${server.address().port}/durabletask/`,
    }),
    entities,
    /** Gives the hub an entity that an earlier deployment left. */
    async restore({ self, exists, state }) {
      const id = `@${self.name}@${self.key}`;
      entities.set(id, { self, exists, state, hasRow: true, inbox: [] });
      await rows.upsertEntity({ partitionKey: id, rowKey: "" });
    },
    signal,
    /** Fails the next signals that functions send. */
    refuseSignals(times) {
      toRefuse = times;
    },
    /** The names of entities whose next batch runs, and is not saved. */
    loseOnce,
    largeMessages: large.names,
    diesOn,
    idle: () => waiting === 0,
    /** Starts whatever batches are due, and says whether any is under way. */
    tick() {
      if (!instances.isAwake("durable", waiting > 0)) return running.size > 0;
      for (const entity of entities.values()) {
        if (running.size >= settings.maxConcurrentOrchestratorFunctions) break;
        if (!entity.inbox.some(instances.isVisible) || running.has(entity)) continue;
        running.set(
          entity,
          runBatch(entity).finally(() => running.delete(entity)),
        );
      }
      return running.size > 0;
    },
    async stop() {
      await Promise.allSettled(running.values());
      await new Promise((resolve) => server.close(resolve).closeAllConnections());
    },
  };
}
