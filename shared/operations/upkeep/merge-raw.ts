import { CHUNK_BYTES } from "../../model/chunk.ts";
import type { Ports } from "../../ports/index.ts";
import { updateValue } from "../../ports/key-values.ts";
import { mergedTimes } from "../../storage/archive/blob-times.ts";
import { deleteKeyIndex, type KeyIndex, putKeyIndex, readKeyIndex } from "../../storage/archive/key-index.ts";
import { MANIFESTS, type Manifest } from "../../storage/archive/manifests.ts";
import {
  arrivalDateOf,
  blobIdOf,
  folderOf,
  gunzipRaw,
  gzipRaw,
  listRawBlobs,
  rawName,
  splitLines,
} from "../../storage/archive/raw.ts";
import { unfinishedBatches } from "../../storage/bookkeeping/receipts.ts";
import { blobsWithRejects } from "../../storage/bookkeeping/rejects.ts";
import { digest } from "../../util/digest.ts";
import { collect } from "../../util/iterables.ts";

const SMALL_BYTES = 128 * 1024;

interface Part {
  manifest: Manifest;
  bytes: Buffer;
  index: KeyIndex;
}

const isAtRest = ({ unread, former, parts }: Manifest): boolean => unread.length === 0 && !former && !parts;
const optionsText = ({ options }: Manifest): string => JSON.stringify(Object.entries(options).sort());

async function deleteBlob({ blobs }: Ports, name: string): Promise<void> {
  await blobs.delete(name);
  await deleteKeyIndex(blobs, name);
}

/** Deletes the blobs that `whole` was merged from. One that has been claimed since stays, which only repeats its records. */
async function retireParts(ports: Ports, whole: Manifest): Promise<void> {
  for (const id of whole.parts ?? []) {
    const part = await updateValue<Manifest>(ports.keyValues, MANIFESTS, id, (old) =>
      old && isAtRest(old) && optionsText(old) === optionsText(whole) ? { ...old, merged: true } : undefined,
    );
    if (part?.merged) await deleteBlob(ports, part.name);
  }
  await updateValue<Manifest>(
    ports.keyValues,
    MANIFESTS,
    blobIdOf(whole.name),
    (old) => old && { ...old, parts: undefined },
  );
}

/** Where each part's records will lie in the merged blob. Neighbours from one source, such as a stream, share an entry. */
function sourcesOf(parts: readonly Part[]): Manifest["sources"] {
  let offset = 0;
  const sources = parts.flatMap(({ manifest, bytes }) => {
    const start = offset;
    offset += splitLines(bytes).length;
    return (manifest.sources ?? [{ from: 0 }]).map((source) => ({ ...source, from: start + source.from }));
  });
  return sources.filter(
    ({ file, name }, index) => index === 0 || file !== sources[index - 1]?.file || name !== sources[index - 1]?.name,
  );
}

async function mergeParts(ports: Ports, parts: readonly Part[]): Promise<void> {
  const first = (parts[0] as Part).manifest;
  const ids = parts.map(({ manifest }) => blobIdOf(manifest.name));
  const id = digest(`${ids.join()} ${ports.clock.now()}`);
  const whole: Manifest = {
    name: rawName(Date.parse(arrivalDateOf(first.name) as string), id),
    options: first.options,
    unread: [],
    claimedAt: first.claimedAt,
    searched: parts.reduce((least, { manifest }) => Math.min(least, manifest.searched ?? 0), Number.MAX_SAFE_INTEGER),
    sources: sourcesOf(parts),
    times: mergedTimes(parts.map(({ manifest }) => manifest.times)),
    parts: ids,
  };
  await ports.keyValues.put(MANIFESTS, id, whole);
  await putKeyIndex(
    ports.blobs,
    whole.name,
    parts.flatMap(({ index }) => [...index.held]),
    parts.flatMap(({ index }) => [...index.deleted]),
  );
  await ports.blobs.put(whole.name, await gzipRaw(Buffer.concat(parts.map(({ bytes }) => bytes))));
  await retireParts(ports, whole);
}

/** Finishes or undoes a merge that was cut short, and drops the manifests of blobs merged on earlier days. */
async function tidyUp(ports: Ports): Promise<void> {
  const { blobs, clock, keyValues } = ports;
  const present = new Set((await listRawBlobs(blobs)).map(({ name }) => name));
  const today = folderOf(rawName(clock.now(), ""));
  for (const { key, value, etag } of await collect(keyValues.list<Manifest>(MANIFESTS))) {
    if (value.parts && present.has(value.name)) await retireParts(ports, value);
    else if (value.parts || (value.merged && folderOf(value.name) !== today)) {
      await deleteBlob(ports, value.name);
      await keyValues.delete(MANIFESTS, key, etag);
    } else if (value.merged && present.has(value.name)) await deleteBlob(ports, value.name);
  }
}

/** Small blobs of one day and one set of options, in order of arrival. Rejects and unfinished batches name their blob, so it stays. */
async function mergeableGroups({ blobs, keyValues }: Ports): Promise<Manifest[][]> {
  const small = new Set((await listRawBlobs(blobs)).filter(({ size }) => size < SMALL_BYTES).map(({ name }) => name));
  for (const name of await blobsWithRejects(keyValues)) small.delete(name);
  for (const { blob } of await unfinishedBatches(keyValues)) small.delete(blob ?? "");
  const groups = new Map<string, Manifest[]>();
  for await (const { value } of keyValues.list<Manifest>(MANIFESTS)) {
    if (
      !small.has(value.name) ||
      !isAtRest(value) ||
      value.merged ||
      value.table ||
      value.isPack ||
      !arrivalDateOf(value.name)
    )
      continue;
    const group = folderOf(value.name) + optionsText(value);
    if (!groups.has(group)) groups.set(group, []);
    groups.get(group)?.push(value);
  }
  return [...groups.values()]
    .filter((group) => group.length > 1)
    .map((group) => group.sort((a, b) => a.claimedAt - b.claimedAt));
}

/** Returns how many small blobs were merged into larger ones. The caller holds the lease. */
export async function mergeSmallBlobs(ports: Ports): Promise<number> {
  await tidyUp(ports);
  let merged = 0;
  for (const group of await mergeableGroups(ports)) {
    let parts: Part[] = [];
    let size = 0;
    for (const manifest of group) {
      const [gzipped, index] = await Promise.all([
        ports.blobs.get(manifest.name),
        readKeyIndex(ports.blobs, manifest.name),
      ]);
      const bytes = gzipped && gunzipRaw(gzipped);
      if (bytes && index) {
        parts.push({
          manifest,
          index,
          bytes: bytes.at(-1) === 0x0a ? bytes : Buffer.concat([bytes, Buffer.from("\n")]),
        });
        size += bytes.length;
      }
      if (size < CHUNK_BYTES && parts.length < 2000 && manifest !== group.at(-1)) continue;
      if (parts.length > 1) {
        await mergeParts(ports, parts);
        merged += parts.length;
      }
      parts = [];
      size = 0;
    }
  }
  return merged;
}
