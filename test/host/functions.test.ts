import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { ServiceBusClient } from "@azure/service-bus";
import { describe, expect, test } from "vitest";
import { azureConfig, BUS_CONNECTION, CONNECTION_STRINGS, TASK_HUB } from "../../shared/adapters/azure/config.ts";
import { compress, decompress } from "../../shared/adapters/azure/functions/compression.ts";
import { ENTITY_NAMES, LOCK_SECONDS } from "../../shared/model/queues.ts";
import { TIMERS } from "../../shared/operations/timers.ts";
import { archiveChunk } from "../../shared/pipeline/archive-chunk.ts";
import { FULL_BATCH } from "../../shared/pipeline/stages/archive.ts";
import { STAGES } from "../../shared/pipeline/topology.ts";
import { counters } from "../../shared/reports/counters.ts";
import { status } from "../../shared/reports/status.ts";
import { LATE_LIBRARIES } from "../../shared/util/late-libraries.ts";
import { packageFile } from "../../shared/util/package-files.ts";
import { DEAD } from "../adapters/azure/broker.ts";
import { startFront } from "../adapters/azure/front.ts";
import { ndjson, tweet } from "../support/tweets.ts";
import { startDeployment } from "./deployment.ts";
import { secondsOf } from "./host.ts";
import { tweets } from "./posts.ts";
import { startWorker } from "./worker.ts";

const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
const azure = await startDeployment({ timerSpeed: 0 });
const { folder } = azure;

/** Sends as a producer would that has only the SDK. */
async function produce(queue, ...bodies) {
  const client = new ServiceBusClient(azure.bus.connectionString);
  await client.createSender(queue).sendMessages(bodies.map((body) => ({ body: Buffer.from(body) })));
  await client.close();
}

/** Archives as `ingest` does or, with `isAllSoFar`, as `stream` does. */
const archive = (records, isAllSoFar = false) =>
  archiveChunk(
    { bytes: Buffer.from(ndjson(records)), origin: { file: "test", lines: 1 } },
    { options: { lang: ["en"] }, isAllSoFar },
    azure.ports,
  );

const postCount = async () => (await counters(azure.ports.board, {})).posts;
const warnings = (name) => azure.host.logs.filter((log) => log.name === name && log.level === "warning");

/** The source files and libraries in the chunks that the worker has read. */
async function loadedSources() {
  const chunks = (await azure.host.loadedFiles()).filter((url) => url.includes("/dist/"));
  return chunks.flatMap((url) => readFileSync(fileURLToPath(url), "utf8").match(/(?<=^\/\/ )\S+\.[cm]?[jt]s$/gm) ?? []);
}

describe("the package", () => {
  test("registers a function for each stage, entity and timer, and one behind a key", () => {
    const bus = (queueName) => ({ type: "serviceBusTrigger", connection: BUS_CONNECTION, queueName });
    const expected = Object.fromEntries([
      ...Object.entries(STAGES).map(([name, { queue }]) => [name, bus(queue)]),
      ...ENTITY_NAMES.map((name) => [name, { type: "entityTrigger" }]),
      ...Object.keys(TIMERS).map((name) => [name, { type: "timerTrigger" }]),
      ["dashboard", { type: "httpTrigger", authLevel: "function" }],
    ]);
    const triggers = Object.fromEntries(azure.host.functions.map(({ name, trigger }) => [name, trigger]));
    expect(Object.keys(triggers).sort()).toEqual(Object.keys(expected).sort());
    expect(triggers).toMatchObject(expected);
    for (const [name, { everySeconds }] of Object.entries(TIMERS)) {
      expect(secondsOf(triggers[name].schedule)).toBe(everySeconds);
    }
  });

  test("has the task hub that the command line watches, and fills a batch well within its locks", () => {
    const { durableTask, serviceBus } = readJson(folder, "host.json").extensions;
    expect(durableTask).toMatchObject({
      hubName: TASK_HUB.name,
      storageProvider: { partitionCount: TASK_HUB.partitions },
    });
    expect(serviceBus.maxMessageBatchSize).toBe(FULL_BATCH);
    expect(Date.parse(`1970-01-01T${serviceBus.maxBatchWaitTime}Z`)).toBeLessThan((LOCK_SECONDS * 1000) / 2);
  });

  test("holds one native module", () => {
    const native = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".node"));
    expect(native).toEqual([expect.stringMatching(/duckdb\.node$/)]);
  });

  test("has all that its chunks import, even those that no test runs, such as sign-in", async () => {
    const imports = readdirSync(join(folder, "dist/chunks")).map((file) => `import "./dist/chunks/${file}";`);
    for (const name of LATE_LIBRARIES) imports.push(`import "./dist/node_modules/${name}/index.js";`);
    const script = ["--input-type=module", "--eval", imports.join("")];
    await expect(promisify(execFile)(process.execPath, script, { cwd: folder })).resolves.toMatchObject({ stderr: "" });
  });

  test("loads no analyser, database or service's SDK until a function needs it", async () => {
    const heavy = /shared\/analysers\/|duckdb|hono|@azure\/(cosmos|storage|service-bus|data-tables)/;
    const loaded = async () => (await loadedSources()).filter((source) => heavy.test(source));
    expect(await loaded()).toEqual([]);

    await produce("geocode", JSON.stringify({ id: "ab", hints: [{ point: { lat: 51.5, lon: -0.12 } }] }));
    await azure.host.quiet();
    expect(await loaded()).toContainEqual(expect.stringContaining("analysers/places/"));
    expect(
      (await loaded()).filter((source) =>
        /analysers\/(sentiment(?!\/languages)|language|text\/analyser)|duckdb|@azure\/cosmos/.test(source),
      ),
    ).toEqual([]);
  });
});

