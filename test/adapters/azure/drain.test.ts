import { expect, test } from "vitest";
import { azureBus } from "../../../shared/adapters/azure/bus.ts";
import { drain } from "../../../shared/adapters/azure/drain.ts";
import { eraseHistories } from "../../../shared/operations/forget/erase-history.ts";
import { scriptedQueues } from "./scripted-queues.ts";

async function drained(countsAt) {
  const ports = scriptedQueues(countsAt);
  const result = await drain(ports);
  return { ...result, seconds: ports.clock.now() / 1000 };
}

test("an idle pipeline is seen to be so within two seconds", async () => {
  expect(await drained(() => ({}))).toEqual({ outcome: "done", seconds: 1.5 });
});

test("a backlog is waited for while it shrinks, however slowly", async () => {
  const result = await drained((second) => ({ store: Math.max(0, 10 - Math.floor(second / 200)) }));
  expect(result).toEqual({ outcome: "done", seconds: 2001.5 });
});

test("each sleeping function gets its own two minutes, though the backlog never shrinks", async () => {
  const way = ["language", "geocode", "merge", "entities", "profanity", "store", "entities", "publish"];
  const result = await drained((second) => ({ [way[Math.floor(second / 120)]]: 1 }));
  expect(result).toEqual({ outcome: "done", seconds: 8 * 120 + 1.5 });
});

test("a live feed does not prolong the wait, even if some queue is always in use", async () => {
  const way = ["language", "store", "entities"];
  const { outcome, seconds } = await drained((second) => ({ [way[Math.floor(second) % 3]]: 1 }));
  expect(outcome).toBe("done");
  expect(seconds).toBeLessThan(20);
});

test("a queue that another producer keeps full is waited for until as much has left as was there", async () => {
  const result = await drained((second) => ({ store: 100 + (Math.floor(second) % 2) }));
  expect(result).toMatchObject({ outcome: "busy", place: "store" });
  expect(result.seconds).toBeGreaterThan(200);
});

test.each(["store", "entities"])(
  "%s is waited for through a dead instance and a cold start, and no more",
  async (place) => {
    expect(await drained((second) => ({ [place]: second < 420 ? 2 : 0 }))).toMatchObject({ outcome: "done" });
    expect(await drained(() => ({ [place]: 2 }))).toMatchObject({
      outcome: "stuck",
      place,
      count: 2,
      milliseconds: 480_000,
    });
  },
);

test.each([
  [120, true],
  [600, false],
])("erasing waits for `store` to wake, but not for ever (%i s)", async (seconds, isErased) => {
  const ports = scriptedQueues((second) => ({ store: second < seconds ? 1 : 0 }));
  const bus = { ...azureBus(undefined, undefined, {}), depths: ports.bus.depths };
  const posts = { read: async () => new Map(), write: async () => [] };
  const deleted = { key: "key", account: "ada", revisions: [] };
  expect(await eraseHistories({ ...ports, bus, posts }, [[deleted]])).toBe(isErased);
});
