// Opens a raw blob for expiry, and writes back what is left of it.
import { readingsOf } from "../../pipeline/counting/parse-blob.ts";
import { eraseFromRecord } from "../../platforms/erase.ts";
import type { PostReading, Reading } from "../../platforms/reading.ts";
import { deletableAccountOf } from "../../platforms/registry.ts";
import type { Ports } from "../../ports/index.ts";
import { updateValue } from "../../ports/key-values.ts";
import { RecordTimes } from "../../storage/archive/blob-times.ts";
import { dropBlob } from "../../storage/archive/damage.ts";
import {
  accountKey,
  type KeyLists,
  readKeyIndex,
  rowIndexName,
  writeKeyIndex,
} from "../../storage/archive/key-index.ts";
import { type BlobSource, MANIFESTS, type Manifest } from "../../storage/archive/manifests.ts";
import {
  blobIdOf,
  gunzipRaw,
  gzipRaw,
  recordsBeforeCut,
  splitLines,
  TRAILER_BYTES,
} from "../../storage/archive/raw.ts";

export interface Line {
  bytes: Buffer;
  readings: readonly Reading[];
}

export interface OpenBlob {
  manifest: Manifest;
  lines: readonly Line[];
  times: RecordTimes;
  /** False for a blob that is missing or damaged. Its `lines` are those that could be read. */
  isWhole: boolean;
}

/** An expired record leaves an empty line, which is no record, so that the others keep their line numbers. */
export const BLANK: Line = { bytes: Buffer.alloc(0), readings: [] };

const LINE_FEED = Buffer.from("\n");

export const lineOf = (bytes: Buffer, { options }: Manifest): Line => ({ bytes, readings: readingsOf(bytes, options) });

export async function openBlob({ blobs }: Ports, manifest: Manifest): Promise<OpenBlob> {
  const gzipped = (await blobs.get(manifest.name)) ?? Buffer.alloc(0);
  const bytes = gunzipRaw(gzipped);
  const lines = splitLines(bytes ?? recordsBeforeCut(gzipped)).map((line) => lineOf(line, manifest));
  return { manifest, lines, times: new RecordTimes(manifest.name), isWhole: bytes !== undefined };
}

/** All the lines, in their order, under the file or the piece of a stream that each came from, where that is known. */
export function linesBySource({ manifest, lines }: OpenBlob): { source?: BlobSource; lines: readonly Line[] }[] {
  const { sources = [] } = manifest;
  return [undefined, ...sources].map((source, next) => ({
    source,
    lines: lines.slice(source?.from, sources[next]?.from),
  }));
}

export const postsIn = (lines: readonly Line[]): PostReading[] =>
  lines.flatMap(({ readings }) => readings.filter((reading) => reading.kind === "post"));

/** The line without those of its posts that `goes`. A page keeps its other entries. */
export function withoutPosts(line: Line, manifest: Manifest, goes: (post: PostReading) => boolean): Line {
  const going = postsIn([line]).filter(goes);
  if (going.length === 0) return line;
  if (going.length === line.readings.length) return BLANK;
  const keys = new Set<string | undefined>(going.map(({ key }) => key));
  const left = eraseFromRecord(line.bytes.toString(), manifest.options, ({ key }) => keys.has(key));
  return left === undefined ? line : lineOf(Buffer.from(left), manifest);
}

export function keyListsOf(lines: readonly Line[]): KeyLists {
  const notices = lines.flatMap(({ readings }) =>
    readings.flatMap((each) => (each.kind === "notice" ? each.notice : [])),
  );
  return {
    held: postsIn(lines).flatMap(({ key, post }) => {
      const account = deletableAccountOf(post);
      return account ? [key, accountKey(account)] : key;
    }),
    deleted: notices.flatMap((notice) => {
      if (notice.type === "delete-account") return accountKey(notice.accountId);
      return notice.type === "delete" ? notice.key : notice.type === "forget" ? notice.keys : [];
    }),
  };
}

/** Changes the manifest unless a load or a replay has claimed the blob since it was opened. */
const unlessClaimed = (
  { keyValues }: Ports,
  { name, claimedAt }: Manifest,
  fields: Partial<Manifest>,
): Promise<Manifest | undefined> =>
  updateValue<Manifest>(keyValues, MANIFESTS, blobIdOf(name), (old) =>
    old?.claimedAt === claimedAt ? { ...old, ...fields } : undefined,
  );

/** Says whether it could. It is first marked as merged, so that a load of the same bytes takes another name meanwhile. */
export async function dropIfUnused(ports: Ports, manifest: Manifest): Promise<boolean> {
  if (manifest.unread.length > 0) return false;
  if ((await unlessClaimed(ports, manifest, { merged: true }))?.claimedAt !== manifest.claimedAt) return false;
  await dropBlob(ports, manifest.name);
  return true;
}

/** Makes these the blob's lines, and notes their times. A blob with no record left is deleted. */
export async function saveBlob(ports: Ports, blob: OpenBlob, lines: readonly Line[]): Promise<void> {
  const { blobs, keyValues } = ports;
  const { manifest, isWhole } = blob;
  const { name } = manifest;
  if (isWhole && lines.every(({ readings }) => readings.length === 0) && (await dropIfUnused(ports, manifest))) return;

  if (lines.some((line, at) => line !== blob.lines[at])) {
    await updateValue<Manifest>(keyValues, MANIFESTS, blobIdOf(name), (old) => old && { ...old, isTrimmed: true });
    const gzipped = await gzipRaw(Buffer.concat(lines.flatMap(({ bytes }) => [bytes, LINE_FEED])));
    // A blob that was cut short stays so, or nothing would show that it has lost records.
    await blobs.put(name, isWhole ? gzipped : gzipped.subarray(0, -TRAILER_BYTES));
  }
  if (!isWhole) return;
  if (manifest.table) await blobs.delete(rowIndexName(name));
  if (await readKeyIndex(blobs, name)) await writeKeyIndex(blobs, name, keyListsOf(lines));
  const left = new RecordTimes(name);
  for (const { readings } of lines) for (const reading of readings) left.add(reading);
  await unlessClaimed(ports, manifest, { times: left.times });
}
