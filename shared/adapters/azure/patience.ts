// How long work may sit still on a healthy deployment. The function app cannot be seen from outside, only its queues.
import { LOCK_SECONDS, type QueueName } from "../../model/queues.ts";
import type { Backlog } from "../../pipeline/backlog.ts";
import { plural } from "../../util/numbers.ts";

/** Each function scales to zero by itself, and may take this long to pick up its next message. */
export const WAKE_SECONDS = 120;

/** What an instance held when it died comes back only after this: a message's lock, or a signal's invisibility. */
export const HIDDEN_SECONDS = LOCK_SECONDS;

/** A woken function must still load its models and finish a message. */
const FIRST_RUN_SECONDS = 60;

/** In milliseconds: the longest wait for a function that was asleep, and for work that a dead instance held first. */
export const PATIENCE = {
  asleep: (WAKE_SECONDS + FIRST_RUN_SECONDS) * 1000,
  hidden: (HIDDEN_SECONDS + WAKE_SECONDS + FIRST_RUN_SECONDS) * 1000,
} as const;

/** Where work waits. All entities share the task hub's queues. */
export type Place = QueueName | "entities";

export const countsOf = ({ depths, signals }: Backlog): Map<Place, number> =>
  new Map<Place, number>([...depths.map(({ queue, waiting }) => [queue, waiting] as const), ["entities", signals]]);

export const describeWaiting = (place: Place, count: number): string =>
  place === "entities"
    ? `${plural(count, "signal")} for the Joins and Counters`
    : `${plural(count, "message")} in [${place}]`;

export const describeStall = (place: Place, count: number, milliseconds: number): string =>
  `Nothing has moved for ${Math.floor(milliseconds / 60_000)} minutes: ${describeWaiting(place, count)}. ` +
  'The work stays queued. "tattletale doctor" finds the cause.';
