import { isSafeNumber, parse, stringify } from "lossless-json";
import { unlessThrown } from "../util/errors.ts";

export type Json = Record<string, unknown>;

/** Real records nest about 15 deep. */
export const MAX_NESTING = 100;

/** A record that cannot be read. The message is the cause, and never quotes the record. */
export class Unreadable extends Error {}

/** Thrown where a reader needs a number that `JSON.parse` has rounded. */
export const ROUNDED = new Error("A number is too big for a double.");

export const isObject = (value: unknown): value is Json =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const NOTHING: Json = Object.freeze({});

/** A value of another type reads as an empty object, so that lookups can be chained. */
export const object = (value: unknown): Json => (isObject(value) ? value : NOTHING);

export const list = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);

export const objects = (value: unknown): Json[] => list(value).filter(isObject);

/** A value and every value within it, at any depth. */
export function valuesWithin(value: unknown, found: unknown[] = []): unknown[] {
  found.push(value);
  if (typeof value === "object" && value !== null) for (const inner of Object.values(value)) valuesWithin(inner, found);
  return found;
}

export const isRounded = (value: unknown): boolean =>
  typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;

function occurrences(text: string, character: string): number {
  let found = 0;
  for (let at = text.indexOf(character); at >= 0 && found <= MAX_NESTING; at = text.indexOf(character, at + 1)) found++;
  return found;
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text[before] === "\\") before--;
    if ((at - before) % 2 === 1) return at;
  }
  return text.length;
}

function nestsTooDeep(text: string): boolean {
  // Most records have too few brackets to need the scan.
  if (occurrences(text, "{") + occurrences(text, "[") <= MAX_NESTING) return false;
  for (let at = 0, depth = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = closingQuote(text, at);
    else if (character === "}" || character === "]") depth--;
    else if ((character === "{" || character === "[") && ++depth > MAX_NESTING) return true;
  }
  return false;
}

/** Python writes a missing number as NaN, and people leave a comma after the last item. */
function mended(text: string): string {
  let inString = false;
  return text.replace(/\\.|"|NaN|-?Infinity|,(?=\s*[}\]])/g, (found) => {
    if (found === '"') inString = !inString;
    return inString || found === '"' || found.startsWith("\\") ? found : found === "," ? "" : "null";
  });
}

export function parseJson(text: string): unknown {
  if (nestsTooDeep(text)) throw new Unreadable(`nested more than ${MAX_NESTING} deep`);
  try {
    return JSON.parse(text);
  } catch {
    // Only a record that failed pays for mending.
  }
  try {
    return JSON.parse(mended(text));
  } catch {
    throw new Unreadable(/^\s*[[{]/.test(text) ? "not valid JSON (cut off or damaged)" : "not JSON");
  }
}

/** Nothing if the text is damaged, or is JSON of another type. */
export function parseObject(text: string): Json | undefined {
  const value = unlessThrown(() => parseJson(text));
  return isObject(value) ? value : undefined;
}

/** Parses text that `parseJson` accepts, handing `keep` the digits of each number that a double would change. */
export const parseExactly = (text: string, keep: (digits: string) => unknown): unknown =>
  parse(mended(text), null, {
    parseNumber: (digits) => (isSafeNumber(digits) && !isRounded(Number(digits)) ? Number(digits) : keep(digits)),
    onDuplicateKey: ({ newValue }) => newValue,
  });

/** A number kept digit for digit, in the shape that `digits` reads. */
class ExactNumber {
  constructor(readonly $numberLong: string) {}
}

/** Parses text so that `rewriteJson` gives every number back with the digits that it had. */
export function parseToRewrite(text: string): unknown {
  const value = parseJson(text);
  if (!valuesWithin(value).some((inner) => typeof inner === "number")) return value;
  return parseExactly(text, (digits) => new ExactNumber(digits));
}

export const rewriteJson = (value: unknown): string =>
  stringify(value, undefined, undefined, [
    { test: (number) => number instanceof ExactNumber, stringify: (number) => (number as ExactNumber).$numberLong },
  ]) ?? "";

/** Runs `use` on the parsed text, and again with big numbers as strings if it meets one that it needs. */
export function withParsed<Result>(text: string, use: (value: unknown) => Result): Result {
  try {
    return use(parseJson(text));
  } catch (error) {
    if (error !== ROUNDED) throw error;
    return use(parseExactly(text, (digits) => (isRounded(Number(digits)) ? digits : Number(digits))));
  }
}
