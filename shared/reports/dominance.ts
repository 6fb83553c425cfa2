// Notes on rows whose figures come from a few repeated texts or a few accounts, with the figures without them.
import { measuresSql } from "../model/board/measures.ts";
import type { Lake } from "../storage/lake/reader.ts";
import { AUTHOR_NAME } from "../storage/lake/shortcuts.ts";
import { noteLanguageMix } from "./language-mix.ts";
import { figure, type Note } from "./notes.ts";
import { holdPosts, postsOf, type SelectedPosts } from "./selected-posts.ts";
import type { Selection } from "./selection.ts";
import { baseOf, COUNTED, type Counts, percent, type ShareName, shareOf } from "./shares.ts";

/** What many posts may have in common. The lake has a fingerprint of each, as `text_print` and `account_print`. */
export type Origin = "text" | "account";

/** "A few" is at most this many. Each must have `HEAVY` posts: so many, and such a part of its row. */
const FEW = 3;
const HEAVY = { posts: 5, ofRow: 0.05 };
/** Together they must have so many posts, and either be such a part of the row or move one of its shares so far. */
const MATTERS = { posts: 10, ofRow: 1 / 3, shift: 0.1 };
/** A small share, such as that of vulgar posts, also matters if it falls by half and by this much. */
const SMALL_SHIFT = 0.02;

/** A selection of fewer accounts than this is plainly about them. */
const FEWEST_ACCOUNTS = 10;

const MOST_NOTES = 5;
const MOST_NAMED = 10;
const EXCERPT = 60;

/**
 * Counting each text or account of each row takes memory for nearly every post. So they are first counted in this many
 * buckets, by their fingerprints' last bits: none can be heavy unless its bucket is.
 */
export const BUCKETS = 128;

/** Errs towards yes, whatever the rounding. */
export const mayBeHeavy = (posts: number, ofRow: number): boolean =>
  posts >= Math.max(HEAVY.posts, Math.floor(HEAVY.ofRow * ofRow));

/** SQL for whether `posts` is heavy among the counts that have the same `row`. */
const isHeavyIn = (row: string): string =>
  `posts >= ${HEAVY.posts} AND posts >= ${HEAVY.ofRow} * sum(posts) OVER (PARTITION BY ${row})`;

/** The columns that `noteDominance` reads, as SQL on the `revisions` view. */
export const dominanceColumns = (origins: readonly Origin[]): string =>
  ["lang", "sentiment", "swear_count", ...origins.map((origin) => `${origin}_print`)].join();

/** Repeated texts matter where reposts are counted. */
export const originsFor = (kinds: readonly string[] | undefined): Origin[] =>
  kinds && !kinds.includes("repost") ? ["account"] : ["text", "account"];

export interface Watched {
  /** What to call each row. */
  names: readonly string[];
  shares: readonly ShareName[];
  origins: readonly Origin[];
  /** From `holdBuckets`, if the question has called that itself. */
  buckets?: string;
}

interface Finding {
  place: number;
  origin: Origin;
  /** The one with most posts first. */
  prints: string[];
  all: Counts;
  rest: Counts;
}

export const bucketOf = (origin: Origin): string => `(${origin}_print & ${BUCKETS - 1})::TINYINT`;

/** What else to count while the posts are read for their buckets. */
export interface AlsoCounted {
  /** For each kind of row, the columns that its posts have in common besides `place`. */
  kinds: Readonly<Record<string, readonly string[]>>;
  aggregates: readonly string[];
}

/** Holds the heavy buckets, each with its origin as `kind`, its `place` and its `posts`, and any other kinds of row. */
export async function holdBuckets(
  lake: Lake,
  { table, parameters }: SelectedPosts,
  origins: readonly Origin[],
  also: AlsoCounted = { kinds: {}, aggregates: [] },
): Promise<string> {
  const buckets = origins.map((origin): [string, string[]] => [origin, [`${origin}_bucket`]]);
  const kinds = [...buckets, ...Object.entries(also.kinds)];
  const columns = ["place", ...new Set(kinds.flatMap(([, columns]) => columns))];
  // `grouping` has a bit for each column that a row is not grouped by.
  const bitsOf = (own: readonly string[]): number =>
    columns.slice(1).reduce((bits, column) => 2 * bits + Number(!own.includes(column)), 0);
  const kind = `CASE grouping(${columns}) ${kinds.map(([name, own]) => `WHEN ${bitsOf(own)} THEN '${name}'`).join(" ")} END`;
  const bucket = `coalesce(${[...buckets.map(([, column]) => column), "NULL"]})`;
  const held = await lake.hold(
    `FROM (
      SELECT ${[`${kind} AS kind`, `${bucket} AS bucket`, ...columns, "count(*) AS posts", ...also.aggregates]}
      FROM (SELECT ${["*", ...origins.map((origin) => `${bucketOf(origin)} AS ${origin}_bucket`)]} FROM ${table})
      GROUP BY GROUPING SETS (${kinds.map(([, own]) => `(${["place", ...own]})`)}))
    QUALIFY kind NOT IN ('text', 'account') OR bucket IS NOT NULL AND ${isHeavyIn("kind, place")}`,
    parameters,
  );
  return held.table;
}

