import { type Chunk, holdsRows, holdsTableKeys, linesOf } from "../model/chunk.ts";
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

async function claim(
  chunk: Chunk,
  given: ReadOptions,
  run: string,
  table: TableFacts | undefined,
  { clock, keyValues }: Ports,
): Promise<Claim> {
  const { bytes, origin } = chunk;
  for (let id = digest(bytes); ; ) {
    const row = await keyValues.get<Manifest>(MANIFESTS, id);
    const old = row?.value;
    if (old?.merged) {
      // `compact` may be about to delete that blob, so the same bytes need another name.
      id = digest(id);
      continue;
    }
    const options = overlayOptions(old?.options ?? given, {
      ...given,
      lang: widest(given.lang, old?.options.lang ?? []),
    });
    const isChanged = old !== undefined && !readsAlike(old.options, options);
    if (isChanged) await countReplay(keyValues, "part");
    const manifest: Manifest = {
      ...claimManifest(old, rawName(clock.now(), id), options, run, clock.now()),
      ...(table && { table: true, load: table.load, scope: table.scope ?? old?.scope }),
      ...(table && !holdsTableKeys(chunk) && { hasPlatformKeysOnly: true }),
      // The later load of a table's row wins, so the row takes that file's name.
      sources: (!table && old?.sources) || [{ file: origin.file, name: origin.name ?? origin.file, from: 0 }],
    };
    if (await keyValues.swap(MANIFESTS, id, manifest, row?.etag)) {
      return { manifest, isReread: isChanged || manifest.former !== undefined, isKnown: old !== undefined };
    }
  }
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
  const gzipped = await gzipRaw(chunk.bytes);
  table ??= holdsRows(chunk) ? { load: await nextLoad(ports.keyValues, ports.clock.now()) } : undefined;
  const { manifest, isReread, isKnown } = await claim(chunk, options, run, table, ports);
  // A sound copy is not replaced, since posts may have been erased from it. Expired ones must be read, to be accounted for.
  if (!isKnown) await ports.blobs.create(manifest.name, gzipped);
  else if (manifest.isTrimmed || (await faultOf(ports, manifest.name)))
    await restoreBlob(ports, manifest.name, gzipped);
  // Read after the blob is written. A replay that starts meanwhile then either finds the blob, or has already raised
  // these counts.
  const replayCounts = await currentReplayCounts(ports.keyValues);
  await ports.bus.send("language", [
    {
      ...replayCounts,
      blob: manifest.name,
      run,
      shard: shard ?? liveShard(ports.clock.now()),
      // Every row of a table takes the new load, as it would in a replay, even if this filter is narrower than the last.
      options: isReread || table ? manifest.options : { ...manifest.options, lang: options.lang },
      former: manifest.former,
      load: manifest.load,
      origin: chunk.origin,
      ...(isAllSoFar && ports.bus.sendLater && isSmall(chunk) && { isTrickle: true }),
    },
  ]);
  return manifest.name;
}
