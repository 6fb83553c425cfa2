// Notes on rows whose figures come from a few repeated texts or a few accounts, with the figures without them.
import { measuresSql } from "../model/board/measures.ts";
import type { Lake } from "../storage/lake/reader.ts";
import { AUTHOR_NAME } from "./fields.ts";
import { noteLanguageMix } from "./language-mix.ts";
import { figure, type Note } from "./notes.ts";
import type { Selection } from "./selection.ts";
import { baseOf, COUNTED, type Counts, percent, type ShareName, shareOf } from "./shares.ts";

/** What many posts may have in common, as SQL. Posts are grouped by its hash, which takes far less memory. */
const ORIGINS = { text: "nullif(text, '')", account: `lower(${AUTHOR_NAME})` } as const;
export type Origin = keyof typeof ORIGINS;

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

/** DuckDB gives NULL a hash too. */
const hashOrNull = (value: string): string => `nullif(hash(${value}), hash(NULL))`;

/** The columns that `noteDominance` reads, as SQL on the `revisions` view. */
export const dominanceColumns = (origins: readonly Origin[]): string =>
  [
    "lang",
    "sentiment",
    "swear_count",
    ...origins.map((origin) => `${hashOrNull(ORIGINS[origin])} AS ${origin}_hash`),
  ].join();

/** Repeated texts matter where reposts are counted. */
export const originsFor = (kinds: readonly string[] | undefined): Origin[] =>
  kinds && !kinds.includes("repost") ? ["account"] : ["text", "account"];

export interface Watched {
  /** What to call each row. */
  names: readonly string[];
  shares: readonly ShareName[];
  origins: readonly Origin[];
}

interface Finding {
  place: number;
  origin: Origin;
  /** The one with most posts first. */
  hashes: string[];
  all: Counts;
  rest: Counts;
}

async function heavyOrigins(lake: Lake, table: string, origin: Origin): Promise<Finding[]> {
  const hash = `${origin}_hash`;
  const heavy = await lake.hold(
    `SELECT place, ${hash}, size
    FROM (SELECT place, ${hash}, count(*) AS size FROM ${table} GROUP BY ALL HAVING size >= ${HEAVY.posts})
    JOIN (SELECT place, count(*) AS whole FROM ${table} GROUP BY place) USING (place)
    WHERE ${hash} IS NOT NULL AND size >= ${HEAVY.ofRow} * whole
    QUALIFY row_number() OVER (PARTITION BY place ORDER BY size DESC, ${hash}) <= ${FEW}`,
  );
  if (heavy.count === 0) return [];
  const rows = await lake.rows<{ place: number; hashes: string[] }>(
    `SELECT place, list(${hash}::VARCHAR ORDER BY size DESC, ${hash}) AS hashes FROM ${heavy.table}
    GROUP BY place HAVING sum(size) >= ${MATTERS.posts} ORDER BY place`,
  );
  const countsIn = async (posts: string): Promise<Map<number, Counts>> => {
    const counts = await lake.rows<Counts & { place: number }>(
      `SELECT place, ${measuresSql(...COUNTED)} FROM ${posts} WHERE place IN (SELECT place FROM ${heavy.table}) GROUP BY place`,
    );
    return new Map(counts.map((row) => [row.place, row]));
  };
  const all = await countsIn(table);
  const rest = await countsIn(`${table} ANTI JOIN ${heavy.table} USING (place, ${hash})`);
  const none = Object.fromEntries(COUNTED.map((name) => [name, 0])) as Counts;
  return rows.map((row) => ({ ...row, origin, all: all.get(row.place) ?? none, rest: rest.get(row.place) ?? none }));
}

async function hasManyAccounts(lake: Lake, { where, parameters }: Selection): Promise<boolean> {
  const sql = `SELECT count(DISTINCT hash(${ORIGINS.account})) AS accounts FROM revisions WHERE ${where}`;
  const [{ accounts = 0 } = {}] = await lake.rows<{ accounts?: number }>(sql, parameters);
  return accounts >= FEWEST_ACCOUNTS;
}

const postsOf = ({ all, rest }: Finding): number => all.posts - rest.posts;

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

