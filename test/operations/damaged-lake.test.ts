import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { collection } from "../support/quick-cli.ts";
import { ADA, commit } from "../support/records.ts";
import { deleteOf, tweet } from "../support/tweets.ts";

const cut = (bytes) => bytes.subarray(0, Math.floor(0.7 * bytes.length));
const zeroedInside = (bytes) => Buffer.from(bytes).fill(0, 4, 1000);

test("replay and compact do not report success over a damaged file of the lake, and rebuild mends it", async () => {
  const data = collection();
  const identity = { did: ADA, handle: "ada.example.com", time: "2020-03-04T09:00:00Z" };
  await data.ingest([
    ...Array.from({ length: 40 }, (_, at) => tweet(at, `Ferry number ${at * 7919} is lovely`)),
    commit("a", "What a lovely morning for a walk"),
    { did: ADA, time_us: Date.parse(identity.time) * 1000, kind: "identity", identity },
  ]);
  await data.ingest([deleteOf(1)]);
  await data.json("compact");

  async function expectRefusal(folder, damage, commands) {
    const [file] = data.files(folder);
    const whole = readFileSync(file);
    writeFileSync(file, damage(whole));
    for (const command of commands) {
      const stderr = expect.stringContaining(`${basename(file)} is cut short or corrupt. "tattletale rebuild`);
      expect.soft(await data.run([command]), `${command} over ${folder}`).toMatchObject({ status: 1, stderr });
    }
    return () => writeFileSync(file, whole);
  }
  for (const [folder, damage, commands] of [
    ["lake/posts", cut, ["compact", "replay"]],
    ["lake/posts", zeroedInside, ["replay"]],
    ["lake/tombstones", cut, ["compact", "replay"]],
    ["lake/handles-1", cut, ["replay"]],
  ]) {
    const putBack = await expectRefusal(folder, damage, commands);
    putBack();
  }
  await data.ingest([tweet(50, "This one is still in a segment")]);
  await expectRefusal("lake/segments", cut, ["replay"]);

  await data.json("rebuild");
  await data.json("replay");
  expect(await data.json("verify")).toMatchObject({ posts: 41, differences: [] });
});
