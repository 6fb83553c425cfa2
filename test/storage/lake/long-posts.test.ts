import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openLocalPorts } from "../../../shared/adapters/local/ports.ts";
import { exportPosts } from "../../../shared/reports/export.ts";
import { foldLake } from "../../../shared/storage/lake/fold.ts";
import { withinMemory } from "../../../shared/storage/lake/long-rows.ts";
import { readLake } from "../../../shared/storage/lake/reader.ts";
import { appendSegment } from "../../../shared/storage/lake/segments.ts";
import { literal } from "../../../shared/storage/lake/sql.ts";
import { toJson } from "../../../shared/storage/lake/values.ts";
import { scratch } from "../../support/cli.ts";
import { lakeOf, openBlobs, post, rowOf, tombstoneOf } from "./support.ts";

const query = (blobs, sql) => readLake(blobs, (lake) => lake.rows(sql), { lean: true });

test("posts of the greatest length are folded, deleted and exported in order", async () => {
  const blobs = openBlobs();
  const text = "word ".repeat(20_000);
  const long = { text, clean_text: text, extra: JSON.stringify({ notes: text.repeat(4) }) };
  const timeOf = (number) => new Date(Date.UTC(2020, 2, 1 + (number % 3), 0, (number * 7) % 400)).toISOString();
  const posts = Array.from({ length: 400 }, (_, number) => ({ ...post(number), ...long, created_at: timeOf(number) }));
  for (let start = 0; start < posts.length; start += 10) {
    await appendSegment(
      blobs,
      posts.slice(start, start + 10).map((each) => rowOf(each)),
    );
  }
  await appendSegment(blobs, [tombstoneOf(posts[0], 2)]);
  expect(await foldLake(blobs)).toEqual({ segments: 41, dates: 3 });

  const file = join(scratch(), "posts.parquet");
  const write = async (lake) => writeFile(file, (await exportPosts(lake, { filter: {}, format: "parquet" })).content);
  await readLake(blobs, write, { lean: true });
  const oldestFirst = posts.slice(1).sort((a, b) => a.created_at.localeCompare(b.created_at));
  expect(await query(blobs, `SELECT id, length(text) AS length FROM read_parquet(${literal(file)})`)).toEqual(
    oldestFirst.map(({ id }) => ({ id, length: 100_000 })),
  );
  // A reader takes in a row group at once.
  const groups = await query(blobs, `SELECT DISTINCT row_group_id FROM parquet_metadata(${literal(file)})`);
  expect(groups.length).toBeGreaterThan(3);

  async function idsInCsv(lake) {
    const ids = [];
    for await (const piece of (await exportPosts(lake, { filter: {}, format: "csv" })).content)
      ids.push(...String(piece).match(/^\w+/gm));
    return ids;
  }
  expect(await readLake(blobs, idsInCsv, { lean: true })).toEqual(["id", ...oldestFirst.map(({ id }) => id)]);
}, 120_000);

test("pages hold the same texts and lists as rows that DuckDB's client reads", async () => {
  const sql = `SELECT if(i % 7 = 0, NULL, repeat('é', i % 9) || repeat('a', i % 11)) AS text, 'the same long text' AS __proto__,
    if(i % 5 = 0, NULL, [text, NULL, '', i::VARCHAR][:i % 6]) AS list, []::VARCHAR[] AS empty, [i] AS numbers
    FROM range(2500) AS rows(i)`;
  await readLake(openBlobs(), async (lake) => {
    const expected = (await lake.connection.runAndReadAll(sql)).convertRows(toJson);
    const found = [];
    for await (const page of lake.pages(sql)) found.push(...page.map(Object.values));
    expect(found).toEqual(expected);
  });
});

test("a page of long rows is short", async () => {
  const lengths = await readLake(openBlobs(), async (lake) => {
    const found = [];
    for await (const page of lake.pages("SELECT repeat('a', 100000) FROM range(200)")) found.push(page.length);
    return found;
  });
  expect(lengths).toEqual([40, 40, 40, 40, 40]);
});

test.each([
  ["true", undefined],
  ["true", 2],
  ["false", undefined],
])("sorting slice by slice gives the same result (where %s, limit %s)", async (where, limit) => {
  const { blobs } = await lakeOf([
    post(1, { created_at: undefined, extra: '{"a":1}', entities: [{ name: "Ada", type: "person" }] }),
    post(2, { created_at: "2020-03-05T09:00:00.000Z" }),
    post(3),
  ]);
  await readLake(blobs, async (lake) => {
    async function sorted() {
      const held = await lake.holdSorted(`FROM revisions WHERE ${where}`, { by: "created_at, id", limit });
      const rows = [];
      for await (const page of held.pages()) rows.push(...page);
      return { columns: held.columns, count: held.count, rows };
    }
    const atOnce = await sorted();
    const runOut = () => Promise.reject(new Error("Out of Memory Error"));
    expect(await withinMemory(lake.connection, runOut, sorted)).toEqual(atOnce);
  });
});

test("a folder's post store is scanned a few long posts at a time", async () => {
  const ports = openLocalPorts(scratch());
  const documents = Array.from({ length: 100 }, (_, number) => ({
    document: { key: `table:${number}`, version: "1", post: { text: "a".repeat(100_000) }, revisions: [] },
  }));
  await ports.posts.write(documents);
  const lengths = [];
  for await (const page of ports.posts.scan()) lengths.push(page.length);
  ports.close();
  expect(lengths).toEqual([40, 40, 20]);
});
