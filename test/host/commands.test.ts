import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import { WebSocketServer } from "ws";
import { CLI_SETTINGS } from "../../shared/adapters/azure/config.ts";
import { loadState } from "../../shared/adapters/azure/functions/entity-state.ts";
import { TallySum } from "../../shared/model/board/tally.ts";
import { counters } from "../../shared/reports/counters.ts";
import { LATE_ARRIVALS } from "../../shared/storage/bookkeeping/cut-off.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { SEGMENTS } from "../../shared/storage/lake/segments.ts";
import { WORD_INDEXES } from "../../shared/storage/lake/words/format.ts";
import { updateWordIndexes } from "../../shared/storage/lake/words/update.ts";
import { collect } from "../../shared/util/iterables.ts";
import { answer, loopback } from "../inputs/streams/support.ts";
import { json, scratch, start, tattletale } from "../support/cli.ts";
import { makeLabel } from "../support/labels.ts";
import { ADA, commit, postUri } from "../support/records.ts";
import { deleteOf, ndjson, tweet, tweetId } from "../support/tweets.ts";
import { startDeployment, withShortSleeps } from "./deployment.ts";
import { tweets } from "./posts.ts";
import { slowServices } from "./slow-services.ts";

// These follow one deployment through its life, in order. No timer runs, so each command must drain the board itself.

const folder = scratch();
const { host, ports, ...azure } = await startDeployment({ timerSpeed: 0 });
const env = { ...azure.env, [CLI_SETTINGS.cache]: join(folder, "cache") };
const run = (...args) => json([...args, "--azure"], { env }, withShortSleeps);
const ingest = (records, how = withShortSleeps) =>
  json(["ingest", "-", "--azure"], { env, input: ndjson(records) }, how);
const countPosts = async () => (await run("sql", "SELECT count(*) AS posts FROM posts"))[0].posts;
const entityStates = () =>
  Promise.all([...host.entities.values()].map(({ state }) => loadState(JSON.parse(state ?? "null"), ports.blobs)));

async function compactOnTheTimer() {
  await ports.keyValues.put("state", "compacted-at", 0);
  await host.fire("upkeep");
}

test("ingest accounts for every record, and counters reads the board", async () => {
  const regretted = tweet(500, "what the fuck was that #zanzibar", { author: "regretful_example" });
  const summary = await ingest([...tweets(0, 40), regretted, "{ cut off"], tattletale);
  expect(summary).toMatchObject({ records: 42, stored: 37, filtered: 4, rejected: 1 });
  expect(await run("counters")).toMatchObject({ posts: 37, vulgar: 17 });
  // The stages' last counts are saved although no more work comes.
  await vi.waitUntil(async () => (await run("status")).lastStoredAt, { timeout: 60_000 });
});

test("sql, ask, trending and export read the lake", async () => {
  const out = join(folder, "ids.txt");
  const [posts, places, trending, exported] = await Promise.all([
    countPosts(),
    run("ask", "places"),
    run("trending"),
    tattletale(["export", "--ids", "--out", out, "--azure"], { env }),
  ]);
  expect(posts).toBe(37);
  expect(places.map(({ country }) => country)).toEqual(expect.arrayContaining(["AU", "GB", "US"]));
  expect(trending).toContainEqual({ hashtag: "topic0", count: 6 });
  expect(exported.status).toBe(0);
  expect(readFileSync(out, "utf8").trim().split("\n")).toHaveLength(37);
});

test("the upkeep timer compacts the lake, with the package's own DuckDB", async () => {
  expect(await ports.blobs.list(SEGMENTS)).not.toEqual([]);
  await compactOnTheTimer();
  expect(await ports.blobs.list(SEGMENTS)).toEqual([]);
  expect(await countPosts()).toBe(37);
});

test("replay and compact", async () => {
  const settings = join(folder, "settings.json");
  writeFileSync(settings, JSON.stringify({ swearWords: { add: ["council"] } }));
  expect(await run("replay", "--settings", settings)).toMatchObject({ records: 42, duplicates: 37 });
  expect(await run("counters")).toMatchObject({ posts: 37, vulgar: 25 });
  expect(await run("compact")).toMatchObject({ segments: 1 });
});

test("verify finds a wrong row of the board, and --repair resets its Counter", async () => {
  const [row] = await collect(ports.board.read("minute"));
  await ports.board.write({ ...row, version: 1000, tally: new TallySum().add(row.tally).add(row.tally).exact() });
  expect(await withShortSleeps(["verify", "--azure"], { env })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(row.period),
  });
  expect(await run("verify", "--repair")).toMatchObject({ posts: 37, differences: [] });
});