/** Only the texts or accounts of the heavy `buckets` are told apart. */
async function heavyOrigins(lake: Lake, posts: SelectedPosts, origin: Origin, buckets: string): Promise<Finding[]> {
  const suspects = `(SELECT place, bucket, true AS is_suspect FROM ${buckets} WHERE kind = '${origin}')`;
  if ((await lake.rows(`FROM ${suspects} LIMIT 1`)).length === 0) return [];
  const counts = (filter = ""): string => `{${COUNTED.map((name) => `${name}: coalesce(sum(${name}) ${filter}, 0)`)}}`;
  const rows = await lake.rows<Omit<Finding, "origin">>(
    `WITH counted AS (
      SELECT place, if(is_suspect, ${origin}_print, NULL) AS print, ${measuresSql(...COUNTED)}
      FROM (SELECT *, ${bucketOf(origin)} AS bucket FROM ${posts.table} SEMI JOIN ${suspects} USING (place))
      LEFT JOIN ${suspects} USING (place, bucket) GROUP BY ALL),
    marked AS (
      SELECT *, print IS NOT NULL AND ${isHeavyIn("place")}
        AND row_number() OVER (PARTITION BY place ORDER BY print IS NULL, posts DESC, print) <= ${FEW} AS is_heavy
      FROM counted)
    SELECT place, list(print::VARCHAR ORDER BY posts DESC, print) FILTER (is_heavy) AS prints, ${counts()} AS "all",
      ${counts("FILTER (NOT is_heavy)")} AS rest
    FROM marked GROUP BY place HAVING sum(posts) FILTER (is_heavy) >= ${MATTERS.posts} ORDER BY place`,
    posts.parameters,
  );
  return rows.map((row) => ({ ...row, origin }));
}

async function hasManyAccounts(lake: Lake, { where, parameters }: Selection): Promise<boolean> {
  async function amongFirst(limit: string): Promise<boolean> {
    const posts = `SELECT account_print FROM revisions WHERE ${where} ${limit}`;
    const accounts = await lake.rows(
      `SELECT DISTINCT account_print FROM (${posts}) LIMIT ${FEWEST_ACCOUNTS}`,
      parameters,
    );
    return accounts.length >= FEWEST_ACCOUNTS;
  }
  // The first few posts nearly always settle it.
  return (await amongFirst("LIMIT 1000")) || amongFirst("");
}

const heavyPostsOf = ({ all, rest }: Finding): number => all.posts - rest.posts;

/** The share that moves furthest without those posts, of the shares that move enough to matter. */
function movedShare({ all, rest }: Finding, shares: readonly ShareName[]) {
  return shares
    .filter((name) => baseOf(rest, name) > 0)
    .map((name) => ({ name, share: shareOf(all, name) ?? 0, without: shareOf(rest, name) ?? 0 }))
    .filter(({ share, without }) => {
      const isHalved = without <= share / 2;
      return Math.abs(share - without) >= (isHalved ? SMALL_SHIFT : MATTERS.shift);
    })
    .sort((a, b) => Math.abs(b.share - b.without) - Math.abs(a.share - a.without))[0];
}

/** The names behind the findings' fingerprints, and the chief text of each. */
async function spellOut(lake: Lake, selection: Selection, findings: readonly Finding[]): Promise<Map<string, string>> {
  const [texts, accounts] = [new Set<string>(), new Set<string>()];
  for (const { origin, prints } of findings) {
    if (origin === "text") texts.add(prints[0] as string);
    else for (const print of prints) accounts.add(print);
  }
  const queries = [...texts].map(
    (print) =>
      `SELECT '${print}' AS print, text AS value FROM lake.stored WHERE text_print = ${print}::UBIGINT LIMIT 1`,
  );
  if (accounts.size > 0) {
    queries.push(`SELECT account_print::VARCHAR AS print, min(${AUTHOR_NAME}) AS value FROM revisions
      WHERE account_print IN (${[...accounts].map((print) => `${print}::UBIGINT`)}) AND ${selection.where} GROUP BY ALL`);
  }
  const spelt = new Map<string, string>();
  for (const sql of queries) {
    for (const { print, value } of await lake.rows<{ print: string; value: string }>(sql, selection.parameters))
      spelt.set(print, value);
  }
  return spelt;
}

function excerpt(text: string): string {
  const letters = [...text.replace(/\s+/g, " ").trim()];
  return letters.length > EXCERPT ? `${letters.slice(0, EXCERPT).join("").trimEnd()}…` : letters.join("");
}

