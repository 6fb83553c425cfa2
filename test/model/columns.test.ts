import { expect, test } from "vitest";
import { decodeDocument } from "../../shared/adapters/local/documents.ts";
import { COLUMN_LIST } from "../../shared/model/columns.ts";
import { withFindings } from "../../shared/model/post.ts";

const RELEASED_SLOTS =
  `id source url created_at author author_id author_location author_followers text truncated lang kind
  refers_to refers_to_author thread_id likes reposts replies hashtags mentions urls extra sentiment sentiment_score scored_by
  swear_count swear_words entities lat lon country region county locality postal_code place_basis`.split(/\s+/);

const stored = (post) => decodeDocument(JSON.stringify(["k", { version: "1", post, revisions: [] }])).post;

test("no two columns share a slot, and released slots keep their meaning", () => {
  const slots = COLUMN_LIST.flatMap(({ slot }) => slot ?? []);
  expect(new Set(slots).size).toBe(slots.length);
  expect(stored(RELEASED_SLOTS)).toStrictEqual(Object.fromEntries(RELEASED_SLOTS.map((name) => [name, name])));
});

test("a stored post has no value in the columns that were added after it", () => {
  expect(stored(["1", "table", null])).toStrictEqual({ id: "1", source: "table" });
});

test("every analysed post has the same fields, each from its own origin", () => {
  const post = withFindings({ id: "1", country: "KE", stray: 1 }, null, { country: "GB" }, {});
  expect(Object.keys(post)).toEqual(COLUMN_LIST.map(({ name }) => name));
  expect(post).toEqual({ id: "1", country: "GB" });
});
