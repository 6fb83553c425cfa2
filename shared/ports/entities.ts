import type { Outgoing, Signal } from "../model/messages.ts";
import type { EntityName } from "../model/queues.ts";

/** A pure step of a durable entity. State and messages are plain JSON, and the step changes neither argument. */
export type Entity<State, Message> = (
  state: State | undefined,
  message: Message,
  key: string,
) => { state: State; send: Outgoing[] };

/** An entity runs one step at a time, and what a step sends is never lost. Keys are hex or digits. */
export interface Entities {
  /** Resolves once the signals are durable, before they have run. */
  signal(signals: readonly Signal[]): Promise<void>;
  /**
   * Signals whose step has not yet been saved, or whose sends have not yet gone. It may be too high, but never too low,
   * and includes those that a dead instance still holds. Azure cannot tell whose they are, so it is one total.
   */
  waiting(): Promise<number>;
  /** For each queue that Counters' signals wait in, at least how many are there, dead letters included. None changes queue. */
  counterBacklogs(): Promise<number[]>;
  /** The keys of up to `most` entities that have a state. A command on Azure has no right to list them. */
  keys?(entity: EntityName, most: number): Promise<string[]>;
  /** Deletes these entities and all that is stored for them. One that is signalled again starts afresh. */
  remove(entity: EntityName, keys: readonly string[]): Promise<void>;
}

/** The half of the port that differs between a command and a function. */
export type Signaller = Pick<Entities, "signal">;
