import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { collection } from "../support/quick-cli.ts";
import { tweet, tweetId } from "../support/tweets.ts";

const POSTS = [tweet(1, "Shit weather #rain"), tweet(2, "Fine weather", { at: "2021-07-01T12:00:00Z" })];

test("verify names each damaged row of the board, and --repair mends them for good", async () => {
  const data = collection();
  await data.ingest(POSTS);
  const counters = await data.json("counters");
  data.database((sqlite) =>
    sqlite.exec(`
      UPDATE board SET tally = json_set(tally, '$.totals[0]', 5), version = 90 WHERE period IN ('2020-03-04T09:00', '2021-07');
      UPDATE entities SET state = json_set(state, '$.tally.totals[0]', 5) WHERE name LIKE 'counter/2020%';
      DELETE FROM board WHERE period = '2021-07-01T12:00'`),
  );

  const { status, stdout } = await data.run(["verify"]);
  expect(status).toBe(1);
  expect(stdout).toContain("board minute 2020-03-04T09:00: posts is 5 but the lake has 1");
  expect(stdout).toContain("board minute 2021-07-01T12:00: the row is missing");
  expect(stdout).toContain("board month 2021-07: posts is 5");

  expect(await data.json("verify", "--repair")).toMatchObject({ differences: [] });
  expect(await data.json("counters")).toEqual(counters);
  await data.ingest([tweet(3, "In the mended minute")]);
  expect(await data.json("verify")).toMatchObject({ posts: 3, differences: [] });
});

test("a lake that has lost a file is not taken for the truth: a replay restores it", async () => {
  const data = collection();
  await data.ingest(POSTS);
  rmSync(data.files("lake")[0]);
  const { status, stdout, stderr } = await data.run(["verify", "--repair"]);
  expect(status).toBe(1);
  expect(stdout).toContain(`post twitter:${tweetId(1)}: it is missing from the lake`);
  expect(stderr).toContain("tattletale replay");
  await data.json("replay");
  expect(await data.json("verify")).toMatchObject({ posts: 2, differences: [] });
});

test("--repair waits for a Counter's dead signal, which would count twice after a reset", async () => {
  const data = collection();
  await data.ingest(POSTS.slice(0, 1));
  const setApplied = (json) =>
    data.database((sqlite) =>
      sqlite
        .prepare("UPDATE entities SET state = json_set(state, '$.applied', json(?)) WHERE name LIKE 'counter/%'")
        .run(json),
    );
  setApplied("null");
  await data.ingest([tweet(3, "In the same minute")]);
  setApplied("[]");

  const { status, stderr } = await data.run(["verify", "--repair"]);
  await data.json("dead-letters", "retry");
  expect(await data.json("counters")).toMatchObject({ posts: 2 });
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining("dead-letters retry") });
});
