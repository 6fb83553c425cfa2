import { crc32 } from "node:zlib";
import { digest } from "../../util/digest.ts";
import { askPlatforms } from "../registry.ts";
import { idOf, isRoundedId, mayBeRoundedId } from "./cells.ts";
import { readDate } from "./dates.ts";
import { exportedKeyOf } from "./export.ts";
import { keyColumnsOf } from "./key-columns.ts";
import { asText, TableRow } from "./row.ts";

/** Repeats are counted among this many different rows; later ones are told apart by their position. */
const MAX_COUNTED = 200_000;

/** Two files do not by chance give a text this long the same number, or the same author and day. */
export const TELLING_TEXT = 30;

/** What the key of a row that is no platform's post is made from. Stored keys depend on every detail of it. */
export interface RowContent {
  text: string;
  /** No other table would hold this by chance, so its key is the same in every table. */
  standsAlone: boolean;
  /** It has an id, so an equal row is the same post again, and not a second person who said the same. */
  isOnePost: boolean;
}

/** The row's id, unless a spreadsheet may have rounded it. */
export function wholeIdOf(row: TableRow): string | undefined {
  const id = idOf(row);
  return id === undefined || isRoundedId(id) || mayBeRoundedId(id) ? undefined : id;
}

/** A lone space is not matched, so most texts are not copied. */
export const withSingleSpaces = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, " ");

/** It ignores `--map` and names that were learnt later, so that reading a row better changes no key. */
export function contentOf(
  { names, values }: Pick<TableRow, "names" | "values">,
  { withoutId = false } = {},
): RowContent {
  const row = new TableRow(names, values, keyColumnsOf(names));
  const id = withoutId ? undefined : wholeIdOf(row);
  const author = row.cell("author");
  const isLong = id !== undefined && id.length >= 8;
  const time = isLong ? undefined : minuteOf(row);
  const text = withSingleSpaces(row.cell("text") ?? everyCell(row)).normalize();
  const isTelling = text.length >= TELLING_TEXT && (id ?? (time && author)) !== undefined;
  return {
    text: [id, author, time?.day, time?.minute, text].join("\0").normalize(),
    standsAlone: isLong || isTelling || (Boolean(time?.minute) && (id ?? author) !== undefined),
    isOnePost: id !== undefined && row.has("text") && row.columns.layout !== "export",
  };
}

/** A scope keeps one table's rows apart from equal rows of other tables. A new table takes it from its first row. */
export const scopeFrom = (firstRow: RowContent): string => digest(firstRow.text);

export const hashIn = (scope: string, { text, standsAlone }: RowContent): string =>
  digest(standsAlone ? text : `${scope}\0${text}`);

/** `repeat` counts the equal rows that came before this one. */
export const tableKey = (hash: string, repeat: number): string =>
  `table:${repeat === 0 ? hash : digest(`${hash}\0${repeat}`)}`;

export const isTableKey = (key: string): boolean => key.startsWith("table:");

/** Gives the rows of one file the keys that they have if no stored table holds them. */
export class RowKeys {
  private readonly repeats = new Map<number, number>();
  private readonly openings = new Map<number, number>();
  private readonly firstKeys = new Map<number, string>();
  private position = 0;
  private scope: string | undefined;
  /** Long ids that look whole, less those that look rounded. */
  private wholeIds = 0;

  keyOf(row: TableRow): string {
    this.position++;
    const exported = exportedKeyOf(row);
    if (exported) return exported;
    const id = idOf(row);
    const usable = id === undefined || this.isRounded(id) ? undefined : id;
    const found = askPlatforms((platform) => platform.localKeyOfRow(row, usable));
    const key = found && `${found.source}:${found.answer}`;
    return key && (row.columns.layout || this.isFirstOrSame(key, row)) ? key : this.tableKey(row);
  }

  /** In a table of replies, the id or link may be that of the post that they all answer. */
  private isFirstOrSame(key: string, row: TableRow): boolean {
    const opening = crc32(row.raw("text").trim().slice(0, 20));
    const short = shortened(digest(key));
    const first = this.openings.get(short);
    if (first === undefined && this.openings.size < MAX_COUNTED) this.openings.set(short, opening);
    return first === undefined || first === opening;
  }

  private isRounded(id: string): boolean {
    if (isRoundedId(id)) return true;
    if (id.length < 17) return false;
    const doubtful = mayBeRoundedId(id);
    const lead = this.wholeIds;
    this.wholeIds += doubtful ? -1 : 1;
    if (!doubtful || lead !== 0) return doubtful && lead < 0;
    // With nothing else to go by: a snowflake ends in a sequence number, which is nearly always small.
    return /^\d{15}0+$/.test(id) && BigInt(id) % 4096n >= 128n;
  }

  private tableKey(row: TableRow): string {
    const content = contentOf(row);
    this.scope ??= scopeFrom(content);
    const hash = hashIn(this.scope, content);
    if (content.isOnePost) return tableKey(hash, 0);
    const key = tableKey(hash, this.repeatOf(hash));
    // An id under a name that keys ignore still says that a repeated row is the same post.
    const id = row.columns.layout === "export" ? undefined : wholeIdOf(row);
    if (id === undefined) return key;
    const post = shortened(digest([id, row.raw("author"), row.raw("text")].join("\0")));
    if (!this.firstKeys.has(post) && this.firstKeys.size < MAX_COUNTED) this.firstKeys.set(post, key);
    return this.firstKeys.get(post) ?? key;
  }

  private repeatOf(hash: string): number {
    const short = shortened(hash);
    const seen = this.repeats.get(short);
    if (seen === undefined && this.repeats.size >= MAX_COUNTED) return -this.position;
    this.repeats.set(short, (seen ?? 0) + 1);
    return seen ?? 0;
  }
}

const shortened = (hash: string): number => Number.parseInt(hash.slice(0, 13), 16);

export const everyCell = ({ values }: Pick<TableRow, "values">): string =>
  values
    .map((value) => asText(value).trim())
    .filter(Boolean)
    .sort()
    .join("\0");

/** The same however the date is spelt and whichever `--date-order` reads it. Spreadsheets drop the seconds. */
export function minuteOf(row: TableRow): { day: string; minute: number } | undefined {
  const cell = row.when()?.cell;
  const time = cell === undefined ? undefined : readDate(cell, undefined, undefined);
  if (time === undefined) return undefined;
  const date = new Date(time);
  const dayAndMonth = [date.getUTCDate(), date.getUTCMonth() + 1].sort((a, b) => a - b);
  return { day: [date.getUTCFullYear(), dayAndMonth].join(), minute: date.getUTCHours() * 60 + date.getUTCMinutes() };
}
