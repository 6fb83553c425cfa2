import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { readCopies } from "../../shared/adapters/local/bookkeeping-copies.ts";
import { memberName, namesFor } from "../../shared/operations/ingest/file-names.ts";
import { parseBlob } from "../../shared/pipeline/counting/parse-blob.ts";
import { openBlobs } from "../storage/lake/support.ts";
import { scratch } from "../support/cli.ts";
import { inProcess } from "../support/in-process.ts";
import { json, tattletale } from "../support/quick-cli.ts";

const tweet = (id) =>
  `${JSON.stringify({ id_str: `${id}`, text: `the ferry number ${id} is late`, lang: "en", created_at: "Mon Mar 04 10:00:00 +0000 2024", user: { id_str: "1", screen_name: "ada_example" } })}\n`;
const tweets = (...ids) => ids.map(tweet).join("");

test("no name reaches up to a home folder", () => {
  expect(namesFor(join(homedir(), "study/a.csv"))).toEqual(["a.csv", "study/a.csv"]);
  expect(namesFor("/mnt/c/Users/ada/a.csv")).toEqual(["a.csv"]);
  expect([namesFor("-"), namesFor("/dev/fd/63")]).toEqual([["stdin"], ["stdin"]]);
  expect(memberName("a.tar", "/home/ada/a.tar", "/home/ada/a.tar/home/ada/x/b.json")).toBe("a.tar/x/b.json");
});

test("a record in two files has one of them, in any order of loading and after any replay", async () => {
  const files = { "a.jsonl": tweets(1, 2), "b.jsonl": tweets(2, 3) };
  const filesAfter = async (names) => {
    const collection = await inProcess();
    for (const name of names) await collection.load(files[name], { name });
    const loaded = (await collection.posts()).map(({ file }) => file);
    await collection.replay();
    expect((await collection.posts()).map(({ file }) => file)).toEqual(loaded);
    return loaded;
  };
  const forwards = await filesAfter(["a.jsonl", "b.jsonl"]);
  expect(forwards).toEqual(["a.jsonl", expect.stringMatching(/^[ab]/), "b.jsonl"]);
  expect(await filesAfter(["b.jsonl", "a.jsonl"])).toEqual(forwards);
});

test("a blob of format 1 gives no file, and ranks below the same record with one", () => {
  const job = { options: { lang: "all" }, fullReplayCount: 0, replayCount: 0 };
  const itemOf = (...rest) => [...parseBlob([Buffer.from(tweet(1))], ...rest).candidates.values()][0].item;
  const [old, named] = [itemOf({ ...job, replayCount: 40 }), itemOf(job, [{ name: "a.jsonl", from: 0 }])];
  expect([old.post.file, named.post.file, named.version > old.version]).toEqual([undefined, "a.jsonl", true]);
});

test("files of one name are told apart, and names and hashes last through compact and rebuild", async () => {
  const [folder, data] = [scratch(), scratch()];
  const write = (name, content) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  const run = async (...args) => expect(await tattletale([...args, "--data", data])).toMatchObject({ status: 0 });
  const files = async () =>
    (await json(["sql", "SELECT file FROM posts ORDER BY id", "--data", data])).map(({ file }) => file);
  const first = write("c.jsonl", tweets(4));
  await run("ingest", write("x/a.jsonl", tweets(1, 2)), write("y/a.jsonl", tweets(3)), first);
  await run("ingest", write("z/c.jsonl", tweets(5)), write("moved/c.jsonl", tweets(4)));
  const expected = ["x/a.jsonl", "x/a.jsonl", "y/a.jsonl", "c.jsonl", "z/c.jsonl"];
  expect(await files()).toEqual(expected);

  await run("compact");
  expect(await readCopies(openBlobs(data), "manifests")).toHaveLength(1);
  rmSync(join(data, "tattletale.db"));
  await run("rebuild");
  expect(await files()).toEqual(expected);
  const loaded = (await readCopies(openBlobs(data), "files")).map(({ value }) => value);
  expect(loaded.map(({ name }) => name).sort()).toEqual([...new Set(expected)].sort());
  expect(loaded.find(({ name }) => name === "c.jsonl").sha256).toBe(
    createHash("sha256").update(readFileSync(first)).digest("hex"),
  );
  const { stdout } = await tattletale(["export", "--pseudonymise", "--format", "ndjson", "--data", data]);
  expect(stdout).toContain("ferry");
  expect(stdout).not.toContain(".jsonl");
});
