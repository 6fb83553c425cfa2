// Reads the lake and the exports with the programs that people take them to. docs/other-tools.md says what it needs.
import { deepStrictEqual, strictEqual } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../../shared/util/errors.ts";
import { CLI } from "../bench/process.ts";
import { SAVED_SHEETS, SPREADSHEET_READINGS } from "./libreoffice.ts";
import { manualBlocks } from "./manual-blocks.ts";
import { COMPARED, type Seen, writePosts } from "./posts.ts";

const folder = mkdtempSync(join(tmpdir(), "tattletale-hand-offs-"));

const tattletale = (...args: string[]): string =>
  execFileSync(process.execPath, [CLI, ...args], { cwd: folder, encoding: "utf8", stdio: "pipe", maxBuffer: 1e8 });

function compare(seen: readonly Seen[], expected: readonly Seen[]): void {
  strictEqual(seen.length, expected.length, `${seen.length} posts were read, of ${expected.length}`);
  const byId = new Map(seen.map((post) => [post.id, post]));
  for (const post of expected) deepStrictEqual(byId.get(post.id), post);
}

function check(name: string, run: () => void): void {
  try {
    run();
    console.log(`ok      ${name}`);
  } catch (error) {
    console.log(`FAILED  ${name}\n${messageOf(error)}`);
    process.exitCode = 1;
  }
}

try {
  const { files, expected } = writePosts(folder);
  tattletale("ingest", ...files, "--lang", "all");
  tattletale("compact");
  for (const format of ["parquet", "xlsx", "csv"]) tattletale("export", "--out", `posts.${format}`);
  tattletale("export", "--bom", "--out", "with-bom.csv");

  for (const { name, read } of [...manualBlocks(), ...SPREADSHEET_READINGS])
    check(name, () => compare(read(folder), expected));

  const stored = `SELECT ${COMPARED} FROM (SELECT *, extra->>'ward' AS ward FROM posts)`;
  for (const [name, save] of Object.entries(SAVED_SHEETS)) {
    check(`LibreOffice: ${name} loads back onto the same posts`, () => {
      const { records, rejected } = JSON.parse(tattletale("ingest", save(folder), "--lang", "all", "--json"));
      deepStrictEqual({ records, rejected }, { records: expected.length, rejected: 0 });
      compare(JSON.parse(tattletale("sql", stored, "--json")), expected);
    });
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
