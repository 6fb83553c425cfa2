import { COLUMN_LIST } from "../../model/columns.ts";
import { withCurrentNames } from "../../model/stored-names.ts";
import type { PostDocument } from "../../ports/post-store.ts";

type StoredPost = NonNullable<PostDocument["post"]>;
type Line = [key: string, rest: Omit<PostDocument, "key" | "post"> & { post?: unknown[] }];

// A post is stored as an array, since the names of its fields would be a third of the text to write and compress.
const FIELDS: (keyof StoredPost)[] = [];
for (const { name, slot } of COLUMN_LIST) if (slot !== null) FIELDS[slot] = name as keyof StoredPost;

const valuesOf = (post: StoredPost): unknown[] => FIELDS.map((field) => post[field]);

/** One line of JSON. */
export const encodeDocument = (document: PostDocument): string =>
  JSON.stringify([document.key, { ...document, key: undefined, post: document.post && valuesOf(document.post) }]);

export function decodeDocument(line: string): PostDocument {
  const [key, { post: values, ...rest }] = JSON.parse(line) as Line;
  rest.revisions.forEach(withCurrentNames);
  if (!values) return { key, ...rest };
  const post: Record<string, unknown> = {};
  // An array that was written before a column was added ends short of its slot.
  FIELDS.forEach((field, slot) => {
    if (values[slot] !== null && slot < values.length) post[field] = values[slot];
  });
  return { key, ...rest, post: post as StoredPost };
}
