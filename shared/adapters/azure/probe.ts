// What `doctor` and the functions agree on. A probe is one message with no post in it. Each function that gets it tries
// what it needs, hands it on as it would a batch, and writes its answer into the probe's row, which `doctor` deletes.
import type { EntityName } from "../../model/queues.ts";
import { FORMAT } from "../../operations/migrations.ts";
import type { TIMERS } from "../../operations/timers.ts";
import type { StageName } from "../../pipeline/topology.ts";
import { programVersion } from "../../util/program-version.ts";

export type ProbedFunction = StageName | EntityName;
export type TimerName = keyof typeof TIMERS;

/** In the order of the flow. */
export const NEXT: Record<ProbedFunction, readonly ProbedFunction[]> = {
  archive: ["language"],
  language: ["sentiment", "geocode"],
  sentiment: ["merge"],
  geocode: ["merge"],
  merge: ["join"],
  join: ["profanity"],
  profanity: ["store"],
  store: ["counter"],
  counter: ["publish"],
  publish: [],
};

/**
 * A probe is written as 0.1.0's ticket for a large body, whose blob never exists. That version knows no probe, and
 * drops such a ticket from any queue without a trace. Anything else would become a rejected record or a dead letter.
 */
const PREFIX = "tattletale-body/1 messages/probe/";
const ID_LENGTH = 36;

export const probeBody = (id: string): Buffer => Buffer.from(PREFIX + id);

export function probeIdOf(body: Uint8Array): string | undefined {
  if (body.length !== PREFIX.length + ID_LENGTH) return undefined;
  const text = Buffer.from(body).toString();
  return text.startsWith(PREFIX) && /^[0-9a-f-]+$/.test(text.slice(PREFIX.length))
    ? text.slice(PREFIX.length)
    : undefined;
}

/** The operation that takes a probe to an entity, and that entity's key. It keeps no state. */
export const PROBE_OPERATION = "probe";

export interface AppVersion {
  version: string;
  build: string;
  format: number;
}

export const thisVersion = (): AppVersion => ({ ...programVersion(), format: FORMAT });

export interface Answer {
  app: AppVersion;
  /** Each thing that the function tried, and its error if it failed. */
  tried: { part: string; error?: string }[];
}

export const PROBES = "probes";

/** A probe is answered only while its row exists, so one that comes late leaves nothing. */
export interface ProbeRow {
  /** After this time, its command is taken for dead. */
  until: number;
  answers: Partial<Record<ProbedFunction, Answer>>;
}

/** A function that cannot use the table answers in a blob of its name here, as long as the blob `open` exists. */
export const PROBE_BLOBS = "probes/";
export const probeBlobOf = (id: string, name: ProbedFunction | "open"): string => `${PROBE_BLOBS}${id}/${name}`;

/** No message can reach a timer, so each keeps a row here about its latest run. */
export const HEARTBEATS = "timers";

export interface Heartbeat {
  app: AppVersion;
  at: number;
  isRunning?: true;
  error?: string;
}
