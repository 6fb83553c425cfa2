import { localBoard } from "../../shared/adapters/local/board.ts";
import { localKeyValues } from "../../shared/adapters/local/key-values.ts";
import { localPostStore } from "../../shared/adapters/local/post-store.ts";
import { encode } from "../../shared/model/wire.ts";
import { withShortcut } from "../../shared/pipeline/shortcut.ts";
import { runEntity } from "../../shared/pipeline/stages/run.ts";
import { STAGE_NAMES, STAGES } from "../../shared/pipeline/topology.ts";
import { runDelivery } from "../../shared/pipeline/trickle.ts";
import { listTickets, TICKETS } from "../../shared/storage/bookkeeping/eras.ts";
import { rollUp } from "../../shared/storage/roll-up.ts";
import { prune } from "./pruning.ts";
import { Crash, Scheduler } from "./scheduler.ts";
import { Suspects } from "./suspects.ts";

const HANDLERS_AT_ONCE = 5;
const HIDDEN_STEPS = 600;
/** The calls before which a queue's handler may stall, and how many such calls it makes first. */
const STALLS = {
  language: [["bus.send", 1]],
  merge: [["entities.signal"]],
  store: [["keyValues.swap"], ["posts.read"], ["posts.write"], ["blobs.put"], ["blobs.put"], ["entities.signal"]],
};
/** An entity's signals all wait in one of two queues. */
const queueOf = ({ key }) => Number.parseInt(key.slice(-2), 16) % 2;
const stageOf = (queue) => STAGE_NAMES.find((name) => STAGES[name].queue === queue);

function memoryBlobs() {
  const files = new Map();
  return {
    get: async (name) => files.get(name),
    put: async (name, bytes) => void files.set(name, Buffer.from(bytes)),
    create: async (name, bytes) => !files.has(name) && Boolean(files.set(name, Buffer.from(bytes))),
    delete: async (name) => void files.delete(name),
    list: async (folder) =>
      [...files.keys()]
        .filter((name) => name.startsWith(folder))
        .sort()
        .map((name) => ({ name, size: files.get(name).length, etag: "" })),
    // The world lets one holder of the lease run at a time.
    lease: async () => ({ release: async () => undefined }),
  };
}

/** The real stages and entities, on the real SQLite stores, behind a bus that repeats and reorders. */
export class World {
  messages = [];
  signals = [];
  states = new Map();
  runEntity = runEntity;
  now = Date.parse("2024-05-01T10:00:00Z");
  jobs = 0;
  steps = 0;
  /** How often upkeep starts, for each step. */
  pruneRate = 0;
  isPruning = false;
  rollUps = [];
  /** The share of handlers that stall and lose their locks, and of signals that stay hidden for long. */
  stallShare = 0;
  /** The message that each running handler has, by its actor. */
  inHand = new Map();

  constructor(random, database, { crashRate, batchPosts, shortcutShare, takesTrickles, deliveriesBeforeKiller }) {
    for (const table of ["post_blocks", "post_keys", "board", "rows"]) database.run(`DELETE FROM ${table}`);
    this.random = random;
    this.shortcutShare = shortcutShare;
    this.deliveriesBeforeKiller = deliveriesBeforeKiller;
    this.suspects = new Suspects(database, { now: () => this.now });
    this.scheduler = new Scheduler(random, crashRate);
    const store = localPostStore(database);
    this.ports = {
      blobs: memoryBlobs(),
      keyValues: localKeyValues(database),
      // A batch would write past the scheduler, so rows and marks go one by one, as on Azure.
      board: { ...localBoard(database), inBatches: undefined },
      posts: store,
      clock: { now: () => this.now },
      entities: {
        signal: async (signals) => {
          for (const signal of JSON.parse(JSON.stringify(signals)))
            this.signals.push({
              ...signal,
              dueAt: this.steps + (random.chance(this.stallShare / 2) ? HIDDEN_STEPS : 0),
            });
        },
        counterBacklogs: async () =>
          [0, 1].map((queue) => this.signals.filter((each) => queueOf(each) === queue).length),
        keys: async (entity) => this.keysOf(entity),
        remove: async (entity, keys) => {
          for (const key of keys) this.states.delete(`${entity}/${key}`);
        },
      },
      bus: {
        batchLimit: { posts: batchPosts, bytes: 1e9 },
        send: async (queue, messages) => this.enqueue(queue, messages),
        ...(takesTrickles && {
          sendLater: async (queue, message) => {
            this.enqueue(queue, [message]);
            // A spare may come while its first try is still running.
            return Object.assign(this.messages.at(-1), { dueAt: this.steps + random.pick([0, 200, 200]) });
          },
          remove: async (spare) => {
            if (!spare.wasDelivered) this.messages = this.messages.filter((each) => each !== spare);
          },
        }),
        depths: async () =>
          (await this.suspects.bus.depths()).map(({ queue, waiting, dead }) => ({
            queue,
            dead,
            waiting: waiting + this.messages.filter((each) => each.queue === queue).length,
          })),
        deadLetters: this.suspects.bus.deadLetters,
      },
    };
  }

