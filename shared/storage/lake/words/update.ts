// Keeps a word index beside each part of a large lake. An index is deleted before its part is written again or deleted
// (see `write-parts.ts`), and made afresh here, so it never holds a word that its part has lost.
import type { BlobEntry, Blobs } from "../../../ports/blobs.ts";
import { sum } from "../../../util/numbers.ts";
import { withDuckDB } from "../duckdb.ts";
import { parquetOf } from "../files.ts";
import { foldLake } from "../fold.ts";
import { isInDateFolder, listFolder, POSTS } from "../layout.ts";
import { numbersIn } from "../number-cells.ts";
import { describeEntries, partBytes, type Workspace, withCopies } from "../pieces.ts";
import { chunksOf } from "../results.ts";
import { TextCells } from "../text-cells.ts";
import { IndexBuilder, POST_BYTES, TOPIC_COUNT } from "./build.ts";
import { indexFileOf, isIntact, WORD_INDEXES, withChecksum } from "./format.ts";

/** A lake of less, which is some 300,000 posts, is quick to ask without indexes. */
const LARGE_LAKE_BYTES = 100e6;

async function buildIndex({ connection }: Workspace, rows: string): Promise<Buffer | undefined> {
  const posts = Number((await connection.runAndReadAll(`SELECT count(*) FROM ${rows}`)).value(0, 0));
  const builder = new IndexBuilder();
  for await (const chunk of chunksOf(
    await connection.stream(`SELECT ${POST_BYTES}, ${TOPIC_COUNT} FROM ${rows}`),
    posts,
  )) {
    const [texts, counts] = [TextCells.inColumn(chunk, 0), numbersIn(chunk, 1, Int32Array)];
    for (let row = 0; row < chunk.rowCount; row++) builder.add(texts.bytesAt(row), counts[row] as number);
  }
  return builder.finish();
}

/** Reads every index. */
export async function findDamagedIndexes(blobs: Blobs): Promise<string[]> {
  const damaged: string[] = [];
  for (const { name } of await blobs.list(WORD_INDEXES)) {
    const bytes = await blobs.get(name);
    if (bytes && !isIntact(name, bytes)) damaged.push(name);
  }
  return damaged;
}

interface Options {
  /** Also replaces those that are damaged. */
  thorough?: boolean;
  /** Parts that are not worth an index yet. */
  mayWait?: (part: BlobEntry) => boolean;
  largeLakeBytes?: number;
}

/** Writes the indexes that are missing, and deletes any that is of no part. The caller holds the lease. */
export async function updateWordIndexes(
  blobs: Blobs,
  { thorough, mayWait, largeLakeBytes = LARGE_LAKE_BYTES }: Options = {},
): Promise<void> {
  if (thorough) for (const name of await findDamagedIndexes(blobs)) await blobs.delete(name);
  const parts = (await listFolder(blobs, POSTS)).filter((part) => !isInDateFolder(part));
  const [wanted, present] = [new Set(parts.map(indexFileOf)), new Set<string>()];
  for (const { name } of await blobs.list(WORD_INDEXES)) {
    if (wanted.has(name)) present.add(name);
    else await blobs.delete(name);
  }
  const missing = parts.filter((part) => !present.has(indexFileOf(part)) && !mayWait?.(part));
  if (missing.length === 0 || sum(parts.map(({ size }) => size)) < largeLakeBytes) return;
  await withDuckDB({ lean: true }, async (connection, scratch) => {
    const workspace = { blobs, connection, scratch };
    // A second thread would only wait for the builder.
    await connection.run("SET threads = 1");
    for (const part of await describeEntries(workspace, missing)) {
      const index = await withCopies(workspace, [part], (files) => buildIndex(workspace, parquetOf(files)));
      const name = indexFileOf(part);
      // An empty index keeps a part that cannot be indexed from being tried again.
      await blobs.put(name, withChecksum(name, index ?? new Uint8Array()));
    }
  });
}

/** For while posts are arriving: a part that has just taken some, and has room, will soon be written again. */
export async function foldAndIndex(blobs: Blobs): Promise<void> {
  const before = new Set((await listFolder(blobs, POSTS)).map(indexFileOf));
  await foldLake(blobs);
  await updateWordIndexes(blobs, { mayWait: (part) => part.size < partBytes(blobs) && !before.has(indexFileOf(part)) });
}
