import { LOCK_SECONDS, MAX_DELIVERIES } from "../../../shared/model/queues.ts";

export const DEAD = "/$deadletterqueue";

/** Service Bus's rules for queues, locks, dead letters and topics, without the protocol. Paths are in lower case. */
export class Broker {
  /** Messages sent to, handed out by and settled with the broker, and the requests that read it. */
  counts = { sent: 0, received: 0, completed: 0, abandoned: 0, deadLettered: 0, peeks: 0, depthReads: 0 };
  /** Called with a path when a message there may have become free. */
  onFree = (_path) => undefined;
  queueNames = [];
  /** Is added to each count of scheduled messages, which on the real service can drift below zero. */
  scheduledDrift = 0;
  #entities = new Map();
  #topics = new Map();
  #sequence = 0;

  addQueue(name) {
    this.queueNames.push(name);
    this.#add(name, MAX_DELIVERIES);
  }

  /** Each subscription takes the messages whose subject is its name. */
  addTopic({ name, subscriptions, maxDeliveryCount }) {
    this.#topics.set(name, subscriptions);
    for (const subscription of subscriptions) this.#add(`${name}/subscriptions/${subscription}`, maxDeliveryCount);
  }

  #add(path, maxDeliveries) {
    this.#entities.set(path, { entries: new Set(), maxDeliveries });
    this.#entities.set(path + DEAD, { entries: new Set(), maxDeliveries: Number.POSITIVE_INFINITY });
  }

  has(path) {
    return this.#entities.has(path) || this.#topics.has(path);
  }

  entries(path) {
    return [...this.#entities.get(path).entries].sort((a, b) => a.sequence - b.sequence);
  }

  depth(path) {
    return this.#entities.get(path).entries.size;
  }

  send(target, message) {
    this.counts.sent++;
    const path = this.#topics.has(target) ? `${target}/subscriptions/${message.subject}` : target;
    const dueAt = Number(message.message_annotations?.["x-opt-scheduled-enqueue-time"] ?? 0);
    const entry = { path, message, sequence: ++this.#sequence, deliveries: 0, dueAt };
    this.#entities.get(path)?.entries.add(entry);
    if (dueAt > Date.now()) setTimeout(() => this.onFree(path), dueAt - Date.now() + 5).unref();
    this.onFree(path);
    return entry.sequence;
  }

  /** Removes a scheduled message, and says whether it was still to come. */
  cancel(path, sequence) {
    const entry = this.entries(path).find((entry) => entry.sequence === sequence && entry.dueAt > Date.now());
    return this.#entities.get(path).entries.delete(entry);
  }

  /** As if the time of every scheduled message had come. */
  releaseScheduled() {
    for (const [path, { entries }] of this.#entities) {
      for (const entry of entries) entry.dueAt = 0;
      this.onFree(path);
    }
  }

  /** Locks the first free message, if there is one. */
  lock(path) {
    for (const entry of this.#entities.get(path).entries) {
      if (entry.lock || entry.dueAt > Date.now()) continue;
      this.counts.received++;
      entry.lock = { entry, until: Date.now() + LOCK_SECONDS * 1000 };
      return entry.lock;
    }
  }

  /** Says whether the lock still held. */
  settle(lock, outcome, properties) {
    const { entry } = lock;
    if (entry.lock !== lock) return false;
    this.counts[outcome]++;
    entry.message.application_properties = { ...entry.message.application_properties, ...properties };
    if (outcome === "completed") this.#entities.get(entry.path).entries.delete(entry);
    else if (outcome === "deadLettered") this.#bury(entry);
    else this.#release(entry);
    entry.lock = undefined;
    this.onFree(entry.path);
    return true;
  }

  /** As if five minutes had passed. */
  expireLocks() {
    for (const path of this.#entities.keys()) {
      for (const entry of this.entries(path).filter(({ lock }) => lock)) {
        entry.lock = undefined;
        this.#release(entry);
        this.onFree(entry.path);
      }
    }
  }

  clear() {
    this.scheduledDrift = 0;
    for (const { entries } of this.#entities.values()) {
      for (const entry of entries) entry.lock = undefined;
      entries.clear();
    }
  }

  #release(entry) {
    if (++entry.deliveries < this.#entities.get(entry.path).maxDeliveries) return;
    entry.message.application_properties = {
      ...entry.message.application_properties,
      DeadLetterReason: "MaxDeliveryCountExceeded",
      DeadLetterErrorDescription: `Message could not be consumed after ${entry.deliveries} delivery attempts.`,
    };
    this.#bury(entry);
  }

  #bury(entry) {
    this.#entities.get(entry.path).entries.delete(entry);
    entry.path += DEAD;
    this.#entities.get(entry.path).entries.add(entry);
  }
}
