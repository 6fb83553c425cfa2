import type { Horizon } from "../../model/eras.ts";
import type { KeyValue, KeyValueStore } from "../../ports/key-values.ts";

export const ERAS = ["state", "eras"] as const;

/** A horizon only moves forward, and what is behind it stays behind it. */
export interface Eras {
  /** The era that new work joins. */
  current: number;
  /** The store stage has finished all work behind this horizon. */
  stored?: Horizon;
  /** The Counters have also run all signals of the work behind this one, so whatever comes from there is a repeat. */
  settled?: Horizon;
  /** While `settled` lags: the signals' queues that have been seen empty since `stored` was moved. */
  seenEmpty?: number[];
}

export const FIRST_ERA: Eras = { current: 0 };

export const readEras = async (keyValues: KeyValueStore): Promise<Eras> =>
  (await keyValues.get<Eras>(...ERAS))?.value ?? FIRST_ERA;

/** Holds a row for each message whose storing has begun and not ended, under the message's hash. */
export const TICKETS = "tickets";

export interface Ticket {
  era: number;
  at: number;
}

export const listTickets = (keyValues: KeyValueStore): AsyncIterable<KeyValue<Ticket>> => keyValues.list(TICKETS);

/** Holds the keys of Counters that remember many batches, each with the era by which they did. */
export const BUSY_COUNTERS = "busy-counters";

/** A Counter is noted as busy each time that it has added this many batches. A file's shards have fewer, and cost no signal. */
export const BUSY_BATCHES = 32;
