import { setTimeout } from "node:timers/promises";
import { afterAll, afterEach } from "vitest";
import { azureConfig } from "../../shared/adapters/azure/config.ts";
import { azurePorts } from "../../shared/adapters/azure/ports.ts";
import { QUEUES } from "../../shared/model/queues.ts";
import { TIMERS } from "../../shared/operations/timers.ts";
import { STAGE_NAMES, STAGES } from "../../shared/pipeline/topology.ts";
import { startFront } from "../adapters/azure/front.ts";
import { startStandIns } from "../adapters/azure/stand-ins.ts";
import { scratch } from "../support/cli.ts";
import { startHost } from "./host.ts";
import { buildPackage } from "./package.ts";

const ADDRESSES = {
  "Blob Storage": ["TATTLETALE_STORAGE", "BlobEndpoint"],
  "Table Storage": ["TATTLETALE_STORAGE", "TableEndpoint"],
  "Queue Storage": ["TATTLETALE_STORAGE", "QueueEndpoint"],
  "Cosmos DB": ["TATTLETALE_COSMOS", "AccountEndpoint"],
};

/** One party's way to the stores. A service in `refused` answers it 403, and one in `readOnly` does so to its writes. */
async function startParty(standIns) {
  const party = { env: { ...standIns.env }, refused: new Set(), readOnly: new Set(), fronts: [] };
  for (const [service, [setting, field]] of Object.entries(ADDRESSES)) {
    const [address, host, port] = party.env[setting].match(new RegExp(`(${field}=http://127.0.0.1:)(\\d+)`));
    const front = await startFront(port, ({ method }) => {
      if (party.refused.has(service) || (party.readOnly.has(service) && ["PUT", "DELETE"].includes(method)))
        front.faults.push({ status: 403, body: service === "Cosmos DB" ? '{"message":"Blocked"}' : "" });
    });
    party.fronts.push(front);
    party.env[setting] = party.env[setting].replace(address, host + front.port);
  }
  return party;
}

/** A deployment in which each function can be disabled, and the app and the operator can each lose a role. */
export async function startRig(folderOfPackage = buildPackage(scratch())) {
  const [folder, standIns] = await Promise.all([folderOfPackage, startStandIns({ routeByMood: true })]);
  const [app, operator] = [await startParty(standIns), await startParty(standIns)];
  const env = { ...app.env, TATTLETALE_MAPS_KEY: "@Microsoft.KeyVault(VaultName=example;SecretName=maps-key)" };
  const { broker } = standIns.bus;
  const disabled = new Set();
  const isOff = (queue) => STAGE_NAMES.some((name) => disabled.has(name) && STAGES[name].queue === queue);
  const forHost = new Proxy(broker, {
    get: (_, member) =>
      member === "lock"
        ? (queue) => (isOff(queue) ? undefined : broker.lock(queue))
        : (broker[member].bind?.(broker) ?? broker[member]),
  });
  const host = await startHost(
    folder,
    { ...standIns, bus: { broker: forHost } },
    { timerSpeed: 0, batchSpeed: 1000, env },
  );
  const ports = azurePorts(azureConfig(standIns.env));

  async function settle() {
    const hasSignals = ([id, { inbox }]) => inbox.length > 0 && !host.broken.has(id.split("@")[1]);
    const isBusy = async () =>
      QUEUES.some((queue) => !isOff(queue) && broker.depth(queue) > 0) ||
      (host.broken.has("join") || host.broken.has("counter")
        ? [...host.entities].some(hasSignals)
        : (await ports.entities.waiting()) > 0);
    while ((await isBusy()) || (await setTimeout(15).then(isBusy))) await setTimeout(10);
  }

  /** Each of its sleeps lets the app do all that it can, and takes `step` seconds. `onSleep` is told the seconds so far. */
  function clockOf(step = 250, onSleep = (_seconds) => undefined) {
    let seconds = 0;
    return {
      now: () => Date.now() + seconds * 1000,
      async sleep() {
        seconds += step;
        await onSleep(seconds);
        await settle();
        for (const name of Object.keys(TIMERS)) if (!disabled.has(name)) await host.fire(name).catch(() => undefined);
      },
    };
  }

  afterEach(async () => {
    for (const set of [disabled, host.broken, app.refused, operator.refused, operator.readOnly]) set.clear();
    await settle();
  });
  afterAll(async () => {
    await host.stop();
    await ports.close();
    await Promise.all([...app.fronts, ...operator.fronts, standIns].map(({ stop }) => stop()));
  });
  const disableAll = () => {
    for (const name of [...STAGE_NAMES, ...Object.keys(TIMERS)]) disabled.add(name);
  };
  return { folder, host, bus: standIns.bus, ports, app, operator, disabled, disableAll, clockOf, settle };
}
