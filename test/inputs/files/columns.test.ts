import { existsSync } from "node:fs";
import { stringify } from "csv-stringify/sync";
import { expect, test } from "vitest";
import { inProcess } from "../../support/in-process.ts";
import { fileOf } from "../../support/pipeline.ts";
import { collection } from "../../support/quick-cli.ts";
import { tweetId } from "../../support/tweets.ts";
import { read } from "./support.ts";

test.each([
  { long: "140" },
  { lat: "12.5" },
  { lat: "95", long: "10" },
  { place_type: "pub" },
  { place_name: "The Anchor", country_code: "XX" },
  { links: "strong,weak" },
  { language: "es" },
  { tweet_coord: "[0.0, 0.0]" },
])("cells that no field shows stay in extra: %o", async (cells) => {
  const { posts } = await read(stringify([{ text: "Hello", ...cells }], { header: true }));
  expect(JSON.parse(posts[0].extra)).toEqual(cells);
});

test("so do a repost's counts, and a text column that is not the whole text cut short", async () => {
  const { posts } = await read("text,full_text,likes\nsummary,RT @bo_example: Hello,12\n");
  expect(posts).toMatchObject([{ text: "Hello", kind: "repost", extra: '{"text":"summary","likes":"12"}' }]);
});

test("and hand codes beside an exported key, under whatever name", async () => {
  const { readings } = await read(`key,text,sentiment,topics\ntwitter:${tweetId(1)},Hello,mixed,ferries\n`);
  expect(readings).toMatchObject([{ post: { id: tweetId(1), extra: '{"sentiment":"mixed","topics":"ferries"}' } }]);
});

test("a language column does not overrule a tweet's text, unless a collector wrote it", async () => {
  const data = await inProcess();
  const text = "The water is still rising on our street and nobody has come to help us yet";
  await data.load(`id,text,language\n${tweetId(1)},${text},ja\n${tweetId(2)},${text},es\n`, { lang: ["en"] });
  await data.load(`id,conversation_id,author.username,text,lang\n${tweetId(3)},1,ada_example,${text},es\n`);
  expect((await data.posts()).map(({ source, lang }) => `${source} ${lang}`)).toEqual([
    "twitter en",
    "twitter en",
    "twitter es",
  ]);
});

const SURVEY = "Body,Logged,Who,Mood\nThe ferry was late,1710410400,ada_example,cross\n,,bo_example,silent\n";

test("ingest says which columns it took and which it kept aside, and warns of no time or author", async () => {
  const { status, stderr } = await collection().run(["ingest", fileOf(SURVEY, "survey.csv")]);
  expect(status).toBe(0);
  expect(stderr).toContain('survey.csv: text from "Body".\n  Kept in extra: "Logged", "Who", "Mood".');
  expect(stderr).toMatch(/No time was found.*--map created_at=COLUMN.*\n.*No author was found.*--map author=COLUMN/);
});

test("tables that are read alike are described once, whatever comes between them", async () => {
  const files = [1, 2, 3, 4].map((n) => fileOf(`${n % 2 ? "Body" : "text"},code\nFerry ${n} was late,x\n`, `${n}.csv`));
  const { stderr } = await collection().run(["ingest", ...files]);
  expect(stderr.match(/\d\.csv: text from .*/g)).toEqual(['1.csv: text from "Body".', '2.csv: text from "text".']);
});

test("a dry run shows the columns and the first rows, and makes no collection", async () => {
  const data = collection();
  const args = ["ingest", fileOf(SURVEY, "survey.csv"), "--dry-run", "--map", "created_at=Logged,author=Who"];
  expect(await data.json(...args)).toMatchObject([
    {
      columns: { fields: { text: "Body", created_at: "Logged", author: "Who" }, extra: ["Mood"], warnings: [] },
      posts: [{ text: "The ferry was late", author: "ada_example", created_at: "2024-03-14T10:00:00.000Z" }],
      rejected: [{ line: 3 }],
    },
  ]);
  expect((await data.run(args)).stdout).toMatch(/author from "Who".*The ferry was late.*Line 3 would be rejected/s);
  expect(existsSync(data.folder)).toBe(false);
});
