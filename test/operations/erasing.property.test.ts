import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { readRecord } from "../../shared/platforms/read.ts";
import { packageFile } from "../../shared/util/package-files.ts";
import { seeded } from "../simulation/random.ts";
import { conversation, DIALECTS } from "../support/conversations.ts";
import { fileOf } from "../support/pipeline.ts";
import { collection } from "../support/quick-cli.ts";

/** All the text in a folder. Parquet is compressed page by page, so it is read as rows. */
async function everyByte(data) {
  const rows = await data.sql(`FROM '${data.folder}/lake/posts/*/*.parquet'`);
  return data.bytes().toString("latin1") + JSON.stringify(rows);
}

const marksIn = (text) => new Set(text.match(/zq[a-z]+/g));

describe.each([1, 2])("seed %i", (seed) => {
  test("forgetting an author in each dialect leaves nothing of theirs in the folder, and all of everyone else's", async () => {
    const random = seeded(seed);
    const cases = Object.entries(DIALECTS).map(([tag, dialect], index) => {
      const { people, posts: all } = conversation(random, tag, 100 * (index + 1));
      const posts = all.filter(({ kind }) => kind !== "repost" || dialect.hasReposts !== false);
      const { by: victim } = random.pick(posts.filter(({ kind }) => kind === "quote")).other;
      const kept = posts.filter(({ by, kind, other }) => by !== victim && !(kind === "repost" && other.by === victim));
      const file = fileOf(dialect.write(posts), `${tag}.${dialect.extension}`);
      return { tag, people, victim, kept, file, name: dialect.authorOf?.(victim) ?? victim.handle };
    });
    const files = cases.map(({ file }) => file);
    const data = collection();
    const theirs = async () =>
      [...marksIn(await everyByte(data))].filter((mark) => cases.some(({ victim }) => mark.startsWith(victim.mark)));

    expect(await data.json("ingest", ...files)).toMatchObject({ rejected: 0 });
    await data.json("compact");
    const before = await theirs();
    for (const { victim } of cases) expect(before.join()).toContain(victim.mark);

    await data.json("forget", "--yes", ...cases.flatMap(({ name }) => ["--author", name]));
    expect(await theirs()).toEqual([]);

    // A replay that lets in the other language shows that the archive still has everyone else's posts.
    await data.json("replay", "--lang", "all");
    const texts = (await data.sql("SELECT text FROM posts")).map(({ text }) => text);
    expect(texts.sort()).toEqual(cases.flatMap(({ kept }) => kept.map(({ text }) => text)).sort());

    // With a blank line more, the same records make new blobs.
    const again = files.map((file) => fileOf(readFileSync(file, "utf8").replace("\n", "\n\n"), file.split("/").at(-1)));
    await data.json("ingest", ...again);
    await data.json("compact");
    expect(await theirs()).toEqual([]);
    expect(await data.json("verify")).toMatchObject({ posts: texts.length, differences: [] });
  });
});

test("forgetting a reposted author of the sample leaves none of their words", async () => {
  const sample = packageFile("sample/invented-tweets.ndjson.gz");
  const lines = gunzipSync(readFileSync(sample)).toString().split("\n").slice(0, 600);
  const posts = lines.flatMap((line) => readRecord(line, { lang: "all" })).flatMap(({ post }) => post ?? []);
  const { refers_to_author: victim } = seeded(1).pick(posts.filter(({ kind }) => kind === "repost"));
  const isTheirs = ({ author, kind, refers_to_author }) => (kind === "repost" ? refers_to_author : author) === victim;
  const others = posts.filter((post) => !isTheirs(post)).map(({ text }) => text);
  const words = posts
    .filter(isTheirs)
    .map(({ text }) => /[\w ]{20,}/.exec(text)?.[0])
    .filter((part) => part && !others.some((text) => text.includes(part)));
  const profiles = lines.flatMap(
    (line) => new RegExp(`"screen_name":"${victim}"[^}]*"followers_count":\\d+`).exec(line) ?? [],
  );

  const data = collection();
  await data.ingest(lines, "--lang", "all");
  await data.json("forget", "--yes", "--author", victim);
  const left = await everyByte(data);
  expect([...words, ...profiles]).not.toEqual([]);
  expect([...words, ...profiles].filter((trace) => left.includes(trace))).toEqual([]);
});
