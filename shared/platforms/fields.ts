// Each reader here takes whatever a record holds and gives a value of the right type, or nothing.
import type { PlaceHints, Post, TaggedPlace } from "../model/post.ts";
import { isObject, isRounded, list, ROUNDED } from "./json.ts";
import type { PostReading } from "./reading.ts";

const MAX_LABEL = 2048;

/** A name, address or other short text. */
export const label = (value: unknown): string | undefined =>
  typeof value === "string" && value.length <= MAX_LABEL && value.trim() !== "" ? value.toWellFormed() : undefined;

/** A numeric id. `$numberLong` is how MongoDB exports one. */
export function digits(value: unknown): string | undefined {
  if (typeof value === "string") return /^\d{1,20}$/.test(value) ? value : undefined;
  if (isRounded(value)) throw ROUNDED;
  if (typeof value === "number") return digits(String(value));
  return isObject(value) ? digits(value.$numberLong) : undefined;
}

/** An account's archive writes its counts as strings. */
export function count(value: unknown): number | undefined {
  const number = typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value;
  return typeof number === "number" && Number.isInteger(number) && number >= 0 && number < 2 ** 31 ? number : undefined;
}

const TWITTER_TIME = /^\w{3}(?: \w{3} \d\d [\d:]{8} [+-]\d{4} \d{4}|, \d\d \w{3} \d{4} [\d:]{8} (?:[+-]\d{4}|GMT))$/;
const ISO_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?$/i;
const YEAR_10000 = Date.UTC(10000, 0);

export const isTwitterTime = (value: unknown): value is string => typeof value === "string" && TWITTER_TIME.test(value);

/** For a value that is asked about several times in a row, as a stream's second or a row's key is. */
export function rememberingLast<Given, Result>(compute: (given: Given) => Result): (given: Given) => Result {
  let last: { given: Given; result: Result } | undefined;
  return (given) => {
    if (!last || last.given !== given) last = { given, result: compute(given) };
    return last.result;
  };
}

function milliseconds(value: unknown): number {
  if (isTwitterTime(value)) return Date.parse(value);
  if (isObject(value)) return milliseconds(value.$date ?? value.$numberLong);
  if (typeof value === "number") return value < 1e11 ? value * 1000 : value;
  if (typeof value !== "string") return Number.NaN;
  const iso = ISO_TIME.exec(value);
  // Platforms keep time in UTC, whatever tool then dropped the zone.
  if (iso) return Date.parse(`${iso[1]}T${iso[2]}${iso[3]?.toUpperCase() ?? "Z"}`);
  return /^\d{10,13}$/.test(value) ? milliseconds(Number(value)) : Number.NaN;
}

export const isPlausibleTime = (time: number): boolean => time > 0 && time < YEAR_10000;

/** Milliseconds since 1970. */
export const instant: (value: unknown) => number | undefined = rememberingLast((value) => {
  const time = Math.floor(milliseconds(value));
  return isPlausibleTime(time) ? time : undefined;
});

export const isoTime: (time: number | undefined) => string | undefined = rememberingLast((time) =>
  time === undefined ? undefined : new Date(time).toISOString(),
);

export const degrees = (value: unknown): number =>
  typeof value === "number" ? value : typeof value === "string" && value !== "" ? Number(value) : Number.NaN;

/** 0, 0 is what a device writes when it has no fix. */
export function point(latitude: unknown, longitude: unknown): PlaceHints["point"] {
  const lat = degrees(latitude);
  const lon = degrees(longitude);
  return Math.abs(lat) <= 90 && Math.abs(lon) <= 180 && (lat !== 0 || lon !== 0) ? { lat, lon } : undefined;
}

export function box(value: unknown): TaggedPlace["box"] {
  const edges = list(value).map(degrees);
  const fits = edges.length === 4 && edges.every((edge, index) => Math.abs(edge) <= (index % 2 ? 90 : 180));
  return fits ? (edges as TaggedPlace["box"]) : undefined;
}

/** The distinct labels among `values`. */
export function labels(values: readonly unknown[], spell: (text: string) => string = (text) => text): string[] {
  if (values.length === 0) return [];
  const found = new Set<string>();
  for (const value of values) {
    const text = label(value);
    if (text !== undefined) found.add(spell(text));
  }
  return [...found];
}

/** A copy without the fields that are undefined, or nothing if that is all of them. */
export function known<Fields extends object>(fields: Fields): Fields | undefined {
  let copy: Partial<Fields> | undefined;
  for (const name in fields) {
    if (fields[name] === undefined) continue;
    copy ??= {};
    copy[name] = fields[name];
  }
  return copy as Fields | undefined;
}

export function postReading(key: string, post: Post, editedAt?: number, hints: PlaceHints = {}): PostReading {
  const reading: PostReading = { kind: "post", key, post };
  const found = known(hints);
  if (found) reading.hints = found;
  if (editedAt !== undefined) reading.editedAt = editedAt;
  return reading;
}
