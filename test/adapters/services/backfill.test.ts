import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openLocalPorts } from "../../../shared/adapters/local/ports.ts";
import { shortLinks } from "../../../shared/analysers/entries/short-links.ts";
import { ANALYSERS } from "../../../shared/analysers/registry.ts";
import { labelOf } from "../../../shared/analysers/run.ts";
import { backfill } from "../../../shared/operations/backfill.ts";
import { eraseFromServiceCache } from "../../../shared/operations/forget/erase-service-cache.ts";
import { SERVICE_CACHE } from "../../../shared/pipeline/service-cache.ts";
import { scratch } from "../../support/cli.ts";
import { json, tattletale } from "../../support/quick-cli.ts";
import { ndjson, tweet } from "../../support/tweets.ts";
import { envFor, language, maps, serve } from "./support.ts";

const SEATTLE = { coordinates: { type: "Point", coordinates: [-122.33, 47.61] } };

async function collection(tweets, { settings, env } = {}) {
  const data = join(scratch(), "data");
  if (settings) {
    mkdirSync(data);
    writeFileSync(join(data, "settings.json"), JSON.stringify(settings));
  }
  const run = (args, options) => json([...args, "--data", data], options);
  await run(["ingest", "-", "--lang", "all"], { input: ndjson(tweets), env });
  return { data, run, select: (columns) => run(["sql", `SELECT ${columns} FROM posts ORDER BY id`]) };
}

const textsSentTo = ({ requests }) =>
  requests.flatMap(({ body }) => body.analysisInput.documents.map(({ text }) => text));

test("backfill asks once for each text, and its answers outlast a replay without the service", async () => {
  const server = await serve(language);
  const env = envFor(server);
  const { run, select } = await collection([
    tweet(1, "I love this"),
    tweet(2, "I love this"),
    tweet(3, "A wonderful offer that I won't refuse"),
    tweet(4, "Quelle journée", { lang: "fr" }),
  ]);
  const counts = await run(["backfill", "sentiment"], { env });
  expect(counts).toEqual({ posts: 4, asked: 3, answered: 2, unanswerable: 1, failed: 0, updated: 3 });
  expect(await run(["backfill", "sentiment"], { env })).toMatchObject({ asked: 0, updated: 0 });
  await run(["replay"]);
  expect((await select("sentiment, scored_by")).map(Object.values)).toEqual([
    ["negative", "azure-language"],
    ["negative", "azure-language"],
    ["positive", "tattletale"],
    ["negative", "azure-language"],
  ]);
  expect(await run(["counters"])).toMatchObject({ posts: 4, positive: 1, negative: 3 });
  expect(textsSentTo(server)).toHaveLength(3);
});

test("a backfill that the service cut short carries on where it stopped", async () => {
  const spent = { status: 403, body: { error: { message: "Out of quota" } } };
  const [before, after] = [await serve((request, nth) => (nth > 1 ? spent : language(request))), await serve(language)];
  const { data, run } = await collection(Array.from({ length: 25 }, (_, number) => tweet(number, `Post ${number}`)));
  const stopped = await tattletale(["backfill", "sentiment", "--data", data], { env: envFor(before) });
  expect(stopped).toMatchObject({ status: 1, stderr: expect.stringContaining("Out of quota") });
  expect(await run(["backfill", "sentiment"], { env: envFor(after) })).toMatchObject({ asked: 15, updated: 25 });
});

test("services chosen in settings enrich posts as they come in", async () => {
  const server = await serve((request) => (request.url.startsWith("/language") ? language(request) : maps(request)));
  const { select } = await collection([tweet(1, "I love this", SEATTLE), tweet(2, "I love a glitch")], {
    settings: { services: { sentiment: "azure", places: "azure" } },
    env: envFor(server),
  });
  const ownModel = ANALYSERS.find(({ name }) => name === "sentiment-en");
  expect(await select("analysed_by, scored_by, region, locality, postal_code")).toEqual([
    {
      analysed_by: "azure-language@2023-04-01 places@2 azure-maps@2026-01-01 text@2",
      scored_by: "azure-language",
      region: "Washington",
      locality: "Exampleton",
      postal_code: "98101",
    },
    {
      analysed_by: `${labelOf(ownModel)} text@2`,
      scored_by: "tattletale",
      region: null,
      locality: null,
      postal_code: null,
    },
  ]);
});

test("a link's end takes its place, and forgetting the post deletes every answer about it", async () => {
  const urls = ["https://bit.ly/example", "https://example.com/long"].map((expanded_url) => ({ expanded_url }));
  const { data, run, select } = await collection([
    tweet(1, "Read this", { ...SEATTLE, entities: { urls } }),
    tweet(2, "Another post"),
  ]);
  const ports = openLocalPorts(data);
  const asked = [];
  const call = async (links) => links.map((link) => asked.push(link) && "https://example.com/end");
  await backfill(shortLinks.service, { ...ports, services: { urls: async () => ({ batchSize: 1, call }) } });
  await run(["backfill", "sentiment"], { env: envFor(await serve(language)) });
  await run(["backfill", "places"], { env: envFor(await serve(maps)) });
  expect(asked).toEqual(["https://bit.ly/example"]);
  expect((await select("urls, postal_code"))[0]).toEqual({
    urls: ["https://example.com/end", "https://example.com/long"],
    postal_code: "98101",
  });

  const stored = [];
  for await (const page of ports.posts.scan()) stored.push(...page.map(({ post }) => post));
  await eraseFromServiceCache(
    stored.filter(({ text }) => text === "Read this"),
    ports,
  );
  const left = [];
  for await (const { key, value } of ports.keyValues.list(SERVICE_CACHE))
    if (value.answer) left.push(key.split(":")[0]);
  ports.close();
  expect(left).toEqual(["sentiment"]);
});
