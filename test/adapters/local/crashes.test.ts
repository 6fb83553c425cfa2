import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { openLocalPorts } from "../../../shared/adapters/local/ports.ts";
import { MAX_CRASHES } from "../../../shared/adapters/local/queues.ts";
import { runPipeline } from "../../../shared/adapters/local/runner.ts";
import { TASKS, workOn } from "../../../shared/adapters/local/worker.ts";
import { TallySum } from "../../../shared/model/board/tally.ts";
import { decode } from "../../../shared/model/wire.ts";
import { systemClock } from "../../../shared/ports/clock.ts";
import { collect } from "../../../shared/util/iterables.ts";
import { scratch } from "../../support/cli.ts";
import { numbers } from "../../support/numbers.ts";
import { fileOf } from "../../support/pipeline.ts";
import { collection } from "../../support/quick-cli.ts";
import { ndjson, tweet } from "../../support/tweets.ts";

const KILLER = fileURLToPath(new URL("killer.cjs", import.meta.url));

const dying = (death, match, nodeOptions = "") => ({
  env: { NODE_OPTIONS: `--require "${KILLER}" ${nodeOptions}`, KILLER_DEATH: death, KILLER_MATCH: match },
});

async function withPorts({ folder }, use) {
  const ports = openLocalPorts(folder);
  return use(ports).finally(() => ports.close());
}

/** Signals to three Counters, which a worker locks together. The second holds the word "poison". */
async function withSignals() {
  const data = collection();
  const signals = ["a", "poison", "c"].map((idempotencyKey, minute) => ({
    entity: "counter",
    key: `20200304090${minute}`,
    message: { idempotencyKey, add: new TallySum().exact() },
  }));
  await withPorts(data, ({ entities }) => entities.signal(signals));
  return { data, signals };
}

const WORK = ["dead-letters", "retry", "store"];
const counters = (data) => data.database((db) => db.prepare("SELECT count(*) FROM entities").pluck().get());
const deadLetters = (data, queue) => withPorts(data, ({ bus }) => collect(bus.deadLetters(queue)));

test("a signal that kills its process becomes a dead letter, and those locked with it do not", async () => {
  const { data, signals } = await withSignals();
  const killer = dying("kill", "poison");
  expect((await data.run(WORK, killer)).status).toBeNull();
  expect((await data.run(WORK, killer)).status).not.toBeNull();
  const letters = await deadLetters(data, "merge");
  expect(letters).toMatchObject([{ cause: expect.stringMatching(/killed its process \(signal SIGKILL\)/) }]);
  expect([decode(letters[0].body), counters(data)]).toEqual([{ signal: signals[1] }, 2]);

  // A retry before the cause is mended does not take the command down.
  expect(await data.run(["dead-letters", "retry"], killer)).toMatchObject({ status: 1 });
  expect(await data.json("dead-letters", "retry")).toEqual({ retried: 1, failedAgain: 0 });
  expect(counters(data)).toBe(3);
});

test("kills from outside cost a message nothing, even while it is isolated", async () => {
  const { data } = await withSignals();
  for (const _ of numbers(3)) expect((await data.run(WORK, dying("outside", "poison"))).status).toBeNull();
  await data.json(...WORK);
  expect([await deadLetters(data, "merge"), counters(data)]).toEqual([[], 3]);
});

test("a message that always takes the whole command down is a dead letter in the end", async () => {
  await withPorts(collection(), async ({ bus, queues }) => {
    await bus.send("store", [{}]);
    for (const _ of numbers(MAX_CRASHES)) {
      expect(queues.lock("store", 1)).toMatchObject([{ deliveries: 1 }]);
      queues.takeBack({ pid: process.pid });
      queues.mode = "isolated";
    }
    expect(await collect(bus.deadLetters("store"))).toHaveLength(1);
  });
});

test("a message that runs a thread out of memory becomes a dead letter, and the load goes on", async () => {
  const data = collection();
  await withPorts(data, ({ bus }) => bus.send("publish", [{ poison: true }]));
  const file = fileOf(numbers(3).map((n) => tweet(n + 1, "What a lovely ferry", { padding: "x".repeat(400_000) })));
  const options = dying("memory", '^\\{"poison"', "--max-old-space-size=200");
  options.env.KILLER_THREAD_NOTE = join(scratch(), "note");
  const { status, stdout } = await data.run(["ingest", file], options);
  expect([status, stdout, existsSync(options.env.KILLER_THREAD_NOTE)]).toEqual([
    0,
    expect.stringMatching(/3 +stored/),
    true,
  ]);
  expect(await deadLetters(data, "publish")).toMatchObject([{ cause: expect.stringMatching(/killed its process/) }]);
});

