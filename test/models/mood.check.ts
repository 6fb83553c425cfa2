import { existsSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratch, start, tattletale } from "../support/cli.ts";
import { collection, fileOf } from "../support/pipeline.ts";
import { tweet } from "../support/tweets.ts";
import { standInHub } from "./stand-in-hub.ts";
import { folderOf, moodFiles } from "./tiny-model.ts";

const settingsOf = (settings) => fileOf(JSON.stringify(settings), "settings.json");
const MOODS_SQL =
  "SELECT lang, sentiment, scored_by, split_part(analysed_by, ' ', 1) AS analyser FROM posts ORDER BY id";
const ENGLISH = tweet(1, "I love the ferry so much when the sky is gloomy");
const SPANISH = tweet(2, "Odio este autobús porque siempre llega tarde los lunes sunny", { lang: "es" });
const many = (count) =>
  Array.from({ length: count }, (_, at) => tweet(at + 1, `It is sunny on the ferry for day ${at}`));

test("the default models are pinned, each is fetched when its language is asked for, and no text is sent", async () => {
  const english = "Xenova/twitter-roberta-base-sentiment-latest";
  const others = "onnx-community/twitter-xlm-roberta-base-sentiment-ONNX";
  const hub = await standInHub({ [english]: moodFiles(), [others]: moodFiles() });
  const data = collection();
  await data.ingest([ENGLISH, SPANISH], "--settings", settingsOf({ services: { sentiment: "transformer" } }));
  expect(hub.requests.join()).not.toContain(others);

  await data.json("replay", "--lang", "all");
  expect(await data.sql(MOODS_SQL)).toEqual([
    { lang: "en", sentiment: "negative", scored_by: english, analyser: `transformer:${english}@f3ec4d0925f9` },
    { lang: "es", sentiment: "positive", scored_by: others, analyser: `transformer:${others}@3112e85dea04` },
  ]);
  for (const request of hub.requests) expect(request).toMatch(/^GET \S+\/[0-9a-f]{40}(\/\S+\.(json|onnx))?$/);

  hub.close();
  expect(await data.json("analyse", "It is a gloomy day")).toMatchObject({ sentiment: "negative", scored_by: english });
});

test("a folder beside the settings is found from anywhere, and losing it loses no post", async () => {
  const model = folderOf(moodFiles(), "my model");
  const settings = join(dirname(model), "settings.json");
  writeFileSync(settings, JSON.stringify({ sentimentModel: { en: "my model", other: "built-in" } }));
  const data = collection();
  await data.ingest([ENGLISH], "--settings", settings);

  renameSync(model, `${model} moved`);
  const refused = await data.run(["replay"]);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining(`There is no folder ${model}.`) });
  // `rebuild` finds out only when the posts are in the queue.
  const stopped = await data.run(["rebuild"]);
  expect(stopped).toMatchObject({ status: 1, stderr: expect.stringMatching(/no folder.*\nNothing is lost/) });

  renameSync(`${model} moved`, model);
  await data.json("replay");
  const analyser = expect.stringMatching(/^transformer:my_model@[0-9a-f]{12}$/);
  expect(await data.sql(MOODS_SQL)).toEqual([{ lang: "en", sentiment: "negative", scored_by: "my model", analyser }]);
  const report = await data.run(["report", "--out", join(scratch(), "report.html"), "--json"]);
  expect(JSON.parse(report.stdout).methods).toMatch(
    /by the transformer model my_model, revision \w{12} \(not measured/,
  );
  expect(report.stdout).not.toContain(dirname(model));
});

test("a question says when some posts still have the built-in model's mood", async () => {
  const data = collection();
  await data.ingest([ENGLISH]);
  await data.ingest(many(2).slice(1), "--settings", settingsOf({ sentimentModel: folderOf(moodFiles()) }));
  const { stderr } = await data.run(["ask", "sentiment"]);
  expect(stderr.replace(/\s+/g, " ")).toMatch(/more than one analyser \(.*transformer:tiny/);
});

test("settings whose model cannot give mood are not taken into the collection", async () => {
  const data = collection();
  const settings = settingsOf({ sentimentModel: folderOf(moodFiles({ labels: ["joy", "anger", "fear"] })) });
  const refused = await data.run(["ingest", fileOf([ENGLISH]), "--settings", settings]);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("its classes are joy, anger, fear") });
  expect(existsSync(join(data.folder, "settings.json"))).toBe(false);
});

test("a slow load shows the time left, keeps its lock, and stops at Ctrl-C without finishing its batch", async () => {
  const data = collection();
  const settings = settingsOf({ sentimentModel: folderOf(moodFiles({ slow: 1500 })) });
  const load = start(data.args(["ingest", fileOf(many(2000)), "--settings", settings]));
  onTestFinished(() => load.child.kill("SIGKILL"));
  const batches = () =>
    data.database((sqlite) =>
      sqlite.prepare("SELECT deliveries, locked_until FROM messages WHERE queue = 'sentiment'").all(),
    );
  await vi.waitFor(() => expect(batches()).toMatchObject([{ deliveries: 1 }]), { timeout: 60_000, interval: 200 });
  const [first] = batches();

  const timeLeft = /Reading mood: [\d,]+ of 2,000, about [\d.]+ \w+ left/;
  await vi.waitFor(() => expect(load.output.stderr).toMatch(timeLeft), { timeout: 60_000, interval: 200 });
  const [later] = batches();
  expect(later.deliveries).toBe(1);
  expect(later.locked_until).toBeGreaterThan(first.locked_until);

  load.child.kill("SIGINT");
  expect(await load.done).toMatchObject({ status: 1, stderr: expect.stringContaining("Stopped. Nothing is lost") });
  expect(batches()).toMatchObject([{ deliveries: 0 }]);
  const quick = settingsOf({ sentimentModel: folderOf(moodFiles()) });
  expect((await tattletale(data.args(["replay", "--settings", quick]))).status).toBe(0);
  expect(await data.json("counters")).toMatchObject({ posts: 2000, positive: 2000 });
});