test("a cut Parquet file is refused, and rebuild makes the lake again", async () => {
  // The label must last through the rebuild, for the test of forget to find it.
  await makeLabel(ports, "place", ({ text }) => ({ value: text.includes("zanzibar") ? "zanzibar" : "other" }));
  const [{ name }] = await ports.blobs.list("lake/posts/");
  await ports.blobs.put(name, (await ports.blobs.get(name)).subarray(0, 200));
  await expect(countPosts()).rejects.toThrow("tattletale rebuild --azure");
  await run("rebuild");
  expect(await run("verify")).toMatchObject({ posts: 37, differences: [] });
});

test("a message that keeps failing shows in status and dead-letters, and a retry brings its posts in", async () => {
  host.broken.add("profanity");
  const failed = await tattletale(["ingest", "-", "--azure"], { env, input: ndjson(tweets(100, 5)) });
  expect(failed).toMatchObject({ status: 1, stderr: expect.stringContaining("dead-letters") });
  const [status, listed] = [await run("status"), await run("dead-letters")];
  expect(status.stages.filter(({ dead }) => dead > 0)).toMatchObject([{ stage: "profanity", dead: 1 }]);
  expect(listed.deadLetters).toMatchObject([{ queue: "profanity" }]);

  host.broken.clear();
  expect(await run("dead-letters", "retry")).toEqual({ retried: 1, failedAgain: 0 });
  expect(await run("counters")).toMatchObject({ posts: 42 });
});

test("forget leaves no trace in blobs, the post store, the board or the entities", async () => {
  const inLabelFile = () =>
    readLake(ports.blobs, (lake) => lake.rows(`SELECT value FROM '${lake.labels.all[0].path}'`));
  async function traces() {
    const blobs = await Promise.all(
      (await ports.blobs.list("raw/")).map(async ({ name }) => String(gunzipSync(await ports.blobs.get(name)))),
    );
    const places = {
      blobs,
      lake: await run("sql", "SELECT text, author FROM posts"),
      labels: await inLabelFile(),
      posts: await collect(ports.posts.scan()),
      board: await Promise.all(["minute", "hour", "day", "month"].map((level) => collect(ports.board.read(level)))),
      entities: await entityStates(),
    };
    return Object.keys(places).filter((place) => /zanzibar|regretful/.test(JSON.stringify(places[place])));
  }
  expect(await traces()).toEqual(["blobs", "lake", "labels", "posts", "board", "entities"]);
  expect(await run("forget", "--post", tweetId(500), "--yes")).toEqual({ removed: 1 });
  expect(await traces()).toEqual([]);
});

test("signals and states that the Durable host would move out of reach stay in blobs that forget reaches", async () => {
  // Hashtags that do not compress, so that both the Join's half and the Counter's tally are large.
  const tagOf = (number) => `#t${createHash("sha512").update(String(number)).digest("hex").slice(0, 90)}`;
  const tags = Array.from({ length: 1000 }, (_, number) => tagOf(number)).join(" ");
  const at = "2020-03-06T12:00:00Z";
  // Each entity's first batch runs again, and must still find its signal's blob.
  host.loseOnce.add("join").add("counter");
  await ingest([tweet(600, `what the fuck is this ${tags}`, { at, author: "verbose_example", lang: "en" })]);
  await ingest([tweet(601, "What a lovely morning for a walk", { at })]);
  const ownBlobs = async () =>
    [...(await ports.blobs.list("messages/")), ...(await ports.blobs.list("entities/"))].map(({ name }) => name);
  expect(await host.largeMessages()).toEqual([]);
  expect(await ownBlobs()).toEqual([expect.stringMatching(/^entities\/counter\/2020030612000\/\d+-/)]);
  expect(JSON.stringify(await entityStates())).toContain("verbose_example");

  // A state that was never saved, as a crash would leave it.
  const [joinKey] = [...host.entities.values()].flatMap(({ self }) => (self.name === "join" ? self.key : []));
  await ports.blobs.put(`entities/join/${joinKey}/1-${randomUUID()}`, Buffer.from("verbose_example"));
  expect(await run("forget", "--post", tweetId(600), "--post", tweetId(601), "--yes")).toEqual({ removed: 2 });
  expect([await host.largeMessages(), await ownBlobs()]).toEqual([[], []]);
  expect(JSON.stringify(await entityStates())).not.toContain("verbose_example");
  expect(await run("verify")).toMatchObject({ posts: 41, differences: [] });
});

