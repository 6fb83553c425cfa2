import { expect, test } from "vitest";
import { openLocalPorts } from "../../shared/adapters/local/ports.ts";
import { TASKS, workOn } from "../../shared/adapters/local/worker.ts";
import { archiveChunk } from "../../shared/pipeline/archive-chunk.ts";
import { fileOf } from "../support/pipeline.ts";
import { collection } from "../support/quick-cli.ts";
import { deleteOf, ndjson, tweet } from "../support/tweets.ts";

const RECORDS = [
  tweet(1, "What a lovely damn ferry 😀 #ferry", { coordinates: { coordinates: [-1.55, 53.8] } }),
  tweet(2, 'Quelle "belle" journée', { lang: "fr" }),
  tweet(3, "This shit bus is late again"),
  tweet(4, "Gone soon"),
  deleteOf(4),
];

/** A collection with one blob queued, worked by a thread in bulk or not. Each of its batches holds two posts. */
async function queued(isInBulk) {
  const data = collection();
  const ports = openLocalPorts(data.folder);
  ports.queues.mode = isInBulk ? "bulk" : "plain";
  ports.bus.batchLimit = { posts: 2, bytes: 1e6 };
  const chunk = { bytes: Buffer.from(ndjson(RECORDS)), origin: { file: "posts", lines: 1 } };
  await archiveChunk(chunk, { options: { lang: "all" }, run: "0".repeat(18), shard: "0" }, ports);
  return { data, ports };
}

const waiting = async ({ bus }) =>
  Object.fromEntries((await bus.depths()).flatMap(({ queue, waiting }) => (waiting > 0 ? [[queue, waiting]] : [])));

async function workUpToStore(ports) {
  for (const task of TASKS.toReversed().slice(0, TASKS.length - 1 - TASKS.indexOf("store")))
    while (await workOn(task, ports));
}

test("in bulk a blob goes straight to [store], with the very bytes that the queues would bring", async () => {
  const [bulk, plain] = [await queued(true), await queued(false)];
  await workOn("language", bulk.ports);
  expect(await waiting(bulk.ports)).toEqual({ store: 3 });
  await workOn("language", plain.ports);
  expect(await waiting(plain.ports)).toEqual({ sentiment: 2, geocode: 2, store: 1 });
  await workUpToStore(plain.ports);

  const bodies = ({ ports }) => ports.queues.lock("store", 9).map(({ body }) => Buffer.from(body).toString());
  expect(bodies(bulk).sort()).toEqual(bodies(plain).sort());
  for (const { ports } of [bulk, plain]) ports.close();
});

test("a blob that fails part of the way comes again by the queues, and each post counts once", async () => {
  const { data, ports } = await queued(true);
  const { send } = ports.bus;
  let sends = 0;
  ports.bus.send = (queue, messages) => (++sends === 2 ? Promise.reject(new Error("refused")) : send(queue, messages));
  await workOn("language", ports);
  expect(await waiting(ports)).toEqual({ language: 1, store: 1 });
  await workOn("store", ports);
  await workOn("language", ports);
  expect(await waiting(ports)).toMatchObject({ sentiment: 2, geocode: 2 });
  ports.close();

  expect(await data.json("verify")).toMatchObject({ posts: 3, differences: [] });
  expect(await data.json("counters")).toMatchObject({ posts: 3, vulgar: 2 });
  expect((await data.json("status")).withoutReceipt.count).toBe(0);
});

test("a blob that was handed back goes by the queues, where half of a batch may be waiting", async () => {
  const { ports } = await queued(true);
  ports.queues.release(ports.queues.lock("language", 1)[0]);
  await workOn("language", ports);
  expect(await waiting(ports)).toMatchObject({ sentiment: 2, geocode: 2 });
  ports.close();
});

test("a load that finishes another command's work says why its posts are duplicates", async () => {
  const { data, ports } = await queued(false);
  ports.close();
  const load = () => data.run(["ingest", fileOf(RECORDS)]);
  expect((await load()).stderr).toMatch(/another command had queued/);
  expect((await load()).stderr).not.toMatch(/another command had queued/);
});
