import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openLocalPorts } from "../../shared/adapters/local/ports.ts";
import { sweepDocuments } from "../../shared/operations/expire/documents.ts";
import { moveCutOff } from "../../shared/storage/bookkeeping/cut-off.ts";
import { DAY, HOUR } from "../../shared/util/durations.ts";
import { fileOf } from "../support/pipeline.ts";
import { collection } from "../support/quick-cli.ts";
import { tweet } from "../support/tweets.ts";

const aged = (days, text = "The ferry was late again", fields = {}) =>
  tweet(days, text, { at: new Date(Date.now() - days * DAY).toISOString(), ...fields });
const edit = (data, settings) => writeFileSync(join(data.folder, "settings.json"), JSON.stringify(settings));
const postsIn = async (data) => (await data.json("counters")).posts;

/** Gives a function that puts the clock forward, for the commands that run in this process. */
function movableClock() {
  const realNow = Date.now;
  let ahead = 0;
  const spy = vi.spyOn(Date, "now").mockImplementation(() => realNow() + ahead);
  onTestFinished(() => spy.mockRestore());
  return (milliseconds) => {
    ahead += milliseconds;
  };
}

test("a slip in retainDays is announced by every command, and erases nothing if it is mended within a day", async () => {
  const pass = movableClock();
  const data = collection();
  await data.ingest([aged(1), aged(2), aged(20), aged(88)]);
  edit(data, { retainDays: 90 });
  expect(await data.run(["compact"])).toMatchObject({ status: 0, stderr: "" });

  edit(data, { retainDays: 9 });
  const announced = { status: 0, stderr: expect.stringMatching(/retainDays \(9\) will erase 2 of 4 stored posts/) };
  for (const command of ["counters", "compact", "replay", "rebuild", "verify"])
    expect(await data.run([command]), command).toMatchObject(announced);
  pass(23 * HOUR);
  expect(await data.run(["compact"])).toMatchObject(announced);
  expect(await data.json("status")).toMatchObject({ retention: { retainDays: 90 } });

  // Even after the day is up, a script's mended file comes in time.
  pass(4 * DAY);
  const mended = fileOf('{ "retainDays": 90 }', "settings.json");
  expect((await data.run(["replay", "--settings", mended])).stderr).not.toContain("will erase");
  expect(await postsIn(data)).toBe(3);

  // The same slip gets a whole day again.
  await data.json("replay", "--settings", fileOf('{ "retainDays": 9 }', "settings.json"));
  expect(await postsIn(data)).toBe(3);
  expect(await data.json("expire", "--yes")).toMatchObject({ expired: 1, kept: 2 });
  expect(await data.json("status")).toMatchObject({ retention: { retainDays: 9, warning: null } });
});

test("retainDays takes effect by itself after a day, however much goes, and also waits for posts that were only archived", async () => {
  const pass = movableClock();
  const data = collection();
  await data.ingest([aged(40, "Quelle belle journée à Paris zqold", { lang: "fr" })]);
  edit(data, { retainDays: 30 });
  expect((await data.run(["compact"])).stderr).toMatch(/will erase any older records in the raw archive/);
  expect(String(data.bytes())).toMatch(/zqold/);
  await data.ingest([aged(50, "This is zqold too")]);
  pass(DAY);
  expect((await data.run(["compact"])).stderr).toMatch(/now erases 1 of 1 stored post/);
  expect(String(data.bytes())).not.toMatch(/zqold/);
  expect(await data.run(["counters", "--json"])).toMatchObject({
    stderr: "",
    stdout: expect.stringContaining('"posts":0'),
  });
});

test("verify finishes an expiry that was killed between two stores, and so finds no difference", async () => {
  const data = collection();
  await data.ingest([aged(1), aged(20)]);
  const ports = openLocalPorts(data.folder);
  const before = new Date(Date.now() - 9 * DAY).toISOString();
  await moveCutOff(ports.keyValues, { before, movedAt: Date.now(), isThorough: true });
  await sweepDocuments(ports, before).finally(() => ports.close());
  expect(await data.json("verify")).toMatchObject({ posts: 1, differences: [] });
});
