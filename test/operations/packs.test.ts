import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openLocalCollection } from "../../shared/adapters/local/collection.ts";
import { listLoadedFiles } from "../../shared/storage/bookkeeping/loaded-files.ts";
import { scratch } from "../support/cli.ts";
import { collection } from "../support/quick-cli.ts";
import { deleteOf, ndjson, tweet, tweetId } from "../support/tweets.ts";

const numbers = (count) => Array.from({ length: count }, (_, at) => at + 1);

function folderOf(files) {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

/** What became of each file's records, without the zeros. */
async function countsByFile({ folder }) {
  const opened = await openLocalCollection(folder);
  const files = await listLoadedFiles(opened.ports.keyValues).finally(() => opened.close());
  const shown = (counts) =>
    Object.fromEntries(Object.entries(counts).filter(([name, count]) => count && name !== "records"));
  return files.map(({ name, counts, leftOut }) => [name, { ...shown(counts), ...Object.fromEntries(leftOut) }]);
}

test("small files of records share a blob, and each keeps its name, its counts and its lines", async () => {
  const files = {
    ...Object.fromEntries(numbers(10).map((n) => [`${n}.json`, ndjson([tweet(n, `Ferry ${n} is late`)])])),
    "11.json": ndjson([tweet(1, "Ferry 1 is late", { favorite_count: 3 }), tweet(11, "Hola", { lang: "es" })]),
    "12.json": ndjson([tweet(12, "Quux is forgotten", { author: "bo_example" }), "", tweet(13, "Ferry 13"), "{torn"]),
    "13.json": ndjson([deleteOf(2)]),
  };
  const [data, folder] = [collection(), folderOf(files)];
  expect(await data.json("ingest", folder)).toMatchObject({ records: 16, stored: 12, duplicates: 1, removed: 1 });
  const [pack] = data.files("raw");
  expect(data.files("raw")).toEqual([pack]);
  expect(Object.fromEntries(await countsByFile(data))).toEqual({
    ...Object.fromEntries(numbers(10).map((n) => [`${n}.json`, { stored: 1 }])),
    "2.json": { stored: 1, removed: 1 },
    "11.json": { duplicates: 1, filtered: 1, es: 1 },
    "12.json": { stored: 2, rejected: 1 },
    "13.json": { notices: 1 },
  });
  const rejected = async () => (await data.json("dead-letters")).rejected.map(({ file, line }) => [file, line]);
  expect(await rejected()).toEqual([[join(folder, "12.json"), 4]]);
  const posts = () => data.sql("SELECT text, file FROM posts ORDER BY id");
  expect((await posts()).map(({ file }) => file)).toEqual(
    [11, ...numbers(10).slice(2), 12, 12].map((n) => `${n}.json`),
  );

  // The same files again add nothing, and mend their blob.
  truncateSync(pack, 50);
  expect(await data.json("ingest", folder)).toMatchObject({ records: 16, stored: 0 });
  expect(data.files("raw")).toEqual([pack]);
  expect(await countsByFile(data)).toHaveLength(13);

  // One file moves to a blob of its own, where its forgotten post stays erased.
  await data.json("forget", "--author", "bo_example", "--source", "twitter", "--yes");
  for (const _ of [1, 2])
    expect(await data.json("ingest", join(folder, "12.json"))).toMatchObject({ records: 3, duplicates: 1 });
  // The third holds the request to forget.
  expect(data.files("raw")).toHaveLength(3);
  expect(data.bytes("raw").includes("Quux")).toBe(false);
  const before = await posts();
  expect(await data.json("replay")).toMatchObject({ stored: 0, rejected: 1 });
  await data.json("rebuild");
  expect([await posts(), await rejected()]).toEqual([before, [[join(folder, "12.json"), 4]]]);
  expect(await data.json("verify")).toMatchObject({ posts: 10, differences: [] });
});

test("a named file with nothing to read is the one that the failure names", async () => {
  const files = Object.fromEntries(
    numbers(12).map((n) => [`${n}.json`, ndjson([tweet(n, "Late", { id_str: n % 6 ? tweetId(n) : "x" })])]),
  );
  const folder = folderOf({ ...files, "1.json": ndjson([tweet(1, "Late"), tweet(20, "Late"), "{torn"]) });
  const { status, stderr } = await collection().run(["ingest", ...numbers(12).map((n) => join(folder, `${n}.json`))]);
  expect([status, stderr.match(/\d+\.json has no record that could be read \(line 1: a tweet/g)?.length]).toEqual([
    1, 2,
  ]);
});

test("small tables in one blob give what they give when loaded one by one", async () => {
  const answers = numbers(4).map((n) => `Answer number ${n} is a long one about the ferry,p${n}`);
  const files = {
    ...Object.fromEntries(numbers(8).map((n) => [`${n}.csv`, `text,who\nyes,a\nThe ferry of day ${n} was late,b\n`])),
    "9.csv": `tweet_id,text,coder1\n${tweetId(1)},This ferry is late,angry\n`,
    "10.csv": `tweet_id,text,coder1,coder2\n${tweetId(1)},This ferry is late,calm,tired\n`,
    "11.csv": `tweet_id,text,likes\n${tweetId(1)},This ferry is late,7\n`,
    "12.csv": `text,who\n${answers.join("\n")}\n`,
    "13.csv": `text,who,code\n${answers.toReversed().join(",x\n")},x\n`,
  };
  const folder = folderOf(files);
  const [packed, apart] = [collection(), collection()];
  const posts = (data) =>
    data.sql("SELECT id, text, author, likes, file, extra::TEXT AS extra FROM posts ORDER BY ALL");
  const loadAll = (data, names) => data.json("ingest", ...names.map((name) => join(folder, name)), "--lang", "all");
  const names = Object.keys(files);
  await loadAll(packed, names);
  for (const some of [names.slice(0, 9), names.slice(9)]) await loadAll(apart, some);
  expect([packed.files("raw").length, apart.files("raw").length]).toEqual([1, 13]);
  expect(await posts(packed)).toEqual(await posts(apart));
  expect(await posts(packed)).toHaveLength(21);

  // One file's options change, and then go back. Nothing of its earlier readings may return in a replay.
  for (const map of ["author=who", "author="]) {
    for (const data of [packed, apart]) await data.json("ingest", join(folder, "3.csv"), "--map", map);
    expect(await posts(packed)).toEqual(await posts(apart));
  }
  for (const data of [packed, apart])
    await data.json("ingest", ...names.slice(0, 8).map((name) => join(folder, name)), "--map", "author=who");
  await packed.json("rebuild");
  expect(await posts(packed)).toEqual(await posts(apart));
  expect((await posts(packed)).filter(({ author }) => author)).toHaveLength(16);
});
