import { isAscii } from "node:buffer";
import { promisify } from "node:util";
import { constants, gunzipSync, gzip, type ZlibOptions } from "node:zlib";
import type { BlobEntry, Blobs } from "../../ports/blobs.ts";
import { codeOf } from "../../util/errors.ts";

export const RAW = "raw/";
/** Spark and Hadoop pass over a folder whose name begins with an underscore. */
export const BOOKKEEPING = `${RAW}_bookkeeping/`;
const EXTENSION = ".ndjson.gz";
const LINE_FEED = 0x0a;

// A buffer that fits, so that a whole blob takes one trip through zlib.
const bufferFor = (bytes: number): number => Math.min(Math.ceil(bytes) + 1024, 32 * 1024 * 1024);

export function rawName(arrivedAt: number, id: string): string {
  const [year, month, day] = new Date(arrivedAt).toISOString().slice(0, 10).split("-");
  return `${RAW}year=${year}/month=${month}/day=${day}/${id}${EXTENSION}`;
}

export const listRawBlobs = async (blobs: Blobs): Promise<BlobEntry[]> =>
  (await blobs.list(RAW)).filter(({ name }) => !name.startsWith(BOOKKEEPING));

export const folderOf = (name: string): string => name.slice(0, name.lastIndexOf("/") + 1);

export const blobIdOf = (name: string): string => name.slice(folderOf(name).length).replace(EXTENSION, "");

/** `2024-03-04`, for a name that has one. */
export const arrivalDateOf = (name: string): string | undefined =>
  /year=(\d{4})\/month=(\d\d)\/day=(\d\d)\//.exec(name)?.slice(1).join("-");

export const gzipRaw = (bytes: Uint8Array): Promise<Buffer> =>
  promisify(gzip)(bytes, { level: 1, memLevel: 9, chunkSize: bufferFor(bytes.length / 3) });

/** Undefined if the bytes are cut short or corrupt. */
function unzipped(gzipped: Buffer, options: ZlibOptions): Buffer | undefined {
  try {
    return gunzipSync(gzipped, options);
  } catch (error) {
    if (codeOf(error)?.startsWith("Z_")) return undefined;
    throw error;
  }
}

/** A gzip file ends with a checksum and then the size of its content, four bytes each. */
export const TRAILER_BYTES = 8;

/** Undefined for a damaged blob. */
export const gunzipRaw = (gzipped: Buffer): Buffer | undefined =>
  gzipped.length > TRAILER_BYTES
    ? unzipped(gzipped, { chunkSize: bufferFor(gzipped.readUInt32LE(gzipped.length - 4)) })
    : undefined;

/** The whole records before the cut in a damaged blob. One that is corrupt gives none. */
export function recordsBeforeCut(gzipped: Buffer): Buffer {
  const bytes = unzipped(gzipped, { finishFlush: constants.Z_SYNC_FLUSH }) ?? Buffer.alloc(0);
  return bytes.subarray(0, bytes.lastIndexOf(LINE_FEED) + 1);
}

export function splitLines(bytes: Buffer): Buffer[] {
  const lines: Buffer[] = [];
  for (let start = 0; start < bytes.length; ) {
    const found = bytes.indexOf(LINE_FEED, start);
    const end = found < 0 ? bytes.length : found;
    lines.push(bytes.subarray(start, end));
    start = end + 1;
  }
  return lines;
}

export function joinLines(lines: readonly Buffer[]): Buffer {
  const lineFeed = Buffer.of(LINE_FEED);
  return Buffer.concat(lines.flatMap((line) => [line, lineFeed]));
}

/** Undefined for a blob that is missing or damaged. */
export async function readRawBlob(blobs: Blobs, name: string): Promise<Buffer[] | undefined> {
  const gzipped = await blobs.get(name);
  const bytes = gzipped && gunzipRaw(gzipped);
  return bytes && splitLines(bytes);
}

/** Latin-1 is a plain copy, and most records are ASCII. */
export const textOf = (line: Buffer): string => line.toString(isAscii(line) ? "latin1" : "utf8");
