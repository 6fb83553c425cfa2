import type { Source } from "../../model/sources.ts";
import type { Clock } from "../../ports/clock.ts";
import type { PaidService } from "../../storage/bookkeeping/caps.ts";

/** What `stream` was told about a source. */
export interface SourceOptions {
  url?: string;
  /** The phrases of `--track`. */
  track: readonly string[];
  /** Milliseconds without a sign of life after which a connection counts as dead. */
  silence: number;
  once?: boolean;
  /** The server that Bluesky's handles are looked up at, or `none`. */
  profiles?: string;
  /** What X is to send with each post, and may bill for. */
  expand?: readonly string[];
  /** MySQL's table and growing column, and the `--map` that its rows will be read with. */
  table?: string;
  key?: string;
  map?: Record<string, string>;
  env: NodeJS.ProcessEnv;
}

/** A source's view of the run that follows it. `Position` is whatever it needs to resume, as JSON. */
export interface Session<Position> {
  readonly position: Position | undefined;
  /** The last moment at which the source was known to be delivering, in this run or an earlier one. */
  readonly heardAt: number | undefined;
  readonly clock: Clock;
  /** `position` is saved only once these records and all before them are archived. Waits while the pipeline is behind. */
  take(records: readonly string[], position?: Position): Promise<void>;
  /** Takes records that cost `units` of the source's `paidService`. Then it throws `CapError` if the month's cap is reached. */
  takeBilled(records: readonly string[], units: number): Promise<void>;
  /** Whether the post store knows this key. A post that is still in the pipeline is not yet there. */
  holds(key: string): Promise<boolean>;
  /** The time of a platform's newest stored post, passing over those dated in the future. It reads the whole lake. */
  newestPostAt(source: Source): Promise<number | undefined>;
  /** Says that a connection is open, and perhaps what it will do. */
  connected(detail?: string): void;
  heard(): void;
  gap(from: number, to: number, cause: string): Promise<void>;
  withheld(count: number): Promise<void>;
  say(message: string): void;
}

export interface LiveSource<Position> {
  /** Shown in messages and gaps, and kept as its records' origin, so it holds no key. */
  name: string;
  /** Runs with the same identity share a cursor. */
  identity: string;
  /** What must never be shown, even where a server sends it back. */
  secret?: string;
  /** The cap that its records count against. A run does not start once that is reached. */
  paidService?: PaidService;
  /** Reads one connection. It returns when a single pass is done; an `InputError` ends the run, and any other error is retried. */
  read(session: Session<Position>, signal: AbortSignal): Promise<void>;
  /** Work that goes on beside `read`, across its connections, until `signal` aborts. */
  alongside?(session: Session<Position>, signal: AbortSignal): Promise<void>;
  /** Milliseconds to wait after the nth failure in a row, where the service has rules of its own. */
  backOff?(error: unknown, failures: number, now: number): number;
}

export class Silence extends Error {}

export const silent = (milliseconds: number): Error => new Silence(`nothing came for ${milliseconds / 1000} s`);
