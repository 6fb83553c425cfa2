import { onClock } from "./zone.ts";

const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
const countries = new Intl.DisplayNames("en", { type: "region" });
const languages = new Intl.DisplayNames("en", { type: "language" });
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/** A share of fewer posts than this is too uncertain to draw. */
export const FEWEST = 10;

export const exact = (count: number): string => count.toLocaleString("en-US");

export const short = (count: number): string => (count < 10_000 ? exact(count) : compact.format(count));

export const counted = (count: number, noun: string): string => `${exact(count)} ${noun}${count === 1 ? "" : "s"}`;

export const ratio = (part: number, whole: number): number | undefined => (whole > 0 ? part / whole : undefined);

export function percent(share: number | undefined): string {
  if (share === undefined) return "–";
  return share > 0 && share < 0.0005 ? "<0.1%" : `${(share * 100).toFixed(1)}%`;
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const countryName = (code: string): string =>
  (/^[a-z]{2}$/i.test(code) && countries.of(code.toUpperCase())) || code;

export const languageName = (code: string): string => (/^[a-z]{2,3}$/.test(code) && languages.of(code)) || code;

// Times are ISO text, and are shown on the clock of the chosen zone: put `zoneName()` beside them.
export const month = (time: string): string =>
  `${MONTHS[Number(onClock(time).slice(5, 7)) - 1]} ${onClock(time).slice(0, 4)}`;
export const day = (time: string): string => `${Number(onClock(time).slice(8, 10))} ${month(time)}`;
export const clock = (time: string): string => onClock(time).slice(11).replace(/:00$/, "");
export const moment = (time: string): string => `${day(time)}, ${clock(time)}`;

export function period(since: string, until: string): string {
  if (clock(since) === "00:00" && clock(until) === "00:00") {
    const last = new Date(Date.parse(until) - 1).toISOString();
    return day(since) === day(last) ? day(since) : `${day(since)} – ${day(last)}`;
  }
  return day(since) === day(until) ? `${moment(since)}–${clock(until)}` : `${moment(since)} – ${moment(until)}`;
}

const UNITS = [
  ["year", 31_557_600],
  ["month", 2_629_800],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

export function duration(milliseconds: number): string {
  const seconds = Math.max(0, milliseconds / 1000);
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? ["second", 1];
  const count = seconds / size;
  return counted(count < 10 && size >= 3600 ? Number(count.toFixed(1)) : Math.round(count), unit);
}
