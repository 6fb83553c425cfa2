import { randomUUID } from "node:crypto";
import { threadId } from "node:worker_threads";
import { type EntityName, LOCK_SECONDS, MAX_DELIVERIES, type QueueName } from "../../model/queues.ts";
import { encodeSignal, signalHeadOf } from "../../model/wire.ts";
import type { Clock } from "../../ports/clock.ts";
import { isAlive } from "../../util/processes.ts";
import type { Database } from "./database.ts";

/** Each entity's signals wait in a queue of their own, beside the bus's. */
export type LocalQueue = QueueName | EntityName;

export interface Locked {
  id: number;
  queue: LocalQueue;
  entityKey: string | null;
  deliveries: number;
  /** No worker has had it before, not even one whose delivery was not counted. */
  isUntried: boolean;
  body: Uint8Array;
}

export interface Addressed {
  queue: LocalQueue;
  entityKey?: string;
  body: Uint8Array;
}

/** A process, or one thread of it. */
export interface Holder {
  pid: number;
  thread?: number;
}

type Row = Omit<Locked, "body" | "isUntried">;

const COLUMNS = "id, queue, entity_key AS entityKey";
const READY = "dead = 0 AND queue = ? AND (locked_until <= ? OR kept_by = ?) AND (crashes > 0) = ?";
// A lock that ran out may have passed to another worker, whose delivery this one must not settle.
const STILL_HELD = "id = ? AND deliveries = ? AND holder IS NOT NULL";
const HELD_BY = "dead = 0 AND holder = ? AND thread IS coalesce(?, thread)";
/** Takes a JSON array. */
const ID_IN = "id IN (SELECT value FROM json_each(?))";
const UNLOCK = "holder = NULL, locked_until = 0";

/** A message with this many crashes against it becomes a dead letter. */
export const MAX_CRASHES = 10;
/** An isolated process that dies while its parent lives was almost surely killed by its message, so twice is enough. */
export const WEIGHT_OF_ISOLATED_CRASH = MAX_CRASHES / 2;

/** How long a message is reserved for the bulk thread that sent it, and how much of such bodies the thread keeps. */
const RESERVED = { milliseconds: 500, bodies: 2500, bytes: 32 * 1024 * 1024 };

/**
 * Durable queues in SQLite, with locks, redelivery, a delivery limit and dead letters.
 * A message whose holder died is a suspect, which only an isolated process is given (see `supervisor.ts`).
 */
export class Queues {
  readonly #database: Database;
  readonly #clock: Clock;
  readonly #id: string = randomUUID();
  readonly #sentBodies = new Map<number, Uint8Array>();
  /**
   * A `bulk` thread has the first pick of what it sends, because it still has those messages parsed.
   * An `isolated` process takes only suspects, one at a time.
   */
  mode: "plain" | "bulk" | "isolated" = "plain";
  /** Called after this thread has added messages, so that its worker need not wait for its next poll. */
  onAdded?: () => void;

  constructor(database: Database, clock: Clock) {
    this.#database = database;
    this.#clock = clock;
  }

  add(messages: readonly Addressed[]): void {
    if (messages.length === 0) return;
    const isReserved = this.mode === "bulk";
    const sent = this.#sentBodies;
    if (sent.size > 0) this.#dropTakenBodies();
    let room = RESERVED.bytes;
    for (const body of sent.values()) room -= body.length;
    const [keptBy, lockedUntil] = isReserved ? [this.#id, this.#clock.now() + RESERVED.milliseconds] : [null, 0];
    this.#database.transaction(() => {
      for (const { queue, entityKey = null, body } of messages) {
        const insert = "INSERT INTO messages (queue, entity_key, kept_by, locked_until) VALUES (?, ?, ?, ?)";
        const id = Number(this.#database.run(insert, queue, entityKey, keptBy, lockedUntil).lastInsertRowid);
        this.#database.run("INSERT INTO bodies VALUES (?, ?)", id, body);
        room -= body.length;
        if (isReserved && room >= 0 && sent.size < RESERVED.bodies) sent.set(id, body);
        // A transaction that was undone may have left another body under this id.
        else sent.delete(id);
      }
    });
    this.onAdded?.();
  }

