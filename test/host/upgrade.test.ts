import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { azureClients } from "../../shared/adapters/azure/clients.ts";
import { azureConfig } from "../../shared/adapters/azure/config.ts";
import { QUEUES } from "../../shared/model/queues.ts";
import { FORMAT, FORMAT_ROW } from "../../shared/operations/migrations.ts";
import { verify } from "../../shared/operations/verify/verify.ts";
import { counters } from "../../shared/reports/counters.ts";
import { status } from "../../shared/reports/status.ts";
import { readEras } from "../../shared/storage/bookkeeping/eras.ts";
import { restoreAzureStores, unpackFixture } from "../support/fixtures.ts";
import { inProcess } from "../support/in-process.ts";
import { query } from "../support/labels.ts";
import { startDeployment } from "./deployment.ts";

const { host, ports, env } = await startDeployment({ timerSpeed: 0, batchSpeed: 100 });

const POSTS = "SELECT id, created_at, author, text, lang, hashtags, swear_count, country FROM posts ORDER BY id";

// Version 0.1.0's package made the fixture in this test host, from records.ndjson, while its stages were stopped one by
// one. So it has Parquet and segments, a message in every queue, a batch in [store] that is already stored, a Join that
// holds one half, Counters, and signals that wait for both kinds of entity.
test("a deployment of version 0.1.0 that is upgraded in the middle of its work counts every post once", async () => {
  const root = await unpackFixture("format-1-azure-at-work");
  const clients = azureClients(azureConfig(env));
  onTestFinished(clients.close);
  const { entities, messages } = await restoreAzureStores(clients, root);
  expect(QUEUES.filter((queue) => !messages[queue]?.length)).toEqual([]);
  for (const entity of entities) await host.restoreEntity(entity);
  for (const { self, signals } of entities)
    for (const { name, input } of signals) await host.signal(self.name, self.key, name, input);
  for (const queue of QUEUES) {
    const sender = (await clients.bus()).createSender(queue);
    for (const body of messages[queue]) await sender.sendMessages({ body: Buffer.from(body, "base64") });
  }
  await host.quiet();
  const joins = await ports.entityKeys("join", 1000);
  expect(joins.length).toBeGreaterThan(1);
  await ports.blobs.put(`entities/join/${joins[0]}/1-state`, Buffer.from("left by a crash"));
  await ports.keyValues.put("state", "compacted-at", 0);
  await host.fire("upkeep");
  expect([await ports.entityKeys("join", 1000), await ports.blobs.list("entities/")]).toEqual([[], []]);
  expect((await readEras(ports.keyValues)).settled).toEqual({ era: 0 });

  const fresh = await inProcess();
  await fresh.load(readFileSync(join(root, "records.ndjson")), { name: "records.ndjson", lang: "en" });
  const posts = await query(fresh.ports, POSTS);
  expect(await query(ports, POSTS)).toEqual(posts);
  const { vulgar, swears } = await counters(fresh.ports.board);
  expect(await counters(ports.board)).toMatchObject({ posts: posts.length, vulgar, swears });
  expect(await verify(ports)).toEqual({ posts: posts.length, differences: [] });
  expect(await ports.blobs.list("lake/segments/")).toEqual([]);
  expect((await ports.keyValues.get(...FORMAT_ROW)).value).toBe(FORMAT);
  const { stages, withoutReceipt } = await status(ports);
  expect([stages.filter(({ dead, failed }) => dead || failed), withoutReceipt.count]).toEqual([[], 0]);
  expect(host.logs.filter(({ level }) => level === "error")).toEqual([]);
});