function noteOf(finding: Finding, { names, shares }: Watched, spelt: Map<string, string>): Note {
  const { origin, prints, all, rest } = finding;
  const row = names[finding.place] ?? "";
  const values = prints.map((print) => excerpt(spelt.get(print) ?? ""));
  const isOne = prints.length === 1;
  const what =
    origin === "text"
      ? `repeat ${isOne ? "one text," : `${prints.length} texts, chiefly`} "${values[0]}"`
      : `are by ${isOne ? "one account" : `${prints.length} accounts`} (${values.join(", ")})`;
  const moved = movedShare(finding, shares);
  const change = moved ? `, and ${percent(moved.without)} are ${moved.name} instead of ${percent(moved.share)}` : "";
  return {
    kind: "caution",
    text:
      rest.posts === 0
        ? `${row}: all ${figure(all.posts)} posts ${what}.`
        : `${row}: ${figure(heavyPostsOf(finding))} of ${figure(all.posts)} posts ${what}. Without them it has ${figure(rest.posts)}${change}.`,
    values: {
      row,
      [`${origin}s`]: prints.length,
      posts: all.posts,
      posts_without: rest.posts,
      ...(moved && { measure: moved.name, share: moved.share, share_without: moved.without }),
    },
  };
}

/**
 * `posts` are the selected posts of an answer's rows, with the `dominanceColumns`, and `place`, the row's index.
 * `rows` has the index of each row that is dominated. The notes also say if the rows differ in their mix of languages.
 */
export async function noteDominance(
  lake: Lake,
  selection: Selection,
  posts: SelectedPosts,
  watched: Watched,
): Promise<{ notes: Note[]; rows: Set<number> }> {
  let candidates: Finding[] = [];
  const buckets =
    watched.buckets ?? (watched.origins.length > 0 ? await holdBuckets(lake, posts, watched.origins) : "");
  for (const origin of watched.origins) {
    const heavy = await heavyOrigins(lake, posts, origin, buckets);
    if (heavy.length > 0 && (origin === "text" || (await hasManyAccounts(lake, selection))))
      candidates = candidates.concat(heavy);
  }
  const byRow = new Map<number, Finding>();
  for (const finding of candidates.sort((a, b) => heavyPostsOf(b) - heavyPostsOf(a))) {
    const matters = heavyPostsOf(finding) >= MATTERS.ofRow * finding.all.posts || movedShare(finding, watched.shares);
    if (matters && !byRow.has(finding.place)) byRow.set(finding.place, finding);
  }
  const findings = [...byRow.values()];
  const first = findings.slice(0, MOST_NOTES);
  const spelt = await spellOut(lake, selection, first);
  const notes = first.map((finding) => noteOf(finding, watched, spelt));
  const others = findings.slice(MOST_NOTES);
  if (others.length > 0) {
    const named = others
      .slice(0, MOST_NAMED)
      .map(({ place, all, rest }) => `${watched.names[place]} (${figure(rest.posts)} of ${figure(all.posts)})`);
    const more = others.length > MOST_NAMED ? `, and ${figure(others.length - MOST_NAMED)} more` : "";
    const text = `A few texts or accounts also dominate these, with the posts left without them: ${named.join(", ")}${more}.`;
    notes.push({ kind: "caution", text, values: { rows: others.length } });
  }
  return { notes: [...(await noteLanguageMix(lake, posts, watched.shares)), ...notes], rows: new Set(byRow.keys()) };
}

/** The posts whose `group_key` is one of `keys`, with that key's index as `place`. */
export const placedByKey = ({ table, parameters }: SelectedPosts, keys: readonly string[]): SelectedPosts => ({
  table: `(FROM ${table} JOIN (SELECT unnest($keys::VARCHAR[]) AS group_key, generate_subscripts($keys::VARCHAR[], 1) - 1 AS place) USING (group_key))`,
  parameters: { ...parameters, keys },
});

interface KeyedRows {
  /** SQL on `revisions`, which may be an `unnest`. A row is the posts for which it is one of `keys`. */
  key: string;
  keys: readonly string[];
  origins: readonly Origin[];
}

/** Holds what `noteDominance` reads, for rows that have a small part of the selected posts. */
export const holdByKey = (
  lake: Lake,
  selection: Selection,
  { key, keys, origins }: KeyedRows,
): Promise<SelectedPosts> =>
  holdPosts(lake, placedByKey(postsOf(selection, `${key} AS group_key, ${dominanceColumns(origins)}`), keys));

export async function noteDominanceByKey(lake: Lake, selection: Selection, rows: Watched & KeyedRows): Promise<Note[]> {
  return (await noteDominance(lake, selection, await holdByKey(lake, selection, rows), rows)).notes;
}
