import { expect, onTestFinished, test } from "vitest";
import { azureClients } from "../../../shared/adapters/azure/clients.ts";
import { openAzureCollection } from "../../../shared/adapters/azure/collection.ts";
import { azureConfig, CLI_SETTINGS } from "../../../shared/adapters/azure/config.ts";
import { FORMAT, FORMAT_ROW } from "../../../shared/operations/migrations.ts";
import { verify } from "../../../shared/operations/verify/verify.ts";
import { counters } from "../../../shared/reports/counters.ts";
import { currentReplayCounts } from "../../../shared/storage/bookkeeping/replay-counts.ts";
import { foldLake } from "../../../shared/storage/lake/fold.ts";
import { collect } from "../../../shared/util/iterables.ts";
import { scratch } from "../../support/cli.ts";
import { restoreAzureStores, unpackFixture } from "../../support/fixtures.ts";
import { startStandIns } from "./stand-ins.ts";

// azure.json has the rows and documents that the adapters of version 0.1.0 wrote for the posts of the folder beside it.
test("stores of format 1 open whole, what is written next is stamped higher, and a newer deployment is refused", async () => {
  const root = await unpackFixture("format-1-lake-2");
  const standIns = await startStandIns();
  const config = azureConfig({ ...standIns.env, [CLI_SETTINGS.cache]: scratch() });
  const clients = azureClients(config);
  onTestFinished(() => clients.close().then(standIns.stop));
  await restoreAzureStores(clients, root);

  const { ports, close } = await openAzureCollection(console.error, config);
  onTestFinished(close);
  expect(await counters(ports.board)).toMatchObject({ posts: 5, vulgar: 1 });
  expect(await verify(ports)).toEqual({ posts: 5, differences: [] });
  await foldLake(ports.blobs);
  expect(await ports.blobs.list("lake/posts/")).toMatchObject([
    { name: "lake/posts/year=2020/posts_2020_00001.parquet" },
  ]);
  expect(await verify(ports)).toEqual({ posts: 5, differences: [] });
  expect(await currentReplayCounts(ports.keyValues)).toEqual({ fullReplayCount: 1, replayCount: 1 });
  const revisions = (await collect(ports.posts.scan())).flat().flatMap((document) => document.revisions);
  expect(new Set(revisions.map(({ idempotencyKey }) => typeof idempotencyKey))).toEqual(new Set(["string"]));
  expect((await (await clients.rowsTable()).getEntity(...FORMAT_ROW)).format).toBeGreaterThan(1);

  await ports.keyValues.put(...FORMAT_ROW, FORMAT + 1);
  await expect(openAzureCollection(console.error, config)).rejects.toThrow("newer Tattletale");
});
