/** Where a chunk's records came from, so that a rejected one can be found again. */
export interface Origin {
  /** A path, `archive.zip/member`, `stdin`, or a live source's name. */
  file: string;
  /** What its posts call the file, where `file` is a path. */
  name?: string;
  /** The first record's line when the rest follow line by line; otherwise each record's own line. */
  lines: number | number[];
}

/** The origin of a pack's lines, starting at the line `from` (counted from 0). */
export type PackedOrigin = Origin & { from: number };

/** Raw records on their way to the archive: UTF-8, one record a line, each ending in a line feed. Blank lines are not records. */
export interface Chunk {
  bytes: Uint8Array;
  origin: Origin;
}

/** A source closes a chunk at whichever comes first. The cuts depend only on the content, so a file loaded twice gives the same blobs. */
export const CHUNK_BYTES = 8 * 1024 * 1024;
export const CHUNK_RECORDS = 5000;

export const bufferOf = ({ bytes }: Chunk): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);

export const linesOf = (chunk: Chunk, most?: number): string[] => bufferOf(chunk).toString().split("\n", most);

const HEAD_BYTES = 256 * 1024;
const ROW_OF_FILE = '{"tattletale":{"row":';

/** Whether its records are a table's rows. A chunk comes from one file, so its head tells. */
export const holdsRows = (chunk: Chunk): boolean => bufferOf(chunk).subarray(0, HEAD_BYTES).includes(ROW_OF_FILE);

/** Whether any of its rows has a key made from its content, for want of a platform's id. */
export const holdsTableKeys = (chunk: Chunk): boolean => bufferOf(chunk).includes('"key":"table:');
