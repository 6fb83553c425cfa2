// Exported posts with their swear words masked, as the dashboard shows them.
import { setImmediate } from "node:timers/promises";
import type { Masker, TextKind } from "../../analysers/text/masker.ts";
import type { PostColumn } from "../../storage/lake/columns.ts";
import type { Held } from "../../storage/lake/reader.ts";
import type { Row, Value } from "../../storage/lake/values.ts";

/** Codes and place names, which hold nobody's words and must still match other tables. */
const EXACT: ReadonlySet<string> = new Set<PostColumn>([
  ...(["id", "key", "author_id", "refers_to", "thread_id", "created_at"] as const),
  ...(["source", "kind", "lang", "sentiment", "scored_by", "analysed_by"] as const),
  ...(["country", "region", "county", "locality", "postal_code", "place_basis"] as const),
]);

const KINDS = new Map<string, TextKind>([
  ["text", "prose"],
  ["clean_text", "prose"],
  ["lemmas", "prose"],
  ["swear_words", "swear word"],
]);

/** Words, names and cells come again and again, so short texts are masked once. */
const REMEMBERED = { length: 40, texts: 100_000 };

/** Masking is slow, and the server has other requests to answer. */
const ROWS_AT_A_TIME = 200;

function remembering(mask: Masker): Masker {
  const known = new Map<string, string>();
  return (text, lang, kind) => {
    if (text.length > REMEMBERED.length) return mask(text, lang, kind);
    if (known.size >= REMEMBERED.texts) known.clear();
    const key = `${lang} ${kind} ${text}`;
    if (!known.has(key)) known.set(key, mask(text, lang, kind));
    return known.get(key) as string;
  };
}

function withTexts(value: Value, change: (text: string) => string): Value {
  if (typeof value === "string") return change(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => withTexts(item, change));
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, withTexts(part, change)]));
}

function maskedPost(post: Row, mask: Masker): Row {
  const lang = typeof post.lang === "string" ? post.lang : undefined;
  function cell(name: string, value: Value): Value {
    if (EXACT.has(name)) return value;
    const change = (text: string): string => mask(text, lang, KINDS.get(name));
    // In JSON, the escape of a line break would join the word after it and hide it.
    const isJson = name === "extra" && typeof value === "string";
    return isJson ? JSON.stringify(withTexts(JSON.parse(value), change)) : withTexts(value, change);
  }
  return Object.fromEntries(Object.entries(post).map(([name, value]) => [name, cell(name, value)]));
}

/** For the writers that read `pages`. */
export function maskedPosts(posts: Held, masker: Masker): Held {
  const mask = remembering(masker);
  return {
    ...posts,
    async *pages<Shape>() {
      for await (const page of posts.pages()) {
        for (let at = 0; at < page.length; at += ROWS_AT_A_TIME) {
          yield page.slice(at, at + ROWS_AT_A_TIME).map((post) => maskedPost(post, mask)) as Shape[];
          await setImmediate();
        }
      }
    },
  };
}
