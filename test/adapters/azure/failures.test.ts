import { once } from "node:events";
import { createServer } from "node:net";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { azureConfig } from "../../../shared/adapters/azure/config.ts";
import { call } from "../../../shared/adapters/azure/failures.ts";
import { azurePorts } from "../../../shared/adapters/azure/ports.ts";
import { UnavailableError } from "../../../shared/util/errors.ts";
import { collect } from "../../../shared/util/iterables.ts";
import { documentOf } from "../../contracts/post-store.ts";
import { scratch } from "../../support/cli.ts";
import { startFront } from "./front.ts";
import { startStandIns } from "./stand-ins.ts";

// The SDKs retry as often as ever, but sooner. Cosmos DB's has no setting for its pause of a second.
vi.mock("../../../shared/adapters/azure/failures.ts", async (original) => {
  const failures = await original();
  return { ...failures, RETRIES: { ...failures.RETRIES, firstDelayMs: 2 } };
});
const { setTimeout } = globalThis;
vi.stubGlobal("setTimeout", (act, delay, ...args) => setTimeout(act, delay === 1000 ? 2 : delay, ...args));

const running = [];
const fronts = {};
const deployment = {};

function open(env) {
  const ports = azurePorts(azureConfig(env), undefined);
  running.unshift(ports.close);
  return ports;
}

beforeAll(async () => {
  const standIns = await startStandIns();
  running.push(standIns.stop);
  const env = { ...standIns.env };
  for (const [name, setting, field] of [
    ["Blob Storage", "TATTLETALE_STORAGE", "BlobEndpoint"],
    ["Table Storage", "TATTLETALE_STORAGE", "TableEndpoint"],
    ["Cosmos DB", "TATTLETALE_COSMOS", "AccountEndpoint"],
  ]) {
    const [address, host, port] = env[setting].match(new RegExp(`(${field}=http://127.0.0.1:)(\\d+)`));
    fronts[name] = await startFront(port);
    running.unshift(fronts[name].stop);
    env[setting] = env[setting].replace(address, host + fronts[name].port);
  }
  Object.assign(deployment, standIns, { ports: open(env) });
  await deployment.ports.posts.write([{ document: documentOf("first") }]);
});
afterEach(() => {
  for (const { faults } of Object.values(fronts)) faults.length = 0;
  vi.unstubAllEnvs();
  vi.useRealTimers();
});
afterAll(async () => {
  for (const stop of running) await stop();
});

async function unavailable(attempt) {
  const error = await attempt.catch((error) => error);
  expect(error).toBeInstanceOf(UnavailableError);
  return error.message;
}

const WRITES = {
  "Blob Storage": ({ blobs }, name) => blobs.create(name, Buffer.from("x")),
  "Table Storage": ({ keyValues }, name) => keyValues.swap("faults", name, 1, undefined),
  "Cosmos DB": async ({ posts }, name) => (await posts.write([{ document: documentOf(name) }])).length === 0,
};
const BUSY = { status: 503, headers: { "x-ms-error-code": "ServerBusy", "retry-after-ms": "1" } };
const THROTTLED = {
  "Blob Storage": BUSY,
  "Table Storage": BUSY,
  "Cosmos DB": { status: 429, headers: { "x-ms-retry-after-ms": "1000" }, body: '{"message":"Request rate is large"}' },
};

describe.each(Object.keys(WRITES))("%s", (service) => {
  const write = (name) => WRITES[service](deployment.ports, name);

  test("throttling is retried", async () => {
    fronts[service].faults.push(THROTTLED[service], THROTTLED[service]);
    expect(await write("throttled")).toBe(true);
    expect(fronts[service].faults).toEqual([]);
  });

  test("throttling that goes on is an outage, and not a lost race", async () => {
    fronts[service].faults.push(...Array(50).fill(THROTTLED[service]));
    expect(await unavailable(write("busy"))).toBe(`${service} is throttling requests. Try again shortly.`);
  });

  test("a refusal names the role", async () => {
    fronts[service].faults.push({ status: 403, body: service === "Cosmos DB" ? '{"message":"Blocked"}' : "" });
    expect(await unavailable(write("refused"))).toMatch(/refused access .* needs the role .*Data Contributor/);
  });
});

test("a missing container or table is not taken for a missing item", async () => {
  const { blobs, keyValues } = deployment.ports;
  fronts["Blob Storage"].faults.push({ status: 404, headers: { "x-ms-error-code": "ContainerNotFound" } });
  fronts["Table Storage"].faults.push({ status: 404, headers: { "x-ms-error-code": "TableNotFound" } });
  expect(await unavailable(blobs.get("any"))).toMatch(/Deploy infra\/main.bicep again/);
  expect(await unavailable(keyValues.get("faults", "any"))).toMatch(/Deploy infra\/main.bicep again/);
});

