import { type Chunk, holdsRows, holdsTableKeys, linesOf } from "../model/chunk.ts";
import type { BlobJob } from "../model/messages.ts";
import type { ReadOptions } from "../model/read-options.ts";
import { liveRunId, liveShard } from "../model/run-ids.ts";
import type { Ports } from "../ports/index.ts";
import { faultOf, restoreBlob } from "../storage/archive/damage.ts";
import { nextLoad } from "../storage/archive/load-order.ts";
import {
  claimManifest,
  MANIFESTS,
  type Manifest,
  overlayOptions,
  readsAlike,
  type TableFacts,
  widest,
} from "../storage/archive/manifests.ts";
import { gzipRaw, rawName } from "../storage/archive/raw.ts";
import { countReplay, currentReplayCounts } from "../storage/bookkeeping/replay-counts.ts";
import { digest } from "../util/digest.ts";

/** Five seconds of a feed of 100 records a second, which is a few seconds' work for one core. */
const TRICKLE = { records: 500, bytes: 4 * 1024 * 1024 };

// The line feed that ends a chunk adds an empty line.
const isSmall = (chunk: Chunk): boolean =>
  chunk.bytes.length <= TRICKLE.bytes && linesOf(chunk, TRICKLE.records + 2).length <= TRICKLE.records + 1;

interface Claim {
  manifest: Manifest;
  /** The blob was read with other options before, so all its posts must be read again. */
  isReread: boolean;
  /** These bytes have been archived before. */
  isKnown: boolean;
}

/** Who is to read a blob, and how. */
export interface Reader {
  options: ReadOptions;
  run: string;
  shard: string;
}

export interface NewBlob {
  id: string;
  bytes: Uint8Array;
  isTable: boolean;
  /** Another blob that these records have been read from. Their options carry over, as a blob's own do. */
  earlier?: Manifest;
  /** What its manifest says of where its records came from. */
  describe(old: Manifest | undefined): Partial<Manifest>;
  job: Pick<BlobJob, "origin" | "origins" | "isTrickle">;
}

async function claim(
  { id: firstId, earlier, describe }: NewBlob,
  { options: given, run }: Reader,
  { clock, keyValues }: Ports,
): Promise<Claim> {
  for (let id = firstId; ; ) {
    const row = await keyValues.get<Manifest>(MANIFESTS, id);
    const old = row?.value;
    if (old?.merged) {
      // `compact` may be about to delete that blob, so the same bytes need another name.
      id = digest(id);
      continue;
    }
    const name = rawName(clock.now(), id);
    const before =
      old ?? (earlier && { name, options: earlier.options, former: earlier.former, unread: [], claimedAt: 0 });
    const options = overlayOptions(before?.options ?? given, {
      ...given,
      lang: widest(given.lang, before?.options.lang ?? []),
    });
    const isChanged = before !== undefined && !readsAlike(before.options, options);
    if (isChanged) await countReplay(keyValues, "part");
    const manifest: Manifest = { ...claimManifest(before, name, options, run, clock.now()), ...describe(old) };
    if (await keyValues.swap(MANIFESTS, id, manifest, row?.etag)) {
      return { manifest, isReread: isChanged || manifest.former !== undefined, isKnown: old !== undefined };
    }
  }
}

/** Archives records, and then enqueues them. Returns the blob's name. */
export async function archiveBlob(blob: NewBlob, reader: Reader, ports: Ports): Promise<string> {
  const { options, run, shard } = reader;
  const gzipped = await gzipRaw(blob.bytes);
  const { manifest, isReread, isKnown } = await claim(blob, reader, ports);
  // A sound copy is not replaced, since posts may have been erased from it. Expired ones must be read, to be accounted for.
  if (!isKnown) {
    if (await ports.blobs.create(manifest.name, gzipped)) ports.blobs.shelf?.put(run, blob.bytes);
  } else if (manifest.isTrimmed || (await faultOf(ports, manifest.name)))
    await restoreBlob(ports, manifest.name, gzipped);
  // Read after the blob is written. A replay that starts meanwhile then either finds the blob, or has already raised
  // these counts.
  const replayCounts = await currentReplayCounts(ports.keyValues);
  await ports.bus.send("language", [
    {
      ...replayCounts,
      blob: manifest.name,
      run,
      shard,
      // Every row of a table takes the new load, as it would in a replay, even if this filter is narrower than the last.
      options: isReread || blob.isTable ? manifest.options : { ...manifest.options, lang: options.lang },
      former: manifest.former,
      load: manifest.load,
      ...blob.job,
    },
  ]);
  return manifest.name;
}

/**
 * Archives a chunk, unparsed, and then enqueues it. Live input leaves out `run` and `shard`. `isAllSoFar` says that no
 * more input is waiting behind it, so that a small chunk is not part of a large load. Returns the blob's name.
 */
export async function archiveChunk(
  chunk: Chunk,
  {
    options,
    run = liveRunId(),
    shard,
    table,
    isAllSoFar,
  }: { options: ReadOptions; run?: string; shard?: string; table?: TableFacts; isAllSoFar?: boolean },
  ports: Ports,
): Promise<string> {
  const { bytes, origin } = chunk;
  table ??= holdsRows(chunk) ? { load: await nextLoad(ports.keyValues, ports.clock.now()) } : undefined;
  const describe = (old: Manifest | undefined): Partial<Manifest> => ({
    ...(table && { table: true, load: table.load, scope: table.scope ?? old?.scope }),
    ...(table && !holdsTableKeys(chunk) && { hasPlatformKeysOnly: true }),
    // The later load of a table's row wins, so the row takes that file's name.
    sources: (!table && old?.sources) || [{ file: origin.file, name: origin.name ?? origin.file, from: 0 }],
  });
  const job: NewBlob["job"] = {
    origin,
    ...(isAllSoFar && ports.bus.sendLater && isSmall(chunk) && { isTrickle: true }),
  };
  return archiveBlob(
    { id: digest(bytes), bytes, isTable: table !== undefined, describe, job },
    { options, run, shard: shard ?? liveShard(ports.clock.now()) },
    ports,
  );
}
