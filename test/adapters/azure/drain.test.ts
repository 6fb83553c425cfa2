import { expect, test } from "vitest";
import { drain } from "../../../shared/adapters/azure/drain.ts";

/** How long a command waits for a queue whose length at each second is `lengthAt`. */
async function secondsWaited(lengthAt) {
  let now = 0;
  const clock = { now: () => now, sleep: async (milliseconds) => (now += milliseconds) };
  const bus = { depths: async () => [{ queue: "store", waiting: lengthAt(now / 1000), dead: 0 }] };
  await drain({ bus, clock, entities: { waiting: async () => 0 } });
  return now / 1000;
}

test("a backlog is waited for while it shrinks, however slowly", async () => {
  expect(await secondsWaited((second) => Math.max(0, 10 - Math.floor(second / 20)))).toBe(201.5);
});

test("queues that another producer keeps busy are given up on", async () => {
  expect(await secondsWaited((second) => 5 + (second % 3))).toBe(30);
});
