import type { ReadOptions } from "../model/read-options.ts";
import type { Source } from "../model/sources.ts";
import { isErased, replaceFields } from "./copies.ts";
import { label } from "./fields.ts";
import { isObject, type Json, object, parseToRewrite, rewriteJson, Unreadable, withParsed } from "./json.ts";
import type { Page, ShouldErase } from "./platform.ts";
import { pageOf, readRecord } from "./read.ts";
import type { PostIdentity, PostReading, Reading } from "./reading.ts";
import { askPlatforms, PLATFORMS } from "./registry.ts";
import type { StoredCells } from "./table/erase.ts";

const ERASED: Json = Object.freeze({ tattletale: { erased: true } });

const ADDRESS = /[a-z]{2,5}:\/\/[\w.:/@%~-]+/g;
const PREFIXED_ID = /\b[a-z]+:[a-z]+:[\w.%-]+/g;
const HANDLE = /\w[\w.-]*(?:@[\w.-]+)?/g;
const FIELD_NAME = /"\w{1,64}"\s?:/g;

/** In text that cannot be read, anything that looks like an id or a handle may be one. */
function mayHoldErasable(raw: string, shouldErase: ShouldErase): boolean {
  const text = raw
    .replace(FIELD_NAME, " ")
    .replace(/\\(?:[nrt]|u[\da-f]{4})/g, " ")
    .replaceAll("\\/", "/");
  const all = (...patterns: RegExp[]): string[] => [
    ...new Set(patterns.flatMap((pattern) => text.match(pattern) ?? [])),
  ];
  return (
    all(/\d{5,}/g, ADDRESS, PREFIXED_ID).some((id) => shouldErase({ id }) || shouldErase({ author_id: id })) ||
    all(/\w+/g, HANDLE, PREFIXED_ID).some((author) => shouldErase({ author }))
  );
}

function identityOf({ key, post }: PostReading): PostIdentity {
  const { source, id, author, author_id, kind, refers_to, refers_to_author } = post;
  return { key, source, id, author, author_id, kind, refers_to, refers_to_author };
}

/** The platform whose dialect an entry is in. What no platform reads is a table's row. */
function dialectOf(entry: Json): Source {
  try {
    return ("row" in object(entry.tattletale) ? undefined : askPlatforms(({ read }) => read(entry))?.source) ?? "table";
  } catch (error) {
    if (error instanceof Unreadable) return "table";
    throw error;
  }
}

/** By a post's key, what it refers to, and its stored cells. A row that only adds columns to a post does not say so itself. */
export type References = ReadonlyMap<
  string,
  Pick<PostIdentity, "kind" | "refers_to" | "refers_to_author"> & StoredCells
>;

/** One pass over a parsed record, which it changes in place. It takes `readings` in the order that `readRecord` gave them. */
function eraseFrom(
  record: unknown,
  readings: readonly Reading[],
  shouldErase: ShouldErase,
  references?: References,
): unknown {
  let position = 0;
  let changed = false;

  const on =
    (source: Source | undefined): ShouldErase =>
    (identity) =>
      shouldErase({ ...identity, source });

  function isErasable(entry: unknown, reading: Reading | undefined, dialect: Source): boolean {
    if (reading?.kind === "post") return shouldErase(identityOf(reading));
    const { tattletale, raw } = object(entry);
    // A row that gives no post, such as a removed comment's, is searched like a record that cannot be read.
    if (reading?.kind === "notice" && !("row" in object(tattletale))) {
      const authors = PLATFORMS[dialect].authorsInNotice(object(entry)).map(label);
      return authors.some((author) => author !== undefined && shouldErase({ author, source: dialect }));
    }
    const kept = "rejected" in object(tattletale) ? (object(tattletale).raw ?? raw ?? "") : entry;
    return mayHoldErasable(typeof kept === "string" ? kept : rewriteJson(kept), shouldErase);
  }

  function fromEntry(entry: unknown, dialect: Source = dialectOf(object(entry))): unknown {
    const reading = readings[position++];
    if (isErasable(entry, reading, dialect)) {
      changed = true;
      return ERASED;
    }
    // A row may be a post of any platform.
    const own =
      reading?.kind === "post" ? { ...reading.post, key: reading.key, ...references?.get(reading.key) } : undefined;
    if (isObject(entry) && PLATFORMS[dialect].eraseCopies(entry, on(own?.source ?? dialect), own)) changed = true;
    return entry;
  }

  function fromPage(
    holder: Json,
    { field, entries, isScattered, shared, source }: Page & { source?: Source },
  ): unknown {
    if (entries.length === 0) position++;
    const left = entries.map((entry) => (shared ? fromEntry(entry, source) : fromValue(entry)));
    if (left.length > 0 && left.every(isErased)) return ERASED;
    if (isScattered) {
      for (const [at, entry] of entries.entries()) if (left[at] === ERASED) replaceFields(object(entry), ERASED);
    } else if (field) holder[field] = Array.isArray(holder[field]) ? left : left[0];
    else return left;
    if (shared?.erase(on(source), changed)) changed = true;
    return holder;
  }

  function fromValue(value: unknown): unknown {
    const page = pageOf(value);
    return page ? fromPage(object(value), page) : fromEntry(value);
  }

  const result = fromValue(record);
  return changed ? result : undefined;
}

/**
 * Gives the line without the posts, copies and profiles that must be erased, or nothing if it holds none.
 * An erased post leaves a notice in its place.
 */
export function eraseFromRecord(
  line: string,
  options: ReadOptions,
  shouldErase: ShouldErase,
  references?: References,
): string | undefined {
  const readings = readRecord(line, options);
  try {
    // Exact parsing is slow, so a plain pass first tells whether there is anything to erase.
    const mayChange = withParsed(
      line,
      (record) =>
        readings.some(({ kind }) => kind === "rejected") ||
        eraseFrom(record, readings, shouldErase, references) !== undefined,
    );
    const left = mayChange ? eraseFrom(parseToRewrite(line), readings, shouldErase, references) : undefined;
    return left === undefined ? undefined : rewriteJson(left);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return mayHoldErasable(line, shouldErase) ? rewriteJson(ERASED) : undefined;
  }
}
