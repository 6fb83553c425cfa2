import { createHmac } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import avro from "avro-js/lib/files.js"; // The main module needs a package that it does not declare.
import { parse } from "csv-parse/sync";
import { parquetReadObjects } from "hyparquet";
import { readSheet } from "read-excel-file/node";
import { describe, expect, test } from "vitest";
import { writeOutput } from "../../cli/output/write.ts";
import { exportPosts } from "../../shared/reports/export.ts";
import { POST_COLUMNS } from "../../shared/storage/lake/columns.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { lakeOf, post } from "../storage/lake/support.ts";
import { scratch } from "../support/cli.ts";
import { json, tattletale } from "../support/quick-cli.ts";
import { ndjson, tweet } from "../support/tweets.ts";

const TEXTS = ["=SUM(A1)", "@ada_example hi", "'=already", "-1", ' a,"b"\r\nc\rd <&> 😀 ', "007"];
const POSTS = TEXTS.map((text, number) =>
  post(number, {
    text,
    likes: number,
    sentiment_score: -0.25,
    hashtags: ["a", 'b"'],
    ...(number < 2 && { lat: 53.8, lon: -1.5 }),
  }),
);
const ROWS = POSTS.map((each) => ({
  ...Object.fromEntries(POST_COLUMNS.map((name) => [name, each[name] ?? null])),
  key: `twitter:${each.id}`,
}));
const { blobs, data } = await lakeOf(POSTS);

async function exported(request, from = blobs) {
  const job = async (lake) => {
    const pieces = [];
    for await (const piece of (await exportPosts(lake, { filter: {}, ...request })).content)
      pieces.push(Buffer.from(piece));
    return Buffer.concat(pieces);
  };
  return readLake(from, job, { lean: true });
}

const mapCells = (rows, convert) =>
  rows.map((row) => Object.fromEntries(Object.entries(row).map(([name, cell]) => [name, convert(cell, name)])));
const plain = (cell) =>
  cell instanceof Date ? cell.toISOString() : typeof cell === "bigint" ? Number(cell) : (cell ?? null);
const listsAsText = (cell) => (Array.isArray(cell) ? JSON.stringify(cell) : cell);
const readLines = (bytes) =>
  String(bytes)
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const readParquet = async (bytes) => mapCells(await parquetReadObjects({ file: new Uint8Array(bytes).buffer }), plain);

async function readAvro(bytes) {
  const path = join(scratch(), "rows.avro");
  writeFileSync(path, bytes);
  const records = [];
  await new Promise((resolve, reject) =>
    avro
      .createFileDecoder(path)
      .on("data", (record) => records.push(record))
      .on("end", resolve)
      .on("error", reject),
  );
  // This reader wraps each value of a union in its type's name.
  const unwrap = (cell) => (cell === null ? null : cell.array ? cell.array.map(unwrap) : Object.values(cell)[0]);
  return mapCells(records, (cell, name) =>
    name === "created_at" ? new Date(unwrap(cell)).toISOString() : unwrap(cell),
  );
}

describe("another reader gets the same rows from", () => {
  test("NDJSON", async () => expect(readLines(await exported({ format: "ndjson" }))).toEqual(ROWS));

  test("Parquet", async () => expect(await readParquet(await exported({ format: "parquet" }))).toEqual(ROWS));

  test("Avro", async () => expect(await readAvro(await exported({ format: "avro" }))).toEqual(ROWS));

  test("xlsx, in which ids and formulas are text", async () => {
    const [names, ...cells] = await readSheet(await exported({ format: "xlsx" }), { trim: false });
    const rows = cells.map((row) => Object.fromEntries(names.map((name, index) => [name, plain(row[index])])));
    expect(rows).toEqual(mapCells(ROWS, (cell) => (cell === "" ? null : listsAsText(cell))));
  });

  test("CSV, but for an apostrophe before formulas", async () => {
    const texts = ["'=SUM(A1)", "'@ada_example hi", "''=already", "'-1", ...TEXTS.slice(4)];
    const expected = mapCells(ROWS, (cell) => String(listsAsText(cell) ?? "")).map((row, index) => ({
      ...row,
      text: texts[index],
    }));
    expect(parse(await exported({ format: "csv" }), { columns: true })).toEqual(expected);
  });

  test("GeoJSON, for the posts with coordinates", async () => {
    expect(JSON.parse(await exported({ format: "geojson" }))).toEqual({
      type: "FeatureCollection",
      features: ROWS.slice(0, 2).map(({ lat, lon, ...properties }) => ({
        type: "Feature",
        geometry: { type: "Point", coordinates: [lon, lat] },
        properties,
      })),
    });
  });
});

