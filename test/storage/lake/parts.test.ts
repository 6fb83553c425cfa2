import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { foldLake } from "../../../shared/storage/lake/fold.ts";
import { foldHandles } from "../../../shared/storage/lake/fold-handles.ts";
import { appendHandles, HANDLES } from "../../../shared/storage/lake/handle-files.ts";
import { readLake } from "../../../shared/storage/lake/reader.ts";
import { appendSegment } from "../../../shared/storage/lake/segments.ts";
import { literal } from "../../../shared/storage/lake/sql.ts";
import { spaceUsed } from "../../host/disk.ts";
import {
  asOthersRead,
  dyingAfter,
  onSmallDisk,
  openBlobs,
  post,
  rowOf,
  storeParquet,
  tombstoneOf,
  wrapped,
} from "./support.ts";

const [POSTS, YEAR] = ["lake/posts/", "lake/posts/year=2020/"];
const query = (blobs, sql, options) => readLake(blobs, (lake) => lake.rows(sql), options);
const totals = (blobs) => query(blobs, "SELECT count(*) AS rows, count(DISTINCT key) AS keys FROM posts");
const namesIn = async (blobs, folder) => (await blobs.list(folder)).map(({ name }) => name.slice(folder.length));

const contents = (blobs) =>
  query(blobs, "SELECT count(*) AS rows, sum(hash(revisions))::VARCHAR AS hash FROM revisions");

/** SQL for these posts as format 2 stored them. */
async function storedRows(posts) {
  const blobs = openBlobs();
  await appendSegment(
    blobs,
    posts.map((each) => rowOf(each)),
  );
  await foldLake(blobs);
  return `(SELECT * EXCLUDE (year, date) FROM ${await asOthersRead(blobs)})`;
}

test("an old day that is larger than the disk is moved, through a crash, and loses its deleted post", async () => {
  const [folder, rows, diskBytes] = [openBlobs(), 8 * 2048, 600_000];
  const day = `
    SELECT * EXCLUDE (analysed_by, range) REPLACE ('old:' || range AS key, sha256(range::VARCHAR) || sha256('+' || range) AS text)
    FROM ${await storedRows([post(0)])}, range(${rows})`;
  await storeParquet(folder, `${POSTS}date=2020-03-04/posts.parquet`, day, 2, "COMPRESSION zstd, ROW_GROUP_SIZE 2048");
  expect((await folder.list(POSTS))[0].size).toBeGreaterThan(1.5 * diskBytes);
  await appendSegment(folder, [{ key: "old:1000", revision: 2, partition: "2020-03-04" }]);
  const small = onSmallDisk(folder, diskBytes);
  const used = [];
  const putFile = (name, path) => {
    used.push(spaceUsed(/.*tattletale-lake-\d+-\w+/.exec(dirname(path))[0]));
    return small.putFile(name, path);
  };
  const blobs = wrapped(small, { putFile });
  const before = await contents(blobs);
  expect(before).toMatchObject([{ rows: rows - 1 }]);

  await expect(foldLake(dyingAfter(blobs, 2))).rejects.toThrow("killed");
  expect(await blobs.list(POSTS)).toHaveLength(3);
  expect(await contents(blobs)).toEqual(before);
  await foldLake(blobs);
  expect(await contents(blobs)).toEqual(before);
  expect(Math.max(...used)).toBeLessThan(diskBytes);
  const byDate = `SELECT date, count(*) AS rows, count(analysed_by) AS analysed FROM ${await asOthersRead(blobs)} GROUP BY date`;
  expect(await query(blobs, byDate)).toEqual([{ date: "2020-03-04", rows: rows - 1, analysed: 0 }]);
});

