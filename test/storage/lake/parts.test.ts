import { hash } from "node:crypto";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { withDuckDB } from "../../../shared/storage/lake/duckdb.ts";
import { foldLake } from "../../../shared/storage/lake/fold.ts";
import { foldHandles } from "../../../shared/storage/lake/fold-handles.ts";
import { appendHandles, HANDLES } from "../../../shared/storage/lake/handle-files.ts";
import { readLake } from "../../../shared/storage/lake/reader.ts";
import { appendSegment } from "../../../shared/storage/lake/segments.ts";
import { literal } from "../../../shared/storage/lake/sql.ts";
import { spaceUsed } from "../../host/disk.ts";
import { dyingAfter, onSmallDisk, openBlobs, post, rowOf, tombstoneOf, wrapped } from "./support.ts";

const DAY = "lake/posts/date=2020-03-04/";
const query = (blobs, sql, options) => readLake(blobs, (lake) => lake.rows(sql), options);
const totals = (blobs) => query(blobs, "SELECT count(*) AS rows, count(DISTINCT key) AS keys FROM posts");
const namesIn = async (blobs, folder) => (await blobs.list(folder)).map(({ name }) => name.slice(folder.length));

/** Stores a day as version 0.1.0 would: in one file however large, without today's columns. */
async function storeOldDay(blobs, rows) {
  await appendSegment(blobs, [rowOf(post(0))]);
  await foldLake(blobs);
  const [path] = await blobs.localPaths(DAY, await blobs.list(DAY));
  await withDuckDB({}, async (connection, folder) => {
    await connection.run(`
      COPY (
        SELECT * EXCLUDE (analysed_by, range) REPLACE ('old:' || range AS key, sha256(range::VARCHAR) || sha256('+' || range) AS text)
        FROM read_parquet(${literal(path)}, hive_partitioning = false), range(${rows}))
      TO ${literal(join(folder, "old.parquet"))} (COMPRESSION zstd, ROW_GROUP_SIZE 2048, KV_METADATA {tattletale_lake_format: '2'})`);
    await blobs.putFile(`${DAY}posts.parquet`, join(folder, "old.parquet"));
  });
}

test("an old day that is larger than the disk is split, through a crash, and loses its deleted post", async () => {
  const [folder, rows, diskBytes] = [openBlobs(), 8 * 2048, 600_000];
  await storeOldDay(folder, rows);
  expect((await folder.list(DAY))[0].size).toBeGreaterThan(1.5 * diskBytes);
  await appendSegment(folder, [{ key: "old:5000", revision: 2, partition: "2020-03-04" }]);
  const small = onSmallDisk(folder, diskBytes);
  const used = [];
  const putFile = (name, path) => {
    used.push(spaceUsed(/.*tattletale-lake-\d+-\w+/.exec(dirname(path))[0]));
    return small.putFile(name, path);
  };
  const blobs = wrapped(small, { putFile });

  await expect(foldLake(dyingAfter(blobs, 2))).rejects.toThrow("killed");
  expect(await namesIn(blobs, DAY)).toEqual(["posts-00001.parquet", "posts-00002.parquet", "posts.parquet"]);
  const before = await query(blobs, "SELECT count(*) AS rows, bit_xor(hash(posts))::VARCHAR AS hash FROM posts");
  expect(before).toMatchObject([{ rows: rows - 1 }]);

  await foldLake(blobs);
  expect(await query(blobs, "SELECT count(*) AS rows, bit_xor(hash(posts))::VARCHAR AS hash FROM posts")).toEqual(
    before,
  );
  expect(Math.max(...used)).toBeLessThan(diskBytes);
  const [part] = await blobs.localPaths(DAY, await blobs.list(DAY));
  const asOthersRead = `SELECT date, count(*) AS rows, count(analysed_by) AS analysed
    FROM read_parquet(${literal(join(dirname(dirname(part)), "*/*.parquet"))}, hive_partitioning = true) GROUP BY date`;
  expect(await query(blobs, asOthersRead)).toEqual([{ date: "2020-03-04", rows: rows - 1, analysed: 0 }]);
});

test("a delete rewrites only the part that held its post, and tombstones go on in further files", async () => {
  const blobs = onSmallDisk(openBlobs(), 10_000);
  for (const number of [1, 3, 5]) {
    await appendSegment(blobs, [rowOf(post(number)), rowOf(post(number + 1))]);
    await foldLake(blobs);
  }
  const before = await blobs.list(DAY);
  for (const number of [3, 4]) {
    await appendSegment(blobs, [tombstoneOf(post(number), 2)]);
    await foldLake(blobs);
  }
  expect(await blobs.list(DAY)).toEqual([before[0], before[2]]);
  expect(await namesIn(blobs, "lake/tombstones/")).toEqual(["tombstones-00001.parquet", "tombstones.parquet"]);
  await appendSegment(
    blobs,
    [1, 3, 4].map((number) => rowOf(post(number))),
  );
  await foldLake(blobs);
  expect(await totals(blobs)).toEqual([{ rows: 4, keys: 4 }]);
});

test("a reader that comes between a fold's writes sees an edited post once", async () => {
  const blobs = onSmallDisk(openBlobs(), 10_000);
  await appendSegment(blobs, [rowOf(post(1)), rowOf(post(2))]);
  await foldLake(blobs);
  await appendSegment(blobs, [rowOf(post(1, { text: "edited" }), 2)]);
  // The fold stops with the old revision gone and the new one unwritten, and ends once the reader has listed the posts.
  await expect(foldLake(dyingAfter(blobs, 3))).rejects.toThrow("killed");
  const list = async (folder) => {
    if (folder === "lake/segments/") await foldLake(blobs);
    return blobs.list(folder);
  };
  expect(await totals(wrapped(blobs, { list }))).toEqual([{ rows: 2, keys: 2 }]);
});

test("handles are folded a few accounts at a time, to the newest of each", async () => {
  const blobs = openBlobs();
  const sightings = Array.from({ length: 60 }, (_, at) => ({
    did: `did:plc:${hash("sha1", String(at % 23))}`,
    handle: `name${at}.example`,
    at,
  }));
  for (let start = 0; start < 60; start += 7) await appendHandles(blobs, sightings.slice(start, start + 7), new Set());
  for (const _ of ["from small files", "from its own"]) {
    await foldHandles(blobs, new Set(), "all", 5);
    const files = await Promise.all((await blobs.list(HANDLES)).map(({ name }) => blobs.get(name)));
    const lines = files.flatMap((bytes) => String(gunzipSync(bytes)).trim().split("\n"));
    expect(files).toHaveLength(5);
    expect(lines.map((line) => JSON.parse(line)).sort((a, b) => a.at - b.at)).toEqual(sightings.slice(-23));
  }
});
