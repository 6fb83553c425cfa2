import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { foldLake } from "../../../shared/storage/lake/fold.ts";
import { readLake } from "../../../shared/storage/lake/reader.ts";
import { appendSegment } from "../../../shared/storage/lake/segments.ts";
import { literal } from "../../../shared/storage/lake/sql.ts";
import { scratch } from "../../support/cli.ts";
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

const query = (blobs, sql, parameters) => readLake(blobs, (lake) => lake.rows(sql, parameters));
const texts = async (blobs) => (await query(blobs, "SELECT text FROM posts ORDER BY text")).map(({ text }) => text);
const names = async (blobs) => (await blobs.list("lake/")).map(({ name }) => name);

test("an empty lake has the views, and nothing to fold", async () => {
  const blobs = openBlobs();
  expect(await query(blobs, "SELECT (SELECT count(*) FROM posts) AS a, count(*) AS b FROM topics")).toEqual([
    { a: 0, b: 0 },
  ]);
  expect(await foldLake(blobs)).toEqual({ segments: 0, dates: 0 });
});

test("a post reads the same from a segment and from Parquet, in a folder with an awkward name", async () => {
  const blobs = openBlobs(join(scratch(), `it's "a" [lake]*? {x} text=1`));
  const fields = { text: "Damn ferry", likes: 3, extra: '{"n":1}', entities: [{ name: "Leeds", type: "place" }] };
  await appendSegment(blobs, [rowOf(post(1, fields)), rowOf(post(2, { created_at: undefined }))]);
  const before = await query(blobs, "FROM posts ORDER BY id");
  expect(before[0]).toMatchObject({
    ...fields,
    id: "1235000000000000001",
    created_at: "2020-03-04T09:00:00.000Z",
    lat: null,
  });

  expect(await foldLake(blobs)).toEqual({ segments: 1, dates: 2 });
  expect(await query(blobs, "FROM posts ORDER BY id")).toEqual(before);
  expect(await names(blobs)).toEqual([
    "lake/posts/year=0/posts_undated_00001.parquet",
    "lake/posts/year=2020/posts_2020_00001.parquet",
  ]);
  expect(await query(blobs, "SELECT topic, words FROM topics WHERE vulgar ORDER BY topic")).toEqual([
    { topic: "damn", words: 1 },
    { topic: "damn ferry", words: 2 },
    { topic: "ferry", words: 1 },
  ]);
});

test("half a character or an absurd count does not make the lake unreadable", async () => {
  const blobs = openBlobs();
  await appendSegment(blobs, [rowOf(post(1, { text: "cut \ud83d \\ud83d \\\udc00 😀 \0", likes: 1e30 }))]);
  await foldLake(blobs);
  expect(await query(blobs, "SELECT text, likes FROM posts")).toEqual([
    { text: "cut \ufffd \\ud83d \\\ufffd 😀 \0", likes: null },
  ]);
});

test("values come back as JSON, and are never rounded", async () => {
  const sql = `SELECT sum(7) AS sum, 9007199254740993 AS big, 0.1 AS tenth, 1234567890123456.78 AS long, [1::BIGINT] AS list,
    {sent: TIMESTAMP '2020-01-02 03:04:05'} AS nested, DATE '2020-01-02' AS day, 'nan'::DOUBLE AS nan, $tags AS tags`;
  expect(await query(openBlobs(), sql, { tags: [], unused: 1 })).toEqual([
    {
      sum: 7,
      big: "9007199254740993",
      tenth: 0.1,
      long: "1234567890123456.78",
      list: [1],
      nested: { sent: "2020-01-02T03:04:05.000Z" },
      day: "2020-01-02",
      nan: "NaN",
      tags: [],
    },
  ]);
});

test.each([
  ["in a folder", openBlobs, 7],
  ["where every file is full at once", () => onSmallDisk(openBlobs(), 20_000), 5],
])(
  "the highest revision stands, in any order, with repeats, and with folds that die part way, %s",
  async (_, open, numRuns) => {
    const row = fc.record({ number: fc.nat(2), day: fc.nat(1), revision: fc.integer({ min: 1, max: 4 }) });
    const step = fc.oneof(fc.array(row, { minLength: 1, maxLength: 5 }), fc.nat(6));
    const property = fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 8 }), async (steps) => {
      const blobs = open();
      const newest = new Map();
      for (const rows of [...steps, 999]) {
        if (typeof rows === "number") {
          await foldLake(dyingAfter(blobs, rows), 2).catch((error) => expect(error.message).toBe("killed"));
          expect(await texts(blobs)).toEqual(
            [...newest.values()].flatMap(({ post }) => (post ? JSON.parse(post).text : [])).sort(),
          );
          continue;
        }
        const made = rows.map(({ number, day, revision }) => {
          const each = post(number, {
            text: `${number} ${day} ${revision}`,
            created_at: `2020-03-0${day + 1}T09:00:00.000Z`,
          });
          // As in the store, a revision is visible on one date at most.
          return (number + revision) % 3 === day ? rowOf(each, revision) : tombstoneOf(each, revision);
        });
        for (const each of made) {
          const slot = each.key + each.partition;
          if (each.revision > (newest.get(slot)?.revision ?? 0)) newest.set(slot, each);
        }
        await appendSegment(blobs, made);
      }
      expect(await blobs.list("lake/segments/")).toEqual([]);
    });
    await fc.assert(property, { seed: 7, numRuns });
  },
);