test("`func start` in the checkout finds the functions, and the example settings configure them", async () => {
  const worker = await startWorker(packageFile(), {}, console.error);
  await worker.kill();
  expect(worker.functions).toEqual(azure.host.functions);
  const { Values } = readJson(packageFile("local.settings.example.json"));
  expect(azureConfig(Values).bus).toEqual({ endpoint: "NAMESPACE.servicebus.windows.net" });
});

describe("another producer's messages on [posts]", () => {
  test("keep their 64-bit ids, and a bad one fails no other", async () => {
    const withNumericId = (id, text, indent) =>
      JSON.stringify({ id: "ID", ...tweet(0, text), id_str: undefined }, null, indent).replace('"ID"', id);
    await produce(
      "posts",
      withNumericId("1235000000000009001", "The first of them came in one line"),
      "not a post",
      Buffer.from([0xff, 0xfe, 0x00]),
      "",
      withNumericId("1235000000000009003", "The second of them came indented", 2),
    );
    await azure.host.quiet();
    const ids = ["1235000000000009001", "1235000000000009003"];
    const stored = await azure.ports.posts.read(ids.map((id) => `twitter:${id}`));
    expect([...stored.values()].map(({ document }) => document.post.id)).toEqual(ids);
    expect(await postCount()).toBe(2);
    expect(azure.bus.broker.counts.abandoned).toBe(0);
  });

  test("may be larger than the bus allows, and leave no blob behind", async () => {
    const before = await postCount();
    const padded = tweets(100, 5).map((record) => ({ ...record, source: "x".repeat(100_000) }));
    await azure.ports.bus.send("posts", [Buffer.from(ndjson(padded))]);
    expect(await azure.ports.blobs.list("messages/")).toHaveLength(1);
    await azure.host.quiet();
    expect(await postCount()).toBe(before + 5);
    expect(await azure.ports.blobs.list("messages/")).toEqual([]);
  });
});

test("sends that fail are neither lost nor counted as deliveries", async () => {
  const before = await postCount();
  const refuse = (target, times) => azure.bus.refuseSends({ target, times, condition: "amqp:resource-limit-exceeded" });
  const refusals = [refuse("store", 1), refuse("publish", 1)];
  // An outbox that is flushed at the next try could be gone before it is seen.
  const untilSeen = refuse("profanity", 1000);
  const outboxes = () =>
    [...azure.host.entities.values()].flatMap(({ state }) => (state ? decompress(JSON.parse(state)).outbox : []));
  await archive(tweets(0, 9));
  await expect.poll(outboxes, { timeout: 60_000 }).toMatchObject([{ queue: "profanity" }]);
  const refusedJoins = 1000 - untilSeen.times;
  untilSeen.times = 0;
  await azure.host.quiet();

  expect(await postCount()).toBe(before + 9);
  expect(refusals.map(({ times }) => times)).toEqual([0, 0]);
  expect(["join", "profanity", "counter"].map((name) => warnings(name).length)).toEqual([refusedJoins, 1, 1]);
  expect(outboxes()).toEqual([]);
  expect(azure.bus.broker.counts.abandoned).toBe(0);
});

