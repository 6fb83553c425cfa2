// `--where NAME=VALUE` as SQL.
import type { Lake } from "../storage/lake/reader.ts";
import { UsageError } from "../util/errors.ts";
import type { Condition } from "./condition-text.ts";
import { comparable, type Field, findField } from "./fields.ts";
import { shownName } from "./handles.ts";
import type { Note } from "./notes.ts";
import { extrasRepeat, onceForEachExtra } from "./own-columns.ts";
import { parseTime } from "./times.ts";

export { conditionFor } from "./condition-text.ts";

/** Gives the SQL name of a new parameter that has this value. */
type Bind = (value: string) => string;

interface Test {
  sql: string;
  notes: Note[];
}

/** The quickest way to ask a `test` of a field, which a post with no value does not meet. */
const quickest = async (lake: Lake, { isOwn }: Field, test: string): Promise<string> =>
  isOwn && (await extrasRepeat(lake)) ? onceForEachExtra(test) : test;

async function equality(lake: Lake, field: Field, typed: string, bind: Bind): Promise<string> {
  const parse = (): string | undefined => {
    try {
      return field.parse?.(typed, field.name);
    } catch (cause) {
      // The field is no option here, and the value may have been meant for a column of the same name.
      if (!(cause instanceof UsageError)) throw cause;
      throw new UsageError([cause.wordedWith(String), ...field.notes.map(({ text }) => text)].join(" "), { cause });
    }
  };
  const value = typed && (parse() ?? typed);
  if (value === "") return field.isList ? `coalesce(len(${field.value}), 0) = 0` : `${field.value} IS NULL`;
  if (field.isList) return `list_contains(${field.value}, ${bind(value)})`;
  return quickest(lake, field, `${comparable(field, field.value)} = ${comparable(field, `${bind(value)}::VARCHAR`)}`);
}

const NUMBER = /^[-+]?(?:\d[\d,.]*|[.,]\d+)(?:e[-+]?\d+)?$/i;
const WITH_THOUSANDS = String.raw`'[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?'`;
const WITH_DECIMAL_COMMA = String.raw`'[-+]?\d+(\.\d{3})*,\d+'`;

/** SQL for a text as a number, or NULL. `1,500` is one and a half only among numbers with a decimal comma. */
const asNumber = (text: string, hasDecimalComma: boolean): string =>
  `nullif(try_cast(CASE
    WHEN NOT contains(${text}, ',') THEN ${text}
    WHEN ${!hasDecimalComma} AND regexp_full_match(${text}, ${WITH_THOUSANDS}) THEN replace(${text}, ',', '')
    ELSE replace(replace(${text}, '.', ''), ',', '.') END AS DOUBLE), 'NaN'::DOUBLE)`;

/** `<` and `>` compare numbers, or times if the typed value is one. */
async function comparison(lake: Lake, field: Field, condition: Condition, bind: Bind): Promise<Test> {
  const { operator, value } = condition;
  const isTime = /^\d{4}[-/]\d/.test(value);
  const cannot = (reason: string) => new UsageError(`${field.name}${operator}${value} cannot be compared: ${reason}.`);
  if (field.isList) throw cannot(`${field.name} takes only = and !=`);
  if (!isTime && !NUMBER.test(value)) throw cannot(`${operator} needs a number, or a date such as 2024-03-31`);

  const from = field.isOwn && (await extrasRepeat(lake)) ? "(SELECT DISTINCT extra FROM revisions)" : "revisions";
  const { table } = await lake.hold(`SELECT DISTINCT ${field.value} AS cell FROM ${from}`);
  const decimalCommas = await lake.rows(
    `FROM ${table} WHERE regexp_full_match(cell, ${WITH_DECIMAL_COMMA}) AND NOT regexp_full_match(cell, ${WITH_THOUSANDS}) LIMIT 1`,
  );
  const read = (text: string): string =>
    isTime ? `try_cast(${text} AS TIMESTAMPTZ)` : asNumber(text, decimalCommas.length > 0);
  const bound = isTime ? parseTime(value, "where") : value;
  const [{ readable, other, isValid } = {}] = await lake.rows<{
    readable?: number;
    other?: string | null;
    isValid?: boolean;
  }>(
    `SELECT count(${read("cell")}) AS readable, min(cell) FILTER (${read("cell")} IS NULL) AS other,
      ${read("$bound::VARCHAR")} IS NOT NULL AS isValid FROM ${table}`,
    { bound },
  );
  const kind = isTime ? "dates written year first" : "numbers";
  if (!isValid) throw cannot(`"${value}" is not a number`);
  const { since, until } = lake.range();
  if (since || until) {
    // Only the cells of other times can show what 1,500 means, or that a column of "n/a" holds numbers.
    const withThousands = `FROM (FROM ${table} UNION ALL SELECT $bound::VARCHAR) WHERE regexp_full_match(cell, ${WITH_THOUSANDS})`;
    const isInDoubt = decimalCommas.length === 0 && (await lake.rows(`${withThousands} LIMIT 1`, { bound })).length > 0;
    if (isInDoubt || (other && !readable)) {
      await lake.widen();
      return comparison(lake, field, condition, bind);
    }
  }
  if (other && !readable) throw cannot(`its values, such as "${other}", are not ${kind}`);
  const text = `Left out: posts whose ${field.name} values are not ${kind}, such as "${other}".`;
  return {
    sql: await quickest(lake, field, `${read(field.value)} ${operator} ${read(`${bind(bound)}::VARCHAR`)}`),
    notes: other ? [{ kind: "left-out", text, values: { field: field.name, example: other } }] : [],
  };
}

/** `!=` selects exactly the posts that `=` does not, those with no value included. */
export async function testOf(lake: Lake, condition: Condition, bind: Bind, tz?: string): Promise<Test> {
  const field = await findField(lake, condition.field, tz);
  const { operator, value } = condition;
  if (operator === "=" || operator === "!=") {
    const isAccount = /^(?:author|mention|account)$/i.test(field.name);
    const equal = `(${await equality(lake, field, isAccount ? await shownName(lake, value) : value, bind)})`;
    return { sql: operator === "=" ? equal : `${equal} IS NOT TRUE`, notes: field.notes };
  }
  // A class is only ever yes or no, so it is its score that is compared.
  const compared = field.part === "class" ? { ...field, value: `${field.score}::VARCHAR` } : field;
  const { sql, notes } = await comparison(lake, compared, condition, bind);
  return { sql, notes: [...field.notes, ...notes] };
}
