import { isObject, isRounded, type Json, ROUNDED } from "../json.ts";
import { type Columns, columnsOf, type Field } from "./columns.ts";
import { readDate } from "./dates.ts";
import { literalCell } from "./literals.ts";
import { OTHER_DATE } from "./wordings.ts";

const MISSING = /^(?:NA|N\/A|n\/a|#N\/A|<NA>|NaN|nan|NaT|NULL|null|None|\\N)$/;
const CLOCK_ONLY = /^\d\d?:\d\d/;
const HAS_CLOCK = /:|^\d{9,}|^\d{5}[.,]\d/;
const HAS_DAY = /\d{4}|\d[/.-]\d+[/.-]\d/;
/** A bare number could be anything, and 1.2.10 a version. */
const SPELT_DATE = /^(?=.{8,50}$)(?![\d.,]+$(?<!\.\d\d?\.\d{4})).*(?:(?:19|20)\d\d|\d\/\d\d?\/\d\d)/;
const MAX_FLATTENED = 3;
/** The columns in which pandas leaves a post's nested objects, printed. */
const PRINTED_OBJECT =
  /^(?:user|author|account|caption|authorMeta|authorStats|stats|entities|coordinates|geo|place|public_metrics|extended_tweet|(?:retweeted|quoted)(?:_status|Tweet)|inReplyToUser)$/;

/** A table's row, or a JSON object in no platform's dialect. It notes which cells were used; the rest are `extra`. */
export class TableRow {
  readonly names: readonly string[];
  readonly values: readonly unknown[];
  readonly columns: Columns;
  private readonly used = new Set<number | undefined>();

  constructor(names: readonly string[], values: readonly unknown[], columns: Columns) {
    this.names = names;
    this.values = values;
    this.columns = columns;
    if (columns.seeksDate) this.columns = this.withDateFound();
  }

  /** Where no listed name gave the date: a `time` that has the day, a date's wording, or the only cell that is a date. */
  private withDateFound(): Columns {
    const { columns } = this;
    if (HAS_DAY.test(this.cell("clock") ?? "")) {
      const { created_at: _, ...at } = columns.at;
      return { ...columns, at };
    }
    if (this.has("created_at")) return columns;
    const taken = Object.values(columns.at);
    const dates = this.values.flatMap((value, index) => {
      if (typeof value !== "string" || !SPELT_DATE.test(value) || taken.includes(index)) return [];
      const isOther = OTHER_DATE.test(this.names[index]?.toLowerCase() ?? "");
      return isOther || readDate(value, undefined, undefined) === undefined ? [] : index;
    });
    if (dates.length !== 1) return columns;
    return { ...columns, at: { ...columns.at, created_at: dates[0] }, guessed: [...columns.guessed, "created_at"] };
  }

  /** The fields of nested objects become columns such as `user.name`. */
  static of(record: Json, map: Record<string, string> | undefined): TableRow {
    const names: string[] = [];
    const values: unknown[] = [];
    const flatten = (fields: Json, prefix: string, depth: number) => {
      for (const name of Object.keys(fields)) {
        let value = fields[name];
        if (typeof value === "string" && value.startsWith("{") && PRINTED_OBJECT.test(name))
          value = literalCell(value) ?? value;
        if (isRounded(value)) throw ROUNDED;
        if (name === "tattletale" && depth === 0) continue;
        if (isObject(value) && depth < MAX_FLATTENED) flatten(value, `${prefix}${name}.`, depth + 1);
        else {
          names.push(prefix + name);
          values.push(value);
        }
      }
    };
    flatten(record, "", 0);
    return new TableRow(names, values, columnsOf(names, map));
  }

  /** A list of tweets under the name `tweets` is no text. */
  get hasText(): boolean {
    return this.has("text") && !Array.isArray(this.values[this.columns.at.text ?? 0]);
  }

  has(field: Field): boolean {
    return this.columns.at[field] !== undefined;
  }

  /** Whether it has the column under a listed name or through `--map`, and not by a guess. */
  surelyHas(field: Field): boolean {
    return this.has(field) && !this.columns.guessed.includes(field);
  }

  nameOf(field: Field): string {
    return this.names[this.columns.at[field] ?? -1] ?? field;
  }

  /** The cell exactly as it is. */
  raw(field: Field): string {
    const index = this.columns.at[field];
    return index === undefined ? "" : asText(this.values[index]);
  }

  /** The cell without its padding, or nothing if it is empty or says that it is. */
  cell(field: Field): string | undefined {
    const text = this.raw(field).trim();
    return text === "" || MISSING.test(text) ? undefined : text;
  }

  /** Reads a cell. One that `read` makes nothing of stays in `extra`. */
  take<Value>(field: Field, read: (cell: string) => Value | undefined): Value | undefined {
    if (!this.has(field)) return undefined;
    const cell = this.cell(field);
    const value = cell === undefined ? undefined : read(cell);
    if (cell === undefined || value !== undefined) this.use(field);
    return value;
  }

  use(field: Field): void {
    this.used.add(this.columns.at[field]);
  }

  /** Leaves a cell in `extra` after all, because the post does not show what was read from it. */
  keep(field: Field): void {
    if (this.cell(field) !== undefined) this.used.delete(this.columns.at[field]);
  }

  /** The date, joined with the time of day where that has a column of its own. */
  when(): { cell: string; field: Field } | undefined {
    const date = this.cell("created_at");
    const clock = this.cell("clock");
    if (date === undefined) {
      const standsAlone = clock !== undefined && !this.has("created_at") && HAS_DAY.test(clock);
      return standsAlone ? { cell: clock, field: "clock" } : undefined;
    }
    if (clock === undefined || !CLOCK_ONLY.test(clock) || HAS_CLOCK.test(date)) {
      return { cell: date, field: "created_at" };
    }
    this.use("clock");
    return { cell: `${date} ${clock}`, field: "created_at" };
  }

  /** The unused cells that hold something. */
  unusedCells(): [name: string, value: unknown][] {
    const cells: [string, unknown][] = [];
    this.names.forEach((name, index) => {
      const given = this.values[index];
      const value = typeof given === "string" ? given.trim() : (given ?? "");
      if (!this.used.has(index) && value !== "") cells.push([name, value]);
    });
    return cells;
  }
}

export const asExtra = (cells: Iterable<[string, unknown]>): string | undefined => {
  const json = JSON.stringify(Object.fromEntries(cells));
  return json === "{}" ? undefined : json;
};

export const asText = (value: unknown): string =>
  typeof value === "string" ? value : value === null || value === undefined ? "" : JSON.stringify(value);
