import { execFile, execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { packageFile } from "../../shared/util/package-files.ts";
import { scratch } from "../support/cli.ts";
import { unpackFixture } from "../support/fixtures.ts";
import { collection } from "../support/quick-cli.ts";
import { tweet } from "../support/tweets.ts";

// Permissions bind root only once it has given up its capabilities.
const UNPRIVILEGED = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] : [];

function readOnly(data) {
  execFileSync("chmod", ["-R", "a-w", data.folder]);
  onTestFinished(() => void execFileSync("chmod", ["-R", "u+w", data.folder]));
  const [program, ...start] = [...UNPRIVILEGED, process.execPath, packageFile("dist/cli/main.js")];
  return async (...args) =>
    JSON.parse((await promisify(execFile)(program, [...start, ...data.args(args), "--json"])).stdout);
}

test("commands that only read answer from a read-only folder, and the others say why they can't", async () => {
  const data = collection(join(scratch(), "back up #1?"));
  await data.ingest([tweet(1, "What a lovely morning on the ferry")]);
  const run = readOnly(data);
  expect(await run("counters")).toMatchObject({ posts: 1 });
  expect(await run("dead-letters")).toEqual({ deadLetters: [], rejected: [] });
  expect(await run("verify")).toMatchObject({ posts: 1, differences: [] });
  await expect(run("compact")).rejects.toThrow("is read-only");
});

test("a read-only folder of format 1 answers too, and stays as it was", async () => {
  const data = collection(join(await unpackFixture("format-1"), "format-1"));
  const contents = () => data.files().map((path) => [path, readFileSync(path, "base64")]);
  const before = contents();
  const run = readOnly(data);
  expect(await run("counters")).toMatchObject({ posts: 5 });
  expect(await run("sql", "SELECT count(*) AS posts FROM posts")).toEqual([{ posts: 5 }]);
  expect(contents()).toEqual(before);
});
