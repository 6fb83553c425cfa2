import type { PlaceHints, TaggedPlace } from "../../model/post.ts";
import type { ReadOptions } from "../../model/read-options.ts";
import { type Draft, readDraft, type Words } from "../draft.ts";
import { box, isoTime, known, label, point } from "../fields.ts";
import { type Json, object } from "../json.ts";
import { NO_POST } from "../plain-post.ts";
import type { PostReading, Reading } from "../reading.ts";
import { PLATFORMS, splitKey, timeOfKey } from "../registry.ts";
import { boxAround } from "../twitter/tweet.ts";
import { countCell, degreesCell, handleCell, idCell, idOf, mayBeRoundedId, numbersCell, pairCell } from "./cells.ts";
import type { DateOrder } from "./dates.ts";
import { isExported, readExportedRow } from "./export.ts";
import { RowKeys } from "./keys.ts";
import { literalCell, textCell } from "./literals.ts";
import { keepUnshownCells, partsOf } from "./parts.ts";
import { referenceOf } from "./references.ts";
import { asExtra, TableRow } from "./row.ts";
import { timeOf } from "./times.ts";
import { originalOf, wordsOf } from "./words.ts";

/** What only the whole file could tell about a row. It is archived with the row, under `tattletale.row`. */
export interface RowNote {
  version: 1;
  key: string;
  /** The order of day and month, where the column's own dates showed it. */
  dates?: DateOrder;
  /** Stands in for the row's own time, once that has expired and its post has not. Null if the post has none. */
  time?: string | null;
}

const MAX_EXTRA = 500_000;

const rejected = (cause: string): Reading => ({ kind: "rejected", cause });

/** Reads a table's row, or a JSON object in no platform's dialect. */
export function readTableRow(record: Json, options: ReadOptions): Reading {
  const note: Partial<RowNote> = object(object(record.tattletale).row);
  const row = TableRow.of(record, options.map);
  if (!row.hasText)
    return rejected("not a post in any known dialect, and it has no text column: name one with --map text=COLUMN");
  // A record that came alone is a file of one row.
  const key = typeof note.key === "string" && splitKey(note.key) ? note.key : new RowKeys().keyOf(row);

  const made = timeOfKey(key);
  const time = timeOf(row, { dateOrder: note.dates ?? options.dateOrder, tz: options.tz }, made);
  if (typeof time === "string" && made === undefined) return rejected(time);
  const given = note.time === undefined ? time : Date.parse(String(note.time));
  const at = Number.isFinite(given) ? (given as number) : undefined;
  const reading = isExported(row) ? readExportedRow(row, key, isoTime(at)) : readOwnRow(row, key, at);
  const isTooLarge = reading.kind === "post" && (reading.post.extra?.length ?? 0) > MAX_EXTRA;
  return isTooLarge ? rejected("a row whose other columns hold over 500,000 characters") : reading;
}

function readOwnRow(row: TableRow, key: string, time: number | undefined): Reading {
  const words = wordsOf(row);
  const reading = readPost(row, key, time, words);
  const { post } = reading;
  const [source, localKey] = post.source === "table" ? [row.columns.site] : [post.source, splitKey(key)?.localKey];
  if (source && PLATFORMS[source].reviseRow?.(row, post, localKey) === false) return NO_POST;
  if ((words.text + post.text).trim() === "")
    return rejected(`a row with nothing in its text column (${row.nameOf("text")})`);
  // Only a collector's layout says what its language column means.
  const doubtsLanguage = row.columns.layout === undefined;
  if (doubtsLanguage) row.keep("lang");
  keepUnshownCells(row, reading);
  const extra = asExtra(row.unusedCells());
  if (extra !== undefined) reading.post.extra = extra;
  reading.row = { columns: { parts: partsOf(row, reading.post), cells: row.names }, isExported: false, doubtsLanguage };
  return reading;
}

/** Longitude and latitude, as snscrape and TAGS print them. */
function namedPointCell(cell: string): number[] | undefined {
  if (cell.startsWith("Coordinates(longitude=")) return pairCell(cell);
  return cell.startsWith("loc:") ? pairCell(cell)?.reverse() : undefined;
}

/** The first pair of cells that makes a point. All others stay in `extra`, such as a `long` with no `lat`. */
function pointOf(row: TableRow): PlaceHints["point"] {
  const lonFirst = (pair: number[] | undefined) => point(pair?.[1], pair?.[0]);
  const apart = point(row.take("lat", degreesCell), row.take("lon", degreesCell));
  if (apart) return apart;
  row.keep("lat");
  row.keep("lon");
  return (
    row.take("lon_lat", (cell) => lonFirst(pairCell(cell))) ??
    row.take("named_point", (cell) => lonFirst(namedPointCell(cell))) ??
    row.take("lat_lon", (cell) => lonFirst(pairCell(cell)?.reverse()))
  );
}

function placeOf(row: TableRow): TaggedPlace | undefined {
  const fullName = row.take("place", label);
  const name = row.take("place_name", label);
  // NA is R's missing value, and Namibia only where there is a place.
  const code = row.take("country", (cell) => (/^[a-z]{2}$/i.test(cell) ? cell.toUpperCase() : undefined));
  return known({
    type: row.take("place_type", label),
    name: name?.split(",")[0],
    fullName: fullName ?? name,
    country: code ?? ((fullName ?? name) && row.raw("country") === "NA" ? "NA" : undefined),
    box:
      row.take("place_box", (cell) => box(numbersCell(cell))) ??
      row.take("place_corners", (cell) => boxAround(literalCell(cell))),
  });
}

function draftOf(row: TableRow, time: number | undefined, words: Words): Draft & { thread: string | undefined } {
  const reference = referenceOf(row);
  if (reference?.kind === "repost") reference.words = originalOf(row);
  return {
    time: isoTime(time),
    words,
    lang: row.take("lang", (cell) => (/^[a-z]{2,3}(?:[-_]\w{2,8})*$/i.test(cell) ? cell.toLowerCase() : undefined)),
    author: {
      name: row.take("author", handleCell),
      id: row.take("author_id", idCell),
      location: row.take("author_location", () => textCell(row.raw("author_location"))),
      followers: row.take("author_followers", countCell),
    },
    reference,
    marksReposts: row.columns.layout === "twarc",
    thread: row.take("thread_id", idCell),
    channel: row.take("channel", label),
    counts: {
      likes: row.take("likes", countCell),
      reposts: row.take("reposts", countCell),
      replies: row.take("replies", countCell),
    },
    point: pointOf(row),
    place: placeOf(row),
  };
}

function readPost(row: TableRow, key: string, time: number | undefined, words: Words): PostReading {
  const { source: keySource, localKey } = splitKey(key) ?? { source: "table", localKey: key };
  const draft = draftOf(row, time, words);
  const { readRow } = PLATFORMS[keySource];
  const byPlatform = readRow?.(row, localKey, draft);
  if (byPlatform) return byPlatform;

  // A platform that read the row and gave nothing has found that it is not one of its posts after all.
  const source = readRow ? "table" : keySource;
  const isRounded = keySource === "table" && mayBeRoundedId(idOf(row) ?? "");
  const id =
    row.take("id", (cell) => (cell === "0" ? cell : isRounded ? undefined : idCell(cell))) ?? `row-${localKey}`;
  const url = row.take("url", (cell) => (/^https?:\/\//.test(cell) ? label(cell) : undefined));
  return readDraft(key, draft, { id, source, url, created_at: isoTime(time), thread_id: draft.thread });
}
