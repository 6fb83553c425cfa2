import { spawnSync } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import pMap from "p-map";
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { azureClients } from "../../../shared/adapters/azure/clients.ts";
import { openAzureCollection } from "../../../shared/adapters/azure/collection.ts";
import { azureConfig } from "../../../shared/adapters/azure/config.ts";
import { LARGEST_BODY, withBodies } from "../../../shared/adapters/azure/large-bodies.ts";
import { azurePorts } from "../../../shared/adapters/azure/ports.ts";
import { CONTROL_QUEUES } from "../../../shared/adapters/azure/task-hub.ts";
import { decode } from "../../../shared/model/wire.ts";
import { FORMAT } from "../../../shared/operations/migrations.ts";
import { digest } from "../../../shared/util/digest.ts";
import { InputError } from "../../../shared/util/errors.ts";
import { collect } from "../../../shared/util/iterables.ts";
import { tallyOf } from "../../contracts/board.ts";
import { documentOf } from "../../contracts/post-store.ts";
import { scratch } from "../../support/cli.ts";
import { numbers } from "../../support/numbers.ts";
import "./short-sleeps.mjs";
import { startStandIns } from "./stand-ins.ts";

const azure = {};
const clock = { now: () => Date.now(), sleep: vi.fn() };

beforeAll(async () => {
  const standIns = await startStandIns();
  const config = azureConfig(standIns.env);
  Object.assign(azure, standIns, {
    config,
    ports: azurePorts(config, undefined, clock),
    clients: azureClients(config),
  });
});
beforeEach(async () => {
  azure.bus.broker.clear();
  clock.sleep.mockReset();
  for (const name of await storedBodies()) await azure.ports.blobs.delete(name);
});
afterAll(async () => {
  await Promise.all([azure.ports.close(), azure.clients.close()]);
  await azure.stop();
});

const storedBodies = async () => (await azure.ports.blobs.list("messages/")).map(({ name }) => name);
const onTheWire = (queue) => azure.bus.broker.entries(queue).map(({ message }) => message.body.content);

describe("the bus", () => {
  test("many messages are cut into transfers that the service takes", async () => {
    await azure.ports.bus.send("posts", [
      ...numbers(5).map(() => randomBytes(LARGEST_BODY)),
      ...numbers(300).map(() => randomBytes(9)),
    ]);
    expect([azure.bus.broker.depth("posts"), await storedBodies()]).toEqual([305, []]);
  });

  test("a negative count of scheduled messages hides no waiting message", async () => {
    azure.bus.broker.scheduledDrift = -1;
    await azure.ports.bus.send("store", ["waiting"]);
    const depths = await azure.ports.bus.depths();
    expect(depths.filter(({ waiting }) => waiting !== 0)).toEqual([{ queue: "store", waiting: 1, dead: 0 }]);
  });

  test("a dead letter of text from another producer keeps its 64-bit id", async () => {
    const json = '{"id":1235000000000000001}';
    azure.bus.broker.send("posts/$deadletterqueue", { body: json });
    const [{ body }] = await collect(azure.ports.bus.deadLetters("posts"));
    expect(Buffer.from(body).toString()).toBe(json);
  });

  test("the last of 2,200 dead letters can be listed and retried alone", async () => {
    for (const n of numbers(2200)) azure.bus.broker.send("store/$deadletterqueue", { body: `${n}` });
    const letters = await collect(azure.ports.bus.deadLetters("store"));
    expect(letters).toHaveLength(2200);
    await azure.ports.bus.retry(letters.slice(-1));
    expect(onTheWire("store").map(String)).toEqual(["2199"]);
    const left = azure.bus.broker.entries("store/$deadletterqueue");
    expect([left.length, left.filter(({ lock }) => lock)]).toEqual([2199, []]);
  });

  test("retrying the first dead letter leaves the others untouched", async () => {
    for (const n of numbers(3)) azure.bus.broker.send("store/$deadletterqueue", { body: `${n}` });
    await azure.ports.bus.retry((await collect(azure.ports.bus.deadLetters("store"))).slice(0, 1));
    expect(azure.bus.broker.entries("store/$deadletterqueue").map(({ deliveries }) => deliveries)).toEqual([0, 0]);
  });

  test("a dead letter that someone else has locked is not passed over in silence", async () => {
    azure.bus.broker.send("store/$deadletterqueue", { body: "held" });
    azure.bus.broker.lock("store/$deadletterqueue");
    await expect(azure.ports.bus.retry(await collect(azure.ports.bus.deadLetters("store")))).rejects.toThrow(
      /is locked/,
    );
  });
});

