import type { Signal } from "../../model/messages.ts";
import { ENTITY_NAMES, type EntityName } from "../../model/queues.ts";
import { decode, encode } from "../../model/wire.ts";
import { runEntity } from "../../pipeline/stages/run.ts";
import type { Entities } from "../../ports/entities.ts";
import { messageOf } from "../../util/errors.ts";
import type { Database } from "./database.ts";
import type { Addressed, Locked, Queues } from "./queues.ts";

const nameOf = (entity: EntityName, key: string): string => `${entity}/${key}`;

export function localEntities(database: Database, queues: Queues): Entities {
  return {
    async signal(signals) {
      queues.add(signals.map(({ entity, key, message }) => ({ queue: entity, entityKey: key, body: encode(message) })));
    },

    async waiting() {
      const counts = queues.counts().filter(({ queue }) => ENTITY_NAMES.some((entity) => entity === queue));
      return counts.reduce((sum, { messages }) => sum + messages, 0);
    },

    counterBacklogs: async () => [queues.signalsOf("counter")],

    async keys(entity, most) {
      const sql = "SELECT name FROM entities WHERE name > ? AND name < ? LIMIT ?";
      const found = database.all<{ name: string }>(sql, nameOf(entity, ""), nameOf(entity, "~"), most);
      return found.map(({ name }) => name.slice(nameOf(entity, "").length));
    },

    async remove(entity, keys) {
      database.transaction(() => {
        for (const key of keys) database.run("DELETE FROM entities WHERE name = ?", nameOf(entity, key));
      });
    },
  };
}

/** What an entity's waiting signals lead to, worked out but not yet saved. */
interface Turn {
  key: string;
  name: string;
  revision: number;
  state: string;
  signals: Locked[];
  send: Addressed[];
  /** The cause, for each signal whose step threw. */
  failures: Map<Locked, string>;
}

async function takeTurn(database: Database, entity: EntityName, key: string, signals: Locked[]): Promise<Turn> {
  const name = nameOf(entity, key);
  const old = database.get<{ revision: number; state: string }>(
    "SELECT revision, state FROM entities WHERE name = ?",
    name,
  );
  let state: unknown = (old && JSON.parse(old.state)) ?? undefined;
  const send: Addressed[] = [];
  const failures = new Map<Locked, string>();
  for (const signal of signals) {
    try {
      const result = await runEntity(state, { entity, key, message: decode(signal.body) } as Signal);
      state = result.state;
      for (const outgoing of result.send) send.push({ queue: outgoing.queue, body: encode(outgoing.message) });
    } catch (error) {
      failures.set(signal, messageOf(error));
    }
  }
  return { key, name, revision: old?.revision ?? 0, state: JSON.stringify(state ?? null), signals, send, failures };
}

function save(database: Database, queues: Queues, { name, revision, state, failures }: Turn): boolean {
  // An entity that has been removed meanwhile must not get its old state back.
  const update = "UPDATE entities SET revision = revision + 1, state = ? WHERE name = ? AND revision = ?";
  const { changes } =
    revision === 0
      ? database.run("INSERT OR IGNORE INTO entities VALUES (?, 1, ?)", name, state)
      : database.run(update, state, name, revision);
  if (changes === 0) return false;
  // A pure step would throw again, so there is no second try.
  for (const [signal, cause] of failures) queues.deadLetter(signal, cause);
  return true;
}

/** Gives the turns that were saved. */
function saveAll(database: Database, queues: Queues, turns: readonly Turn[]): Turn[] {
  return database.transaction(() => {
    const saved = turns.filter((turn) => save(database, queues, turn));
    const done = saved.flatMap(({ signals, failures }) => signals.filter((signal) => !failures.has(signal)));
    queues.remove(...done.map(({ id }) => id));
    queues.add(saved.flatMap(({ send }) => send));
    return saved;
  });
}

/**
 * Runs signals. An entity's new state, its sends and the removal of its signals are one transaction.
 * Steps run outside the write lock, and again if another worker has changed the entity meanwhile.
 */
export async function runSignals(
  database: Database,
  queues: Queues,
  entity: EntityName,
  signals: readonly Locked[],
): Promise<void> {
  const pending = new Map<string, Locked[]>();
  for (const signal of signals) {
    const key = signal.entityKey as string;
    pending.set(key, [...(pending.get(key) ?? []), signal]);
  }
  while (pending.size > 0) {
    const turns: Turn[] = [];
    for (const [key, own] of pending) turns.push(await takeTurn(database, entity, key, own));
    for (const { key } of saveAll(database, queues, turns)) pending.delete(key);
  }
}
