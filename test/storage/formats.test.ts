import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FORMAT } from "../../shared/operations/migrations.ts";
import { foldLake } from "../../shared/storage/lake/fold.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { unpackFixture } from "../support/fixtures.ts";
import { collection } from "../support/quick-cli.ts";
import { tweet, tweetId } from "../support/tweets.ts";
import { asOthersRead, openBlobs } from "./lake/support.ts";

// Never make this fixture again: it stands for the folders that users have. Of invented tweets, it holds 1 and 2 in
// Parquet, 3 in a segment, 4 filtered out, 5 deleted, 6 by a forgotten author, 7 half joined with its other half a
// dead letter, and 8 still queued; also a table's row, a Bluesky post, a rejected line and a settings file.
async function format1() {
  return collection(join(await unpackFixture("format-1"), "format-1"));
}

test("a folder of format 1 opens whole, and its unfinished work can be finished", async () => {
  const data = await format1();
  const texts = async () =>
    (await data.sql("SELECT text FROM posts ORDER BY text")).map(({ text }) => text.split(" ")[0]);
  expect(await texts()).toEqual(["One", "Row", "Sky", "Three", "Two"]);
  expect(
    await data.sql(`SELECT swear_words, hashtags, country, created_at FROM posts WHERE id = '${tweetId(1)}'`),
  ).toEqual([{ swear_words: ["parsnip"], hashtags: ["ferry"], country: "GB", created_at: "2020-03-04T09:00:00.000Z" }]);
  expect(await data.json("counters")).toMatchObject({ posts: 5, vulgar: 1 });
  expect(await data.json("dead-letters")).toMatchObject({
    deadLetters: [{ queue: "geocode" }],
    rejected: [{ file: "first.ndjson", line: 6 }],
  });

  await data.json("dead-letters", "retry");
  await data.json("replay", "--lang", "all");
  await data.ingest([tweet(5, "Five again"), tweet(9, "Nine by the forgotten author", { author: "cy_example" })]);
  expect(await texts()).toEqual(["Eight", "One", "Quatre", "Row", "Seven", "Sky", "Three", "Two"]);
  expect(await data.json("verify")).toMatchObject({ posts: 8, differences: [] });
});

test.each([
  ["format-1", "format-1"],
  ["format-1-lake-2", "folder"],
  ["format-1-tables", "format-1-tables"],
])("a fold takes the lake of %s out of its date folders, with the same posts", async (fixture, folder) => {
  const blobs = openBlobs(join(await unpackFixture(fixture), folder));
  const query = (sql) => readLake(blobs, (lake) => lake.rows(sql));
  const before = await query("FROM revisions ORDER BY key");
  await foldLake(blobs);
  expect(await query("FROM revisions ORDER BY key")).toEqual(before);
  expect(await query(`SELECT key, date FROM ${await asOthersRead(blobs)} ORDER BY key`)).toEqual(
    before.map(({ key, created_at }) => ({ key, date: created_at?.slice(0, 10) ?? null })),
  );
});

test("a folder of a newer format is refused, and left as it is", async () => {
  const data = await format1();
  data.database((sqlite) => sqlite.pragma(`user_version = ${FORMAT + 1}`));
  const before = readFileSync(join(data.folder, "tattletale.db"));
  for (const command of [["counters"], ["compact"]]) {
    expect(await data.run(command)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/newer Tattletale.*Upgrade/),
    });
  }
  expect(readFileSync(join(data.folder, "tattletale.db")).equals(before)).toBe(true);
});
