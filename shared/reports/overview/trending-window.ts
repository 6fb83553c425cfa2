import type { Ports } from "../../ports/index.ts";
import { DAY, HOUR } from "../../util/durations.ts";
import { periodAt, type Zone } from "../periods.ts";
import type { Span } from "./intervals.ts";
import { newestEnd } from "./range.ts";
import { oldestMinute } from "./spans.ts";

const WINDOWS = [HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 3 * DAY, 7 * DAY, 14 * DAY, 30 * DAY, 90 * DAY, 365 * DAY];

/** The end of a range that counts as "now" in it: about the last quarter of the time that its posts span, and at least an hour. */
export async function trendingWindow(
  ports: Pick<Ports, "board" | "clock">,
  { since: first = -Infinity, until: last = Infinity }: Partial<Span>,
  zone: Zone,
): Promise<Span | undefined> {
  const [oldest, newest] = await Promise.all([oldestMinute(ports.board, first), newestEnd(ports, last)]);
  if (oldest === undefined || newest === undefined || oldest >= newest) return undefined;
  const quarter = (newest - oldest) / 4;
  const length = WINDOWS.find((each) => each >= 0.9 * quarter) ?? Math.ceil(quarter / DAY) * DAY;
  // A window of days is of whole days. Aiming at noon finds the first one whatever the clocks have done since.
  const until = length < DAY ? newest : periodAt("day", newest - 1, zone).until;
  const since = length < DAY ? until - length : periodAt("day", until - length + DAY / 2, zone).since;
  return { since: Math.max(since, first), until: Math.min(until, last) };
}