describe("a trickle's chunk", () => {
  /** The runs of each function that `feed` causes. It must add this many posts. */
  async function runsOf(posts, feed) {
    const [before, runs] = [await postCount(), { ...azure.host.counts.runs }];
    await feed();
    await azure.host.quiet();
    expect(await postCount()).toBe(before + posts);
    const added = Object.entries(azure.host.counts.runs).map(([name, count]) => [name, count - (runs[name] ?? 0)]);
    return Object.fromEntries(added.filter(([name, count]) => count > 0 && name !== "rollUp"));
  }
  const handled = async () => (await status(azure.ports)).stages.map(({ done }) => done);

  test("takes two runs, from a stream or from [posts], and every stage is shown to have handled it", async () => {
    expect(await runsOf(3, () => archive(tweets(10, 3), true))).toEqual({ language: 1, counter: 1 });
    const before = await handled();
    expect(await runsOf(3, () => produce("posts", ndjson(tweets(13, 3))))).toEqual({ archive: 1, counter: 1 });
    const added = (await handled()).map((done, stage) => done - before[stage]);
    // Both halves pass through `merge`. The counts of `publish` are saved only every few seconds.
    expect(added.slice(0, -1)).toEqual([1, 1, 1, 1, 2, 1, 1]);
  });

  test("goes by every stage when it is large, when it comes again, or when a stage fails", async () => {
    const byStages = { sentiment: 1, geocode: 1, merge: 2, profanity: 1, store: 1, publish: 1 };
    const large = [...tweets(20, 1), ...Array(500).fill(tweets(29, 1)[0])];
    expect(await runsOf(1, () => archive(large, true))).toMatchObject({ language: 1, ...byStages });

    const again = await runsOf(1, async () => {
      azure.host.failOnce.add("language");
      await archive(tweets(21, 1), true);
    });
    expect(again).toMatchObject({ language: 3, ...byStages });

    const failed = await runsOf(1, async () => {
      await azure.ports.blobs.put("settings.json", Buffer.from("{ cut off"));
      await archive(tweets(22, 1), true);
      await expect.poll(() => warnings("sentiment").length, { timeout: 60_000 }).toBeGreaterThan(0);
      await azure.ports.blobs.delete("settings.json");
    });
    expect(failed).toMatchObject({ language: 2, ...byStages });
  });

  test("is counted from its spare copy if it is stored and its Counter is never told", async () => {
    const { broker } = azure.bus;
    const runs = await runsOf(2, async () => {
      azure.host.refuseSignals(1);
      await produce("posts", ndjson(tweets(23, 2)));
      const waiting = () => ["posts", "language", "store"].map((queue) => broker.depth(queue));
      await expect.poll(waiting, { timeout: 60_000 }).toEqual([0, 0, 1]);
      broker.releaseScheduled();
    });
    expect(runs).toEqual({ archive: 1, store: 1, counter: 1, publish: 1 });
  });
});

test("an entity that cannot read its state's blob keeps the state, and signals its operations again", async () => {
  const storage = azure.env[CONNECTION_STRINGS.storage];
  const [endpoint, port] = /BlobEndpoint=http:\/\/127\.0\.0\.1:(\d+)/.exec(storage);
  const front = await startFront(Number(port));
  front.faults.push({ status: 403 });
  const refused = { [CONNECTION_STRINGS.storage]: storage.replace(endpoint, endpoint.replace(/\d+$/, front.port)) };
  const worker = await startWorker(folder, { ...azure.env, ...refused }, () => undefined);
  const state = JSON.stringify({ format: 2, blob: "entities/join/ef/1-state", generation: 1 });
  const batch = ["a", "b"].map((key) => ({ name: "step", input: JSON.stringify(compress({ erase: [key] })) }));
  const data = { string: JSON.stringify({ self: { name: "join", key: "ef" }, exists: true, state, batch }) };
  const { trigger } = worker.functions.find(({ name }) => name === "join");
  const returned = await worker
    .invoke("join", { inputData: [{ name: trigger.name, data }] })
    .finally(() => Promise.all([worker.kill(), front.stop()]));
  expect(JSON.parse(returned.json)).toMatchObject({ entityState: state, signals: batch });
});

test("a send that the bus will never take ends as a dead letter", async () => {
  const refusal = azure.bus.refuseSends({ target: "merge", times: 1000, condition: "amqp:not-allowed" });
  await produce("geocode", JSON.stringify({ id: "cd", hints: [null] }));
  await azure.host.quiet();
  refusal.times = 0;
  expect(azure.bus.broker.depth(`geocode${DEAD}`)).toBe(1);
});

describe("the HTTP function", () => {
  const get = (path, headers) => fetch(`${azure.host.origin}${path}`, { headers, redirect: "manual" });

  test("answers nothing without the key", async () => {
    for (const path of ["/dashboard/", "/dashboard/api/counters"]) expect((await get(path)).status).toBe(401);
  });

  test("gives the counters", async () => {
    const response = await get("/dashboard/api/counters", { "x-functions-key": azure.host.key });
    expect(await response.json()).toMatchObject({ posts: await postCount() });
  });

  test("gives a page that needs no file that the key would not reach", async () => {
    const moved = await get(`/dashboard?code=${azure.host.key}`);
    const page = await get(moved.headers.get("location"));
    expect(page.headers.get("content-type")).toContain("text/html");
    const html = await page.text();
    expect(html).toContain("Tattletale");
    for (const [, address] of html.matchAll(/<(?:script|link)\b[^<>]* (?:src|href)="(?!data:)([^"]+)"/g)) {
      expect((await fetch(new URL(address, page.url))).status, address).toBe(200);
    }
  });
});
