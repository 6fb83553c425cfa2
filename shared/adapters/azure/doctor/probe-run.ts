import { randomUUID } from "node:crypto";
import { STAGES, type StageName } from "../../../pipeline/topology.ts";
import type { Ports } from "../../../ports/index.ts";
import { HOUR } from "../../../util/durations.ts";
import { messageOf } from "../../../util/errors.ts";
import { collect } from "../../../util/iterables.ts";
import {
  type Answer,
  PROBE_BLOBS,
  PROBES,
  type ProbedFunction,
  type ProbeRow,
  probeBlobOf,
  probeBody,
  probeIdOf,
} from "../probe.ts";
import { bodyOf, idOf, type QueueOrSubscription, type ServiceBus } from "../service-bus.ts";

/** Where a stage's probe is, while the stage has not answered. */
export type Whereabouts =
  | { is: "unsent"; error: string }
  /** `isMoving` if the function has taken other messages since the first look. */
  | { is: "waiting"; isMoving: boolean }
  | { is: "dead" }
  | { is: "gone" };

/** Looking further back in a queue would download its whole backlog. */
const FURTHEST = 250;

interface Glimpse {
  /** The id of each message, and the probe that it is, if any. */
  messages: { id: string; probe?: string }[];
  isWhole: boolean;
}

/** One probe, from its sending until no trace of it is left. */
export class ProbeRun {
  readonly #id = randomUUID();
  readonly #ports: Ports;
  readonly #bus: ServiceBus;
  readonly #firstInLine = new Map<StageName, string | undefined>();
  readonly #stages: readonly StageName[];
  readonly whereabouts = new Map<StageName, Whereabouts>();
  answers: ProbeRow["answers"] = {};

  constructor(ports: Ports, bus: ServiceBus, stages: readonly StageName[]) {
    this.#ports = ports;
    this.#bus = bus;
    this.#stages = stages;
  }

  /** It goes on every queue at once, so that the functions wake together and a broken one hides no other. */
  async send(deadline: number): Promise<void> {
    const { keyValues, blobs } = this.#ports;
    await keyValues.put(PROBES, this.#id, { until: deadline + HOUR, answers: {} } satisfies ProbeRow);
    await blobs.put(probeBlobOf(this.#id, "open"), Buffer.alloc(0));
    await Promise.all(
      this.#stages.map((stage) =>
        this.#bus.send(STAGES[stage].queue, [{ body: probeBody(this.#id) }]).then(
          () => this.whereabouts.set(stage, { is: "waiting", isMoving: false }),
          (error: unknown) => this.whereabouts.set(stage, { is: "unsent", error: messageOf(error) }),
        ),
      ),
    );
  }

  /** The queues come first: a function answers before its message leaves, so one that is gone unanswered was dropped. */
  async look(inQueuesToo: boolean): Promise<void> {
    const awaited = this.#stages.filter(
      (stage) => !this.answers[stage] && this.whereabouts.get(stage)?.is === "waiting",
    );
    if (inQueuesToo)
      await Promise.all(awaited.map(async (stage) => this.whereabouts.set(stage, await this.#find(stage))));
    const { keyValues, blobs } = this.#ports;
    Object.assign(this.answers, (await keyValues.get<ProbeRow>(PROBES, this.#id))?.value.answers);
    for (const { name } of await blobs.list(`${PROBE_BLOBS}${this.#id}/`)) {
      const answerer = name.split("/").at(-1) as ProbedFunction | "open";
      if (answerer === "open" || this.answers[answerer]) continue;
      this.answers[answerer] = JSON.parse(String(await blobs.get(name))) as Answer;
    }
  }

  async #glimpse(source: QueueOrSubscription, furthest: number): Promise<Glimpse> {
    const messages: Glimpse["messages"] = [];
    for await (const message of this.#bus.peek(source)) {
      // A trickle's spare copy is not in line, and goes without this queue's function having run.
      if (message.state === "scheduled") continue;
      if (messages.push({ id: idOf(message), probe: probeIdOf(bodyOf(message)) }) === furthest) break;
    }
    return { messages, isWhole: messages.length < furthest };
  }

  async #find(stage: StageName): Promise<Whereabouts> {
    const { queue } = STAGES[stage];
    const hasProbe = ({ messages }: Glimpse): boolean => messages.some(({ probe }) => probe === this.#id);
    const line = await this.#glimpse({ queue }, FURTHEST);
    if (line.isWhole && !hasProbe(line))
      return { is: hasProbe(await this.#glimpse({ queue, dead: true }, Infinity)) ? "dead" : "gone" };
    // A function that waits out an outage sends the probe itself to the back, which is no progress.
    const first = line.messages.find(({ probe }) => !probe)?.id;
    // Nor is a message that arrives in an empty queue.
    const earlier = this.#firstInLine.get(stage) ?? first;
    this.#firstInLine.set(stage, earlier);
    return { is: "waiting", isMoving: first !== undefined && first !== earlier };
  }

  /** Also clears what is left of probes whose commands were killed. */
  async clear(): Promise<void> {
    const { keyValues, blobs, clock } = this.#ports;
    // Listed before the rows, since a probe that starts meanwhile writes its row first.
    const left = await blobs.list(PROBE_BLOBS);
    const open = new Set<string | undefined>();
    for (const { key, value } of await collect(keyValues.list<ProbeRow>(PROBES))) {
      if (key === this.#id || value.until < clock.now()) await keyValues.delete(PROBES, key);
      else open.add(key);
    }
    for (const { name } of left) if (!open.has(name.split("/")[1])) await blobs.delete(name);
    const unanswered = this.#stages.filter((stage) => !this.answers[stage]);
    // A probe that cannot be taken back does no harm: its function drops it.
    await Promise.allSettled(unanswered.map((stage) => this.#takeBack(stage, (probe) => !!probe && !open.has(probe))));
  }

  async #takeBack(stage: StageName, isOver: (probe: string | undefined) => boolean): Promise<void> {
    const { queue } = STAGES[stage];
    const remove = (source: QueueOrSubscription, messages: Glimpse["messages"]): Promise<void> =>
      this.#bus.remove(
        source,
        messages.map(({ id }) => id),
        async () => undefined,
      );
    const { messages: dead } = await this.#glimpse({ queue, dead: true }, Infinity);
    await remove(
      { queue, dead: true },
      dead.filter(({ probe }) => isOver(probe)),
    );
    // Only from the head of the queue, since reaching past a message would use up one of its deliveries.
    const { messages } = await this.#glimpse({ queue }, FURTHEST);
    const firstKept = messages.findIndex(({ probe }) => !isOver(probe));
    await remove({ queue }, firstKept < 0 ? messages : messages.slice(0, firstKept));
  }
}