  keysOf(entity) {
    return [...this.states.keys()].flatMap((name) => (name.startsWith(`${entity}/`) ? name.split("/")[1] : []));
  }

  /** Until now a version ran that opened no tickets. Its processes are stopped wherever they are. */
  async upgrade() {
    for (const { actor } of [...this.scheduler.blocked, ...this.scheduler.asleep]) actor.isDead = true;
    for await (const { key } of listTickets(this.ports.keyValues)) await this.ports.keyValues.delete(TICKETS, key);
  }

  /** Some stall before they clear a period's mark, until a Counter's row has been published. */
  #startRollUp() {
    const actor = this.spawn(rollUp, () => undefined);
    if (!this.random.chance(0.3)) return;
    actor.stall = { before: "keyValues.delete", skips: 0, begin: () => Number.POSITIVE_INFINITY };
    this.rollUps.push(actor);
  }

  #startPruning(share) {
    this.isPruning = true;
    this.spawn(
      (ports) => prune(this, ports, share),
      () => (this.isPruning = false),
    );
  }

  enqueue(queue, messages) {
    for (const message of messages) this.messages.push({ queue, body: Buffer.from(encode(message)), holders: 0 });
  }

  /** Neither a write of many documents nor a send of many messages is atomic. */
  static piecemeal(ports) {
    const { posts, bus, entities } = ports;
    const oneByOne = async (values, act) => {
      const results = [];
      const size = values.length > 8 ? Math.ceil(values.length / 2) : 1;
      for (let at = 0; at < values.length; at += size) results.push(await act(values.slice(at, at + size)));
      return results.flat();
    };
    const sendLater = async (...values) => {
      const spare = await bus.sendLater(...values);
      return { cancel: () => bus.remove(spare) };
    };
    return {
      ...ports,
      posts: { ...posts, write: (documents) => oneByOne(documents, posts.write) },
      bus: {
        ...bus,
        sendLater: bus.sendLater && sendLater,
        send: (queue, messages) => oneByOne(messages, (some) => bus.send(queue, some)),
      },
      entities: { ...entities, signal: (signals) => oneByOne(signals, entities.signal) },
    };
  }

  spawn(act, ended) {
    return this.scheduler.spawn(this.ports, (ports) => act(World.piecemeal(ports)), ended);
  }

  /** A command, which its user runs again after a crash. */
  run(command, afterwards = () => undefined) {
    this.jobs++;
    this.spawn(command, (finished) => {
      if (finished) afterwards();
      else this.run(command, afterwards);
      this.jobs--;
    });
  }

  /** Runs a stage as a function on Azure does. Nothing but a crash may send a trickle back to the queues. */
  deliver(stage, body, ports, isFirst) {
    const onDetour = (error) => {
      if (!(error instanceof Crash)) this.scheduler.failure ??= error;
    };
    return runDelivery(stage, [body], ports, { isFirst, onDetour });
  }

  #handle({ queue, body }, isKiller, ended, { isFirst = false, takesShortcut = false } = {}) {
    const actor = this.spawn(
      (ports) => this.deliver(stageOf(queue), body, takesShortcut ? withShortcut(ports) : ports, isFirst),
      (finished) => ended(finished && !isKiller),
    );
    if (isKiller) actor.writesLeft = this.random.below(8);
    return actor;
  }

  /** Every handler of the process dies with the killer. */
  #killProcess(killer) {
    const others = [...new Set(this.inHand.values())].filter((message) => message !== killer);
    for (const actor of this.inHand.keys()) actor.isDead = true;
    for (const message of [killer, ...others]) message.isDone = true;
    this.suspects.add(killer, others);
  }

  #deliver(message) {
    const isFirst = !message.wasDelivered;
    const takesShortcut = message.queue === "language" && isFirst && this.random.chance(this.shortcutShare);
    const isKiller = this.deliveriesBeforeKiller-- === 0;
    message.wasDelivered = true;
    message.holders++;
    const ended = (finished) => {
      this.inHand.delete(actor);
      if (message.queue === "publish") for (const stalled of this.rollUps) stalled.wakesAt = 0;
      // A worker that has lost its lock cannot complete the message.
      if (actor.hasLostLock) return;
      message.holders--;
      if (isKiller) this.#killProcess(message);
      // A completion can be lost, too.
      if (finished && !this.random.chance(0.05)) message.isDone = true;
      this.messages = this.messages.filter((each) => !each.isDone || each.holders > 0);
    };
    const actor = this.#handle(message, isKiller, ended, { isFirst, takesShortcut });
    this.inHand.set(actor, message);
    if (!isKiller && this.random.chance(this.stallShare)) this.#planStall(actor, message);
  }

  #planStall(actor, message) {
    const { random } = this;
    const begin = () => {
      if (random.chance(0.3)) return this.steps + HIDDEN_STEPS;
      actor.hasLostLock = true;
      this.inHand.delete(actor);
      message.holders--;
      // Now and then its message stays out of sight for long, too.
      if (random.chance(0.3)) message.dueAt = this.steps + HIDDEN_STEPS;
      this.messages = this.messages.filter((each) => !each.isDone || each.holders > 0);
      return this.steps + random.pick([HIDDEN_STEPS, Number.POSITIVE_INFINITY]);
    };
    const [before, skips = 0] = random.pick(STALLS[message.queue] ?? [["bus.send"]]);
    actor.stall = { before, skips, begin };
  }

  async #runSignal() {
    const at = this.random.below(this.signals.length);
    if (this.signals[at].dueAt > this.steps) return;
    const [signal] = this.signals.splice(at, 1);
    const name = `${signal.entity}/${signal.key}`;
    const old = this.states.has(name) ? JSON.parse(this.states.get(name)) : undefined;
    const { state, send } = await this.runEntity(old, signal);
    this.states.set(name, JSON.stringify(state));
    // An outbox sends at least once.
    for (const { queue, message } of send)
      this.enqueue(queue, this.random.chance(0.05) ? [message, message] : [message]);
  }

  async step() {
    const { random, scheduler, suspects } = this;
    // Now and then a lock runs out, and a second handler gets a message that the first still has.
    const mayRepeat = random.chance(0.03);
    this.steps++;
    const ready = this.messages.filter(
      ({ holders, isDone, dueAt = 0 }) => !isDone && dueAt <= this.steps && (holders === 0 || mayRepeat),
    );
    const hasRoom = scheduler.blocked.length < HANDLERS_AT_ONCE + this.jobs;
    if (scheduler.asleep.length > 0) scheduler.wake(this.steps);
    if (!this.isPruning && random.chance(this.pruneRate)) this.#startPruning(0.7);
    else if (this.signals.length > 0 && random.chance(0.15)) await this.#runSignal();
    else if (suspects.waiting > 0 && !suspects.isBusy) suspects.runNext((...values) => this.#handle(...values));
    else if (hasRoom && ready.length > 0 && random.chance(0.4)) this.#deliver(random.pick(ready));
    else if (hasRoom && random.chance(0.02)) this.#startRollUp();
    else if (scheduler.blocked.length > 0) await scheduler.step();
  }

  async until(isReached) {
    for (let steps = 0; !isReached(); steps++) {
      if (steps > 2_000_000) throw new Error("The pipeline never came to rest.");
      await this.step();
    }
  }

  /** As the user does in the end: mends whatever killed a process, and retries its dead letter. */
  async mend() {
    this.deliveriesBeforeKiller = Number.POSITIVE_INFINITY;
    await this.settle();
    // The dead letter and the stalled workers lie there while upkeep goes on.
    const { pruneRate } = this;
    Object.assign(this, { pruneRate: 0, stallShare: 0 });
    for (let runs = pruneRate > 0 ? 3 : 0; runs > 0; runs--) {
      this.#startPruning(1);
      await this.settle();
    }
    this.scheduler.wake(Number.POSITIVE_INFINITY);
    await this.suspects.mend();
    await this.settle();
  }

  async settle() {
    await this.until(
      () =>
        this.jobs +
          this.messages.length +
          this.signals.length +
          this.suspects.waiting +
          this.scheduler.blocked.length ===
        0,
    );
    await rollUp(this.ports);
  }
}