describe("a body over 192 KB", () => {
  const large = randomBytes(LARGEST_BODY + 1);
  const deadLetterOne = () => azure.bus.broker.settle(azure.bus.broker.lock("posts"), "deadLettered");

  test("is kept for a trigger that fails, and skipped once a trigger has handled it", async () => {
    await azure.ports.bus.send("posts", [Buffer.from("small"), large]);
    const trigger = (handle) => withBodies(onTheWire("posts"), azure.ports.blobs, handle);
    await expect(trigger(() => Promise.reject(new Error("failed")))).rejects.toThrow("failed");
    const sizes = [];
    for (const _ of numbers(2)) await trigger(async (bodies) => sizes.push(bodies.map(({ length }) => length)));
    expect(sizes).toEqual([[5, large.length], [5]]);
    expect(await storedBodies()).toEqual([]);
  });

  test("a message that looks like a ticket cannot name any other blob", async () => {
    await azure.ports.blobs.put("raw/kept", Buffer.from("kept"));
    const body = Buffer.from("tattletale-body/1 raw/kept");
    const handle = vi.fn();
    await withBodies([body], azure.ports.blobs, handle);
    expect(handle).toHaveBeenCalledWith([body]);
    expect(await azure.ports.blobs.get("raw/kept")).toBeDefined();
  });

  test("leaves no blob when its send fails, or its dead letter is rewritten", async () => {
    azure.bus.refuseSends({ condition: "amqp:resource-limit-exceeded" });
    await expect(azure.ports.bus.send("posts", [large])).rejects.toThrow(/is full/);
    await azure.ports.bus.send("posts", [large]);
    deadLetterOne();
    const [letter] = await collect(azure.ports.bus.deadLetters("posts"));
    await azure.ports.bus.retry([{ ...letter, body: Buffer.from("erased") }]);
    expect(await storedBodies()).toEqual([]);
  });

  test("is purged only if no message names it, even one still on its way", async () => {
    await azure.ports.bus.send("posts", [large, large]);
    deadLetterOne();
    const [orphan, slow] = numbers(2).map(() => `messages/posts/${randomUUID()}`);
    await azure.ports.blobs.put(slow, large);
    const named = await storedBodies();
    await azure.ports.blobs.put(orphan, large);
    clock.sleep.mockImplementation(async () => azure.bus.broker.send("posts", { body: `tattletale-body/1 ${slow}` }));
    await azure.ports.purge();
    expect(await storedBodies()).toEqual(named);
  });

  test("of an entity's signal is purged only when no signal waits", async () => {
    const name = `messages/join/${randomUUID()}`;
    await azure.ports.blobs.put(name, large);
    const control = (await azure.clients.queues()).getQueueClient(CONTROL_QUEUES[0]);
    await control.createIfNotExists();
    await control.sendMessage("signal");
    await azure.ports.purge();
    expect(await storedBodies()).toEqual([name]);
    await control.clearMessages();
    await azure.ports.purge();
    expect(await storedBodies()).toEqual([]);
  });
});

