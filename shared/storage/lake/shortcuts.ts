// Columns that the lake works out from a post's others and stores beside them, so that questions read far less.
// Being part of the post's row, they are erased with it, and a file that lacks them gives the same answers more slowly.

const NAME = "coalesce(author, author_id)";

/** SQL for a name without its `@`. `ltrim` is slow, and few names need it. */
const withoutAt = (name: string): string => `if(starts_with(${name}, '@'), ltrim(${name}, '@'), ${name})`;

/** SQL for the name of a post's author, or else the account's id. */
export const AUTHOR_NAME: string = withoutAt(NAME);

/** SQL for a text's 64-bit fingerprint. DuckDB gives NULL a hash too. */
export const printOf = (text: string): string => `nullif(hash(${text}), hash(NULL))`;

export const accountPrintOf = (name: string): string => printOf(`lower(${withoutAt(name)})`);

/** SQL that is equal for two texts when they are the same value: `United` and `united`, or `1` and `1.0`. */
export const comparableText = (text: string): string =>
  String.raw`regexp_replace(lower(nfc_normalize(${text})), '^(-?\d+)(?:\.0+|(\.\d*[1-9])0+)$', '\1\2')`;

/** The same, but quicker for a column: only what ends in 0 can be a number with zeros to drop. */
export const comparableColumn = (column: string): string =>
  `if(suffix(${column}, '0'), ${comparableText(column)}, lower(nfc_normalize(${column})))`;

/** SQL for one of 65,536 numbers, which is the same for every spelling of an author's name. */
export const authorBucketOf = (name: string): string =>
  `(${printOf(comparableColumn(withoutAt(name)))} & 65535)::USMALLINT`;

/** SQL for a number from 0 to 1 that is as good as random, and always the same for one post. */
export const DRAW = "(hash(key) % 1000000 / 1e6)";
/** Posts whose `DRAW` is below this have `sampled_topics`. */
export const SAMPLED_SHARE = 0.02;

/** SQL by which a random sample orders the posts. It depends on neither the order of loading nor DuckDB's version. */
export const sampleOrderOf = (seed: number): string => `md5('${seed}:' || key)`;
export const USUAL_SEED = 1;

interface Shortcut {
  name: string;
  type: string;
  derived: string;
  /** It holds only for as long as DuckDB's `hash` gives the same values. */
  isHashed?: true;
}

export const SHORTCUTS: readonly Shortcut[] = [
  // Rankings of what is cursed at need only these few of the topics, and so read a tenth as much.
  { name: "cursed_topics", type: "VARCHAR[]", derived: "if(swear_count > 0, topics, NULL)" },
  {
    name: "sampled_topics",
    type: "VARCHAR[]",
    derived: `if(${DRAW} < ${SAMPLED_SHARE}, topics, NULL)`,
    isHashed: true,
  },
  { name: "account_print", type: "UBIGINT", derived: accountPrintOf(NAME), isHashed: true },
  { name: "text_print", type: "UBIGINT", derived: printOf("nullif(text, '')"), isHashed: true },
  // A JSON array. Few posts differ in it, so it takes next to no room.
  { name: "extra_names", type: "VARCHAR", derived: "try(to_json(json_keys(extra)))::VARCHAR" },
  // The one post in 256 that comes first in the usual random sample.
  { name: "drawn_first", type: "BOOLEAN", derived: `${sampleOrderOf(USUAL_SEED)} < '01'` },
  // Every question counts the posts by these four, and one column of few values is grouped three times as quickly.
  {
    name: "analysis",
    type: "VARCHAR",
    derived:
      "concat_ws(chr(9), sentiment IS NOT NULL, swear_count IS NOT NULL, coalesce(analysed_by, '-'), coalesce(lang, '-'))",
  },
  { name: "author_bucket", type: "USMALLINT", derived: authorBucketOf(NAME), isHashed: true },
];

/** Shortcuts that a file may have, and that nothing reads. It loses them when it is next written. */
export const UNUSED_SHORTCUTS: readonly string[] = ["negative_bigrams"];

/** SQL that gives another text if DuckDB's `hash` changes. It hashes short and long texts in different ways. */
export const HASH_PROBE =
  "concat_ws(' ', hash('ferry'), hash('The ferry is late again, and so is the bus.'), hash(NULL))";
