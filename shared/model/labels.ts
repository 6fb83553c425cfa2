// A label is a named value that a command gives to stored posts. These are its stored shapes.

/** What a command says of one post. */
export interface LabelRow {
  key: string;
  value: string;
  /** How sure the value is, from 0 to 1. */
  score?: number;
  /** One for each of the label's `classes`, in their order. */
  scores?: readonly number[];
  /** For the command's own later use, as JSON. It is in no view or export. */
  detail?: object;
}

/** What is kept about one value of a label. Only here may a description hold anything that comes from posts. */
export interface ValueDescription {
  value: string;
  /**
   * Lower-case words of its posts, most telling first. When the last post that has one is erased, the word leaves this
   * list, and also the value itself if that is words joined by `WORD_SEPARATOR`.
   */
  words?: string[];
  /** Keys of its posts, most typical first. A key leaves when its post is erased. */
  examples?: string[];
  /** The user chose the value, so erasing leaves it alone. */
  isRenamed?: true;
}

export const WORD_SEPARATOR = ", ";

/** How a label was made, as far as its command knows. None of it but `values` may quote a post. */
export interface LabelMethod<Details = unknown> {
  /** Whole sentences for the methods of a report, such as "Learnt from the column reason by logistic regression." */
  method: string;
  /** The command's own options, as they were used. */
  settings?: Record<string, string | number | boolean>;
  model?: string;
  /** Measures of its quality, such as `{ f1: 0.71 }`. */
  figures?: Record<string, number>;
  values?: ValueDescription[];
  /** For a model that scores several classes at once. Each is a field of its own, `NAME.CLASS`. */
  classes?: string[];
  /** For the command's own later use. */
  details?: Details;
}

export interface LabelDescription<Details = unknown> extends LabelMethod<Details> {
  name: string;
  command: string;
  /** The filter that selected its posts, as it was typed. */
  filter: Record<string, string | readonly string[]>;
  /** ISO 8601 in UTC. */
  madeAt: string;
  /** How many posts were selected then, and how many of them were given a value. */
  selected: number;
  posts: number;
}

/** `NAME.score` is a field beside each `NAME`. */
export const SCORE_SUFFIX = ".score";

/** `NAME.CLASS` is "yes" from this score up, and "no" below it. */
export const CLASS_THRESHOLD = 0.5;
