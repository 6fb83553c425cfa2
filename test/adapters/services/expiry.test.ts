import { expect, onTestFinished, test } from "vitest";
import { openLocalPorts } from "../../../shared/adapters/local/ports.ts";
import { outsideServices } from "../../../shared/adapters/services/index.ts";
import { SERVICE_USES } from "../../../shared/analysers/registry.ts";
import { backfill } from "../../../shared/operations/backfill.ts";
import { addToFeed, register, waiting } from "../../../shared/pipeline/routing/feed.ts";
import { SERVICE_CACHE } from "../../../shared/pipeline/service-cache.ts";
import { DAY } from "../../../shared/util/durations.ts";
import { collect } from "../../../shared/util/iterables.ts";
import { collection } from "../../support/quick-cli.ts";
import { tweet, tweetId } from "../../support/tweets.ts";
import { envFor, language, maps, quickClock, serve } from "./support.ts";

const withAll = (number, word, lat, at) =>
  tweet(number, `I love this ${word}`, {
    at,
    coordinates: { type: "Point", coordinates: [-122.33, lat] },
    entities: { urls: [{ expanded_url: `https://bit.ly/${word}` }] },
  });

test("expire takes older posts out of feeds and cached answers, and keeps the answers that a newer post shares", async () => {
  const data = collection();
  const [old, recent] = ["2020-03-04T09:00:00Z", "2024-03-04T09:00:00Z"];
  await data.ingest([
    withAll(1, "zqold", 47.62, old),
    withAll(2, "shared", 47.61, old),
    withAll(3, "shared", 47.61, recent),
  ]);
  const ports = openLocalPorts(data.folder);
  onTestFinished(() => ports.close());
  const server = await serve((request) => (request.url.startsWith("/language") ? language(request) : maps(request)));
  const call = async (links) => links.map((link) => link.replace("bit.ly", "example.com"));
  const services = { ...outsideServices(quickClock(), envFor(server)), urls: async () => ({ batchSize: 1, call }) };
  for (const service of SERVICE_USES) await backfill(service, { ...ports, services });
  await data.json("replay");
  const listener = { id: "ab", graceMilliseconds: DAY };
  const keys = [1, 2, 3].map((number) => ({ key: `twitter:${tweetId(number)}` }));
  await register(listener, ports);
  await addToFeed(listener, keys, "batch", ports);
  const cached = async () =>
    (await collect(ports.keyValues.list(SERVICE_CACHE))).filter(({ key }) => !/^in-use/.test(key));
  expect(await cached()).toHaveLength(6);

  await data.json("expire", "--before", "2021", "--yes");
  expect(String(data.bytes())).not.toMatch(/zqold/);
  expect(await collect(waiting(listener, ports))).toMatchObject([{ keys: [keys[2].key] }]);
  await data.json("replay");
  expect(await data.sql("SELECT scored_by, postal_code, urls FROM posts")).toEqual([
    { scored_by: "azure-language", postal_code: "98101", urls: ["https://example.com/shared"] },
  ]);
  expect(await cached()).toHaveLength(3);
});
