// Documents are compressed in blocks, since one alone hardly shrinks and a hundred shrink to a fifth.
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { joinAsBytes } from "../../util/bytes.ts";
import { groupsBySize } from "../../util/iterables.ts";

/** Reading one document unpacks its whole block, and smaller blocks leave more of SQLite's pages empty. */
const BLOCK_LENGTH = 128 * 1024;
const SHORTEST_COMPRESSED = 4096;
const NEWLINE = 10;

/** A line for each document: as text if it is short, and else compressed. */
export type Packed = string | Buffer;

export interface Block<Entry> {
  entries: Entry[];
  packed: Packed;
  /** Whether it would gain by being packed with others. */
  isSmall: boolean;
}

const compress = (bytes: Buffer): Buffer =>
  brotliCompressSync(bytes, {
    chunkSize: BLOCK_LENGTH / 4,
    params: { [constants.BROTLI_PARAM_QUALITY]: 1, [constants.BROTLI_PARAM_LGWIN]: 18 },
  });

export function packBlocks<Entry extends { line: string }>(entries: readonly Entry[]): Block<Entry>[] {
  return groupsBySize(entries, ({ line }) => line.length, BLOCK_LENGTH).map((group) => {
    const bytes = joinAsBytes(group.map(({ line }, at) => (at > 0 ? `\n${line}` : line)));
    const packed = bytes.length < SHORTEST_COMPRESSED ? bytes.toString() : compress(bytes);
    return { entries: group, packed, isSmall: bytes.length < BLOCK_LENGTH / 4 };
  });
}

/** As bytes, so that only the lines that are wanted are decoded. */
export function linesOf(packed: Packed): Buffer[] {
  const bytes =
    typeof packed === "string" ? Buffer.from(packed) : brotliDecompressSync(packed, { chunkSize: 2 * BLOCK_LENGTH });
  const lines: Buffer[] = [];
  let start = 0;
  for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
    lines.push(bytes.subarray(start, end));
    start = end + 1;
  }
  return [...lines, bytes.subarray(start)];
}