describe("the stores", () => {
  test("rows and documents are followed past a page of 1,000", async () => {
    const table = await azure.clients.rowsTable();
    await pMap(numbers(11), (hundred) =>
      table.submitTransaction(
        numbers(100).map((n) => {
          const key = `${hundred * 100 + n}`;
          return ["create", { partitionKey: "many", rowKey: key, key: `"${key}"`, json: "1" }];
        }),
      ),
    );
    expect(new Set((await collect(azure.ports.keyValues.list("many"))).map(({ key }) => key)).size).toBe(1100);

    await azure.ports.posts.write(
      numbers(1010).map((n) => ({ document: documentOf(`many${n}`, { account: "many" }) })),
    );
    expect((await collect(azure.ports.posts.scan())).map(({ length }) => length)).toEqual([1000, 10]);
    expect(await azure.ports.posts.keysOfAccounts(["many"])).toHaveLength(1010);
  });

  test("a value too large for a row is refused, and a long post stays within an item's 2 MB", async () => {
    await expect(azure.ports.keyValues.put("large", "key", randomBytes(800_000).toString("hex"))).rejects.toThrow(
      /too large/,
    );
    await azure.ports.posts.write([{ document: documentOf("long", { text: "語".repeat(800_000) }) }]);
    const { resource } = await (await azure.clients.posts()).item(digest("long"), digest("long")).read();
    expect(Buffer.byteLength(JSON.stringify(resource))).toBeLessThan(2_000_000);
  });

  test("a board row has plain columns for BI tools", async () => {
    await azure.ports.board.write({
      level: "hour",
      period: "2020-03-04T09",
      shard: "0",
      version: 4,
      tally: tallyOf(3),
    });
    const row = await (await azure.clients.boardTable()).getEntity("hour", "2020-03-04T09!0");
    expect(row).toMatchObject({
      level: "hour",
      start: new Date("2020-03-04T09:00:00Z"),
      date: new Date("2020-03-04T00:00:00Z"),
      posts: 3n,
      positive: 0n,
      negative: 3n,
      scored: 3n,
      vulgar: 3n,
    });
    expect(JSON.parse(row.countries)).toEqual([
      { name: "NZ", posts: 3, positive: 0, neutral: 0, negative: 3, checked: 3, vulgar: 3 },
    ]);
    expect(JSON.parse(row.hashtags)).toEqual([{ name: "rain", count: 3, error: 0 }]);
  });

  test("a newer format is refused", async () => {
    await (await azure.clients.boardTable()).createEntity({
      partitionKey: "day",
      rowKey: "2020-03-04!0",
      format: FORMAT + 1,
    });
    await (await azure.clients.posts()).items.create({ id: digest("newer"), format: FORMAT + 1 });
    const row = { level: "day", period: "2020-03-04", shard: "0", version: 1, tally: tallyOf(1) };
    for (const attempt of [
      () => collect(azure.ports.board.read("day")),
      () => azure.ports.board.write(row),
      () => azure.ports.posts.read(["newer"]),
    ]) {
      const error = await attempt().catch((error) => error);
      expect(error).toBeInstanceOf(InputError);
      expect(error.message).toMatch(/newer Tattletale.*Upgrade/);
    }
  });

  test("the lake's cache is private, is reused, and keeps nothing that has gone", async () => {
    const { blobs } = azure.ports;
    const paths = async () => blobs.localPaths("lake/", await blobs.list("lake/"));
    for (const name of ["lake/a", "lake/b"]) await blobs.put(name, Buffer.from(name));
    const [a, b] = await paths();
    const { ino } = statSync(b);
    if (process.platform !== "win32") expect(statSync(dirname(a)).mode & 0o077).toBe(0);
    await blobs.delete("lake/a");
    expect(await paths()).toEqual([b]);
    expect([existsSync(a), statSync(b).ino]).toEqual([false, ino]);
    await azure.ports.purge();
    expect(existsSync(b)).toBe(false);
  });
});

test("a purge sweeps the temporary folder of a query that was killed", async ({ onTestFinished }) => {
  const temporary = scratch();
  for (const name of ["TMPDIR", "TEMP"]) vi.stubEnv(name, temporary);
  onTestFinished(() => vi.unstubAllEnvs());
  const left = join(temporary, `tattletale-lake-${spawnSync(process.execPath, ["--version"]).pid}-abc`);
  mkdirSync(left);
  await azure.ports.purge();
  expect(existsSync(left)).toBe(false);
});

describe("the command line's collection", () => {
  test("sends signals through the merge stage, and is quiet only once messages and signals have drained", async () => {
    const collection = await openAzureCollection(console.error, azure.config);
    const signal = { entity: "join", key: "ab", message: { erase: ["key"] } };
    await collection.ports.entities.signal([signal]);
    expect(onTheWire("merge").map(decode)).toEqual([{ signal }]);

    const control = (await azure.clients.queues()).getQueueClient(CONTROL_QUEUES.at(-1));
    const settled = vi.fn();
    const quiet = collection.quiet().then(settled);
    async function staysBusy() {
      const looks = azure.counts.depthReads + 5;
      await vi.waitUntil(() => azure.counts.depthReads > looks || settled.mock.calls.length > 0, { timeout: 60_000 });
      expect(settled).not.toHaveBeenCalled();
    }
    await staysBusy();
    await control.sendMessage("a signal");
    azure.bus.broker.clear();
    await staysBusy();
    await control.clearMessages();
    await quiet;
    await collection.close();
  });
});