test("listings go on past a page that is empty", async () => {
  const { blobs, keyValues } = deployment.ports;
  await blobs.put("paged/b", Buffer.from("b"));
  await keyValues.put("paged", "b", 1);
  fronts["Blob Storage"].faults.push({
    status: 200,
    headers: { "content-type": "application/xml" },
    body: "<EnumerationResults><Blobs/><NextMarker>paged/a</NextMarker></EnumerationResults>",
  });
  fronts["Table Storage"].faults.push({
    status: 200,
    headers: {
      "content-type": "application/json",
      "x-ms-continuation-NextPartitionKey": btoa("paged"),
      "x-ms-continuation-NextRowKey": btoa("a"),
    },
    body: '{"value":[]}',
  });
  expect(await blobs.list("paged/")).toMatchObject([{ name: "paged/b" }]);
  expect(await collect(keyValues.list("paged"))).toMatchObject([{ key: "b" }]);
});

describe("Service Bus", () => {
  const send = () => deployment.ports.bus.send("posts", [Buffer.from("x")]);

  test("throttling is retried", async () => {
    const refusal = deployment.bus.refuseSends({ times: 2 });
    await send();
    expect([refusal.times, deployment.bus.broker.depth("posts")]).toEqual([0, 1]);
  });

  test.each([
    ["com.microsoft:server-busy", /is throttling/],
    ["amqp:unauthorized-access", /needs the role Azure Service Bus Data Owner/],
    ["amqp:resource-limit-exceeded", /is full/],
    ["amqp:internal-error", /is not available/],
    ["amqp:illegal-state", /is not available/],
  ])("%s gets a sentence", async (condition, sentence) => {
    const refusal = deployment.bus.refuseSends({ times: 100, condition });
    const message = await unavailable(send());
    refusal.times = 0;
    expect(message).toMatch(sentence);
  });

  test.each(["amqp:not-allowed", "com.microsoft:argument-error", "amqp:link:message-size-exceeded"])(
    "%s is the message's fault, and no outage to wait out",
    async (condition) => {
      deployment.bus.refuseSends({ condition });
      const error = await send().catch((error) => error);
      expect(error).not.toBeInstanceOf(UnavailableError);
      expect(error.message).toContain(condition);
    },
  );

  test("a missing queue gets a sentence", async () => {
    expect(await unavailable(deployment.ports.bus.send("nowhere", ["x"]))).toMatch(/Deploy infra\/main.bicep again/);
  });
});

describe("with nothing that answers", () => {
  const server = createServer((socket) => socket.resetAndDestroy());
  beforeAll(() => once(server.listen(0, "127.0.0.1"), "listening"));
  afterAll(() => server.close());

  test("every port says which service is down", async () => {
    const moved = (value) => value.replaceAll(/127\.0\.0\.1:\d+/g, `127.0.0.1:${server.address().port}`);
    const ports = open(Object.fromEntries(Object.entries(deployment.env).map(([name, value]) => [name, moved(value)])));
    const attempts = [
      ["Service Bus", ports.bus.send("posts", [Buffer.from("x")])],
      ["Service Bus", ports.bus.depths()],
      ["Blob Storage", ports.blobs.get("any")],
      ["Table Storage", collect(ports.board.read("day"))],
      ["Queue Storage", ports.entities.waiting()],
      ["Cosmos DB", ports.posts.read(["any"])],
    ];
    const messages = await Promise.all(attempts.map(([, attempt]) => unavailable(attempt)));
    expect(messages.map((message) => message.split(" (")[0])).toEqual(
      attempts.map(([service]) => `${service} is not available`),
    );
  });

  test("without the Azure CLI, the sentence is about signing in", async () => {
    vi.stubEnv("PATH", scratch());
    const endpoint = `https://127.0.0.1:${server.address().port}/example`;
    const ports = open({
      TATTLETALE_BUS: deployment.env.TATTLETALE_BUS,
      ...Object.fromEntries(
        ["BLOB", "TABLE", "QUEUE", "COSMOS"].map((name) => [`TATTLETALE_${name}_ENDPOINT`, endpoint]),
      ),
    });
    const attempts = [ports.blobs.get("any"), ports.keyValues.get("any", "any"), ports.posts.read(["any"])];
    for (const message of await Promise.all(attempts.map(unavailable))) {
      expect(message).toMatch(/^Signing in to Azure failed .* run "az login"\.$/);
    }
  });
});

test("a service that never answers is given up on", async () => {
  vi.useFakeTimers();
  const message = unavailable(call("Cosmos DB", () => new Promise(() => undefined)));
  await vi.advanceTimersByTimeAsync(40_000);
  expect(await message).toMatch(/^Cosmos DB gave no answer in 40 seconds/);
});
