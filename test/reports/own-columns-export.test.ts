import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { parquetReadObjects } from "hyparquet";
import { readSheet } from "read-excel-file/node";
import { expect, test } from "vitest";
import { exportPosts } from "../../shared/reports/export.ts";
import { POST_COLUMNS } from "../../shared/storage/lake/columns.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { collect } from "../../shared/util/iterables.ts";
import { lakeOf, post } from "../storage/lake/support.ts";
import { scratch } from "../support/cli.ts";
import { json, tattletale } from "../support/quick-cli.ts";

const { blobs } = await lakeOf([
  post(1, {
    extra: JSON.stringify({ Airline: "=United", score: "-0.50", seats: 3, zip: "01234", sentiment: "angry" }),
  }),
  post(2, { extra: JSON.stringify({ airline: "Delta", score: "1", seats: "4", zip: "90210" }) }),
  post(3, { lang: "fr" }),
]);
const HEADINGS = ["Airline", "score", "seats", "zip", "extra.sentiment"];

const exported = (request) =>
  readLake(blobs, async (lake) => {
    const { content } = await exportPosts(lake, { filter: {}, ...request });
    return Buffer.concat((await collect(content)).map((piece) => Buffer.from(piece)));
  });
const ownPart = (rows) => rows.map((row) => row.slice(POST_COLUMNS.length));

test("CSV has the user's cells as they were loaded, and only the selected posts' columns", async () => {
  expect(ownPart(parse(await exported({ format: "csv" })))).toEqual([
    HEADINGS,
    ["'=United", "-0.50", "3", "01234", "angry"],
    ["Delta", "1", "4", "90210", ""],
    ["", "", "", "", ""],
  ]);
  expect(parse(await exported({ format: "csv", filter: { lang: ["fr"] } }))[0]).toEqual(POST_COLUMNS);
});

test("xlsx and Parquet have numbers as numbers, and codes as text", async () => {
  expect(ownPart(await readSheet(await exported({ format: "xlsx" }))).slice(0, 2)).toEqual([
    HEADINGS,
    ["=United", -0.5, 3, "01234", "angry"],
  ]);
  const [, second] = await parquetReadObjects({ file: new Uint8Array(await exported({ format: "parquet" })).buffer });
  expect(second).toMatchObject({ Airline: "Delta", score: 1, seats: 4n, zip: "90210", sentiment: "neutral" });
});

test("pseudonymising keeps only the columns that are named", async () => {
  const request = { format: "csv", pseudonymKey: "a key for this test" };
  expect(String(await exported(request))).not.toMatch(/airline|delta|zip|90210/i);
  for (const more of [{}, { format: "ndjson" }, { sql: "FROM posts" }]) {
    const text = String(await exported({ ...request, keep: ["AIRLINE"], ...more }));
    expect([text.includes("Delta"), /zip|90210|angry/.test(text)]).toEqual([true, false]);
  }
  expect(
    ownPart(parse(await exported({ ...request, keep: ["airline"] })))
      .flat()
      .sort(),
  ).toEqual(["", "'=United", "Airline", "Delta"]);
  await expect(exported({ ...request, keep: ["author"] })).rejects.toThrow(/no column "author".*Airline, score/);
});

test("an export loads back onto the same posts, with the cells that were changed or cleared", async () => {
  const data = ["--data", scratch()];
  const [sheet, out] = ["sheet.csv", "out.csv"].map((name) => join(scratch(), name));
  writeFileSync(
    sheet,
    "text,airline,sentiment,+/-,note\nthe flight was late,United,angry,-1,@desk\nthe crew was kind,Delta,glad,2,=ok\n",
  );
  await json(["ingest", sheet, ...data]);
  await tattletale(["export", "--out", out, ...data]);
  const rows = parse(readFileSync(out), { columns: true });
  Object.assign(
    rows.find(({ airline }) => airline === "United"),
    { airline: "", "extra.sentiment": "calm" },
  );
  writeFileSync(out, stringify(rows, { header: true }));
  await json(["ingest", out, ...data]);
  const stored = await json(["sql", "SELECT extra FROM posts ORDER BY text DESC", ...data]);
  expect(stored.map(({ extra }) => JSON.parse(extra))).toEqual([
    { sentiment: "calm", "+/-": "-1", note: "@desk" },
    { airline: "Delta", sentiment: "glad", "+/-": "2", note: "=ok" },
  ]);
});