/** The texts or names behind the findings' hashes. */
async function spellOut(lake: Lake, selection: Selection, findings: readonly Finding[]): Promise<Map<string, string>> {
  const spelt = new Map<string, string>();
  for (const origin of new Set(findings.map((finding) => finding.origin))) {
    const hashes = findings.flatMap((finding) => (finding.origin === origin ? finding.hashes : []));
    const rows = await lake.rows<{ hash: string; value: string }>(
      `SELECT hash(${ORIGINS[origin]})::VARCHAR AS hash, min(${origin === "text" ? "text" : AUTHOR_NAME}) AS value
      FROM revisions WHERE ${selection.where} AND hash(${ORIGINS[origin]}) IN (${hashes.map((hash) => `${hash}::UBIGINT`)})
      GROUP BY ALL`,
      selection.parameters,
    );
    for (const { hash, value } of rows) spelt.set(hash, value);
  }
  return spelt;
}

function excerpt(text: string): string {
  const letters = [...text.replace(/\s+/g, " ").trim()];
  return letters.length > EXCERPT ? `${letters.slice(0, EXCERPT).join("").trimEnd()}…` : letters.join("");
}

function noteOf(finding: Finding, { names, shares }: Watched, spelt: Map<string, string>): Note {
  const { origin, hashes, all, rest } = finding;
  const row = names[finding.place] ?? "";
  const values = hashes.map((hash) => excerpt(spelt.get(hash) ?? ""));
  const isOne = hashes.length === 1;
  const what =
    origin === "text"
      ? `repeat ${isOne ? "one text," : `${hashes.length} texts, chiefly`} "${values[0]}"`
      : `are by ${isOne ? "one account" : `${hashes.length} accounts`} (${values.join(", ")})`;
  const moved = movedShare(finding, shares);
  const change = moved ? `, and ${percent(moved.without)} are ${moved.name} instead of ${percent(moved.share)}` : "";
  return {
    kind: "caution",
    text:
      rest.posts === 0
        ? `${row}: all ${figure(all.posts)} posts ${what}.`
        : `${row}: ${figure(postsOf(finding))} of ${figure(all.posts)} posts ${what}. Without them it has ${figure(rest.posts)}${change}.`,
    values: {
      row,
      [`${origin}s`]: hashes.length,
      posts: all.posts,
      posts_without: rest.posts,
      ...(moved && { measure: moved.name, share: moved.share, share_without: moved.without }),
    },
  };
}

/**
 * `table` holds the selected posts of an answer's rows: the `dominanceColumns`, and `place`, the row's index.
 * `rows` has the index of each row that is dominated. The notes also say if the rows differ in their mix of languages.
 */
export async function noteDominance(
  lake: Lake,
  selection: Selection,
  table: string,
  watched: Watched,
): Promise<{ notes: Note[]; rows: Set<number> }> {
  let candidates: Finding[] = [];
  for (const origin of watched.origins) {
    const heavy = await heavyOrigins(lake, table, origin);
    if (heavy.length > 0 && (origin === "text" || (await hasManyAccounts(lake, selection))))
      candidates = candidates.concat(heavy);
  }
  const byRow = new Map<number, Finding>();
  for (const finding of candidates.sort((a, b) => postsOf(b) - postsOf(a))) {
    const matters = postsOf(finding) >= MATTERS.ofRow * finding.all.posts || movedShare(finding, watched.shares);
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
  return { notes: [...(await noteLanguageMix(lake, table, watched.shares)), ...notes], rows: new Set(byRow.keys()) };
}

/** SQL for a table of the `$keys` parameter, with each key's index as `place`. */
export const PLACES_OF_KEYS = "(SELECT unnest($keys) AS group_key, generate_subscripts($keys, 1) - 1 AS place)";

/** Holds what `noteDominance` reads, for rows that are the posts for which the SQL `key` is each of `keys`. It may be an `unnest`. */
export async function holdByKey(
  lake: Lake,
  { where, parameters }: Selection,
  { key, keys, origins }: { key: string; keys: readonly string[]; origins: readonly Origin[] },
): Promise<string> {
  const { table } = await lake.hold(
    `SELECT place, group_key, ${dominanceColumns(origins)}
    FROM (SELECT ${key} AS group_key, * FROM revisions WHERE ${where}) JOIN ${PLACES_OF_KEYS} USING (group_key)`,
    { ...parameters, keys },
  );
  return table;
}

export async function noteDominanceByKey(
  lake: Lake,
  selection: Selection,
  rows: Watched & { key: string; keys: readonly string[] },
): Promise<Note[]> {
  return (await noteDominance(lake, selection, await holdByKey(lake, selection, rows), rows)).notes;
}
