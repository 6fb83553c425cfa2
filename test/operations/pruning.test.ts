// The simulation tries pruning against every kind of failure. These hold a folder's own queues and entities to it, and
// the races that are too narrow for the simulation to meet.
import { expect, onTestFinished, test } from "vitest";
import { openLocalPorts } from "../../shared/adapters/local/ports.ts";
import { TASKS, workOn } from "../../shared/adapters/local/worker.ts";
import { isBehind } from "../../shared/model/eras.ts";
import { replay } from "../../shared/operations/replay.ts";
import { noteBusyCounters } from "../../shared/operations/upkeep/prune.ts";
import { settle } from "../../shared/operations/upkeep/settle.ts";
import { upkeep } from "../../shared/operations/upkeep/upkeep.ts";
import { archiveChunk } from "../../shared/pipeline/archive-chunk.ts";
import { revisionOf } from "../../shared/pipeline/counting/history.ts";
import { openTicket } from "../../shared/pipeline/counting/tickets.ts";
import { runStage } from "../../shared/pipeline/stages/run.ts";
import { counters } from "../../shared/reports/counters.ts";
import { BUSY_BATCHES, BUSY_COUNTERS, readEras } from "../../shared/storage/bookkeeping/eras.ts";
import { RECEIPTS } from "../../shared/storage/bookkeeping/receipts.ts";
import { foldLake } from "../../shared/storage/lake/fold.ts";
import { TOMBSTONES } from "../../shared/storage/lake/layout.ts";
import { SEGMENTS } from "../../shared/storage/lake/segments.ts";
import { rollUp } from "../../shared/storage/roll-up.ts";
import { HOUR } from "../../shared/util/durations.ts";
import { collect } from "../../shared/util/iterables.ts";
import { scratch } from "../support/cli.ts";
import { query } from "../support/labels.ts";
import { numbers } from "../support/numbers.ts";
import { deleteOf, ndjson, tweet, tweetId } from "../support/tweets.ts";

/** A folder whose queues are worked only when a test says so, or while a command waits. */
function folder() {
  let ahead = 0;
  const ports = openLocalPorts(scratch(), { now: () => Date.now() + ahead, sleep: async () => undefined });
  onTestFinished(() => ports.close());
  ports.bus.batchLimit = { posts: 1, bytes: 1e6 };
  async function work(tasks = TASKS) {
    for (let isBusy = true; isBusy; ) {
      isBusy = false;
      for (const task of tasks) while (await workOn(task, ports)) isBusy = true;
    }
    await rollUp(ports);
  }
  return {
    ports,
    work,
    async load(records, tasks) {
      const chunk = { bytes: Buffer.from(ndjson(records)), origin: { file: "posts", lines: 1 } };
      await archiveChunk(chunk, { options: { lang: "all" } }, ports);
      await work(tasks);
    },
    async upkeepInAnHour() {
      ahead += HOUR;
      await upkeep(ports);
      await work();
    },
    states: () => ports.database.all("SELECT state FROM entities").map(({ state }) => JSON.parse(state)),
    horizon: async () => (await readEras(ports.keyValues)).settled,
  };
}

const post = (number) => tweet(number, "What a lovely morning on the ferry");
const allBut = (task) => TASKS.filter((other) => other !== task);

test.each(["as it goes", "by a migration"])("a busy Counter, noted %s, forgets its batches", async (how) => {
  const { ports, load, states, upkeepInAnHour } = folder();
  await load(numbers(BUSY_BATCHES + 3).map(post));
  expect(states().filter(({ done }) => done)).toHaveLength(BUSY_BATCHES + 3);
  if (how === "by a migration") {
    for await (const { key } of ports.keyValues.list(BUSY_COUNTERS)) await ports.keyValues.delete(BUSY_COUNTERS, key);
    await noteBusyCounters(ports);
  }
  await upkeepInAnHour();
  expect(states()).toMatchObject([{ version: BUSY_BATCHES + 3, applied: [] }]);
  expect(await collect(ports.keyValues.list(BUSY_COUNTERS))).toEqual([]);
});

test("upkeep compacts although the Joins cannot be removed, and then fails", async () => {
  const { ports, load, upkeepInAnHour } = folder();
  await load([post(1)]);
  await ports.keyValues.put("state", "compacted-at", 0);
  ports.entities.remove = () => Promise.reject(new Error("The host refuses."));
  expect(await ports.blobs.list(SEGMENTS)).not.toEqual([]);
  await expect(upkeepInAnHour()).rejects.toThrow("The host refuses.");
  expect(await ports.blobs.list(SEGMENTS)).toEqual([]);
});

