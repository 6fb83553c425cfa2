import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LineSorter } from "../../../shared/storage/lake/line-sorter.ts";
import { scratch } from "../../support/cli.ts";

test("lines come out whole and in the order of their keys' bytes, however they fall into runs and blocks", async () => {
  const folder = scratch();
  let files = 0;
  const keys = fc.uniqueArray(fc.string({ unit: fc.constantFrom(..."\0a\x80\xff"), maxLength: 5 }), { size: "medium" });
  const sizes = fc.record({ run: fc.integer({ min: 1, max: 900 }), block: fc.integer({ min: 1, max: 200 }) });
  const lineOf = (key) => `${"é😭".repeat(3 * key.length)}${JSON.stringify(key)}\n`;
  const byBytes = (a, b) => Buffer.from(a, "latin1").compare(Buffer.from(b, "latin1"));
  await fc.assert(
    fc.asyncProperty(keys, sizes, fc.boolean(), async (given, small, comeSorted) => {
      const sorter = new LineSorter(join(folder, String(files++)), small);
      for (const key of comeSorted ? given.toSorted(byBytes) : given) sorter.add(key, Buffer.from(lineOf(key)));
      const pieces = [];
      for await (const piece of sorter.sorted()) pieces.push(piece);
      expect(pieces.map(String).join("")).toBe(given.toSorted(byBytes).map(lineOf).join(""));
    }),
    { seed: 1, numRuns: 40 },
  );
});
