import type { Ports } from "../../ports/index.ts";
import { CLOCK_ERROR } from "../../util/durations.ts";
import { UsageError } from "../../util/errors.ts";
import { parseChoice } from "../parse.ts";
import { parseZone, type Zone } from "../periods.ts";
import { parseDuration, parseTime } from "../times.ts";
import { ceilTo, floorTo, INTERVALS, type Interval, LENGTHS, type Span, startOfPeriod } from "./intervals.ts";
import { newestMinute } from "./spans.ts";

/** A range as a URL gives it. `last` is a length of time that ends with the newest post. */
export interface RangeText {
  since?: string;
  until?: string;
  last?: string;
  interval?: string;
  tz?: string;
}

/** Rounding a later time up could give a five-digit year, which sorts before every other. */
export const LATEST = startOfPeriod("9999-12");

/** The end of the newest post's minute. A post dated in the future is passed over. */
export async function newestEnd(
  { board, clock }: Pick<Ports, "board" | "clock">,
  until = Infinity,
): Promise<number | undefined> {
  const minute = await newestMinute(board, Math.min(until, clock.now() + CLOCK_ERROR));
  return minute === undefined ? undefined : minute + LENGTHS.minute;
}

export async function resolveRange(ports: Pick<Ports, "board" | "clock">, text: RangeText): Promise<Partial<Span>> {
  if (text.last) {
    if (text.since || text.until) throw new UsageError("Give either last, or since and until.");
    const length = parseDuration(text.last, "last");
    const until = (await newestEnd(ports)) ?? ceilTo("minute", ports.clock.now());
    return { since: Math.max(until - length, startOfPeriod("0000")), until };
  }
  const [since, until] = (["since", "until"] as const).map((end) =>
    text[end] ? Math.min(Date.parse(parseTime(text[end], end)), LATEST) : undefined,
  );
  if ((since ?? -Infinity) >= (until ?? Infinity)) throw new UsageError("The range must end after it starts.");
  return { since, until };
}

/** The board's lists and places are kept by the minute. */
export const wholeMinutes = ({ since, until }: Partial<Span>): Partial<Span> => ({
  since: since && floorTo("minute", since),
  until: until && ceilTo("minute", until),
});

export const intervalOf = ({ interval }: RangeText): Interval | undefined =>
  interval ? parseChoice(interval, "interval", INTERVALS) : undefined;

export const zoneOf = ({ tz }: RangeText): Zone => parseZone(tz?.trim() || "UTC", "tz");