test("a stream that is stopped leaves its posts on the board", async ({ onTestFinished }) => {
  const jetstream = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  onTestFinished(() => jetstream.close());
  await once(jetstream, "listening");
  const stream = start(["stream", "bluesky", "--url", `ws://127.0.0.1:${jetstream.address().port}`, "--azure"], {
    env,
  });
  onTestFinished(() => stream.child.kill("SIGKILL"));
  const [socket] = await once(jetstream, "connection");
  socket.send(JSON.stringify(commit("live", "What a lovely morning for a walk")));
  // The answer comes once the post has been read.
  socket.ping();
  await once(socket, "pong");
  stream.child.kill("SIGINT");
  expect(await stream.done).toMatchObject({ status: 0 });
  expect(await counters(ports.board, {})).toMatchObject({ posts: 42 });
});

test("collect stores a feed, and the lake and the deployed dashboard name its author by handle", async () => {
  const { record } = commit("past", "This shit bus is late again", { at: "2019-05-05T12:00:00Z" }).commit;
  const post = { uri: postUri("past"), author: { did: ADA, handle: "ada.example.com" }, record };
  const { url } = await loopback({ http: (_, response) => answer(response, { did: ADA, feed: [{ post }] }) });
  expect(await run("collect", "bluesky", "--url", url, "--author", ADA)).toMatchObject({ posts: 1, stored: 1 });
  expect(await run("sql", "FROM handles")).toEqual([{ did: ADA, handle: "ada.example.com" }]);
  const overview = await fetch(`${host.origin}/dashboard/api/overview?since=2019-05-05&until=2019-05-06`, {
    headers: { "x-functions-key": host.key },
  });
  expect((await overview.json()).lists.swearers.entries).toEqual([["ada.example.com", 1]]);
});

test("expire leaves no trace of older posts, and the upkeep timer erases one that comes later", async () => {
  const old = tweet(700, "what the fuck was that #antique", { at: "2019-12-31T23:59:59Z", author: "antique_example" });
  await ingest([old]);
  async function traces() {
    const names = (await Promise.all(["raw/", "lake/"].map((folder) => ports.blobs.list(folder)))).flat();
    const zipped = names.filter(({ name }) => name.endsWith(".gz"));
    return JSON.stringify([
      await Promise.all(zipped.map(async ({ name }) => String(gunzipSync(await ports.blobs.get(name))))),
      await readLake(ports.blobs, (lake) => lake.rows("FROM posts")),
      await collect(ports.posts.scan()),
      await Promise.all(["minute", "hour", "day", "month"].map((level) => collect(ports.board.read(level)))),
      await entityStates(),
    ]).match(/antique/g);
  }
  expect(await traces()).not.toBeNull();
  const { posts: kept } = await counters(ports.board, { since: "2020-01-01T00:00:00.000Z" });
  expect(await run("expire", "--before", "2020", "--yes")).toMatchObject({ kept, erased: true });
  expect(await traces()).toBeNull();

  await ports.bus.send("posts", [Buffer.from(JSON.stringify(old))]);
  await vi.waitUntil(() => ports.keyValues.get(...LATE_ARRIVALS), { timeout: 60_000 });
  await vi.waitUntil(() => host.fire("upkeep").then(async () => !(await traces())), {
    timeout: 60_000,
  });
  expect(await run("verify")).toMatchObject({ posts: kept, differences: [] });
});

test("word indexes change no answer, and neither they nor their cached copies outlive a word", async () => {
  await ingest([tweet(800, "The secretquux ferry is late"), tweet(801, "The deletedquux ferry is late")]);
  const ask = () => run("ask", "term", "secretquux");
  const index = () => updateWordIndexes(ports.blobs, { largeLakeBytes: 0 });
  const wordsIn = (files) => [...new Set(files.join().match(/[a-z]+quux/g))].sort();
  const stored = async () =>
    wordsIn(await Promise.all((await ports.blobs.list(WORD_INDEXES)).map(({ name }) => ports.blobs.get(name))));
  function cached() {
    const cache = env[CLI_SETTINGS.cache];
    const names = readdirSync(cache, { recursive: true }).filter((name) => name.endsWith(".words"));
    return wordsIn(names.map((name) => readFileSync(join(cache, name))));
  }
  await compactOnTheTimer();
  const plain = await ask();
  expect(plain).toMatchObject([{ posts: 1 }]);
  await index();
  expect(await ask()).toEqual(plain);
  expect([await stored(), cached()]).toEqual(Array(2).fill(["deletedquux", "secretquux"]));

  await ingest([deleteOf(801)]);
  await compactOnTheTimer();
  expect(await stored()).toEqual([]);
  await index();
  await ask();
  expect([await stored(), cached()]).toEqual([["secretquux"], ["secretquux"]]);

  await run("forget", "--post", tweetId(800), "--yes");
  expect([await stored(), cached()]).toEqual([[], []]);
});

describe("on slow services", () => slowServices({ ...azure, host, ports, env }));