test("replays raise a post's revision, and leave it only one", async () => {
  const { ports, load, work, upkeepInAnHour } = folder();
  await load([post(1)]);
  for (const _ of numbers(3)) {
    await upkeepInAnHour();
    await replay({}, { ...ports, clock: { ...ports.clock, sleep: () => work() } });
  }
  const [[document]] = await collect(ports.posts.scan());
  expect([revisionOf(document), document.revisions.length]).toEqual([4, 1]);
});

test("a deleted post stays out of the lake when its tombstone has gone, and its old segment comes again", async () => {
  const { ports, load, work, upkeepInAnHour } = folder();
  await load([post(1)], allBut("store"));
  const { body } = ports.database.get("SELECT body FROM bodies");
  await work();
  const [{ name }] = await ports.blobs.list(SEGMENTS);
  const segment = await ports.blobs.get(name);
  await load([post(2), deleteOf(1)]);
  await foldLake(ports.blobs);
  await upkeepInAnHour();
  await load([post(3)]);
  await load([deleteOf(3)]);
  await foldLake(ports.blobs);
  // The first file was closed, so these went into a second.
  expect(await ports.blobs.list(TOMBSTONES)).toHaveLength(2);
  await upkeepInAnHour();
  await upkeepInAnHour();
  expect(await ports.blobs.list(TOMBSTONES)).toEqual([]);

  await ports.blobs.put(name, segment);
  await runStage("store", [body], ports);
  await work();
  expect(await query(ports, "SELECT id FROM posts")).toEqual([{ id: tweetId(2) }]);
  expect(await counters(ports.board)).toMatchObject({ posts: 1 });
  await upkeepInAnHour();
  expect(await ports.blobs.list(SEGMENTS)).toEqual([]);
});

test("a blob among the dead letters keeps no other run's receipts", async () => {
  const { ports, load, upkeepInAnHour } = folder();
  await load([post(1)]);
  await load([post(2)], []);
  ports.queues.deadLetter(ports.queues.lock("language", 1)[0], "It failed.");
  expect(await collect(ports.keyValues.list(RECEIPTS))).toHaveLength(2);
  await upkeepInAnHour();
  expect(await collect(ports.keyValues.list(RECEIPTS))).toEqual([]);
});

test("the horizon waits for a Counter's signal that is a dead letter, until it has been retried and run", async () => {
  const { ports, load, work, horizon } = folder();
  await load([post(1)], allBut("counter"));
  ports.queues.deadLetter(ports.queues.lock("counter", 1)[0], "It failed.");
  await settle(ports);
  await ports.bus.retry(await collect(ports.bus.deadLetters("merge")));
  await settle(ports);
  expect(await horizon()).toBeUndefined();
  await work();
  await settle(ports);
  expect(await horizon()).toEqual({ era: 0 });
});

test("the horizon passes a few unfinished messages and leaves them out, but stops before many", async () => {
  const { ports, horizon } = folder();
  await settle(ports);
  const stuck = await openTicket("stuck", ports);
  await settle(ports);
  expect(await horizon()).toEqual({ era: 1, except: [stuck.idempotencyKey] });
  const many = await Promise.all(numbers(30).map((number) => openTicket(`m${number}`, ports)));
  await settle(ports);
  expect(await horizon()).toMatchObject({ era: 1 });
  for (const ticket of [stuck, ...many]) await ticket.close();
  await settle(ports);
  expect(await horizon()).toEqual({ era: 3 });
});

test("a ticket that is written just after upkeep has listed the others is not passed", async () => {
  const { ports, horizon } = folder();
  const { keyValues } = ports;
  await settle(ports);
  let markListed = null;
  const listed = new Promise((resolve) => (markListed = resolve));
  const opening = openTicket("slow", {
    ...ports,
    keyValues: { ...keyValues, swap: (...values) => listed.then(() => keyValues.swap(...values)) },
  });
  async function swap(table, key, value, etag) {
    if (value.seenEmpty) {
      markListed();
      await opening;
    }
    return keyValues.swap(table, key, value, etag);
  }
  await settle({ ...ports, keyValues: { ...keyValues, swap } });
  const { era, idempotencyKey } = await opening;
  expect([era, isBehind(await horizon(), idempotencyKey)]).toEqual([1, false]);
});
