// The shape of a question. Every command loads the questions for its help, so they import only types from the lake.
import type { Gap } from "../../storage/bookkeeping/gaps.ts";
import type { Lake } from "../../storage/lake/reader.ts";
import type { Row } from "../../storage/lake/values.ts";
import type { Filter, FilterText } from "../filter.ts";
import type { Note } from "../notes.ts";
import { type Parser, parseChoice } from "../parse.ts";
import type { Selection } from "../selection.ts";

export interface AnswerColumn {
  /** The field of each row. */
  key: string;
  title: string;
  /** A share is from 0 to 1, a score is shown to two decimals, and a time is ISO 8601. Any value may be null: not known. */
  type: "text" | "count" | "share" | "score" | "time";
  /** For text that is a code, which is shown with its name. */
  format?: "country";
  /** The keys of the ends of its 95% interval, which a table shows with it. */
  interval?: { low: string; high: string };
}

/** How to draw an answer, by the keys of its rows. `charts/figure.ts` turns it into a figure. */
export interface Chart {
  type: "bars" | "stacked-bars" | "lines";
  /** Says what is drawn, where the answer's title does not. */
  title?: string;
  /** What names a bar, or the time of a point on a line, on the clock that the axis is to show. */
  category: string;
  /** Follows the category in a bar's name. */
  detail?: string;
  values: string[];
  /** What the values measure, where their columns' titles do not say. */
  axis?: string;
  /** Stacks each row's values as shares of their sum. */
  asShares?: true;
  /** Is true in the rows for periods that were only partly collected. */
  partial?: string;
  /** Rows that differ in this get a line (of the first value), or a panel of bars, of their own. */
  series?: string;
  /** The ends of the first value's 95% interval. */
  interval?: { low: string; high: string };
  /** The same for the last of stacked shares. */
  lastInterval?: { low: string; high: string };
}

export interface Answer {
  title: string;
  columns: AnswerColumn[];
  rows: Row[];
  /** For each row, the whole filter that lists the posts that it counts. Empty if the rows count no posts. */
  behind: FilterText[];
  notes: Note[];
  chart: Chart | null;
}

/** An option of one question. Its name is the same in a URL and, as `--kebab-case`, on the command line. */
export interface Option<Value = unknown> {
  label: string;
  help: string;
  /** Stands for the value in the help. */
  placeholder: string;
  /** A page offers these as a menu, or else a box, with the `example` in it. */
  choices?: readonly string[];
  example?: string;
  default?: string;
  /** The message for a question asked without it. */
  required?: string;
  /** Only for an option named `word`: on the command line it follows the question's name, with no flag. */
  positional?: true;
  parse: Parser<Value>;
}

type Options = Record<string, Option>;

type Values<Declared extends Options> = {
  [Name in keyof Declared]:
    | ReturnType<Declared[Name]["parse"]>
    | (Declared[Name] extends { default: string } | { required: string } ? never : undefined);
};

export interface Question<Declared extends Options = Options> {
  /** Its tab in Explore. */
  label: string;
  /** Its line in the help. */
  summary: string;
  title: string;
  /** Whether it leaves out reposts unless asked for them. */
  ownWords: boolean;
  /** For a question that leaves them out only with some options. */
  ownWordsWith?(options: Values<Declared>): boolean;
  /** How many rows it gives unless asked for another number. May be `Infinity`. */
  limit: number;
  options: Declared;
  /** The fields of the filter that its options change, for options that select posts. */
  narrow?(options: Values<Declared>, filter: FilterText): FilterText;
  /** Here `behind` holds only what each row adds to the filter, and a `title` replaces the question's. */
  answer(
    lake: Lake,
    asked: Values<Declared> & { filter: Filter; selection: Selection; limit: number; gaps: readonly Gap[] },
  ): Promise<Omit<Answer, "title"> & { title?: string }>;
}

/** Gives `answer` the types of the question's own options. */
export const defineQuestion = <Declared extends Options>(question: Question<Declared>): Question<Declared> => question;

/** The part of an option that makes it a choice among fixed words. */
export const oneOf = <Choice extends string>(
  choices: readonly Choice[],
): Pick<Option<Choice>, "choices" | "placeholder" | "parse"> => ({
  choices,
  placeholder: choices.join("|"),
  parse: (text, name) => parseChoice(text, name, choices),
});
