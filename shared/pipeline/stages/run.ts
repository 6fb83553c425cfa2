import type { Outgoing, Signal } from "../../model/messages.ts";
import type { QueueName } from "../../model/queues.ts";
import { decode } from "../../model/wire.ts";
import { type BoardStores, batchingWrites } from "../../ports/board.ts";
import type { Entity } from "../../ports/entities.ts";
import type { Ports } from "../../ports/index.ts";
import { metered } from "../activity.ts";
import { ENTITIES, type Handler, STAGES, type StageInput, type StageName } from "../topology.ts";

const handlers = new Map<StageName, Promise<unknown>>();

function handlerOf(name: StageName): Promise<Handler<QueueName>> {
  if (!handlers.has(name)) handlers.set(name, STAGES[name].load());
  return handlers.get(name) as Promise<Handler<QueueName>>;
}

/** Runs a stage on what its queue delivered: many bodies for `archive` and `publish`, one for any other. They may leave the queue once it resolves. */
export async function runStage(name: StageName, bodies: readonly Uint8Array[], ports: Ports): Promise<void> {
  const handle = await handlerOf(name);
  await metered(name, bodies.length, ports, async () => {
    if (name === "archive") return handle(bodies, ports);
    const each = async (stores: BoardStores): Promise<void> => {
      const own = { ...ports, ...stores };
      for (const body of bodies) await handle(decode(body), own);
    };
    return name === "publish" && bodies.length > 1 ? batchingWrites(ports, each) : each(ports);
  });
}

/** Runs a stage on a message that is still an object in memory. */
export async function runStageOn(name: StageName, message: unknown, ports: Ports): Promise<void> {
  const handle = await handlerOf(name);
  await metered(name, 1, ports, () => handle(message as StageInput<QueueName>, ports));
}

/** Gives an entity's next state, and what it sends. The caller keeps the state and does the sending. */
export async function runEntity(
  state: unknown,
  { entity, key, message }: Signal,
): Promise<{ state: unknown; send: Outgoing[] }> {
  return ((await ENTITIES[entity]()) as Entity<unknown, unknown>)(state, message, key);
}
