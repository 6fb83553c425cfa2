import { hash } from "node:crypto";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { verify } from "../../shared/operations/verify/verify.ts";
import { archiveChunk } from "../../shared/pipeline/archive-chunk.ts";
import { status } from "../../shared/reports/status.ts";
import { readEntries } from "../../shared/storage/bookkeeping/ban-log.ts";
import { readBans } from "../../shared/storage/bookkeeping/bans.ts";
import { RETENTION_WAIT } from "../../shared/storage/bookkeeping/cut-off.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { DAY } from "../../shared/util/durations.ts";
import { makeLabel, query } from "../support/labels.ts";
import { accountEvent } from "../support/records.ts";
import { deleteOf, ndjson, tweet, tweetId } from "../support/tweets.ts";
import { startDeployment } from "./deployment.ts";

const { host, ports } = await startDeployment({ timerSpeed: 0, batchSpeed: 1000, diskMegabytes: 1 });

const [BATCHES, POSTS_A_BATCH] = [14, 12];
const POSTS = BATCHES * POSTS_A_BATCH;
const DELETED = [3, 40, 77, 150, 161];

/** Links that cannot be compressed make a post large without slowing its analysis. */
function linksOf(number) {
  const noise = (seed) => Array.from({ length: 20 }, (_, at) => hash("sha512", `${seed} ${at}`, "base64url")).join("");
  return Array.from({ length: 16 }, (_, link) => ({
    expanded_url: `https://example.com/${noise(`${number} ${link}`)}`,
  }));
}

/** All but the last two batches are of one day. */
function largePost(number) {
  const day = Math.max(1, Math.floor(number / POSTS_A_BATCH) - 10);
  return tweet(number, `The ferry is late again, said passenger${number}x`, {
    at: `2020-03-0${day}T09:00:00Z`,
    entities: { urls: linksOf(number) },
  });
}

async function produce(records) {
  await ports.bus.send("posts", [Buffer.from(ndjson(records))]);
  await host.quiet();
}

async function compactOnTheTimer() {
  await ports.keyValues.put("state", "compacted-at", Date.now() - DAY);
  await host.fire("upkeep");
}

const sizeOf = async (folder) => (await ports.blobs.list(folder)).reduce((sum, { size }) => sum + size, 0);

test("a collection several times the size of the disk is folded, has its deletes erased, and verifies", async () => {
  for (let first = 0; first < POSTS; first += POSTS_A_BATCH)
    await produce(Array.from({ length: POSTS_A_BATCH }, (_, at) => largePost(first + at)));
  await compactOnTheTimer();
  expect(await sizeOf("lake/segments/")).toBe(0);
  expect(await sizeOf("lake/posts/")).toBeGreaterThan(3 * host.disk.bytes);

  const values = [{ value: "ferry, passenger3x", words: ["ferry", "passenger3x"] }];
  await makeLabel(ports, "theme", () => ({ value: values[0].value }), { method: { values } });
  await produce(DELETED.map((number) => deleteOf(number)));
  await compactOnTheTimer();
  expect(host.disk.used()).toBe(0);

  const kept = Array.from({ length: POSTS }, (_, number) => number).filter((number) => !DELETED.includes(number));
  expect(await sizeOf("lake/segments/")).toBe(0);
  expect(await query(ports, "SELECT id FROM posts ORDER BY id")).toEqual(kept.map((each) => ({ id: tweetId(each) })));
  const inLabelFile = await readLake(ports.blobs, (lake) =>
    lake.rows(`SELECT value, count(*) AS posts FROM '${lake.labels.all[0].path}' GROUP BY value`),
  );
  expect(inLabelFile).toEqual([{ value: "ferry", posts: kept.length }]);
  const archived = [];
  for (const { name } of await ports.blobs.list("raw/")) {
    const records = String(gunzipSync(await ports.blobs.get(name)));
    archived.push(...[...records.matchAll(/passenger(\d+)x/g)].map((match) => Number(match[1])));
  }
  expect(new Set(archived)).toEqual(new Set(kept));
  expect(await verify(ports)).toEqual({ posts: kept.length, differences: [] });
}, 120_000);

test("an edited retainDays waits, and then the timer expires posts and merged bans on the same disk", async () => {
  const longAgo = { ...ports, clock: { ...ports.clock, now: () => Date.parse("2020-02-01") } };
  for (const [name, archiver] of Object.entries({ a: longAgo, b: longAgo, c: ports, d: ports })) {
    const bytes = Buffer.from(ndjson([accountEvent(`did:plc:gone${name}`, "deleted")]));
    await archiveChunk({ bytes, origin: { file: "stream", lines: 1 } }, { options: { lang: ["en"] } }, archiver);
    await host.quiet();
  }
  await compactOnTheTimer();
  expect((await readEntries(ports.keyValues)).map(({ hashes }) => hashes.length)).toEqual([4, 0]);

  const retainDays = Math.floor((Date.now() - Date.parse("2020-03-01T12:00Z")) / DAY);
  await ports.blobs.put("settings.json", Buffer.from(JSON.stringify({ retainDays })));
  await host.fire("upkeep");
  expect((await status(ports)).retention).toMatchObject({
    before: null,
    warning: expect.stringContaining("will erase"),
  });

  await ports.keyValues.put(...RETENTION_WAIT, { version: 1, retainDays, until: 0 });
  await host.fire("upkeep");
  await host.quiet();
  await compactOnTheTimer();
  const { before, warning } = (await status(ports)).retention;
  const kept = Array.from({ length: POSTS }, (_, number) => number).filter(
    (number) => !DELETED.includes(number) && Date.parse(largePost(number).created_at) >= Date.parse(before),
  );
  expect([warning, host.disk.used(), (await readBans(ports.keyValues)).all.size]).toEqual([null, 0, 2]);
  expect(await verify(ports)).toEqual({ posts: kept.length, differences: [] });
}, 120_000);

test("a run of upkeep that fails is a failed invocation, and shows in status until one succeeds", async () => {
  const damaged = "lake/segments/00.ndjson.gz";
  await ports.blobs.put(damaged, Buffer.from("cut short"));
  await expect(compactOnTheTimer()).rejects.toThrow(damaged);
  expect((await status(ports)).upkeepFailure).toMatchObject({ runs: 1, cause: expect.stringContaining(damaged) });
  await ports.blobs.delete(damaged);
  await ports.keyValues.put("state", "compacted-at", Date.now());
  await host.fire("upkeep");
  expect((await status(ports)).upkeepFailure).toBeNull();
});
