import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CosmosClient } from "@azure/cosmos";
import { createHttpServer } from "@vercel/cosmosdb-server";
import { azureClients } from "../../../shared/adapters/azure/clients.ts";
import {
  APP_SETTINGS,
  azureConfig,
  CLI_SETTINGS,
  CONNECTION_STRINGS,
  COSMOS,
  MOOD_TOPIC,
} from "../../../shared/adapters/azure/config.ts";
import { CONTROL_QUEUES } from "../../../shared/adapters/azure/task-hub.ts";
import { QUEUES } from "../../../shared/model/queues.ts";
import { withRequestUnits } from "./request-units.ts";
import { startServiceBusDouble } from "./service-bus-double.ts";

const ACCOUNT = "example";
const SERVICES = ["blob", "queue", "table"];

async function startAzurite(folder) {
  const key = randomBytes(32).toString("base64");
  const child = spawn(
    process.execPath,
    [
      createRequire(import.meta.url).resolve("azurite/dist/src/azurite.js"),
      ...["--skipApiVersionCheck", "--disableTelemetry", "--inMemoryPersistence", "--silent"],
      ...SERVICES.flatMap((service) => [`--${service}Host`, "127.0.0.1", `--${service}Port`, "0"]),
    ],
    {
      cwd: folder,
      env: { ...process.env, AZURITE_ACCOUNTS: `${ACCOUNT}:${key}` },
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  const exited = once(child, "exit");
  const endpoints = await new Promise((resolve, reject) => {
    let output = "";
    child.stdout.on("data", (text) => {
      output += text;
      const found = [...output.matchAll(/(\w+) service is successfully listening at (\S+)\s/g)];
      if (found.length === SERVICES.length) resolve(found.map(([, name, url]) => `${name}Endpoint=${url}/${ACCOUNT}`));
    });
    exited.then(() => reject(new Error(`Azurite did not start: ${output}`)));
  });
  return {
    connectionString: `DefaultEndpointsProtocol=http;AccountName=${ACCOUNT};AccountKey=${key};${endpoints.join(";")}`,
    async stop() {
      process.off("exit", kill);
      kill();
      await exited;
    },
  };
}

async function startCosmos() {
  const server = createHttpServer({ keepAlive: true });
  // A busy test process would otherwise close a connection just as the SDK reuses it.
  server.keepAliveTimeout = 0;
  const requestUnits = withRequestUnits(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const connectionString = `AccountEndpoint=http://127.0.0.1:${server.address().port};AccountKey=dGVzdA==`;
  const client = new CosmosClient({ connectionString, connectionPolicy: { enableEndpointDiscovery: false } });
  const { database } = await client.databases.create({ id: COSMOS.database });
  await database.containers.create({ id: COSMOS.container, partitionKey: { paths: [COSMOS.partitionKey] } });
  client.dispose();
  return {
    connectionString,
    requestUnits,
    stop: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}

/**
 * An empty deployment on loopback, provisioned as the template would. The bus and Cosmos DB run in this process,
 * so don't block it (`spawnSync`) while something uses them.
 *
 * `env` configures the functions or `--azure`. `counts` are the bus's operations so far. `bus.broker` has `depth(queue)`
 * and `expireLocks()`, and `bus.refuseSends()` injects faults. The task hub's control queues exist, and are empty.
 * `requestUnits.limitTo()` throttles Cosmos DB.
 */
export async function startStandIns({ routeByMood = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "tattletale-azure-"));
  const [storage, cosmos, bus] = await Promise.all([startAzurite(folder), startCosmos(), startServiceBusDouble()]);
  const env = {
    [CONNECTION_STRINGS.bus]: bus.connectionString,
    [CONNECTION_STRINGS.storage]: storage.connectionString,
    [CONNECTION_STRINGS.cosmos]: cosmos.connectionString,
    [APP_SETTINGS.routeByMood]: String(routeByMood),
    [CLI_SETTINGS.cache]: join(folder, "cache"),
  };

  for (const queue of QUEUES) bus.broker.addQueue(queue);
  if (routeByMood) bus.broker.addTopic(MOOD_TOPIC);
  const clients = azureClients(azureConfig(env));
  await (await clients.container()).create();
  await (await clients.boardTable()).createTable();
  await (await clients.rowsTable()).createTable();
  for (const name of CONTROL_QUEUES) await (await clients.queues()).createQueue(name);

  return {
    env,
    bus,
    counts: bus.broker.counts,
    requestUnits: cosmos.requestUnits,
    async stop() {
      await Promise.all([storage.stop(), cosmos.stop(), bus.stop()]);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
