import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { extract } from "tar";
import { expect, test } from "vitest";
import { packageFile } from "../../shared/util/package-files.ts";
import { scratch } from "../support/cli.ts";
import { collection } from "../support/quick-cli.ts";

const comment = (n) => ({
  id: `abc${n}`,
  name: `t1_abc${n}`,
  body: `The ferry was late again on day ${n}`,
  author: `rider${n}_example`,
  subreddit: "ferries_example",
  subreddit_id: "t5_aa",
  link_id: "t3_aa",
  parent_id: "t3_aa",
  created_utc: 1600000000 + n,
  score: 3,
});

// Never make this fixture again. Format 1 loaded comments 1 to 3 as a table.
test("Reddit's JSON that format 1 stored as rows is not counted again, and other comments load", async () => {
  const cwd = scratch();
  await extract({ file: packageFile("test/fixtures/format-1-reddit.tar.gz"), cwd });
  const data = collection(join(cwd, "format-1-reddit"));
  const load = (numbers) => {
    writeFileSync(join(cwd, "comments.ndjson"), numbers.map((n) => `${JSON.stringify(comment(n))}\n`).join(""));
    return data.run(["ingest", join(cwd, "comments.ndjson")]);
  };
  expect(await load([4, 3])).toMatchObject({ status: 1, stderr: expect.stringMatching(/count twice.*--table new/s) });
  expect(await load([4, 5])).toMatchObject({ status: 0 });
  expect(await data.sql("SELECT source, count(*) AS posts FROM posts GROUP BY ALL ORDER BY ALL")).toEqual([
    { source: "reddit", posts: 2 },
    { source: "table", posts: 3 },
  ]);
});
