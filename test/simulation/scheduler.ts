export class Crash extends Error {}

const WRITES = new Set(["put", "create", "swap", "delete", "write", "remove", "send", "sendLater", "signal"]);

/**
 * Runs actors one port call at a time, in a random order. An actor may crash just before or just after any write,
 * and from then on every call of its throws, as if its process had gone.
 */
export class Scheduler {
  blocked = [];
  running = 0;
  /** Actors that have stalled, and take no turn until they are woken. */
  asleep = [];
  crashes = 0;
  failure = undefined;
  #settled = () => undefined;

  constructor(random, crashRate) {
    this.random = random;
    this.crashRate = crashRate;
  }

  #pause(actor, call) {
    if (actor.waiting++ === 0 && !actor.hasEnded) this.#stopRunning();
    const { stall } = actor;
    const isStalling = call && stall?.before === call && stall.skips-- === 0;
    if (isStalling) actor.wakesAt = stall.begin();
    return new Promise((resume) => (isStalling ? this.asleep : this.blocked).push({ actor, resume }));
  }

  /** Wakes the actors whose time has come by this step. */
  wake(step) {
    const isDue = ({ actor }) => actor.wakesAt <= step;
    this.blocked.push(...this.asleep.filter(isDue));
    this.asleep = this.asleep.filter((sleeper) => !isDue(sleeper));
  }

  #stopRunning() {
    if (--this.running === 0) this.#settled();
  }

  #maybeCrash(actor, isWrite) {
    if (isWrite && !actor.isDead && (actor.writesLeft-- === 0 || this.random.chance(this.crashRate))) {
      actor.isDead = true;
      this.crashes++;
    }
    if (actor.isDead) throw new Crash();
  }

  #guard(actor, port, portName) {
    const guarded = { ...port };
    for (const [name, method] of Object.entries(port)) {
      if (typeof method !== "function") continue;
      const turn = async () => {
        await this.#pause(actor, `${portName}.${name}`);
        this.#maybeCrash(actor, WRITES.has(name));
      };
      guarded[name] =
        method.constructor.name === "AsyncGeneratorFunction"
          ? async function* (...values) {
              await turn();
              yield* method(...values);
            }
          : async (...values) => {
              await turn();
              const result = await method(...values);
              this.#maybeCrash(actor, WRITES.has(name));
              return result;
            };
    }
    return guarded;
  }

  /** Starts `act` on its own view of the ports. `ended` is told whether it got to its end. Returns the actor. */
  spawn(ports, act, ended) {
    // A slow actor stays between two of its calls while much else happens.
    const actor = {
      waiting: 0,
      isDead: false,
      writesLeft: Number.POSITIVE_INFINITY,
      pace: this.random.pick([1, 1, 1, 0.02]),
    };
    const own = { ...ports, clock: { now: ports.clock.now, sleep: () => this.#pause(actor) } };
    for (const name of ["bus", "entities", "blobs", "keyValues", "posts", "board"])
      own[name] = this.#guard(actor, ports[name], name);
    this.running++;
    const end = (finished) => {
      ended(finished && !actor.isDead);
      // Calls that it made side by side may still be waiting for their turn.
      actor.hasEnded = true;
      if (actor.waiting === 0) this.#stopRunning();
    };
    this.#pause(actor)
      .then(() => act(own))
      .then(
        () => end(true),
        (error) => {
          if (!(error instanceof Crash)) this.failure ??= error;
          end(false);
        },
      );
    return actor;
  }

  /** Lets one actor make one call, and waits until it stops again. */
  async step() {
    let index = 0;
    do index = this.random.below(this.blocked.length);
    while (!this.random.chance(this.blocked[index].actor.pace));
    const [{ actor, resume }] = this.blocked.splice(index, 1);
    if (--actor.waiting === 0 && !actor.hasEnded) this.running++;
    resume();
    if (this.running === 0) await new Promise(setImmediate);
    if (this.running > 0) {
      await new Promise((resolve) => {
        this.#settled = resolve;
      });
    }
    if (this.failure) throw this.failure;
  }
}