  /** A body that another thread has taken would otherwise stay for good, with its parsed posts. */
  #dropTakenBodies(): void {
    const taken = this.#database.all<{ id: number }>(
      `SELECT sent.value AS id FROM json_each(?) AS sent
       WHERE NOT EXISTS (SELECT 1 FROM messages WHERE messages.id = sent.value AND kept_by IS NOT NULL)`,
      JSON.stringify([...this.#sentBodies.keys()]),
    );
    for (const { id } of taken) this.#sentBodies.delete(id);
  }

  /** The values that `READY` takes. */
  #ready(queue: LocalQueue): unknown[] {
    return [queue, this.#clock.now(), this.#id, Number(this.mode === "isolated")];
  }

  #exists(condition: string, ...values: unknown[]): boolean {
    return this.#database.get(`SELECT 1 FROM messages WHERE ${condition} LIMIT 1`, ...values) !== undefined;
  }

  hasSuspects(): boolean {
    return this.#exists("dead = 0 AND crashes > 0 AND locked_until <= ?", this.#clock.now());
  }

  hasWaitingUpTo(queue: LocalQueue, id: number): boolean {
    return this.#exists("dead = 0 AND queue = ? AND id <= ?", queue, id);
  }

  /** How many signals the entity has yet to run. A dead one lies in `[merge]`, and passes through it when retried. */
  signalsOf(entity: EntityName): number {
    const head = signalHeadOf(entity);
    const sql = `
      SELECT count(*) AS signals FROM messages
      WHERE queue = ? OR (queue = 'merge' AND ? = (SELECT CAST(substr(body, 1, ?) AS TEXT) FROM bodies WHERE id = messages.id))`;
    return this.#database.get<{ signals: number }>(sql, entity, head, head.length)?.signals ?? 0;
  }

  newestId(): number {
    return this.#database.get<{ id: number | null }>("SELECT max(id) AS id FROM messages")?.id ?? 0;
  }

  lock(queue: LocalQueue, max: number): Locked[] {
    // An idle worker polls, and should not take the write lock to find nothing.
    if (!this.#exists(READY, ...this.#ready(queue))) return [];
    const database = this.#database;
    const locked = database.transaction(() => {
      const ready = database.all<Row & { sender: string | null; tried: number }>(
        `SELECT ${COLUMNS}, deliveries + 1 AS deliveries, kept_by AS sender, tried
         FROM messages WHERE ${READY} ORDER BY id LIMIT ?`,
        ...[...this.#ready(queue), this.mode === "isolated" ? 1 : max],
      );
      const spent = ready.filter(({ deliveries }) => deliveries > MAX_DELIVERIES);
      for (const message of spent) this.deadLetter(message, "Its lock ran out at every delivery.");
      const taken = ready.filter((message) => !spent.includes(message));
      database.run(
        `UPDATE messages SET deliveries = deliveries + 1, tried = 1, holder = ?, thread = ?, locked_until = ?, kept_by = NULL
         WHERE ${ID_IN}`,
        ...[process.pid, threadId, this.#lockEnd(), JSON.stringify(taken.map(({ id }) => id))],
      );
      return taken;
    });
    // Read after the write lock is given back, since a body can be large.
    return locked.flatMap(({ id, entityKey, deliveries, sender, tried }) => {
      const body = (sender === this.#id && this.#sentBodies.get(id)) || this.#bodyOf(id);
      this.#sentBodies.delete(id);
      return body ? [{ id, queue, entityKey, deliveries, isUntried: !tried, body }] : [];
    });
  }

  #bodyOf(id: number): Buffer | undefined {
    return this.#database.get<{ body: Buffer }>("SELECT body FROM bodies WHERE id = ?", id)?.body;
  }

  #lockEnd(): number {
    return this.#clock.now() + LOCK_SECONDS * 1000;
  }

  renewLocksOf({ pid, thread }: Holder): void {
    const holder = [pid, thread ?? null];
    if (this.#exists(HELD_BY, ...holder))
      this.#database.run(`UPDATE messages SET locked_until = ? WHERE ${HELD_BY}`, this.#lockEnd(), ...holder);
  }

  remove(...ids: number[]): void {
    this.#database.transaction(() => {
      this.#database.run(`DELETE FROM bodies WHERE ${ID_IN}`, JSON.stringify(ids));
      this.#database.run(`DELETE FROM messages WHERE ${ID_IN}`, JSON.stringify(ids));
    });
  }

  fail({ id, deliveries }: Locked, cause: string): void {
    this.#database.run(
      `UPDATE messages SET dead = ?, cause = ?, ${UNLOCK} WHERE ${STILL_HELD}`,
      ...[Number(deliveries >= MAX_DELIVERIES), cause, id, deliveries],
    );
  }

  /** An entity has no dead letters, so its signal joins those of `[merge]`, whose stage passes a retried one on. */
  deadLetter({ id, queue, entityKey }: Omit<Row, "deliveries">, cause: string): void {
    this.#database.transaction(() => {
      const signal = entityKey === null ? undefined : this.#bodyOf(id);
      if (signal) this.#replaceBody(id, encodeSignal(queue, entityKey as string, signal));
      this.#database.run(
        `UPDATE messages SET dead = 1, cause = ?, queue = ?, entity_key = NULL, ${UNLOCK} WHERE id = ?`,
        ...[cause, signal ? "merge" : queue, id],
      );
    });
  }

  #replaceBody(id: number, body: Uint8Array): void {
    this.#database.run("UPDATE bodies SET body = ? WHERE id = ?", body, id);
  }

  /** Returns a dead letter to its queue with a fresh count. One that has crashed a worker is still a suspect. */
  retry(id: number, body: Uint8Array): void {
    this.#database.transaction(() => {
      const { changes } = this.#database.run(
        "UPDATE messages SET dead = 0, deliveries = 0, crashes = min(crashes, 1), cause = NULL WHERE id = ? AND dead = 1",
        id,
      );
      if (changes > 0) this.#replaceBody(id, body);
    });
  }

  /** Hands a message back without counting the delivery: it was not at fault. */
  release({ id, deliveries }: Locked): void {
    this.#database.run(
      `UPDATE messages SET deliveries = deliveries - 1, ${UNLOCK} WHERE ${STILL_HELD}`,
      id,
      deliveries,
    );
  }

  /**
   * Takes back what a dead holder had, and says whether it had anything. Each message has `crashes` counted against it
   * in place of its delivery.
   */
  takeBack({ pid, thread }: Holder, crashes = 1, cause = "Its process was killed at every try."): boolean {
    return this.#database.transaction(() => {
      const held = this.#database.all<Row & { crashes: number }>(
        `UPDATE messages SET deliveries = deliveries - 1, crashes = crashes + ?, ${UNLOCK} WHERE ${HELD_BY}
         RETURNING ${COLUMNS}, crashes`,
        ...[crashes, pid, thread ?? null],
      );
      for (const message of held) if (message.crashes >= MAX_CRASHES) this.deadLetter(message, cause);
      return held.length > 0;
    });
  }

  takeBackFromDeadProcesses(): void {
    const holders = this.#database.all<Holder>(
      "SELECT DISTINCT holder AS pid FROM messages WHERE dead = 0 AND holder IS NOT NULL",
    );
    for (const holder of holders) if (!isAlive(holder.pid)) this.takeBack(holder);
  }

  counts(): { queue: LocalQueue; dead: 0 | 1; messages: number }[] {
    return this.#database.all("SELECT queue, dead, count(*) AS messages FROM messages GROUP BY dead, queue");
  }

  *dead(queue: QueueName): Iterable<{ id: number; cause: string; body: Buffer }> {
    const sql =
      "SELECT id, cause, body FROM messages JOIN bodies USING (id) WHERE dead = 1 AND queue = ? AND id > ? ORDER BY id";
    for (const page of this.#database.pages<{ id: number; cause: string; body: Buffer }>(
      sql,
      (last) => [queue, last?.id ?? 0],
      20,
    ))
      yield* page;
  }
}