test("a query sees only the filter's posts, and its large numbers are not rounded", async () => {
  const request = {
    filter: { words: { any: [{ text: "hi" }, { text: "007" }] } },
    sql: "SELECT count(*), sum(likes) AS likes, sum(id::HUGEINT) * 4 AS big FROM posts;",
  };
  const row = { likes: 6, big: "9880000000000000024" };
  expect(await readParquet(await exported({ ...request, format: "parquet" }))).toEqual([{ "count_star()": 2, ...row }]);
  expect(await readAvro(await exported({ ...request, format: "avro" }))).toEqual([{ count_star__: 2, ...row }]);
  expect((await readSheet(await exported({ ...request, format: "xlsx" })))[1]).toEqual([2, 6, row.big]);
});

test("an empty result is still a valid file", async () => {
  const none = (format) => exported({ format, filter: { lang: ["fr"] } });
  expect(await readAvro(await none("avro"))).toEqual([]);
  expect(await readParquet(await none("parquet"))).toEqual([]);
  expect(await readSheet(await none("xlsx"))).toEqual([POST_COLUMNS]);
  expect(JSON.parse(await none("geojson")).features).toEqual([]);
});

describe("pseudonyms", async () => {
  const secret = await lakeOf([
    post(1, {
      author: "Zed_Example",
      author_id: "424242",
      author_location: "Zedville",
      author_followers: 424242,
      url: "https://twitter.com/Zed_Example/status/1235000000000000001",
      text: "hi.@ZED_example, @zed.example.com and (＠zed@example.social) mail zed@example.com https://t.co/zed bsky.app/profile/zed @ 5 /u/zed_example",
      clean_text: "hi bsky.app/profile/zed",
      mentions: ["zed_example"],
      urls: ["https://twitter.com/Zed_Example/status/1235000000000000002"],
      entities: [{ name: "Zed", type: "person" }],
      refers_to: post(2).id,
      refers_to_author: "zed_other",
      thread_id: post(1).id,
      lat: 42.4242,
      lon: 42.4242,
      postal_code: "424242",
      channel: "Zed News",
      extra: '{"name":"Zed"}',
      country: "GB",
    }),
  ]);
  const TELLING = /zed|42\.?4242|1235000/i;

  test.each(["a-key-for-these-tests", "long".repeat(30)])(
    "are keyed hashes, and nothing names a person",
    async (pseudonymKey) => {
      const hashed = (kind, value) =>
        `${kind}_${createHmac("sha256", pseudonymKey).update(`${kind}:${value}`).digest("hex").slice(0, 20)}`;
      const [zed, dotted, remote] = ["zed_example", "zed.example.com", "zed@example.social"].map((name) =>
        hashed("user", name),
      );
      const bytes = await exported({ format: "ndjson", pseudonymKey }, secret.blobs);
      expect(String(bytes)).not.toMatch(TELLING);
      expect(readLines(bytes)).toMatchObject([
        {
          id: hashed("post", post(1).id),
          key: hashed("post", `twitter:${post(1).id}`),
          thread_id: hashed("post", post(1).id),
          author: zed,
          mentions: [zed],
          text: `hi.@${zed}, @${dotted} and (@${remote}) mail [email] [link] [link] @ 5 @${zed}`,
          country: "GB",
        },
      ]);
    },
  );

  test("apply to every view that a query can read", async () => {
    const sql =
      "SELECT posts::VARCHAR FROM posts UNION ALL SELECT topics::VARCHAR FROM topics UNION ALL SELECT revisions::VARCHAR FROM revisions";
    const request = { format: "csv", sql, filter: { author: ["zed_example"] }, pseudonymKey: "a-key-for-these-tests" };
    const text = String(await exported(request, secret.blobs));
    expect(text).toContain("user_");
    expect(text).not.toMatch(TELLING);
  });

  test("repeat only with the same key, which must not be short", async () => {
    const run = (env, ...args) =>
      tattletale(["export", "--format", "csv", "--pseudonymise", ...args, ...secret.data], { env });
    const file = join(scratch(), "study.key");
    writeFileSync(file, "a-key-for-these-tests\n");
    const runs = [
      await run({ TATTLETALE_PSEUDONYM_KEY: "a-key-for-these-tests" }),
      await run({}, "--key-file", file),
      await run(),
      await run(),
    ];
    expect(runs[0].stdout).toBe(runs[1].stdout);
    expect(new Set(runs.map(({ stdout }) => stdout)).size).toBe(3);
    expect(await run({ TATTLETALE_PSEUDONYM_KEY: "secret" })).toMatchObject({ status: 1, stdout: "" });
  });
});

