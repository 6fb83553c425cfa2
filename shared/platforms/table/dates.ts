// Dates as spreadsheets, statistics packages and people write them.

import type { ReadOptions } from "../../model/read-options.ts";
import { DAY, HOUR, MINUTE } from "../../util/durations.ts";

export type DateOrder = NonNullable<ReadOptions["dateOrder"]>;

const SPREADSHEET_EPOCH = Date.UTC(1899, 11, 30);
const LONGEST = 100;

const ZONES = new Map(
  Object.entries({
    ...{ z: 0, ut: 0, utc: 0, gmt: 0, wet: 0, west: 1, bst: 1, cet: 1, cest: 2, eet: 2, eest: 3, msk: 3 },
    ...{ est: -5, edt: -4, cst: -6, cdt: -5, mst: -7, mdt: -6, pst: -8, pdt: -7, jst: 9, kst: 9, aest: 10, aedt: 11 },
  }),
);

const CLOCK =
  /(?<!\d)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?: ?([ap])\.? ?m\b\.?)?(?: ?(?:gmt|utc)?([+-])(\d\d?):?(\d\d)?(?![\d/.-]))?/;
const NUMERIC_DAY = /^(?:\p{L}+\.?,? )?(\d\d?)([/.-]) ?(\d\d?)\2 ?(?:\d{4}|\d\d)(?![\d:])/u;
/** The commonest form by far, and only where the general rules would read it as `Date.UTC` does. */
const PLAIN_ISO =
  /^((?:19|20)\d\d)-(0[1-9]|1[0-2])-(\d\d)[T ]([01]\d|2[0-3]):([0-5]\d):([0-5]\d)(?:\.(\d{3}))?(Z|\+00:00)?$/;
const FILLER = /^(?:t|at|of|de|à|um|uhr|st|nd|rd|th|年|月|日|년|월|일)$/;

let names: { months: Map<string, number>; weekdays: Set<string> } | undefined;

function calendarNames() {
  const months = new Map([["sept", 9]]);
  const weekdays = new Set(["tues", "thur", "thurs"]);
  for (const locale of ["en", "de", "fr", "es", "pt", "it", "nl"]) {
    for (const style of ["long", "short"] as const) {
      const namer = (part: "month" | "weekday") => {
        const format = new Intl.DateTimeFormat(locale, { [part]: style, timeZone: "UTC" });
        return (time: number) => format.format(time).toLowerCase().replace(".", "");
      };
      const [month, weekday] = [namer("month"), namer("weekday")];
      for (let index = 0; index < 12; index++) months.set(month(Date.UTC(2020, index)), index + 1);
      for (let index = 0; index < 7; index++) weekdays.add(weekday(index * DAY));
    }
  }
  return { months, weekdays };
}

const tidy = (cell: string): string =>
  cell
    .slice(0, LONGEST)
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\(\D*\)$|(?<=\d) ?h ?(?=\d\d)/g, (found) => (found.startsWith("(") ? "" : ":"));

/** What a date such as 31/01/2024 says about its column. Gives nothing for other spellings, and for 01/01/2024. */
export function orderShownBy(cell: string): DateOrder | "either" | undefined {
  if (/^\d{4}-/.test(cell)) return undefined;
  const match = NUMERIC_DAY.exec(tidy(cell).replace(CLOCK, "").trim());
  if (!match) return undefined;
  const [first, second] = [Number(match[1]), Number(match[3])];
  if (first === second || Math.min(first, second) > 12 || Math.max(first, second) > 31) return undefined;
  if (first > 12) return "dmy";
  if (second > 12) return "mdy";
  return "either";
}

const offsetFormats = new Map<string, Intl.DateTimeFormat>();

