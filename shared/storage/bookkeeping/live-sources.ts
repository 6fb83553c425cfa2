// Each running `stream` keeps a row here, so that a dashboard in another process or on Azure can tell how it is doing.
import type { KeyValueStore } from "../../ports/key-values.ts";
import { digest } from "../../util/digest.ts";
import { HOUR } from "../../util/durations.ts";
import { collect } from "../../util/iterables.ts";

const SOURCES = "sources";

/** A running stream writes its row at least this often. */
export const HEARTBEAT = 3000;
/** A row that is older than this belongs to a process that was killed, hangs, or cannot reach the collection. */
const MISSING_AFTER = 5 * HEARTBEAT;
const ENDED_KEPT = 24 * HOUR;

/** `holding` is connected, but unable to archive. `failed` has given up. `missing` is never stored: see `readSources`. */
export type Connection = "connecting" | "connected" | "holding" | "retrying" | "stopped" | "failed" | "missing";

/** Times are in milliseconds since 1970. */
export interface SourceState {
  version: 1;
  name: string;
  /** The phrases of `--track`. With none, it takes all that the source sends. */
  track: readonly string[];
  languages: readonly string[] | "all";
  connection: Connection;
  /** When `connection` took this value. */
  since: number;
  cause?: string;
  retryAt?: number;
  /** The source's last sign of life. */
  heardAt?: number;
  /** Archived by this run. */
  records: number;
  startedAt: number;
  savedAt: number;
}

export const saveSource = (keyValues: KeyValueStore, state: SourceState): Promise<void> =>
  keyValues.put(SOURCES, `${state.startedAt}_${digest(JSON.stringify([state.name, state.track]))}`, state);

const hasEnded = ({ connection }: SourceState): boolean => ["stopped", "failed", "missing"].includes(connection);

function asOf(now: number, state: SourceState): SourceState {
  if (hasEnded(state) || now - state.savedAt <= MISSING_AFTER) return state;
  return { ...state, connection: "missing", since: state.savedAt, cause: undefined, retryAt: undefined };
}

/** The running streams, and of those that ended in the last day, each that has not been started again. */
export async function readSources(keyValues: KeyValueStore, now: number): Promise<SourceState[]> {
  const rows = await collect(keyValues.list<SourceState>(SOURCES));
  const states = rows.flatMap(({ value }) => (value.version === 1 ? asOf(now, value) : []));
  const isReplaced = ({ name, savedAt }: SourceState): boolean =>
    states.some((other) => other.name === name && other.startedAt > savedAt);
  return states.filter((state) => !hasEnded(state) || (now - state.savedAt < ENDED_KEPT && !isReplaced(state)));
}

export async function pruneSources(keyValues: KeyValueStore, now: number): Promise<void> {
  for await (const { key, value, etag } of keyValues.list<SourceState>(SOURCES))
    if (now - value.savedAt >= ENDED_KEPT) await keyValues.delete(SOURCES, key, etag);
}
