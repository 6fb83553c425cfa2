import { expect, test } from "vitest";
import { watchForStall } from "../../../shared/adapters/azure/stall.ts";
import { waitForRoom } from "../../../shared/pipeline/backlog.ts";
import { scriptedQueues } from "./scripted-queues.ts";

const WAKING = expect.stringMatching(/^Waiting for the function app to wake/);

/** What is said in twenty minutes. A stage that is `working` has always just finished a message. */
async function saidOver(countsAt, working = undefined) {
  const done = new AbortController();
  const ports = scriptedQueues((second) => {
    if (second >= 1200) done.abort();
    return countsAt(second);
  });
  async function* list() {
    if (working) yield { key: "1970-01-01T00:00", value: { [working]: { done: 1, last: { at: ports.clock.now() } } } };
  }
  const said = [];
  await watchForStall({ ...ports, keyValues: { list } }, (message) => said.push(message), done.signal);
  return said;
}

test.each([
  ["a queue that nobody works", () => ({ language: 3 }), /3 minutes: 3 messages in \[language\]/],
  ["a queue that only grows", (second) => ({ language: second }), /3 minutes: 190 messages in \[language\]/],
  ["one stage among others that work", (second) => ({ geocode: 4, store: second % 20 }), /4 messages in \[geocode\]/],
  ["a task hub that does not run", () => ({ entities: 2 }), /8 minutes: 2 signals for the Joins and Counters/],
])("%s is named, once", async (_, countsAt, named) => {
  const said = await saidOver(countsAt);
  expect(said).toEqual([WAKING, expect.stringMatching(named)]);
  expect(said[1]).toContain('"tattletale doctor"');
});

test("six stages that wake in turn, and signals that a dead instance held, get a notice and no warning", async () => {
  const way = ["language", "geocode", "merge", "profanity", "store", "publish"];
  expect(await saidOver((second) => ({ [way[Math.floor(second / 125)]]: 1 }))).toEqual([WAKING]);
  expect(await saidOver((second) => ({ entities: second < 430 ? 1 : 0 }))).toEqual([WAKING]);
});

test("nothing is said of an idle pipeline, or of a queue that is refilled as fast as it is worked", async () => {
  expect(await saidOver(() => ({}))).toEqual([]);
  expect(await saidOver(() => ({ language: 16 }), "language")).toEqual([]);
});

test("a producer is held back while signals pile up behind empty queues", async () => {
  const ports = scriptedQueues((second) => ({ entities: second < 60 ? 5000 : 10 }));
  await waitForRoom(ports);
  expect(Math.floor(ports.clock.now() / 1000)).toBe(60);
});
