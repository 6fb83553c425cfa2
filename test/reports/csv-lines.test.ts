import { text as textOf } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { exportPosts } from "../../shared/reports/export.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { lakeOf, post } from "../storage/lake/support.ts";

const text = fc.string({ unit: fc.constantFrom(..."'=+-@\t\r\n\",#\\ .0a9é😭\u2028"), maxLength: 5 });
const optional = (values) => fc.option(values, { nil: undefined });
const fields = fc.record({
  text,
  author: optional(text),
  hashtags: fc.array(text, { maxLength: 2 }),
  entities: optional(fc.array(fc.record({ name: text, type: fc.constant("place") }), { maxLength: 2 })),
  created_at: optional(
    fc.constantFrom("0987-01-02T03:04:05.006Z", "1969-12-31T23:59:59.999Z", "2020-03-04T09:00:00.000Z"),
  ),
  truncated: fc.boolean(),
  likes: optional(fc.maxSafeInteger()),
  lat: optional(fc.oneof(fc.integer({ min: -90, max: 90 }), fc.double({ min: -90, max: 90, noNaN: true }))),
  extra: optional(fc.oneof(text, fc.constantFrom("-5", "-0.25", "-5+1")).map((own) => JSON.stringify({ own }))),
});

test("DuckDB's lines are those of the writer that masked exports take, with and without a limit", async () => {
  const posts = fc.sample(fields, { seed: 1, numRuns: 600 }).map((given, at) => post(at + 1, given));
  await readLake((await lakeOf(posts)).blobs, async (lake) => {
    for (const limit of [undefined, 7]) {
      const exported = (mask) => exportPosts(lake, { filter: { limit }, format: "csv", mask });
      const expected = await textOf((await exported((same) => same)).content);
      const { rows, content } = await exported();
      expect(rows).toBe(limit ?? 600);
      expect(await textOf(content)).toBe(expected);
    }
  });
});