test("a fold leaves nothing of a hidden post but its tombstone, which outranks a late copy", async () => {
  const blobs = openBlobs();
  await appendSegment(blobs, [rowOf(post(1))]);
  await foldLake(blobs);
  await appendSegment(blobs, [tombstoneOf(post(1), 2)]);
  await foldLake(blobs);
  await appendSegment(blobs, [rowOf(post(1))]);
  expect(await texts(blobs)).toEqual([]);
  await foldLake(blobs);
  expect(await names(blobs)).toEqual(["lake/tombstones/tombstones.parquet"]);
});

test("a segment that lands during a fold is kept", async () => {
  const blobs = openBlobs();
  await appendSegment(blobs, [rowOf(post(1))]);
  const putFile = (...args) => appendSegment(blobs, [rowOf(post(2))]).then(() => blobs.putFile(...args));
  await foldLake(wrapped(blobs, { putFile }));
  expect(await texts(blobs)).toEqual(["post 1", "post 2"]);
});

test("a reader starts again if its segments are folded away, or a file is replaced under it", async () => {
  const blobs = openBlobs();
  await appendSegment(blobs, [rowOf(post(1))]);
  const list = async (folder) => {
    if (folder === "lake/handles-1/") await foldLake(blobs);
    return blobs.list(folder);
  };
  expect(await texts(wrapped(blobs, { list }))).toEqual(["post 1"]);

  let runs = 0;
  const counts = await readLake(blobs, async (lake) => {
    const first = await lake.rows("FROM posts");
    if (runs++ === 0) await appendSegment(blobs, [rowOf(post(2))]).then(() => foldLake(blobs));
    return [first.length, (await lake.rows("FROM posts")).length];
  });
  expect(counts).toEqual([2, 2]);
});

test("pages that have been handed out are never started again", async () => {
  const blobs = openBlobs();
  await appendSegment(
    blobs,
    Array.from({ length: 3000 }, (_, number) => rowOf(post(number))),
  );
  await foldLake(blobs);
  const ids = [];
  await readLake(blobs, async (lake) => {
    for await (const page of lake.pages("SELECT id FROM posts ORDER BY id")) {
      ids.push(...page.map(({ id }) => id));
      await appendSegment(blobs, [tombstoneOf(post(2999), 2)]).then(() => foldLake(blobs));
    }
  });
  expect(ids).toEqual(Array.from({ length: 3000 }, (_, number) => post(number).id));
});

test("a column that a file lacks reads as NULL, and a fold gives it to every file, through a crash", async () => {
  const blobs = openBlobs();
  const liked = (number) => rowOf(post(number, { likes: 7, created_at: `202${number}-03-04T09:00:00.000Z` }));
  await appendSegment(blobs, [liked(1), liked(2), liked(3)]);
  await foldLake(blobs);
  const files = await blobs.list("lake/posts/");
  const paths = await blobs.localPaths("lake/posts/", files);
  const rewrite = (at, columns) =>
    storeParquet(
      blobs,
      files[at].name,
      `SELECT ${columns} FROM read_parquet(${literal(paths[at])}, hive_partitioning = false)`,
      3,
    );
  for (const at of files.keys()) await rewrite(at, "* EXCLUDE (likes, swear_count, cursed_topics)");
  const likesIn = async (rows) => (await query(blobs, `SELECT likes FROM ${rows} ORDER BY id`)).map((row) => row.likes);

  await appendSegment(blobs, [liked(4)]);
  await expect(foldLake(dyingAfter(blobs, 1))).rejects.toThrow("killed");
  expect(await likesIn("posts")).toEqual([null, null, null, 7]);
  await foldLake(blobs);
  expect(await likesIn(await asOthersRead(blobs))).toEqual([null, null, null, 7]);

  await rewrite(1, "*, 0.5 AS irony");
  await expect(texts(blobs)).rejects.toThrow("a column, irony, that this Tattletale does not know");
});

test("a newer format is neither read nor rewritten", async () => {
  const blobs = openBlobs();
  await storeParquet(blobs, "lake/posts/year=2019/posts_2019_00001.parquet", "SELECT 1", 4);
  await appendSegment(blobs, [rowOf(post(1))]);
  await expect(texts(blobs)).rejects.toThrow("format 4");
  await expect(foldLake(blobs)).rejects.toThrow("format 4");
});

test("temporary files of a dead process are swept, and a living one's are not", async () => {
  const [dead, living] = [spawnSync(process.execPath, ["-v"]).pid, process.pid].map((pid) =>
    join(tmpdir(), `tattletale-lake-${pid}-test`),
  );
  for (const folder of [dead, living]) mkdirSync(folder);
  await texts(openBlobs());
  expect([existsSync(dead), existsSync(living)]).toEqual([false, true]);
  rmdirSync(living);
});

test("years of scattered posts make a file each, in which other programs find every post once, with its date", async () => {
  const dayOf = (number) => new Date(Date.UTC(2016, 0, 1 + ((number * 47) % 130) * 11)).toISOString();
  const posts = Array.from({ length: 130 }, (_, number) =>
    post(number, { created_at: number ? dayOf(number) : undefined }),
  );
  const blobs = openBlobs();
  await appendSegment(blobs, [...posts.map((each) => rowOf(each)), tombstoneOf(posts[60], 2)]);
  expect(await foldLake(blobs)).toEqual({ segments: 1, dates: 130 });
  expect(await blobs.list("lake/posts/")).toHaveLength(5);
  const kept = posts.toSpliced(60, 1).map(({ id, created_at }) => ({
    id,
    year: Number(created_at?.slice(0, 4) ?? 0),
    date: created_at?.slice(0, 10) ?? null,
    type: "DATE",
  }));
  for (const pattern of ["*/*.parquet", "**"]) {
    const rows = await asOthersRead(blobs, pattern);
    expect(await query(blobs, `SELECT id, year, date, typeof(date) AS type FROM ${rows} ORDER BY id`)).toEqual(kept);
  }
});
