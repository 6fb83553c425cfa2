import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openLocalPorts } from "../../shared/adapters/local/ports.ts";
import { examineLake } from "../../shared/operations/doctor/files.ts";
import { foldLake } from "../../shared/storage/lake/fold.ts";
import { appendSegment } from "../../shared/storage/lake/segments.ts";
import { WORD_INDEXES } from "../../shared/storage/lake/words/format.ts";
import { foldAndIndex, updateWordIndexes } from "../../shared/storage/lake/words/update.ts";
import { post, rowOf, wrapped } from "../storage/lake/support.ts";
import { start } from "../support/cli.ts";
import { fileOf } from "../support/pipeline.ts";
import { collection } from "../support/quick-cli.ts";
import { ADA, BO, commit, postUri, status } from "../support/records.ts";
import { deleteOf, tweet, tweetId } from "../support/tweets.ts";

const SECRET = tweet(1, "Zanzibarquux is a shit secret #quuxtag", { author: "quux_example" });
const POSTS = [
  SECRET,
  tweet(2, `RT @quux_example: ${SECRET.text}`, { author: "bo_example", retweeted_status: SECRET }),
  tweet(3, "Un secret quuxfrench", { author: "quux_example", lang: "fr" }),
  tweet(4, "Nothing to hide here"),
];
const IDS = "SELECT id FROM posts ORDER BY id";

const traces = (data) => [
  ...new Set(
    data
      .bytes()
      .toString("latin1")
      .match(/\w*quux\w*/gi),
  ),
];

test("forget erases an author's posts and their reposts from every byte of the folder, for good", async () => {
  const data = collection();
  await data.ingest(POSTS);
  await data.json("compact");
  await data.json("replay");
  expect(traces(data)).not.toEqual([]);

  const refused = await data.run(["forget", "--author", "@Quux_Example"], { input: "n\n" });
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("2 stored posts (1 repost") });
  expect(await data.json("counters")).toMatchObject({ posts: 3 });

  expect((await start(data.args(["forget", "--author", "@Quux_Example"]), { input: "y\n" }).done).status).toBe(0);
  expect(traces(data)).toEqual([]);
  // Parquet is compressed, so it is read instead.
  expect(await data.sql(`SELECT id FROM '${data.folder}/lake/posts/*/*.parquet'`)).toEqual([{ id: tweetId(4) }]);

  await data.json("replay", "--lang", "all");
  expect(await data.ingest([...POSTS, tweet(9, "A new quux post", { author: "quux_example" })])).toMatchObject({
    stored: 0,
  });
  await data.json("compact");
  expect(data.bytes("raw").toString()).not.toMatch(/quux/);
  expect(await data.json("verify")).toMatchObject({ posts: 1, differences: [] });
});

test("forget takes links to posts and profiles, and says what named nothing", async () => {
  const data = collection();
  const toot = status("11", "<p>A toot</p>");
  await data.ingest(
    [SECRET, commit("a", "One"), commit("b", "Two"), commit("c", "Three", { did: BO }), toot],
    "--lang",
    "all",
  );
  const forget = (...args) => data.run(["forget", "--yes", ...args]);

  expect(await forget("--author", "quux_example,bo_example")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("repeat --author"),
  });
  expect(await forget("--post", "https://bsky.app/profile/ada.example/post/a")).toMatchObject({ status: 1 });
  expect(await forget("--author", "qux_example")).toMatchObject({
    stdout: expect.stringContaining("No stored post was erased"),
    stderr: expect.stringContaining("No stored post is by qux_example"),
  });
  expect(toot.url).not.toBe(toot.uri);
  expect(
    await forget(
      ...["--author", "https://x.com/quux_example?s=20", "--author", `https://bsky.app/profile/${BO}`],
      ...["--post", `https://bsky.app/profile/${ADA}/post/a`, "--post", toot.url],
    ),
  ).toMatchObject({ status: 0, stderr: "" });
  expect(await data.sql(IDS)).toEqual([{ id: postUri("b") }]);
});

test("forget reaches a batch that is stuck among the dead letters and in its Join", async () => {
  const data = collection();
  await data.ingest([tweet(7, "An earlier post")]);
  // The message fails when it is sent, and again whenever a retry rewrites it.
  for (const event of ["INSERT", "UPDATE"]) {
    data.database((sqlite) =>
      sqlite.exec(`CREATE TRIGGER stuck_${event} AFTER ${event} ON bodies
        WHEN CAST(new.body AS TEXT) LIKE '%${tweetId(4)}"],"hints%'
        BEGIN UPDATE messages SET dead = 1, cause = 'invented fault' WHERE id = new.id; END`),
    );
  }
  const withPlace = { ...SECRET, user: { ...SECRET.user, location: "Quuxville" } };
  expect(await data.run(["ingest", fileOf([withPlace, POSTS[3]])])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/dead letters of \[geocode\].*invented fault/),
  });
  expect((await data.json("status")).withoutReceipt.count).toBe(1);

  await data.json("forget", "--ids", fileOf(`\ufeffid\r\n"${tweetId(1)}"\r\n`, "ids.csv"), "--yes");
  expect(traces(data)).toEqual([]);

  const [{ id }] = (await data.json("dead-letters", "list")).deadLetters;
  expect(await data.json("dead-letters", "show", id)).toMatchObject([
    { cause: "invented fault", body: expect.stringContaining("hints") },
  ]);
  expect((await data.run(["dead-letters", "retry"])).status).toBe(1);
  data.database((sqlite) => sqlite.exec("DROP TRIGGER stuck_INSERT; DROP TRIGGER stuck_UPDATE"));
  expect(await data.json("dead-letters", "retry")).toEqual({ retried: 1, failedAgain: 0 });
  expect(await data.sql(IDS)).toEqual([{ id: tweetId(4) }, { id: tweetId(7) }]);
});