test("--bom puts a mark before the same CSV, and is refused for other formats", async () => {
  const [plain, marked] = [join(scratch(), "plain.csv"), join(scratch(), "marked.csv")];
  await tattletale(["export", "--out", plain, ...data]);
  await tattletale(["export", "--out", marked, "--bom", ...data]);
  expect(readFileSync(marked, "utf8")).toBe(`\ufeff${readFileSync(plain, "utf8")}`);
  expect(await tattletale(["export", "--format", "ndjson", "--bom", ...data])).toMatchObject({ status: 2 });
});

test("--ids lists the ids alone", async () => {
  expect((await tattletale(["export", "--ids", "--limit", "2", ...data])).stdout).toBe(
    `${post(0).id}\n${post(1).id}\n`,
  );
});

test.each([
  [["--format", "pdf"], 2, "--format must be one of"],
  [["--format", "csv"], 2, "would be opened as xlsx"],
  [["--sql", "SELECT txet FROM posts"], 1, "txet"],
  [["--sql", "FROM range(1048576)"], 1, "xlsx holds 1,048,575"],
  [["--sql", "SELECT repeat('x', if(range = 4000, 40000, 1)) AS long FROM range(5000)"], 1, "Cell A4002 (long)"],
])("a failed export (%j) leaves an existing file as it was", async (args, status, message) => {
  const folder = scratch();
  const out = join(folder, "kept.xlsx");
  writeFileSync(out, "precious");
  expect(await tattletale(["export", "--out", out, ...args, ...data])).toMatchObject({
    status,
    stderr: expect.stringContaining(message),
  });
  expect(readdirSync(folder)).toEqual(["kept.xlsx"]);
  expect(readFileSync(out, "utf8")).toBe("precious");
});

test("output that cannot be opened fails before any content is read", async () => {
  let isStarted = false;
  async function* content() {
    isStarted = true;
    yield "id";
  }
  await expect(writeOutput(scratch(), content())).rejects.toThrow("it is a folder");
  expect(isStarted).toBe(false);
});

test("CSV loads back with ingest as the same posts", async () => {
  const [first, second] = [
    ["--data", scratch()],
    ["--data", scratch()],
  ];
  const out = join(scratch(), "posts.csv");
  const point = { coordinates: { type: "Point", coordinates: [-1.55, 53.8] } };
  const tweets = [...TEXTS, "&amp;amp; this damn #ferry"].map((text, number) => tweet(number, text, point));
  await json(["ingest", "-", "--lang", "all", ...first], { input: ndjson(tweets) });
  await tattletale(["export", "--out", out, ...first]);
  expect(await json(["ingest", out, "--lang", "all", ...second])).toMatchObject({ stored: tweets.length });
  const all = (from) => json(["sql", "FROM posts ORDER BY id", ...from]);
  expect(await all(second)).toEqual(await all(first));
});
