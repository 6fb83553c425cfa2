// The filter as SQL.
import type { Lake, Parameters } from "../storage/lake/reader.ts";
import { testOf } from "./conditions.ts";
import type { Filter } from "./filter.ts";
import { shownName } from "./handles.ts";
import { labelFieldNamed } from "./label-fields.ts";
import { noteUnlabelled } from "./label-notes.ts";
import { STANDARD_LINKS, standardLink } from "./links.ts";
import type { Note } from "./notes.ts";
import { UNKNOWN } from "./parse.ts";
import type { Phrase, Search } from "./search.ts";
import { patternsOf, wordSearchOf } from "./words.ts";

/** Alternatives are found in one pass over the text. At some 40 words, RE2's automaton outgrows its memory and is 50 times slower. */
const PHRASES_A_PATTERN = 10;

export interface Selection {
  /** A condition on the columns of the `revisions` view. The limit is not part of it. */
  where: string;
  /** Named `f1`, `f2` and so on. */
  parameters: Parameters;
  /** On how the filter was understood. */
  notes: Note[];
  /** Whether `where` does more than compare plain columns, and so is worth testing only once. */
  isCostly?: boolean;
}

/** "Smith, John" is one author if there is one of that name, and otherwise two. */
async function authorsMeant(lake: Lake, names: readonly string[]): Promise<readonly string[]> {
  const [whole = ""] = names;
  if (!whole.includes(",")) return names;
  await lake.widen();
  const found = await lake.rows("SELECT 1 FROM revisions WHERE lower(author) = lower($whole) LIMIT 1", { whole });
  return found.length > 0 ? [whole] : names;
}

/**
 * Throws a `UsageError` if a condition names a field that the collection lacks.
 * `mayUseIndexes` is for a job that can do with the further columns that they give `revisions`.
 */
export async function selectionOf(lake: Lake, filter: Filter, { mayUseIndexes = false } = {}): Promise<Selection> {
  const conditions: string[] = [];
  const parameters: Record<string, Parameters[string]> = {};
  let count = 0;

  function bound(value: Parameters[string]): string {
    parameters[`f${++count}`] = value;
    return `$f${count}`;
  }

  function among(column: string, values: readonly string[] | undefined): void {
    if (!values) return;
    const orUnknown = values.includes(UNKNOWN) ? ` OR ${column} IS NULL` : "";
    conditions.push(`(${column} IN (${values.map(bound).join(", ")})${orUnknown})`);
  }

  let readsTexts = false;

  async function hasAnyOf(phrases: readonly Phrase[]): Promise<string> {
    const { anywhere, whole } = patternsOf(phrases);
    // The pattern without word edges is quicker, and rules out most posts.
    const isIn = (text: string): string =>
      `if(regexp_matches(${text}, ${bound(anywhere)}), regexp_matches(${text}, ${bound(whole)}), false)`;
    const search = mayUseIndexes && lake.indexed.mayHaveAny && wordSearchOf(phrases);
    if (!search) {
      readsTexts = true;
      return isIn("text");
    }
    const { searchIndexes } = await import("../storage/lake/words/search.ts");
    const found = await searchIndexes(lake, search);
    readsTexts ||= !lake.indexed.spareMostTexts;
    return `(index_row IN (${found}) OR ${isIn("unindexed_text")})`;
  }

  async function matches(search: Search): Promise<string> {
    if ("text" in search) return hasAnyOf([search]);
    if ("not" in search) return `(NOT ${await matches(search.not)})`;
    const tests: string[] = [];
    if ("all" in search) {
      for (const part of search.all) tests.push(await matches(part));
      return `(${tests.join(" AND ")})`;
    }
    const phrases = search.any.filter((part) => "text" in part);
    for (const part of search.any) if (!("text" in part)) tests.push(await matches(part));
    while (phrases.length > 0) tests.push(await hasAnyOf(phrases.splice(0, PHRASES_A_PATTERN)));
    return `(${tests.join(" OR ")})`;
  }

  if (filter.since) conditions.push(`created_at >= ${bound(filter.since)}::TIMESTAMPTZ`);
  if (filter.until) conditions.push(`created_at < ${bound(filter.until)}::TIMESTAMPTZ`);
  among("lang", filter.lang);
  among("kind", filter.kind);
  among("country", filter.country);
  among("sentiment", filter.sentiment);
  among("place_basis", filter.placeBasis);
  if (filter.vulgar !== undefined) conditions.push(filter.vulgar ? "swear_count > 0" : "swear_count = 0");
  let plain = conditions.length;
  for (const column of ["region", "county", "locality"] as const) {
    const name = filter[column];
    if (name) conditions.push(`lower(coalesce(${column}, '${UNKNOWN}')) = lower(${bound(name)})`);
  }
  if (filter.hashtag) conditions.push(`list_has_any(hashtags, ${bound(filter.hashtag)})`);
  if (filter.topic) conditions.push(`list_contains(topics, ${bound(filter.topic)})`);
  if (filter.link) conditions.push(`list_contains(${STANDARD_LINKS}, ${bound(standardLink(filter.link))})`);
  if (filter.swear) conditions.push(`list_contains(swear_words, ${bound(filter.swear)})`);
  if (filter.mention) {
    const name = `lower(${bound(await shownName(lake, filter.mention))})`;
    conditions.push(
      `(lower(refers_to_author) = ${name} OR list_contains([lower(each) FOR each IN mentions], ${name}))`,
    );
  }
  if (filter.author) {
    const names = (await authorsMeant(lake, filter.author)).map(bound);
    const lowered = names.map((name) => `lower(${name})`);
    conditions.push(`(lower(author) IN (${lowered.join(", ")}) OR author_id IN (${names.join(", ")}))`);
  }
  if (filter.words) {
    conditions.push(await matches(filter.words));
    if (!readsTexts) plain++;
  }
  const notes = new Map<string, Note>();
  const tests: { sql: string; label?: string }[] = conditions.map((sql) => ({ sql }));
  for (const condition of filter.where ?? []) {
    const test = await testOf(lake, condition, bound, filter.tz);
    tests.push({ sql: test.sql, label: (await labelFieldNamed(lake, condition.field))?.label.name });
    for (const note of test.notes) notes.set(note.text, note);
  }
  const allOf = (some: typeof tests): string => some.map(({ sql }) => sql).join(" AND ") || "true";
  for (const label of new Set(tests.flatMap(({ label }) => label ?? []))) {
    const posts = { where: allOf(tests.filter((test) => test.label !== label)), parameters };
    for (const note of await noteUnlabelled(lake, posts, label, allOf(tests))) notes.set(note.text, note);
  }
  return { where: allOf(tests), parameters, notes: [...notes.values()], isCostly: tests.length > plain };
}