function offsetAt(time: number, zone: string): number {
  let format = offsetFormats.get(zone);
  if (!format) {
    format = new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" });
    offsetFormats.set(zone, format);
  }
  const [, sign, hours = 0, minutes = 0] = /GMT([+−-])(\d\d):(\d\d)/.exec(format.format(time)) ?? [];
  return (sign === "+" ? 1 : -1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}

/** A time that the clocks showed twice is taken as the first, and one that they skipped as if they had not moved. */
function fromWallClock(wall: number, zone: string | undefined): number {
  if (zone === undefined || zone === "UTC") return wall;
  const before = offsetAt(wall - DAY, zone);
  if (offsetAt(wall - before, zone) === before) return wall - before;
  const after = offsetAt(wall + DAY, zone);
  return offsetAt(wall - after, zone) === after ? wall - after : wall - before;
}

/** Unix time in any unit, or a spreadsheet's count of days. */
function fromNumber(whole: string, fraction: string, zone: string | undefined): number | undefined {
  const number = Number(`${whole}.${fraction}`);
  if (whole.length === 5) return fromWallClock(SPREADSHEET_EPOCH + Math.round(number * 86_400) * 1000, zone);
  if (whole.length === 9 || whole.length === 10) return Math.round(number * 1000);
  return [13, 16, 19].includes(whole.length) ? Number(whole.slice(0, 13)) : undefined;
}

function yearMonthDay(numbers: string[], month: number | undefined, order: DateOrder | undefined) {
  const [first = "", second = "", third = ""] = numbers;
  if (numbers.length !== (month ? 2 : 3)) return undefined;
  if (first.length === 4) return month ? [first, month, second] : [first, second, third];
  if (month) return [second, month, first];
  const dayFirst = order ? order === "dmy" : Number(first) > 12;
  return dayFirst ? [third, second, first] : [third, first, second];
}

function fromPlainIso(cell: string, zone: string | undefined): number | undefined {
  const match = PLAIN_ISO.exec(cell);
  if (!match) return undefined;
  const [, year, month, day, hours, minutes, seconds, milliseconds = 0, utc] = match;
  const date = Date.UTC(Number(year), Number(month) - 1, Number(day));
  const isInEveryMonth = Number(day) >= 1 && Number(day) <= 28;
  if (!isInEveryMonth && new Date(date).getUTCDate() !== Number(day)) return undefined;
  const wall = date + Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * 1000 + Number(milliseconds);
  return utc ? wall : fromWallClock(wall, zone);
}

/**
 * Milliseconds since 1970, or nothing if the cell is no date. A date that reads two ways needs `order`:
 * ask `orderShownBy` first.
 */
export function readDate(cell: string, order: DateOrder | undefined, zone: string | undefined): number | undefined {
  if (cell.length > LONGEST) return undefined;
  const plain = fromPlainIso(cell, zone);
  if (plain !== undefined) return plain;
  const text = tidy(cell)
    .replace(/^((?:19|20)\d\d)(\d\d)(\d\d)$/, "$1-$2-$3")
    .replace(/^((?:19|20)\d\d)(\d\d)(\d\d)[t _]?(\d\d)(\d\d)(\d\d)(?=z?$)/, "$1-$2-$3 $4:$5:$6");
  const number = /^(\d+)(?:[.,](\d+))?$/.exec(text);
  if (number) return fromNumber(number[1] ?? "", number[2] ?? "0", zone);

  const [, hours = "0", minutes = "0", seconds = "0", fraction = "0", half, sign, zoneHours, zoneMinutes = "0"] =
    CLOCK.exec(text) ?? [];
  let offset = sign ? Number(`${sign}1`) * (Number(zoneHours) * HOUR + Number(zoneMinutes) * MINUTE) : undefined;
  const rest = text.replace(CLOCK, " ");
  let month: number | undefined;
  for (const word of rest.match(/\p{L}+/gu) ?? []) {
    const known = ZONES.get(word);
    if (known !== undefined) offset ??= known * HOUR;
    else if (!FILLER.test(word)) {
      names ??= calendarNames();
      month = names.months.get(word) ?? month;
      // Another word may be a zone such as IST, which only --tz can place.
      if (!names.months.has(word) && !names.weekdays.has(word) && !(zone && /^[a-z]{2,4}t$/.test(word)))
        return undefined;
    }
  }

  const parts = yearMonthDay(rest.match(/\d+/g) ?? [], month, order);
  if (!parts || ![2, 4].includes(String(parts[0]).length)) return undefined;
  const [year = 0, monthNumber = 0, day = 0] = parts.map(Number);
  const date = new Date(Date.UTC(year < 70 ? year + 2000 : year, monthNumber - 1, day));
  if (date.getUTCMonth() !== monthNumber - 1 || date.getUTCDate() !== day) return undefined;
  if (Number(hours) > (half ? 12 : 24) || Number(minutes) > 59 || Number(seconds) > 60) return undefined;
  const hour = half ? (Number(hours) % 12) + (half === "p" ? 12 : 0) : Number(hours);
  const milliseconds = Number(seconds) * 1000 + Number(fraction.padEnd(3, "0").slice(0, 3));
  const wall = date.getTime() + hour * HOUR + Number(minutes) * MINUTE + milliseconds;
  return offset === undefined ? fromWallClock(wall, zone) : wall - offset;
}

/** Whether a time agrees with an id's own, whatever zone it was written in. */
export const isAbout = (made: number, time: number): boolean => Math.abs(time - made) < 2 * DAY;
