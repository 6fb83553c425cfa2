// What is counted of any group of posts. Each measure is defined once, and gives both the board's count and the SQL
// aggregate that the questions use. To add one, add an entry at the end of `ADDED_MEASURES`.
import type { ColumnName, ColumnsLike } from "../columns.ts";
import type { EnrichedPost } from "../post.ts";

const COMPARISONS = {
  "=": (value, wanted) => value === wanted,
  "<>": (value, wanted) => value !== wanted,
  "<": (value, wanted) => value < wanted,
  ">": (value, wanted) => value > wanted,
  ">=": (value, wanted) => value >= wanted,
} satisfies Record<string, (value: Scalar, wanted: Scalar) => boolean>;

type Scalar = string | number | boolean;
type ScalarColumn = ColumnsLike<{ type: "VARCHAR" | "BOOLEAN" | "INTEGER" | "BIGINT" | "DOUBLE" }>;

/** As in SQL, a post with no value in the column meets no condition on it. */
type Condition = readonly [column: ScalarColumn, comparison: keyof typeof COMPARISONS, wanted: Scalar];

/** Counts the posts that meet every condition, or adds up one of their columns. */
interface MeasureDefinition {
  where: readonly Condition[];
  /** Whole numbers only, so that a post can be subtracted again exactly. */
  sum?: ColumnsLike<{ type: "INTEGER" | "BIGINT" }>;
}

/** The post is in a language that the swear list covers. */
const CHECKED: Condition = ["swear_count", ">=", 0];
const VULGAR: Condition = ["swear_count", ">", 0];
/** The words are the author's own. Rankings of swearing count only such posts. */
const OWN: Condition = ["kind", "<>", "repost"];

/** Every stored row has these, in this order. */
const BASIC_MEASURES = {
  posts: { where: [] },
  reposts: { where: [["kind", "=", "repost"]] },
  positive: { where: [["sentiment", "=", "positive"]] },
  neutral: { where: [["sentiment", "=", "neutral"]] },
  negative: { where: [["sentiment", "=", "negative"]] },
  checked: { where: [CHECKED] },
  vulgar: { where: [VULGAR] },
  swears: { where: [], sum: "swear_count" },
  ownChecked: { where: [OWN, CHECKED] },
  ownVulgar: { where: [OWN, VULGAR] },
  ownSwears: { where: [OWN], sum: "swear_count" },
} as const satisfies Record<string, MeasureDefinition>;

/** Their order is part of the stored format. Each is unknown in a sum that takes in a post stored before it was added. */
const ADDED_MEASURES = {} as const satisfies Record<string, MeasureDefinition>;

const DEFINITIONS = { ...BASIC_MEASURES, ...ADDED_MEASURES };

export type Measure = keyof typeof DEFINITIONS;
export const MEASURES = Object.keys(DEFINITIONS) as Measure[];

/** Numbers in the order of `MEASURES`. A list that ends early does not know the rest. */
export type Counts = number[];

export type NamedCounts = Record<keyof typeof BASIC_MEASURES, number> &
  Record<keyof typeof ADDED_MEASURES, number | null>;

export const countsByName = (counts: Counts): NamedCounts =>
  Object.fromEntries(MEASURES.map((measure, index) => [measure, counts[index] ?? null])) as NamedCounts;

/** The columns that any measure reads. */
export const MEASURED_COLUMNS: readonly ColumnName[] = Object.values<MeasureDefinition>(DEFINITIONS).flatMap(
  ({ where, sum }) => [...where.map(([column]) => column), ...(sum ? [sum] : [])],
);

/** What one post adds to a measure. */
function amountOf({ where, sum }: MeasureDefinition, post: Partial<EnrichedPost>): number {
  for (const [column, comparison, wanted] of where) {
    const value = post[column];
    if (value === undefined || !COMPARISONS[comparison](value, wanted)) return 0;
  }
  return sum ? (post[sum] ?? 0) : 1;
}

function countsOf(measures: Record<string, MeasureDefinition>): (post: Partial<EnrichedPost>) => Counts {
  const definitions = Object.values(measures);
  return (post) => definitions.map((definition) => amountOf(definition, post));
}

export const basicCountsOf = countsOf(BASIC_MEASURES);
export const addedCountsOf = countsOf(ADDED_MEASURES);

/** The SQL aggregate for a measure, over rows that have the columns that it reads. A row is one post, or `weight` posts. */
function aggregateOf({ where, sum }: MeasureDefinition, weight?: string): string {
  const conditions = where.map(
    ([column, comparison, wanted]) => `${column} ${comparison} ${typeof wanted === "string" ? `'${wanted}'` : wanted}`,
  );
  const filter = conditions.length > 0 ? ` FILTER (${conditions.join(" AND ")})` : "";
  const amount = [sum, weight].filter(Boolean).join(" * ");
  return amount ? `coalesce(sum(${amount})${filter}, 0)` : `count(*)${filter}`;
}

/** SQL for these measures, each as a column of its own name. */
export const measuresSql = (...measures: Measure[]): string =>
  measures.map((measure) => `${aggregateOf(DEFINITIONS[measure])} AS ${measure}`).join(", ");

/** The same, over rows that each stand for as many posts as their column `weight` says. */
export const weightedMeasuresSql = (weight: string, ...measures: Measure[]): string =>
  measures.map((measure) => `${aggregateOf(DEFINITIONS[measure], weight)} AS ${measure}`).join(", ");
