import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { packageFile } from "../../shared/util/package-files.ts";
import { seeded } from "../simulation/random.ts";
import { json, start } from "../support/cli.ts";
import { fileOf, manyTweets } from "../support/pipeline.ts";
import { collection } from "../support/quick-cli.ts";
import { deleteOf } from "../support/tweets.ts";

// Set both to try a file of your own, many times over. .ci/run asks for more kills.
const KILLS = Number(process.env.KILLS ?? 3);
const FILE = process.env.KILLS_FILE ?? fileOf([...manyTweets(6000), deleteOf(2), deleteOf(3)]);
const CONTENT =
  "SELECT count(*) AS posts, count(DISTINCT id) AS ids, md5(string_agg(posts::TEXT, '' ORDER BY id)) AS content FROM posts";

async function timed(run) {
  const startedAt = performance.now();
  await run();
  return performance.now() - startedAt;
}

test(`${KILLS} kills while loading, replaying and compacting lose nothing and count nothing twice`, {
  timeout: KILLS * 40_000,
}, async () => {
  const commands = [["ingest", FILE, "--lang", "all"], ["replay"], ["compact"]];
  const whole = collection();
  const durations = [];
  // In real processes, as are those that will be killed.
  for (const command of commands) durations.push(await timed(() => json(whole.args(command))));
  const expected = [await whole.sql(CONTENT), await whole.json("counters")];

  const random = seeded(4);
  let kills = 0;
  while (kills < KILLS) {
    const data = collection();
    for (const [index, command] of commands.entries()) {
      for (let tries = 0; tries < Math.max(2, KILLS / 12); tries++) {
        const { child, done } = start(data.args(command));
        await Promise.race([setTimeout(random.below(durations[index])), done]);
        child.kill("SIGKILL");
        if ((await done).status !== null) break;
        kills++;
      }
      // A replay or compaction that was cut short must be finished by whatever runs next.
      if (index === 0) await data.json(...command);
    }
    expect(await data.json("verify")).toMatchObject({ differences: [] });
    expect([await data.sql(CONTENT), await data.json("counters")]).toEqual(expected);
    expect(await data.json("dead-letters")).toMatchObject({ deadLetters: [] });
    expect((await data.json("status")).withoutReceipt.count).toBe(0);
  }
  console.log(`${kills} kills; ${expected[0][0].posts} posts each time`);
});

test("Ctrl-C stops cleanly, readers say that work is left, and the next command finishes it", async () => {
  const data = collection();
  const file = fileOf(manyTweets(9000));
  const { child, done } = start(data.args(["ingest", file]));
  await vi.waitUntil(() => existsSync(join(data.folder, "raw")) && data.files("raw").length > 0, {
    timeout: 60_000,
    interval: 5,
  });
  child.kill("SIGINT");
  expect(await done).toMatchObject({ status: 1, stderr: expect.stringMatching(/^Stopped\. Nothing is lost/) });
  expect((await data.run(["counters"])).stderr).toMatch(/still queued/);
  await data.json("compact");
  expect((await data.run(["counters"])).stderr).toBe("");
  await data.json("ingest", file);
  expect(await data.json("verify")).toMatchObject({ posts: 6000, differences: [] });
});

test("a disk that refuses more bytes gives a clear error, and dead-letters and loses nothing", async () => {
  const data = collection();
  const file = fileOf(manyTweets(6000));
  // A limit on file size stands in for a full disk, and needs no privilege.
  const limited = [
    "-c",
    'trap "" XFSZ; ulimit -f 3000; exec "$@"',
    "sh",
    process.execPath,
    packageFile("dist/cli/main.js"),
  ];
  const { status, stderr } = spawnSync("sh", [...limited, ...data.args(["ingest", file])], { encoding: "utf8" });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^[^\n]*Nothing is lost[^\n]*\n$/)]);
  expect(await data.json("dead-letters")).toEqual({ deadLetters: [], rejected: [] });
  await data.json("ingest", file);
  expect(await data.json("verify")).toMatchObject({ posts: 4000, differences: [] });
});