test("compact merges small blobs and erases what the platform deleted, even if it was never stored", async () => {
  const data = collection();
  await data.ingest([SECRET, POSTS[3]]);
  await data.ingest([POSTS[2]]);
  await data.ingest([deleteOf(1), deleteOf(3)]);
  expect(await data.json("compact")).toMatchObject({ merged: 3, erased: 2 });
  expect(data.files("raw")).toHaveLength(1);
  expect(traces(data)).toEqual([]);
  expect(await data.json("replay", "--lang", "all")).toMatchObject({
    records: 5,
    stored: 0,
    duplicates: 1,
    filtered: 2,
  });
  expect(await data.sql(IDS)).toEqual([{ id: tweetId(4) }]);
});

test("compaction runs by itself when it is due, and leaves no deleted text in the database's free space", async () => {
  const data = collection();
  await data.ingest([SECRET, POSTS[3]]);
  await data.ingest([deleteOf(1)]);
  expect(traces(data)).not.toEqual([]);
  data.database((sqlite) => sqlite.exec("UPDATE rows SET value = value - 13 * 3600000 WHERE key = 'compacted-at'"));
  await data.ingest([tweet(5, "Another day")]);
  expect(traces(data)).toEqual([]);
});

test("a fold that fails does not keep deleted posts in the archive or the database", async () => {
  const data = collection();
  await data.ingest([SECRET, POSTS[3]]);
  await data.json("compact");
  await data.ingest([deleteOf(1)]);
  for (const file of data.files("lake/posts")) writeFileSync(file, "not Parquet");
  expect((await data.run(["compact"])).status).toBe(1);
  expect(traces(data)).toEqual([]);
});

test("forget, expire and a fold leave no word index with a word that its part has lost", async () => {
  const data = collection();
  await data.ingest([
    tweet(1, "The oldquux ferry is late again", { created_at: "Wed Mar 06 09:00:00 +0000 2019" }),
    tweet(2, "The earlyquux ferry is late again", { created_at: "Wed Mar 04 09:00:00 +0000 2020" }),
    tweet(3, "The secretquux ferry is late again", {
      created_at: "Wed Mar 11 09:00:00 +0000 2020",
      author: "bo_example",
    }),
    tweet(4, "The keptquux ferry is late again", { created_at: "Wed Mar 11 09:00:00 +0000 2020" }),
  ]);
  const ports = openLocalPorts(data.folder);
  const indexed = (): string[] => [...new Set(String(data.bytes("lake")).match(/[a-z]+quux(?=\n)/g))].sort();
  const index = (): Promise<void> => updateWordIndexes(ports.blobs, { largeLakeBytes: 0 });
  await foldAndIndex(ports.blobs);
  expect(indexed()).toEqual([]);
  await index();
  expect(indexed()).toEqual(["earlyquux", "keptquux", "oldquux", "secretquux"]);

  await data.json("forget", "--author", "bo_example", "--yes");
  expect(indexed()).toEqual(["oldquux"]);
  await index();
  expect(indexed()).toEqual(["earlyquux", "keptquux", "oldquux"]);

  await data.json("expire", "--before", "2020-03-10", "--yes");
  expect(indexed()).toEqual([]);
  await index();
  expect(indexed()).toEqual(["keptquux"]);

  const [{ name }] = await ports.blobs.list(WORD_INDEXES);
  await ports.blobs.put(name, (await ports.blobs.get(name)).reverse());
  expect(await examineLake(ports, true)).toMatchObject({ status: "warning", detail: expect.stringContaining(name) });
  await data.json("compact");
  await index();
  expect([indexed(), (await examineLake(ports, true)).status]).toEqual([["keptquux"], "ok"]);

  // Stopped as it writes the part again, a fold has already deleted the index.
  await appendSegment(ports.blobs, [rowOf(post(9))]);
  const putFile = () => Promise.reject(new Error("killed"));
  await expect(foldLake(wrapped(ports.blobs, { putFile }))).rejects.toThrow("killed");
  expect(indexed()).toEqual([]);
  await ports.close();
});
