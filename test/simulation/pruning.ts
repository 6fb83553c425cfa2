import assert from "node:assert/strict";
import { pruneCounters, pruneJoins, withHistoriesPruned } from "../../shared/operations/upkeep/prune.ts";
import { pruneTombstones } from "../../shared/operations/upkeep/prune-tombstones.ts";
import { settle } from "../../shared/operations/upkeep/settle.ts";
import { BUSY_COUNTERS, listTickets, readEras } from "../../shared/storage/bookkeeping/eras.ts";
import { TOMBSTONES } from "../../shared/storage/lake/layout.ts";
import { DAY } from "../../shared/util/durations.ts";
import { collect } from "../../shared/util/iterables.ts";
import { fold } from "./lake.ts";

/** One run of upkeep, a day after the last, so that no age ever protects anything. It leaves out a share of its steps. */
export async function prune(world, ports, share = 1) {
  world.now += DAY + 1;
  // A life is too short for a Counter to become busy by itself.
  async function noteCounters() {
    const { current } = await readEras(world.ports.keyValues);
    for (const key of world.keysOf("counter"))
      if (world.random.chance(share)) await world.ports.keyValues.put(BUSY_COUNTERS, key, current);
  }
  const histories = (own) => collect(withHistoriesPruned(own));
  for (const step of [noteCounters, settle, pruneCounters, pruneJoins, histories, fold, pruneTombstones])
    if (step === settle || world.random.chance(share)) await step(ports);
}

/** With nothing under way, a few runs of upkeep must leave no memory of any message. */
export async function checkPruned(world) {
  for (let runs = 0; runs < 3; runs++) {
    world.run((ports) => prune(world, ports));
    await world.settle();
  }
  const { blobs, keyValues, posts } = world.ports;
  assert.deepEqual(await collect(listTickets(keyValues)), [], "tickets are left");
  assert.deepEqual(world.keysOf("join"), [], "Joins are left");
  const remembered = [...world.states.values()].flatMap((state) => JSON.parse(state).applied);
  assert.deepEqual(remembered, [], "Counters still list batches");
  assert.deepEqual(await blobs.list(TOMBSTONES), [], "tombstones are left");
  const long = (await collect(posts.scan())).flat().filter(({ revisions }) => revisions.length > 2);
  assert.deepEqual(long, [], "histories are left");
}
