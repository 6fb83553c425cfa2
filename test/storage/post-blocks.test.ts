import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Database } from "../../shared/adapters/local/database.ts";
import { DamagedDatabaseError } from "../../shared/adapters/local/outages.ts";
import { linesOf } from "../../shared/adapters/local/post-blocks.ts";
import { localPostStore } from "../../shared/adapters/local/post-store.ts";
import { digest } from "../../shared/util/digest.ts";
import { collect } from "../../shared/util/iterables.ts";
import { documentOf } from "../contracts/post-store.ts";
import { scratch } from "../support/cli.ts";
import { numbers } from "../support/numbers.ts";

async function withStore(use) {
  const database = new Database(scratch());
  const blocks = () => database.all("SELECT documents FROM post_blocks").map(({ documents }) => documents);
  try {
    await use(localPostStore(database), blocks, database);
  } finally {
    database.close();
  }
}

const KEYS = numbers(40).map((n) => `key ${n}`);
const someKeys = fc.shuffledSubarray(KEYS);
const step = fc.oneof(
  fc.record({ write: someKeys, stale: someKeys, length: fc.constantFrom(5, 500, 20_000) }),
  fc.record({ remove: someKeys }),
  fc.constant({ scrub: true }),
);

test("through any writes, conflicts, removals and scrubs, the blocks give what a map would, and a scrub leaves no more", () =>
  fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 10 }), (steps) =>
      withStore(async (posts, blocks) => {
        const expected = new Map();
        for (const [at, { write, stale, length, remove }] of [...steps, { scrub: true }].entries()) {
          const found = await posts.read(KEYS);
          if (write) {
            const made = (key) => documentOf(key, { text: `${at}é\n`.repeat(length / 5) });
            const etagOf = (key) => (stale.includes(key) ? undefined : found.get(key)?.etag);
            const lost = write.filter((key) => stale.includes(key) && expected.has(key));
            expect(await posts.write(write.map((key) => ({ document: made(key), etag: etagOf(key) })))).toEqual(lost);
            for (const key of write) if (!lost.includes(key)) expected.set(key, made(key));
          } else if (remove) {
            const stored = remove.filter((key) => found.has(key));
            expect(await posts.remove(stored.map((key) => ({ key, etag: found.get(key).etag })))).toEqual([]);
            for (const key of stored) expected.delete(key);
          } else {
            await posts.scrub();
            expect(blocks().flatMap(linesOf)).toHaveLength(expected.size);
          }
          const scanned = (await collect(posts.scan())).flat();
          expect(scanned).toHaveLength(expected.size);
          expect(new Map(scanned.map((document) => [document.key, document]))).toEqual(expected);
          expect(new Map([...(await posts.read(KEYS))].map(([key, { document }]) => [key, document]))).toEqual(
            expected,
          );
        }
      }),
    ),
    { seed: 1, numRuns: 15 },
  ));

test("a scrub takes a removed document's compressed block out of the file, and packs small blocks together", () =>
  withStore(async (posts, blocks, database) => {
    const created = (key) => ({ document: documentOf(key, { text: digest(key) }) });
    await posts.write(KEYS.map(created));
    const piece = blocks()[0].subarray(200, 240);
    const isInFile = () => readFileSync(join(database.folder, "tattletale.db")).includes(piece);
    database.scrub();
    expect(isInFile()).toBe(true);

    await posts.remove([{ key: KEYS[0], etag: (await posts.read(KEYS)).get(KEYS[0]).etag }]);
    for (const key of ["one", "at", "a time"]) await posts.write([created(key)]);
    await posts.scrub();
    expect(isInFile()).toBe(false);
    expect(blocks().map((block) => linesOf(block).length)).toEqual([KEYS.length + 2]);
  }));

test("a block that cannot be unpacked is a damaged database", () =>
  withStore(async (posts, _, database) => {
    await posts.write(KEYS.map((key) => ({ document: documentOf(key) })));
    database.run("UPDATE post_blocks SET documents = substr(documents, 1, 50)");
    await expect(posts.read(KEYS)).rejects.toThrow(DamagedDatabaseError);
  }));