test("a lock is renewed while its handler blocks the thread", async () => {
  const ports = openLocalPorts(scratch(), { ...systemClock, now: () => 0 });
  const lockedUntil = () => ports.database.get("SELECT locked_until AS until FROM messages").until;
  const renewed = [];
  // The worker's clock stands in 1970, so to anyone else the lock has run out unless it is renewed.
  const { write } = ports.board;
  ports.board.write = async () => {
    for (let waits = 0; waits < 600 && lockedUntil() < Date.now(); waits++)
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
    renewed.push(lockedUntil() > Date.now());
    ports.board.write = write;
  };
  await ports.bus.send("publish", [{}]);
  await runPipeline(ports, () => expect.poll(() => renewed, { timeout: 60_000 }).toHaveLength(1));
  ports.close();
  expect(renewed).toEqual([true]);
});

test("the locks of bulk threads are renewed too", async () => {
  let now = 0;
  const ports = openLocalPorts(scratch(), { ...systemClock, now: () => now });
  const lockedUntil = () => ports.database.get("SELECT locked_until AS until FROM messages").until;
  const hold = async () => {
    // No thread serves this queue, so the message stays as it is locked here.
    ports.queues.add([{ queue: "unserved", body: Buffer.from("{}") }]);
    const [{ id }] = ports.queues.lock("unserved", 1);
    now = Date.now();
    await expect.poll(lockedUntil, { timeout: 30_000 }).toBeGreaterThan(now);
    ports.queues.remove(id);
  };
  await runPipeline(ports, hold, { bulk: true }).finally(() => ports.close());
});

test("forget reaches the posts in a Join's signal that is a dead letter", async () => {
  const data = collection();
  await withPorts(data, async (ports) => {
    const records = ["ada", "bo"].map((name, n) =>
      tweet(n + 1, `The secret of ${name}`, { author: `${name}_example` }),
    );
    await ports.bus.send("posts", [Buffer.from(ndjson(records))]);
    for (const stage of ["archive", "language", "sentiment", "merge"]) await workOn(stage, ports);
    ports.queues.deadLetter(ports.queues.lock("join", 1)[0], "It killed its process.");
  });
  await data.json("forget", "--author", "ada_example", "--yes");
  expect(data.bytes().includes("secret of ada")).toBe(false);
  expect(await data.sql("SELECT text FROM posts")).toEqual([{ text: "The secret of bo" }]);
});

/** A vulgar post is stored, and the signal that counts it under its author's name is a dead letter. */
async function withDeadCounterSignal() {
  const data = collection();
  await withPorts(data, async (ports) => {
    const records = [tweet(1, "This is fucking shit #quuxtag", { author: "ada_example" })];
    await ports.bus.send("posts", [Buffer.from(ndjson(records))]);
    for (const task of TASKS.slice(TASKS.indexOf("counter") + 1).reverse()) while (await workOn(task, ports));
    ports.queues.deadLetter(ports.queues.lock("counter", 1)[0], "It killed its process.");
  });
  return data;
}
const FORGET_ADA = ["forget", "--author", "ada_example", "--yes"];

test("forget erases the names in a Counter's signal that is a dead letter", async () => {
  const data = await withDeadCounterSignal();
  expect(String(data.bytes())).toContain("quuxtag");
  await data.json(...FORGET_ADA);
  expect(String(data.bytes())).not.toMatch(/ada_example|quuxtag/);
  expect(await data.json("verify")).toMatchObject({ posts: 0, differences: [] });
});

test("forget does not claim success while a Counter's signal keeps failing", async () => {
  const data = await withDeadCounterSignal();
  const broken = { entity: "counter", key: "202003040900", message: { idempotencyKey: "has no tally" } };
  await withPorts(data, ({ entities }) => entities.signal([broken]));
  expect(await data.run(FORGET_ADA)).toMatchObject({ status: 1, stderr: expect.stringContaining("still holds up") });
});
