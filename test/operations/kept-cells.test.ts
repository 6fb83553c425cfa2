// Erasing must take no cell of a table that a replay would give back, and leave none that it would not.
import { expect, test } from "vitest";
import { FILES_WORTH_PACKING } from "../../shared/operations/ingest/packer.ts";
import { fileOf } from "../support/pipeline.ts";
import { collection } from "../support/quick-cli.ts";
import { tweet, tweetId } from "../support/tweets.ts";

const table = (rows) =>
  fileOf([Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells.join()}\n`).join(""), "coded.csv");

const FRENCH = "Quelle belle journée à Paris pour une promenade au bord de la Seine";
const QUOTED = "The zqgone ferry has been late on every day of this week";
const row = (number, author, cells) => ({ status_id: tweetId(number), screen_name: author, text: FRENCH, ...cells });

test("a row that was filtered out keeps its cells through compact and forget, unless they are what is forgotten", async () => {
  const data = collection();
  await data.ingest([tweet(9, QUOTED, { author: "cy_example" })]);
  const coded = [
    row(1, "ada_example", { code: "walks", quoted_text: "" }),
    row(2, "cy_example", { code: "zqgone", quoted_text: "" }),
    row(3, "bo_example", { code: "boats", quoted_text: QUOTED }),
  ];
  expect(await data.json("ingest", table(coded))).toMatchObject({ filtered: 3 });
  await data.json("compact");
  await data.json("forget", "--author", "cy_example", "--yes");
  expect(String(data.bytes())).not.toMatch(/zqgone/);

  await data.json("ingest", "--lang", "all", table([row(1, "ada_example"), row(3, "bo_example")]));
  const cells = () => data.sql("SELECT extra->>'code' AS code FROM posts ORDER BY id");
  expect(await cells()).toEqual([{ code: "walks" }, { code: "boats" }]);
  await data.json("replay");
  expect(await cells()).toEqual([{ code: "walks" }, { code: "boats" }]);
});

test("forget reaches what a row quotes after an edit into another language has hidden its post", async () => {
  const data = collection();
  const quoting = { text: "This is what they said about it", quoted_status_id: tweetId(9), quoted_text: "zqgone" };
  await data.json("ingest", table([row(1, "ada_example", { ...quoting, code: "zqkept" })]));
  await data.ingest([tweet(2, FRENCH, { lang: "fr", edit_history: { edit_tweet_ids: [tweetId(1), tweetId(2)] } })]);
  expect(await data.json("counters")).toMatchObject({ posts: 0 });
  await data.json("forget", "--post", tweetId(9), "--yes");
  expect(String(data.bytes())).not.toMatch(/zqgone/);
  expect(String(data.bytes())).toMatch(/zqkept/);
});

test("a row whose date was corrected to a later one stays for as long as its post, with the columns that only it had", async () => {
  const data = collection();
  const answer = (date, cells) => ({ id: 1, date, text: "The service at the cafe was wonderful", ...cells });
  await data.json("ingest", table([answer("2018-05-01 10:00", { code: "zqpraise" })]));
  await data.json("ingest", "--table", "same", table([answer("2023-05-01 10:00")]));
  expect(await data.json("expire", "--before", "2020", "--yes")).toMatchObject({ expired: 0, kept: 1 });
  // This one has expired when it comes, so it gives its post nothing, then or later.
  await data.json("ingest", "--table", "same", table([answer("2019-05-01 10:00", { mark: "zqlate" })]));
  expect(String(data.bytes())).not.toMatch(/zqlate/);
  await data.json("replay");
  expect(await data.sql("SELECT year(created_at) AS year, extra->>'code' AS code FROM posts")).toEqual([
    { year: 2023, code: "zqpraise" },
  ]);
  await data.json("expire", "--before", "2024", "--yes");
  expect(String(data.bytes())).not.toMatch(/zqpraise/);
});

test("a rejected record expires with the posts of its own file, and not with those of a file that shares its blob", async () => {
  const data = collection();
  const torn = (text) => JSON.stringify(tweet(4, text)).slice(0, -20);
  const files = [
    fileOf([tweet(1, "This one is old"), torn("Half of zqold")], "a.ndjson"),
    fileOf([torn("Half of zqnew"), tweet(2, "This one is recent", { at: "2024-03-04T09:00:00Z" })], "b.ndjson"),
    ...Array.from({ length: FILES_WORTH_PACKING }, (_, at) => fileOf([tweet(10 + at, "This one is old too")])),
  ];
  await data.json("ingest", ...files);
  expect(data.files("raw")).toHaveLength(1);
  await data.json("expire", "--before", "2021", "--yes");
  expect(String(data.bytes("raw")).match(/zq(old|new)/g)).toEqual(["zqnew"]);
});
