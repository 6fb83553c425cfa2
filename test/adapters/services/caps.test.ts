import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openLocalPorts } from "../../../shared/adapters/local/ports.ts";
import { outsideServices } from "../../../shared/adapters/services/index.ts";
import { lookUp } from "../../../shared/pipeline/service-cache.ts";
import { readUsage, setCap } from "../../../shared/storage/bookkeeping/caps.ts";
import { scratch } from "../../support/cli.ts";
import { json, tattletale } from "../../support/quick-cli.ts";
import { ndjson, tweet } from "../../support/tweets.ts";
import { envFor, language, maps, quickClock, serve } from "./support.ts";

/** One worker's ports on a folder that others may share. */
function worker(folder, server) {
  const ports = openLocalPorts(folder);
  onTestFinished(() => ports.close());
  return { ...ports, services: outsideServices(quickClock(), envFor(server)) };
}

const always = { mayCall: () => true };
const texts = (prefix, count) => Array.from({ length: count }, (_, at) => ({ text: `${prefix} ${at}`, lang: "en" }));
const textsSentTo = ({ requests }) => requests.flatMap(({ body }) => body.analysisInput.documents);

test("workers that ask at once send no more between them than the cap", async () => {
  const [folder, server] = [scratch(), await serve(maps)];
  const workers = [1, 2, 3, 4].map(() => worker(folder, server));
  await setCap("places", 70, workers[0]);
  const points = (lat) => Array.from({ length: 30 }, (_, lon) => ({ lat, lon }));
  await Promise.all(workers.map((ports, at) => lookUp("places", points(at + 1), ports, always)));
  expect(server.requests.flatMap(({ body }) => body.batchItems)).toHaveLength(70);
  expect(await readUsage("places", worker(folder, server))).toMatchObject({ used: 70, reached: true });
});

test("a long text counts for each 1,000 characters, and neither a failed call nor a cached result counts", async () => {
  const server = await serve((request, nth) => (nth === 1 ? { status: 403 } : language(request)));
  const ports = worker(scratch(), server);
  const requests = [...texts("short", 2), { text: "a".repeat(2001), lang: "en" }];
  await expect(lookUp("sentiment", requests, ports, always)).rejects.toThrow("403");
  expect(await readUsage("sentiment", ports)).toMatchObject({ used: 0, cap: 50_000 });
  for (const _ of ["sent", "cached"]) await lookUp("sentiment", requests, ports, always);
  expect(await readUsage("sentiment", ports)).toMatchObject({ used: 5, reached: false });
});

test("posts beyond the cap are stored with the built-in mood, and backfill sends them as the cap is raised", async () => {
  const server = await serve(language);
  const data = join(scratch(), "data");
  mkdirSync(data);
  writeFileSync(join(data, "settings.json"), JSON.stringify({ services: { sentiment: "azure" } }));
  const run = (args, input) => tattletale([...args, "--data", data], { env: envFor(server), input });
  const scorers = () =>
    json(["sql", "SELECT scored_by, count(*)::INT AS n FROM posts GROUP BY 1 ORDER BY 1", "--data", data]);
  const note = (cap) => expect.stringMatching(`cap of ${cap} texts.*caps sentiment.*backfill sentiment`);

  await run(["caps", "sentiment", "12"]);
  const tweets = texts("I love this number", 25).map(({ text }, at) => tweet(at, text));
  expect(await run(["ingest", "-"], ndjson(tweets))).toMatchObject({ status: 0, stderr: note(12) });
  expect((await scorers()).map(Object.values)).toEqual([
    ["azure-language", 12],
    ["tattletale", 13],
  ]);

  await run(["caps", "sentiment", "20"]);
  const capped = await run(["backfill", "sentiment", "--json"]);
  expect(capped).toMatchObject({ status: 1, stderr: note(20) });
  expect(JSON.parse(capped.stdout)).toMatchObject({ asked: 8, updated: 8, capped: true });

  expect((await run(["caps", "sentiment", "1,000"])).stderr).toContain("about $1.00 a month");
  expect(await run(["backfill", "sentiment"])).toMatchObject({
    status: 0,
    stderr: expect.not.stringContaining("cap of"),
  });
  expect(await scorers()).toEqual([{ scored_by: "azure-language", n: 25 }]);
  expect(textsSentTo(server)).toHaveLength(25);
});
