import { CLOCK_ERROR, MINUTE } from "../../util/durations.ts";
import type { Resync } from "./bluesky-resyncs.ts";

/** How far a Jetstream subscription has been read. */
export interface Position {
  /** Every event up to this time was received. Any server can resume from it. */
  time: number;
  /** No event marks `time`: it comes from this machine's clock, at the start or during a lull. */
  isEstimate?: boolean;
  /** The second wire format's exact cursor, which means something only to the host that gave it. */
  seq?: number;
  host: string;
  resyncs?: Resync[];
}

/** Events are not in strict order of time, and servers' clocks differ, so a stream is resumed this much early. */
export const OVERLAP = 2000;
/** The same for an estimate, since this machine's clock may be further from the server's. */
const ESTIMATE_OVERLAP = MINUTE;
/** A pause between events counts as a lull once it has lasted this long. */
const LULL = 10_000;
/** A silent server may still be searching its past. It is assumed to do that at least this many times as fast as real time. */
const SLOWEST_REPLAY = 2;

/** The cursor of time to resume from, in microseconds. Nothing can have been read beyond `heardAt`. */
export const timeCursor = ({ time, isEstimate }: Position, heardAt = Infinity): number =>
  Math.floor(Math.min(time, heardAt) - (isEstimate ? ESTIMATE_OVERLAP : OVERLAP)) * 1000;

const median = (...three: [number, number, number]): number => three.sort((a, b) => a - b)[1];

/** Moves a position along one connection, so that a wrongly dated event cannot make it skip events that are yet to come. */
export class Progress {
  position: Position;
  private previousEvent: number | undefined;
  private idle = 0;

  constructor(position: Position) {
    this.position = position;
  }

  /** A small step is taken at once. A leap, in either direction, waits for the next event to confirm it. */
  event(at: number, now: number, exact: Pick<Position, "seq" | "host">): void {
    this.position = { ...this.position, ...exact };
    if (at > now + CLOCK_ERROR) return;
    const { time, isEstimate } = this.position;
    const confirmed = median(time, this.previousEvent ?? time, at);
    if (isEstimate && at <= time + OVERLAP) this.moveTo(at);
    else if (Math.abs(at - time) <= OVERLAP) this.moveTo(Math.max(at, time));
    else if (confirmed !== time) this.moveTo(confirmed);
    this.previousEvent = at;
    this.idle = 0;
  }

  /** The server showed that it is alive, and had nothing to send for `waited` milliseconds. */
  quiet(waited: number, now: number): void {
    this.idle += waited;
    if (this.idle < LULL) return;
    const reached = Math.max(this.position.time, this.previousEvent ?? 0) + SLOWEST_REPLAY * this.idle;
    this.position = { ...this.position, time: Math.min(reached, now), isEstimate: true };
    this.idle = 0;
  }

  private moveTo(time: number): void {
    this.position = { ...this.position, time, isEstimate: undefined };
  }
}