test("date folders of formats 1 and 2 give the same answers wherever the fold that moves them is stopped", async () => {
  const dates = ["2019-12-31", "2020-03-04", "2020-03-04", "2020-03-05", undefined];
  const posts = dates.map((date, at) => post(at, { text: "damn", created_at: date && `${date}T09:00:00.000Z` }));
  const [blobs, rows] = [openBlobs(), await storedRows(posts)];
  const store = (name, at, format, columns = "*") =>
    storeParquet(
      blobs,
      `${POSTS}date=${name}.parquet`,
      `SELECT ${columns} FROM ${rows} WHERE id = '${posts[at].id}'`,
      format,
    );
  await store("2019-12-31/posts", 0, 1, "* EXCLUDE (cursed_topics)");
  await store("2020-03-04/posts-00001", 1, 2);
  await store("2020-03-04/posts-00002", 2, 2);
  await store("2020-03-05/posts", 3, 2);
  // Left by a split that was stopped.
  await store("2020-03-05/posts-00001", 3, 2);
  await store("__HIVE_DEFAULT_PARTITION__/posts", 4, 2);
  await appendSegment(blobs, [rowOf({ ...posts[1], likes: 9 }, 2), tombstoneOf(posts[2], 2), rowOf(posts[3])]);
  const [oldFile] = await blobs.localPaths(POSTS, await blobs.list(POSTS));
  const before = await contents(blobs);
  expect(before).toMatchObject([{ rows: 4 }]);

  let stops = 0;
  for (
    ;
    await foldLake(dyingAfter(blobs, 2)).then(
      () => false,
      ({ message }) => message === "killed",
    );
    stops++
  )
    expect(await contents(blobs)).toEqual(before);
  expect(stops).toBeGreaterThan(4);
  expect(await contents(blobs)).toEqual(before);
  expect(
    await query(blobs, `SELECT date, cursed_topics AS cursed FROM ${await asOthersRead(blobs)} ORDER BY id`),
  ).toEqual(dates.toSpliced(2, 1).map((date = null) => ({ date, cursed: ["damn"] })));
  const schemas = `SELECT DISTINCT list((name, type, repetition_type) ORDER BY column_id)
    FROM parquet_schema(${literal(join(oldFile, "../../*/*"))}) GROUP BY file_name`;
  expect(await query(blobs, schemas)).toHaveLength(1);
  expect(existsSync(dirname(oldFile))).toBe(false);
});

test("a month, and then a date, gets files of its own once it is busy, and a late post rewrites none of them", async () => {
  const blobs = openBlobs();
  let number = 0;
  async function fold(...dates) {
    await appendSegment(
      blobs,
      dates.map((date) => rowOf(post(number++, { created_at: `2020-${date}T09:00:00.000Z` }))),
    );
    await foldLake(blobs, 3);
    return (await namesIn(blobs, YEAR)).map((name) => name.split("_")[1]).sort();
  }
  expect(await fold("01-01", "03-04", "03-05")).toEqual(["2020"]);
  expect(await fold("03-05", "07-01", "07-01", "07-01")).toEqual(["2020", "2020-03", "2020-07-01"]);
  expect(await fold("03-05", "07-02")).toEqual(["2020", "2020-03", "2020-03-05", "2020-07-01"]);
  const before = await blobs.list(YEAR);
  await fold("02-01");
  expect((await blobs.list(YEAR)).slice(0, 3)).toEqual(before.slice(0, 3));
  expect(await totals(blobs)).toEqual([{ rows: number, keys: number }]);
});

test("a delete rewrites only the part that held its post, and tombstones go on in further files", async () => {
  const blobs = onSmallDisk(openBlobs(), 10_000);
  for (const number of [1, 3, 5]) {
    await appendSegment(blobs, [rowOf(post(number)), rowOf(post(number + 1))]);
    await foldLake(blobs);
  }
  const before = await blobs.list(YEAR);
  for (const number of [3, 4]) {
    await appendSegment(blobs, [tombstoneOf(post(number), 2)]);
    await foldLake(blobs);
  }
  expect(await blobs.list(YEAR)).toEqual([before[0], before[2]]);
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
  await expect(foldLake(dyingAfter(blobs, 1))).rejects.toThrow("killed");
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
    await foldHandles(blobs, new Set(), "all", { sightingsAFile: 5 });
    const files = await Promise.all((await blobs.list(HANDLES)).map(({ name }) => blobs.get(name)));
    const lines = files.flatMap((bytes) => String(gunzipSync(bytes)).trim().split("\n"));
    expect(files).toHaveLength(5);
    expect(lines.map((line) => JSON.parse(line)).sort((a, b) => a.at - b.at)).toEqual(sightings.slice(-23));
  }
});
