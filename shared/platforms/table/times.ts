// When a row's post was made: from its date, a zone in another column, and the time inside a platform's id.
import type { ReadOptions } from "../../model/read-options.ts";
import { HOUR, MINUTE } from "../../util/durations.ts";
import { isPlausibleTime } from "../fields.ts";
import { type DateOrder, orderShownBy, readDate } from "./dates.ts";
import type { TableRow } from "./row.ts";

const QUARTER_HOUR = 15 * MINUTE;
const LONGEST_DATE = 100;
const LARGEST_OFFSET = 14 * HOUR;

/** Unix time, or a time with its offset or `UTC`. An abbreviation such as CST stands for several zones. */
const IS_CERTAIN = /^\d{9,}|:\d\d(?:[.,]\d+)? ?(?:[ap]\.?m\.? ?)?(?:[+-]\d|z\b|utc|gmt)/i;
const ZONE_NAME = /(?<=\d|[AP]M) (?:(?![AP]M)[A-Z]{2,5}|(?:[A-Z][\w.]* )+Time)(?= \d{4}$|$)/;
/** What programs write where they have no date, and what a client with a broken clock claims. */
const NO_DATE = /^-\d{9,}|^000[01]-/;

/** `+05:30`, `UTC-4`, a number of hours, or Twint's `+0530` after a spreadsheet has made it `530`. */
function offsetCell(cell: string): number | undefined {
  const [, sign, hours, minutes = "0"] =
    /^(?:utc|gmt)? ?([+−-]?)(\d\d??)(?::?(00|30|45))?(?:\.0)?$/i.exec(cell.replace(/\.5$/, ":30")) ?? [];
  const offset = Number(hours) * HOUR + Number(minutes) * MINUTE;
  return offset <= LARGEST_OFFSET ? (sign === "" || sign === "+" ? offset : -offset) : undefined;
}

const zones = new Set<string>();

function isZone(name: string): boolean {
  if (!/^(?:UTC|[A-Z]\w+\/[\w/+-]+)$/.test(name)) return false;
  if (zones.has(name)) return true;
  try {
    new Intl.DateTimeFormat("en", { timeZone: name });
    zones.add(name);
    return true;
  } catch {
    return false;
  }
}

/** The time under the zone that the row has in another column, which beats `--tz` and an abbreviation. */
function inOwnZone(row: TableRow, cell: string, order: DateOrder | undefined): number | undefined {
  const zone = row.cell("zone");
  if (
    zone === undefined ||
    cell.length > LONGEST_DATE ||
    IS_CERTAIN.test(cell) ||
    /utc|gmt/i.test(row.nameOf("created_at"))
  )
    return undefined;
  const local = cell.replace(ZONE_NAME, "");
  // Under the bare name "offset", a number with no sign is as likely a position in a text.
  const offset = /^offset$/i.test(row.nameOf("zone")) && /^\d/.test(zone) ? undefined : offsetCell(zone);
  if (offset === undefined) return isZone(zone) ? readDate(local, order, zone) : undefined;
  const wall = readDate(local, order, undefined);
  return wall && wall - offset;
}

/** Whether `time` is `made` as the clocks of some zone showed it, or is that day with no time of day. */
function isLocalFormOf(made: number, time: number, cell: string): boolean {
  const difference = made - time;
  if (!/:|^\d{5}[.,]|\d{9}|\d ?h ?\d/.test(cell)) return Math.abs(difference - 12 * HOUR) < 12 * HOUR + LARGEST_OFFSET;
  const offset = Math.round(difference / QUARTER_HOUR) * QUARTER_HOUR;
  return offset !== 0 && Math.abs(offset) <= 24 * HOUR && Math.abs(difference - offset) <= MINUTE;
}

/** Milliseconds since 1970, or the reason why the date cannot be read. `made` is the time that the post's id holds. */
export function timeOf(
  row: TableRow,
  { dateOrder, tz }: Pick<ReadOptions, "dateOrder" | "tz">,
  made: number | undefined,
): number | string | undefined {
  const when = row.when();
  if (!when) return void row.use("created_at");
  const { cell, field } = when;
  if (NO_DATE.test(cell)) return undefined;
  // A column that was only guessed at costs no row: its cell stays in `extra`.
  const fault = (what: string) =>
    row.surelyHas(field) ? `a date in column ${row.nameOf(field)} that ${what}` : undefined;
  if (!dateOrder && orderShownBy(cell) === "either") return fault("reads two ways: settle it with --date-order");
  const time = inOwnZone(row, cell, dateOrder) ?? readDate(cell, dateOrder, tz);
  if (time === undefined || !isPlausibleTime(time))
    return fault("cannot be read: name another column with --map created_at=COLUMN, or none with --map created_at=");
  row.use(field);
  return made !== undefined && !IS_CERTAIN.test(cell) && isLocalFormOf(made, time, cell) ? made - (made % 1000) : time;
}
