import { DAY, HOUR, MINUTE } from "../util/durations.ts";
import { endOf, floorTo, type Interval, LENGTHS, type Span } from "./overview/intervals.ts";
import { refuse } from "./parse.ts";

export type PeriodUnit = Exclude<Interval, "10s">;

/** How many milliseconds a zone's clocks are ahead of UTC at a moment. */
export type Zone = (at: number) => number;

export const UTC: Zone = () => 0;

export interface Period {
  start: number;
  end: number;
  /** On the zone's clock: `2024-03`, `2024-03-31`, or `2024-03-31T02:00+01:00`, since an hour can come twice. */
  label: string;
}

/** For SQL, which cannot take a `Zone`. */
export function parseZoneName(text: string, name: string): string {
  parseZone(text, name);
  return text;
}

export function parseZone(timeZone: string, name: string): Zone {
  if (timeZone === "UTC") return UTC;
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset", year: "numeric" });
  } catch {
    refuse(name, "a time zone such as UTC or Europe/London", timeZone);
  }
  // Intl is slow, and the ends of periods are asked about again and again.
  const known = new Map<number, number>();
  function offsetAt(at: number): number {
    const [, sign, hours = 0, minutes = 0, seconds = 0] = /GMT(.)(\d+):(\d+)(?::(\d+))?/.exec(format.format(at)) ?? [];
    return (sign === "+" ? 1 : -1) * (Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * 1000) || 0;
  }
  return (at) => known.get(at) ?? (known.set(at, offsetAt(at)).get(at) as number);
}

/** The first moment after `from`, and no later than `to`, at which the clocks have been changed. */
function clockChange(zone: Zone, from: number, to: number): number {
  const offset = zone(from);
  let [before, after] = [from, to];
  while (after - before > 1) {
    const middle = Math.floor((before + after) / 2);
    if (zone(middle) === offset) before = middle;
    else after = middle;
  }
  return after;
}

function endOfPeriod(zone: Zone, start: number, offset: number, length: number): number {
  const number = Math.floor((start + offset) / length);
  const end = (number + 1) * length - offset;
  if (zone(end) === offset) return end;
  // A change of the clocks ends an hour, but a day runs on to its own midnight.
  const change = clockChange(zone, start, end);
  const midnight = (number + 1) * length - zone(change);
  return length === DAY ? Math.max(change, midnight) : change;
}

/** A month ends with its last day, whose noon is in that day whatever the clocks have done meanwhile. */
function endOfMonth(zone: Zone, start: number, offset: number): number {
  const clock = new Date(start + offset);
  clock.setUTCMonth(clock.getUTCMonth() + 1, 0);
  const noon = clock.setUTCHours(12, 0, 0, 0) - offset;
  return endOfPeriod(zone, noon, zone(noon), DAY);
}

function labelOf(start: number, offset: number, unit: PeriodUnit): string {
  const clock = new Date(start + offset).toISOString();
  if (unit === "month") return clock.slice(0, 7);
  if (unit === "day") return clock.slice(0, 10);
  const ahead = `${offset < 0 ? "-" : "+"}${new Date(Math.abs(offset)).toISOString().slice(11, 16)}`;
  return clock.slice(0, 16) + (offset === 0 ? "Z" : ahead);
}

/** Every period of the zone's clock that overlaps `from <= time < to`. */
export function periodsBetween(from: number, to: number, unit: PeriodUnit, zone: Zone): Period[] {
  const length = LENGTHS[unit];
  const periods: Period[] = [];
  // Starting early finds where the first period really begins.
  for (let start = from - 2 * length; start < to; ) {
    const offset = zone(start);
    const end = unit === "month" ? endOfMonth(zone, start, offset) : endOfPeriod(zone, start, offset, length);
    if (end > from) periods.push({ start, end, label: labelOf(start, offset, unit) });
    start = end;
  }
  return periods;
}

/** The period of the zone's clock that holds a moment. */
export function periodAt(interval: Interval, time: number, zone: Zone): Span {
  if (zone === UTC || interval === "10s" || interval === "minute") {
    return { since: floorTo(interval, time), until: endOf(interval, time) };
  }
  const [{ start, end }] = periodsBetween(time, time + 1, interval, zone) as [Period];
  return { since: start, until: end };
}

/** `periodAt` for many moments in order, most of which share the last one's period. */
export function periodFinder(interval: Interval, zone: Zone): (time: number) => Span {
  let period = { since: 0, until: 0 };
  return (time) => {
    if (time < period.since || time >= period.until) period = periodAt(interval, time, zone);
    return period;
  };
}
