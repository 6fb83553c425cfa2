import { AssertionError } from "node:assert";
import { afterAll, describe, expect, test, vi } from "vitest";
import { Database } from "../../shared/adapters/local/database.ts";
import { scratch } from "../support/cli.ts";
import { seeded } from "./random.ts";
import { simulate } from "./simulate.ts";

// Run ids decide the order of listings, so they follow the seed as well.
const current = vi.hoisted(() => ({ random: undefined }));
vi.mock("node:crypto", async (original) => ({
  ...(await original()),
  randomBytes: (length) => Buffer.from(Array.from({ length }, () => current.random.below(256))),
}));

const FIRST_SEED = Number(process.env.SIMULATION_FIRST_SEED ?? 1);
// .ci/run asks for more.
const SEEDS = Number(process.env.SIMULATION_SEEDS ?? 25);

const database = new Database(scratch());
afterAll(() => database.close());

function run(seed, options) {
  current.random = seeded(seed);
  return simulate(current.random, database, options);
}

test(`${SEEDS} lives with crashes, redelivery, reordering, replays, edits, deletes, tables and pruning end as a fresh run would`, {
  timeout: 10_000 + SEEDS * 2000,
}, async () => {
  let crashes = 0;
  for (let seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
    crashes += await run(seed).catch((cause) => {
      throw new Error(`Seed ${seed}: ${cause.message}`, { cause });
    });
  }
  console.log(`${SEEDS} seeds, ${crashes} crashes`);
  expect(crashes).toBeGreaterThan(0);
});

function replace(port, name, wrap) {
  port[name] = wrap(port[name]);
}

/** Changes a field in every blob's job that has it. */
const withJobField =
  (field, value) =>
  ({ ports }) =>
    replace(
      ports.bus,
      "send",
      (send) => (queue, jobs) =>
        send(
          queue,
          jobs.map((job) => (job[field] ? { ...job, [field]: value } : job)),
        ),
    );

const SABOTAGE = {
  "a Counter that forgets what it has applied": (world) =>
    replace(
      world,
      "runEntity",
      (run) => (state, signal) => run(state?.applied ? { ...state, applied: [] } : state, signal),
    ),
  "an upsert that does not know its own idempotency key": ({ ports }) =>
    replace(ports.posts, "read", (read) => async (keys) => {
      const found = await read(keys);
      for (const { document } of found.values())
        for (const revision of document.revisions) revision.idempotencyKey = "";
      return found;
    }),
  "a post store without ETags": ({ ports: { posts } }) =>
    replace(posts, "write", (write) => async (documents) => {
      const now = await posts.read(documents.map(({ document }) => document.key));
      return write(documents.map(({ document }) => ({ document, etag: now.get(document.key)?.etag })));
    }),
  "a board that takes an older tally": ({ ports: { board } }) =>
    replace(board, "write", (write) => async (row) => {
      await board.remove(row);
      await write(row);
    }),
  "a roll-up that deletes the note of a period that has changed again": ({ ports }) =>
    replace(ports.keyValues, "delete", (remove) => (table, key) => remove(table, key)),
  "a replay that does not outrank earlier runs": ({ ports }) =>
    replace(
      ports.keyValues,
      "swap",
      (swap) => async (table, key, value, etag) =>
        swap(table, key, key === "epoch" ? { ...value, fullReplayCount: 0 } : value, etag),
    ),
  "a post store that can't find an account's posts": ({ ports }) =>
    replace(ports.posts, "keysOfAccounts", () => async () => []),
  "a trickle that is stored without a spare copy": ({ ports }) =>
    replace(ports.bus, "sendLater", (sendLater) => sendLater && (async () => ({}))),
  "loads of a table that all rank the same": withJobField("load", 1),
  "a reading with new options that does not outrank the old one": withJobField("former", undefined),
  "crashes that are not counted": ({ suspects }) =>
    replace(
      suspects.queues,
      "takeBack",
      (takeBack) =>
        (holder, crashes = 1) =>
          takeBack.call(suspects.queues, holder, crashes === 1 ? 1 : 0),
    ),
  "suspects that are locked together": ({ suspects: { queues } }) =>
    replace(queues, "lock", (lock) => (queue, max) => [1, 2].flatMap(() => lock.call(queues, queue, max))),
};

const SABOTAGE_OF_PRUNING = {
  "a horizon that passes a message with a ticket": ({ ports }) =>
    replace(
      ports.keyValues,
      "list",
      (list) =>
        async function* (table, range) {
          if (table !== "tickets") yield* list(table, range);
        },
    ),
  "a horizon that passes signals that are yet to run": ({ ports }) =>
    replace(ports.entities, "counterBacklogs", () => async () => [0]),
  "a Counter that takes a repeat from behind its horizon": (world) =>
    replace(world, "runEntity", (run) => (state, signal) => run(state && { ...state, settled: undefined }, signal)),
  "revisions that are numbered afresh once some are dropped": ({ ports }) =>
    replace(
      ports.posts,
      "write",
      (write) => (documents) =>
        write(documents.map(({ document, etag }) => ({ document: { ...document, dropped: undefined }, etag }))),
    ),
};

/** Only a life with this can show the fault, so no time is spent on others. */
const NEEDS = {
  "a trickle that is stored without a spare copy": "trickles",
  "loads of a table that all rank the same": "table",
  "a reading with new options that does not outrank the old one": "table",
  "crashes that are not counted": "killer",
  "suspects that are locked together": "killer",
};

describe("the simulation catches", () => {
  test.each(Object.entries({ ...SABOTAGE, ...SABOTAGE_OF_PRUNING }))(
    "%s",
    async (name, sabotage) => {
      const life = { prunes: name in SABOTAGE_OF_PRUNING, needs: NEEDS[name] };
      let failure = null;
      let seed = 0;
      while (!failure && ++seed <= 100)
        failure = await run(seed, { ...life, sabotage }).then(
          () => null,
          (error) => error,
        );
      expect(failure).toBeInstanceOf(AssertionError);
      // The same life is sound with the safeguard in.
      await run(seed, life);
      // A search that outlived its time limit would go on writing to the next test's database.
    },
    600_000,
  );
});
