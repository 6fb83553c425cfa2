import { existsSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { openLocalCollection } from "../../shared/adapters/local/collection.ts";
import { openEmptied } from "../../shared/adapters/local/rebuild.ts";
import { FORMAT } from "../../shared/operations/migrations.ts";
import { SERVICE_CACHE } from "../../shared/pipeline/service-cache.ts";
import { recordsBeforeCut } from "../../shared/storage/archive/raw.ts";
import { scratch } from "../support/cli.ts";
import { fileOf } from "../support/pipeline.ts";
import { collection } from "../support/quick-cli.ts";
import { deleteOf, tweet } from "../support/tweets.ts";

const cut = (path, share = 0.7) => truncateSync(path, Math.floor(statSync(path).size * share));
const refusal = (text) => ({ status: 1, stderr: expect.stringContaining(text) });
const everyPost = (data) => data.sql("FROM posts ORDER BY ALL");
const chatter = (from, count) =>
  Array.from({ length: count }, (_, at) =>
    tweet(from + at, `Ferry number ${at * 7919} is lovely`, { author: "bo_example" }),
  );

async function withPorts({ folder }, use) {
  const opened = await openLocalCollection(folder);
  return use(opened.ports).finally(() => opened.close());
}

describe("a raw blob", () => {
  test("that is cut short is named, holds up nothing, and is mended by its file with nothing erased coming back", async () => {
    const data = collection();
    const file = fileOf([tweet(1, "Quux is forgotten"), tweet(2, "Xyzzy is deleted"), ...chatter(10, 60)]);
    await data.json("ingest", file);
    const [blob] = data.files("raw");
    cut(blob);

    const verdict = await data.run(["verify"]);
    expect(verdict).toMatchObject(refusal("load the original"));
    expect(verdict.stdout).toContain(`${basename(blob)}: it is cut short or corrupt; its records came from ${file}`);
    await data.ingest([deleteOf(2)]);
    const erasure = await data.run(["forget", "--author", "ada_example", "--yes", "--json"]);
    expect(erasure).toMatchObject(refusal("A copy may be left"));
    expect(JSON.parse(erasure.stdout)).toEqual({ removed: 1, unsearched: [expect.stringContaining(basename(blob))] });
    expect(String(recordsBeforeCut(readFileSync(blob)))).toMatch(/^(?!.*(Quux|Xyzzy)).*Ferry/s);
    expect(await data.json("replay")).toMatchObject({ rejected: 1 });

    await data.json("ingest", file);
    expect(await data.json("verify")).toMatchObject({ posts: 60, differences: [] });
    expect(String(data.bytes())).not.toMatch(/Quux|Xyzzy/);
  });

  test("that was merged, or held a table, and is then deleted is mended by its files too", async () => {
    const data = collection();
    const table = fileOf("text,label\nThe library is wonderful,good\nThe parking is terrible,bad\n", "survey.csv");
    const files = [
      fileOf(chatter(10, 2), "a.ndjson"),
      fileOf([...chatter(20, 1), tweet(21, "Quelle belle journée à Paris", { lang: "fr" })], "b.ndjson"),
      table,
    ];
    await data.json("ingest", ...files, "--lang", "all");
    expect(await data.json("compact")).toMatchObject({ merged: 2 });
    for (const blob of data.files("raw")) rmSync(blob);
    const { stdout } = await data.run(["verify"]);
    expect(stdout.match(/it is missing/g)).toHaveLength(2);
    for (const file of files) expect(stdout).toContain(file);

    await data.json("ingest", ...files);
    expect(await data.json("verify")).toMatchObject({ posts: 6, differences: [] });
    expect(await data.json("rebuild")).toMatchObject({ stored: 6 });
  });
});

test("verify names a Parquet file that is corrupt inside", async () => {
  const data = collection();
  await data.ingest(chatter(10, 40));
  await data.json("compact");
  const [file] = data.files("lake/posts");
  writeFileSync(file, readFileSync(file).fill(0, 4, 1000));
  expect(await data.run(["verify"])).toMatchObject(refusal(`${basename(file)} is cut short or corrupt`));
});

describe("rebuild", () => {
  test("gives the same posts from raw/ alone: read options, later loads of a table, deletes, bans and cursors", async () => {
    const data = collection();
    const tweets = fileOf([
      tweet(1, "Quux is forgotten"),
      tweet(2, "Quelle belle journée", { lang: "fr", author: "bo_example" }),
      ...chatter(10, 2),
      deleteOf(10),
    ]);
    await data.json("ingest", tweets, "--lang", "all");
    const options = ["--map", "text=said,created_at=moment", "--tz", "Asia/Tokyo"];
    const rows = Array.from(
      { length: 8 },
      (_, at) => `Answer ${at} is that the library is wonderful,2020-03-05 09:0${at}`,
    );
    for (const label of ["draft", "second", "final"])
      await data.json(
        "ingest",
        fileOf(`said,moment,label\n${rows.map((row) => `${row},${label}\n`).join("")}`, "survey.csv"),
        ...options,
      );
    await data.json("forget", "--author", "ada_example", "--yes");
    await data.ingest([tweet(3, "Quux comes back in another file")]);
    await withPorts(data, ({ keyValues }) => keyValues.put("cursors", "stream", { position: 7 }));
    const before = await everyPost(data);
    expect(JSON.stringify(before).match(/final/g)).toHaveLength(8);

    for (const name of ["tattletale.db", "lake", "index"]) rmSync(join(data.folder, name), { recursive: true });
    expect(await data.run(["ingest", tweets])).toMatchObject(refusal("tattletale rebuild"));
    expect(existsSync(join(data.folder, "tattletale.db"))).toBe(false);
    await data.json("rebuild");
    expect(await everyPost(data)).toEqual(before);
    expect(String(data.bytes())).not.toMatch(/Quux/);
    expect(await data.json("ingest", tweets)).toMatchObject({ stored: 0 });
    expect(await data.json("verify")).toMatchObject({ posts: 10, differences: [] });
    expect(await withPorts(data, ({ keyValues }) => keyValues.get("cursors", "stream"))).toMatchObject({
      value: { position: 7 },
    });
  });

  test("is named by, and mends, a cut segment, Parquet file or database", async () => {
    const data = collection();
    await data.ingest(chatter(10, 40));
    for (const damaged of [
      () => data.files("lake/segments")[0],
      () => data.files("lake/posts")[0],
      () => join(data.folder, "tattletale.db"),
    ]) {
      cut(damaged());
      expect(await data.run(["sql", "FROM posts"])).toMatchObject(refusal("tattletale rebuild"));
      expect(await data.json("rebuild")).toMatchObject({ stored: 40 });
    }
    expect(await data.json("verify")).toMatchObject({ posts: 40, differences: [] });
  });

  test("stops before it would lose posts, unless told to drop a damaged blob, whose deletes still hold", async () => {
    const data = collection();
    await data.ingest([...chatter(10, 60), deleteOf(1)]);
    const [blob] = data.files("raw");
    await data.ingest([tweet(1, "This one was deleted")]);
    cut(blob);
    expect(await data.run(["rebuild"])).toMatchObject(refusal(basename(blob)));
    expect(await data.json("counters")).toMatchObject({ posts: 60 });

    const { stored } = await data.json("rebuild", "--drop-damaged");
    expect(stored).toBeGreaterThan(10);
    expect(await data.sql("SELECT DISTINCT author FROM posts")).toEqual([{ author: "bo_example" }]);
    await data.ingest([...chatter(10, 60), deleteOf(1)]);
    expect(await data.json("verify")).toMatchObject({ posts: 60, differences: [] });
  });

  test("runs alone, and after a kill keeps other commands out until it is run again, with paid answers kept", async () => {
    const data = collection();
    await data.ingest(chatter(10, 3));
    await withPorts(data, async ({ keyValues }) => {
      await keyValues.put(SERVICE_CACHE, "maps:somewhere", { answer: "GB" });
      expect(await data.run(["rebuild"])).toMatchObject(refusal("Another command"));
    });
    // As far as a rebuild gets before it enqueues anything.
    await (await openEmptied(data.folder, { warn: console.error })).collection.close();
    expect(await data.run(["counters"])).toMatchObject(refusal("tattletale rebuild"));
    expect(await data.json("rebuild")).toMatchObject({ stored: 3 });
    expect(await withPorts(data, ({ keyValues }) => keyValues.get(SERVICE_CACHE, "maps:somewhere"))).toBeDefined();
  });

  test("refuses the archive of a newer format, even with its database gone", async () => {
    const data = collection(scratch());
    await withPorts(data, ({ keyValues }) => keyValues.put("format", "data", FORMAT + 1));
    rmSync(join(data.folder, "tattletale.db"));
    const before = data.files();
    await expect(openEmptied(data.folder, { warn: console.error })).rejects.toThrow("newer Tattletale");
    expect(data.files()).toEqual(before);
  });
});
