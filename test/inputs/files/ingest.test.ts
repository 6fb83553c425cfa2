import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { scratch } from "../../support/cli.ts";
import { json, tattletale } from "../../support/quick-cli.ts";
import { ndjson, tweet } from "../../support/tweets.ts";
import { folderOf, zipOf } from "./support.ts";

const ALL = ["--lang", "all"];
const postsIn = (data) => json(["sql", "SELECT * FROM posts ORDER BY id, text", "--data", data]);

test("an export loads back to the same posts", async () => {
  const corners = [
    [12.2, 41.6],
    [12.9, 42.2],
  ];
  const place = { place_type: "city", name: "Rome", country_code: "IT", bounding_box: { coordinates: [corners] } };
  const folder = folderOf({
    "a.ndjson": ndjson([
      tweet(1, '=1+1 is "two",\r\ntype &amp;lt; for it #Sums', { place }),
      tweet(2, "'@bo_example RT @cy_example: NA", { geo: { coordinates: [-22.561, 17.066] } }),
    ]),
    "b.csv": "id,text,label\n1,first file,a\n2,thanks,b\n",
    "c.csv": "id,text\n1,second file\n2,thanks\n",
    "d.csv": "text\nno id\nno id\n",
  });
  const [first, out] = [scratch(), scratch()];
  expect(await json(["ingest", folder, ...ALL, "--data", first])).toMatchObject({ stored: 8 });
  const sorted = async (data) => (await postsIn(data)).map((post) => JSON.stringify(post)).sort();
  const expected = await sorted(first);
  for (const format of ["csv", "ndjson"]) {
    const [file, second] = [join(out, format), scratch()];
    await tattletale(["export", "--format", format, "--out", file, "--data", first]);
    await json(["ingest", file, ...ALL, "--data", second]);
    expect(await sorted(second)).toEqual(expected);
  }
});

test("a table on standard input stops at an ambiguous date, then loads once however often it is given", async () => {
  const data = ["--data", scratch()];
  const table = Buffer.from("Sent;Answer;Who\n01/02/2024 09:00;caf\xe9 time;ada_example\n", "latin1");
  const ingest = ["ingest", "-", ...ALL, ...data, "--encoding", "latin1"];
  const stopped = await tattletale([...ingest, "--map", "text=Answer,created_at=Sent"], { input: gzipSync(table) });
  expect(stopped).toMatchObject({ status: 1, stderr: expect.stringMatching(/"Sent".*--date-order/) });

  const input = zipOf({ "answers.csv": table });
  expect(await json([...ingest, "--map", "text=Answer,created_at="], { input })).toMatchObject({ stored: 1 });
  const options = ["--map", "text=Answer,created_at=Sent,author=Who", "--date-order", "dmy", "--tz", "Europe/Paris"];
  expect(await json([...ingest, ...options], { input })).toMatchObject({ stored: 0, duplicates: 1 });
  await json(["replay", ...data, ...options]);
  expect(await postsIn(data[1])).toMatchObject([
    { text: "café time", author: "ada_example", created_at: expect.stringMatching(/^2024-02-01T08:00/) },
  ]);
});
