import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { refuseOwnFile } from "../../cli/output/own-files.ts";
import { refuseOwnFilesIn } from "../../cli/output/sql-targets.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { collection } from "../support/quick-cli.ts";
import { tweet } from "../support/tweets.ts";

const data = collection();
const beside = (name) => join(dirname(data.folder), name);
const database = join(data.folder, "tattletale.db");
const emptyLake = { list: async () => [], localPaths: async () => [] };
const check = (script) => readLake(emptyLake, (lake) => refuseOwnFilesIn(script, lake, data.folder));

beforeAll(async () => {
  await data.ingest([tweet(1, "What a lovely morning on the ferry")]);
  symlinkSync(database, beside("link.csv"));
  symlinkSync(join(data.folder, "lake"), beside("pond"));
  symlinkSync("data/settings.json", beside("dangling.csv"));
});

test("export, graph and sql refuse to write onto the database, and still write beside it", async () => {
  for (const command of [
    ["export", "--format", "csv", "--out", database],
    ["graph", "--format", "csv", "--out", beside("link.csv")],
    ["sql", `COPY posts TO '${database}' (FORMAT csv)`],
  ]) {
    expect(await data.run(command)).toMatchObject({ status: 1, stderr: expect.stringContaining("own files") });
  }
  expect(readFileSync(database, "latin1")).toMatch(/^SQLite/);
  await data.sql(`COPY posts TO '${join(data.folder, "mine.csv")}'`);
  expect(existsSync(join(data.folder, "mine.csv"))).toBe(true);
});

test.each(["pond/new/x.parquet", "pond/../raw/x", "dangling.csv", "data/TATTLETALE.DB-wal", "data/index/x"])(
  "%s is found to be the collection's",
  (name) => expect(() => refuseOwnFile(`${dirname(data.folder)}/${name}`)).toThrow("own files"),
);

test.each([
  `select 1; /* ; */ copy (select 'to') to "${database}"`,
  `COPY posts TO $x$${database}$x$`,
  `COPY posts TO ('${data.folder}' || '/tattletale.db')`,
  `EXPLAIN ANALYZE COPY posts TO '${beside("link.csv")}'`,
  `ATTACH IF NOT EXISTS '${beside("dangling.csv")}' AS other`,
  `EXPORT DATABASE '${beside("pond")}'`,
  `SET log_query_path = '${database}'`,
  `COPY posts TO '${dirname(data.folder)}' (PARTITION_BY lang, OVERWRITE)`,
])("script %# is refused", (script) => expect(check(script)).rejects.toThrow("Write somewhere else"));

test.each([
  `COPY (FROM '${data.folder}/raw/*/*/*/*.gz') TO '${beside("raw")}'`,
  `SELECT 'COPY posts TO ''${database}''' -- TO '${database}'`,
  "ATTACH ':memory:' AS scratch; SET threads TO 1; SET TimeZone = 'Asia/Tokyo'",
])("harmless script %# passes", (script) => expect(check(script)).resolves.toBeUndefined());
