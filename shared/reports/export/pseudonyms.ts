import { hash } from "node:crypto";
import type { Privacy } from "../../model/columns.ts";
import { STORED } from "../../storage/lake/columns.ts";
import type { Connection } from "../../storage/lake/duckdb.ts";
import { literal } from "../../storage/lake/sql.ts";
import type { OwnColumn } from "../own-columns.ts";
import type { ExportedLabel } from "./labels.ts";
import { extraWith } from "./own-columns.ts";

/** With a scheme, or as Bluesky and Mastodon show them: a host and a path. Even a short link can lead back to its post. */
const LINK = literal(String.raw`(?i)(?:(?:https?|at)://|www\.|\b(?:[a-z0-9-]+\.)+[a-z]{2,}/)[^\s\pZ]*`);
const EMAIL = literal(String.raw`(^|[^\w@＠.+-])\w[\w.+-]*@[\w-]+(?:\.[\w-]+)+`);
/** `@ada`, `@ada.example.com` or `@ada@example.com`. */
const MENTION = literal(String.raw`[@＠](?:\w+|[\pL\pN\pM_]+)(?:[.@-]+\w[\pL\pN_]*)*`);
/** Reddit's way to mention someone: `u/ada` or `/u/ada`. */
const REDDIT_MENTION = literal(String.raw`(^|[^\w/])/?u/([\w-]{3,})`);

/** SQL for what becomes of a value. */
const TREATMENTS: Record<Privacy, (value: string) => string> = {
  keep: (value) => value,
  drop: (value) => `cast_to_type(NULL, ${value})`,
  post: (value) => `pseudonym('post', ${value})`,
  person: (value) => `person(${value})`,
  link: (value) => `pseudonym('link', ${value})`,
  scrub: (value) => `scrubbed(${value})`,
  words: (value) => `if(scrubbed(clean_text) = clean_text, ${value}, NULL)`,
};

/** SQL for the pseudonymised rows of a query on the stored columns and `labels`, with only the `kept` ones of the user's. It needs `definePseudonyms`. */
export function pseudonymised(rows: string, kept: readonly OwnColumn[], labels: readonly ExportedLabel[]): string {
  const columns = STORED.map(({ name, type, privacy }) => {
    if (name === "extra" && kept.length > 0) return `${extraWith(kept)} AS extra`;
    const treat = TREATMENTS[privacy];
    const isByItem = type === "VARCHAR[]" && !["keep", "drop", "words"].includes(privacy);
    return `${isByItem ? `[${treat("item")} FOR item IN ${name}]` : treat(name)} AS ${name}`;
  });
  for (const { column, privacy } of labels) columns.push(`${TREATMENTS[privacy](column)} AS ${column}`);
  return `SELECT ${columns.join(", ")} FROM (${rows})`;
}

const HMAC_BLOCK = 64;

/** A pseudonym is the first 80 bits of HMAC-SHA-256 of its kind, a colon and the value. DuckDB has only the plain hash. */
export async function definePseudonyms(connection: Connection, key: string): Promise<void> {
  const bytes = Buffer.from(key);
  const block = Buffer.concat([bytes.length > HMAC_BLOCK ? hash("sha256", bytes, "buffer") : bytes], HMAC_BLOCK);
  const padded = (pad: number): string => `unhex('${Buffer.from(block.map((byte) => byte ^ pad)).toString("hex")}')`;
  await connection.run(`
    CREATE MACRO pseudonym(kind, value) AS
      kind || '_' || left(sha256(${padded(0x5c)} || unhex(sha256(${padded(0x36)} || encode(kind || ':' || value)))), 20);
    CREATE MACRO person(name) AS pseudonym('user', lower(name));
    CREATE MACRO without_names(words) AS array_to_string(
      [pair[1] || coalesce('@' || person(pair[2][2:]), '')
        FOR pair IN list_zip(regexp_split_to_array(words, ${MENTION}), regexp_extract_all(words, ${MENTION}))], '');
    CREATE MACRO without_links(words) AS regexp_replace(words, ${LINK}, '[link]', 'g');
    CREATE MACRO scrubbed(words) AS CASE
      WHEN regexp_matches(words, '[@＠]|u/') THEN without_names(regexp_replace(
        regexp_replace(without_links(words), ${EMAIL}, '\\1[email]', 'g'), ${REDDIT_MENTION}, '\\1@\\2', 'g'))
      ELSE without_links(words) END`);
}
