import { expect, test } from "vitest";
import { fileOf } from "../support/pipeline.ts";
import { collection } from "../support/quick-cli.ts";
import { account, status } from "../support/records.ts";
import { chat, message, SECONDS } from "../support/sites.ts";
import { tweet, tweetId } from "../support/tweets.ts";

const survey = (id, text) => fileOf(`id,author,text\n${id},ada,${text}\n`, "survey.csv");
const shown = async (data) => (await data.sql("SELECT text FROM posts ORDER BY text")).map(({ text }) => text);

test("a link erases an author on its own platform, and a bare name that is on several asks which", async () => {
  const data = collection();
  const forget = (...args) => data.run(["forget", "--yes", ...args]);
  const records = [tweet(1, "A tweet", { author: "ada" }), status(2, "A toot", { by: account("ada") })];
  await data.json("ingest", fileOf(records), survey(1, "An answer"), "--lang", "all");

  expect(await forget("--author", "Ada")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/Ada is found on table and on twitter.*--source table, --source twitter/),
  });
  expect(await forget("--author", "https://x.com/ada", "--author", "https://social.example/@ada")).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("ada on table stays"),
  });
  const later = [survey(2, "A later answer"), fileOf([tweet(3, "A later tweet", { author: "ada" })])];
  await data.json("ingest", ...later, "--lang", "all");
  expect(await shown(data)).toEqual(["A later answer", "An answer"]);

  expect(await forget("--author", "ada", "--source", "tables")).toMatchObject({ status: 2 });
  expect(await forget("--author", "ada", "--source", "table")).toMatchObject({ status: 0 });
  expect(await shown(data)).toEqual([]);
});

test("a bare name or id is kept out of the platform that it was found on, and no other", async () => {
  const data = collection();
  await data.json("ingest", survey(123456789, "An answer"), "--lang", "all");
  await data.json("forget", "--yes", "--author", "ada", "--author", "bo", "--post", "123456789");
  await data.ingest([
    { ...tweet(1, "A stranger's tweet", { author: "ada" }), id_str: "123456789" },
    tweet(2, "Another stranger's", { author: "bo" }),
  ]);
  expect(await shown(data)).toEqual(["A stranger's tweet", "Another stranger's"]);
});

test("what an empty collection forgets is kept out of every platform", async () => {
  const data = collection();
  await data.ingest([tweet(9, "Bonjour", { author: "bo", lang: "fr" })]);
  await data.json("forget", "--yes", "--author", "ada", "--post", tweetId(2));
  const tweets = [tweet(1, "A tweet", { author: "ada" }), tweet(2, "Withdrawn"), tweet(3, "This stays")];
  await data.json("ingest", fileOf(tweets), survey(1, "An answer"), "--lang", "all");
  expect(await shown(data)).toEqual(["This stays"]);
});

test("a name that several Telegram accounts have is refused, and one's id leaves the other's posts", async () => {
  const data = collection();
  await data.ingest([chat(1, [message(1, "Mine"), message(2, "A namesake's", { from_id: "user2" })])], "--lang", "all");
  expect(await data.run(["forget", "--yes", "--author", "Ada Example"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("user1, user2"),
  });
  await data.json("forget", "--yes", "--author", "user1");
  expect(await shown(data)).toEqual(["A namesake's"]);
});

test("a table's removed comments are erased with their author, and an export keeps a score below zero", async () => {
  const data = collection();
  const rows = ["mf00001,zqada,Mine,1", "mf00002,zqada,[removed],1", "mf00003,bo,Theirs,-4"];
  const table = ["id,author,body,score,created_utc", ...rows.map((row) => `${row},${SECONDS}`)].join("\n");
  await data.json("ingest", fileOf(table, "praw.csv"), "--lang", "all");
  await data.json("forget", "--yes", "--author", "u/zqada");
  expect(data.bytes("raw").toString()).not.toContain("zqada");

  const again = collection();
  const { stdout } = await data.run(["export", "--format", "csv"]);
  await again.json("ingest", fileOf(stdout, "export.csv"), "--lang", "all");
  expect(await again.sql("SELECT id, likes FROM posts")).toEqual([{ id: "t1_mf00003", likes: -4 }]);
});
