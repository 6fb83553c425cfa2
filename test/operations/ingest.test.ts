import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { openLocalPorts } from "../../shared/adapters/local/ports.ts";
import { findInputs } from "../../shared/inputs/files.ts";
import { ingest } from "../../shared/operations/ingest.ts";
import { scratch, tattletale } from "../support/cli.ts";
import { fileOf, manyTweets } from "../support/pipeline.ts";
import { collection } from "../support/quick-cli.ts";
import { deleteOf, ndjson, tweet, tweetId } from "../support/tweets.ts";

const MIXED = [
  tweet(1, "I love this wonderful harbour #Ferry"),
  tweet(2, "This shit bus is fucking late, I hate it", { at: "2020-03-05T10:30:00Z" }),
  tweet(2, "This shit bus is fucking late, I hate it", { at: "2020-03-05T10:30:00Z" }),
  tweet(3, "Quelle belle journée", { lang: "fr" }),
  "",
  '{"id_str": "12", "text": "torn',
  tweet(4, "Soon to be deleted"),
  deleteOf(4),
  deleteOf(5),
  tweet(5, "Deleted before it came"),
  { limit: { track: 40, timestamp_ms: "1583312400000" } },
];

test("every record is accounted for, and loading or replaying it again changes nothing", async () => {
  const data = collection();
  const file = fileOf(MIXED);
  const first = await data.run(["ingest", file, "--json"]);
  expect(JSON.parse(first.stdout)).toEqual({
    records: 10,
    stored: 3,
    duplicates: 1,
    filtered: 2,
    notices: 3,
    rejected: 1,
    removed: 1,
    left_out: { posts: 1, readable: expect.any(Number), languages: { fr: 1 }, option: "--lang all" },
  });
  expect(first.stderr).toMatch(/left out 1 post \(fr 1\).*replay --lang all/);
  expect(first.stderr).toContain(`--lang all --data ${data.folder}"`);
  expect(first.stderr).toContain(`${file}, line 6`);
  expect(data.bytes("raw").toString()).toBe(readFileSync(file, "utf8"));

  const counters = await data.json("counters");
  expect(counters).toMatchObject({ posts: 2, vulgar: 1, swears: 2, positive: 1, neutral: 0, negative: 1 });
  const again = { records: 10, stored: 0, duplicates: 3, filtered: 3, notices: 3, rejected: 1, removed: 0 };
  expect(await data.json("ingest", file)).toMatchObject(again);
  expect(await data.json("replay")).toMatchObject(again);
  expect(await data.json("counters")).toEqual(counters);
  expect(data.files("raw")).toHaveLength(1);

  expect(await data.sql("SELECT id FROM posts ORDER BY id")).toEqual([{ id: tweetId(1) }, { id: tweetId(2) }]);
  expect(await data.json("counters", "--since", "2020-03-04T09:01", "--until", "2020-03-05T10:31")).toMatchObject({
    posts: 1,
    vulgar: 1,
  });
  expect((await data.json("dead-letters")).rejected).toMatchObject([{ file, line: 6 }]);
  expect(await data.json("status")).toMatchObject({
    withoutReceipt: { count: 0 },
    rejected: 1,
    newestPostAt: "2020-03-05T10:30:00.000Z",
    limits: [{ day: "2020-03-04", atLeast: 40 }],
  });
});

test("a large file is shared between threads, beside a second load and a reader", async () => {
  const data = collection();
  await data.ingest([tweet(0, "The first post")]);
  const [one, two, reader] = await Promise.all([
    data.ingest(manyTweets(6000)),
    data.ingest(manyTweets(3000, 4501)),
    data.run(["sql", "SELECT count(*) FROM posts"]),
  ]);
  expect(reader.status).toBe(0);
  expect([one.stored + two.stored, one.duplicates + two.duplicates]).toEqual([5000, 1000]);
  expect(await data.json("counters")).toMatchObject({ posts: 5001, vulgar: 2500 });
  expect(await data.json("verify")).toMatchObject({ posts: 5001, differences: [] });
});

test("standard input and folders load, and a file in a folder that holds no posts is passed over", async () => {
  const data = collection();
  const folder = scratch();
  mkdirSync(join(folder, "more"));
  writeFileSync(join(folder, "more", "a.ndjson.gz"), gzipSync(ndjson([tweet(1, "From a folder")])));
  writeFileSync(join(folder, "empty.ndjson"), "");
  expect(await data.json("ingest", folder)).toMatchObject({ stored: 1 });
  const piped = await tattletale(data.args(["ingest", "-"]), { input: ndjson([tweet(2, "From a pipe")]) });
  expect(piped.stdout).toMatch(/1 {2}stored/);
});

describe("bad input", () => {
  test("a gzip that was cut short gives the records before the cut, and says so", async () => {
    const packed = gzipSync(ndjson([1, 2, 3].map((number) => tweet(number, "Whole"))), { level: 0 });
    const { status, stdout, stderr } = await collection().run([
      "ingest",
      fileOf(packed.subarray(0, -30), "cut.gz"),
      "--json",
    ]);
    expect([status, JSON.parse(stdout)]).toMatchObject([0, { stored: 2, rejected: 1 }]);
    expect(stderr).toMatch(/cut short/);
  });

  test.each([
    ["a missing file", () => ["ingest", "nowhere.ndjson"], 1, /nowhere\.ndjson/],
    [
      "a file with nothing readable",
      () => ["ingest", fileOf('{"torn\n{"too\n')],
      1,
      /no record that could be read \(line 1: /,
    ],
    ["a folder that is no collection", () => ["counters"], 1, /no collection/],
    ["a language that does not exist", () => ["ingest", "-", "--lang", "elvish"], 2, /language codes/],
    ["a date that does not exist", () => ["replay", "--archived-since", "2024-02-30"], 2, /UTC date/],
  ])("%s gets one sentence", async (_, args, expected, sentence) => {
    const { status, stdout, stderr } = await collection().run(args());
    expect([status, stdout]).toEqual([expected, ""]);
    expect(stderr.trim().split("\n")).toEqual([expect.stringMatching(sentence)]);
  });
});

test("progress counts what has been through the pipeline, not what has been read", async () => {
  const ports = openLocalPorts(scratch());
  const stop = new AbortController();
  const watcher = { onWarning: expect.unreachable, onProgress: (bytesDone) => stop.abort({ bytesDone }) };
  const loading = ingest(await findInputs([fileOf(manyTweets(3))]), { lang: "all" }, ports, stop.signal, watcher);
  await expect(loading).rejects.toEqual({ bytesDone: 0 });
  await ports.close();
});
