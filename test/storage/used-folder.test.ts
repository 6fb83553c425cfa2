import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { unpackFixture } from "../support/fixtures.ts";
import { collection } from "../support/quick-cli.ts";
import { tweet } from "../support/tweets.ts";

// Version 0.1.0 made this folder from invented posts. It loaded tweets 1 to 5 (2 deleted, 5 in French) and a survey with
// --map and --tz, replayed with --lang en,fr, and forgot the authors of 3 and of the survey's second row, which merged
// blobs and wrote Parquet. Then 6 went into a segment, and 7 was left queued. The files that it loaded lie beside it.
async function usedFolder() {
  const root = await unpackFixture("format-1-lake-2");
  return { data: collection(join(root, "folder")), originals: join(root, "originals") };
}

const firstWords = async (data) =>
  (await data.sql("SELECT text FROM posts ORDER BY text")).map(({ text }) => text.split(/\W/)[0]);
const ALL = ["Cinq", "Four", "One", "Seven", "Six", "Survey"];
const SURVEY = "SELECT id, author, created_at, extra->>'ward' AS ward FROM posts WHERE text LIKE 'Survey%'";

test("two commands can open it at once, and it knows its files and what was forgotten", async () => {
  const { data, originals } = await usedFolder();
  const [words, counters] = await Promise.all([firstWords(data), data.json("counters")]);
  expect(words).toEqual(ALL.filter((word) => word !== "Seven"));
  expect(counters).toMatchObject({ posts: 5, vulgar: 1 });
  expect(data.database((sqlite) => sqlite.pragma("user_version", { simple: true }))).toBeGreaterThan(1);

  const options = ["--map", "text=said,author=who,created_at=moment", "--tz", "Asia/Tokyo"];
  expect(await data.json("ingest", originals, ...options)).toMatchObject({ stored: 0 });
  expect(await firstWords(data)).toEqual(ALL);
  expect(await data.json("verify")).toMatchObject({ posts: 6, differences: [] });
});

test("once it has been opened, its archive is enough for a rebuild", async () => {
  const { data } = await usedFolder();
  const survey = await data.sql(SURVEY);
  expect(survey).toMatchObject([{ author: "bo_example", created_at: "2020-03-05T00:00:00.000Z", ward: "north" }]);
  rmSync(join(data.folder, "tattletale.db"));
  await data.json("rebuild");
  await data.ingest([tweet(8, "Eight is by the forgotten author", { author: "cy_example" })]);
  expect(await firstWords(data)).toEqual(ALL);
  expect(await data.sql(SURVEY)).toEqual(survey);
});

test("if its database was lost before that, rebuild names the blobs without options, and still keeps out the forgotten", async () => {
  const { data } = await usedFolder();
  rmSync(join(data.folder, "tattletale.db"));
  expect(await data.run(["rebuild"])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("defaults are used"),
  });
  await data.ingest([tweet(8, "Eight is by the forgotten author", { author: "cy_example" })]);
  expect((await firstWords(data)).filter((word) => word !== "Survey")).toEqual(["Four", "One", "Seven", "Six"]);
});
