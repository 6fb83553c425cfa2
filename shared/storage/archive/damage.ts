import { basename } from "node:path";
import type { ReadOptions } from "../../model/read-options.ts";
import type { Ports } from "../../ports/index.ts";
import { updateValue } from "../../ports/key-values.ts";
import { collect } from "../../util/iterables.ts";
import { clearRejects } from "../bookkeeping/rejects.ts";
import { deleteKeyIndex, readKeyIndex, rowIndexName } from "./key-index.ts";
import { filesIn, loadOf, MANIFESTS, type Manifest, overlayOptions, widest } from "./manifests.ts";
import { blobIdOf, gunzipRaw, listRawBlobs } from "./raw.ts";

export interface DamagedBlob {
  manifest: Manifest;
  fault: "missing" | "damaged";
}

type Stores = Pick<Ports, "blobs" | "keyValues">;

export async function faultOf({ blobs }: Stores, name: string): Promise<DamagedBlob["fault"] | undefined> {
  const gzipped = await blobs.get(name);
  if (!gzipped) return "missing";
  return gunzipRaw(gzipped) ? undefined : "damaged";
}

export function describeDamage({ manifest, fault }: DamagedBlob): string {
  const origin = filesIn(manifest) && `; its records came from ${filesIn(manifest)}`;
  return `it is ${fault === "missing" ? fault : "cut short or corrupt"}${origin}`;
}

/** Reads each chosen blob that the archive should hold. The caller holds the lease. */
export async function findDamagedBlobs(
  stores: Stores,
  isChosen: (manifest: Manifest) => boolean = () => true,
): Promise<DamagedBlob[]> {
  const found: DamagedBlob[] = [];
  for await (const { value: manifest } of stores.keyValues.list<Manifest>(MANIFESTS)) {
    if (manifest.merged || !isChosen(manifest)) continue;
    const fault = await faultOf(stores, manifest.name);
    // A manifest is written before its blob, so a load or a merge may not have got that far.
    const isUnwritten = fault === "missing" && (manifest.unread.length > 0 || manifest.parts);
    if (fault && !isUnwritten) found.push({ manifest, fault });
  }
  return found;
}

/** Blobs that the bookkeeping does not know, as when an older database has been put back. The caller holds the lease. */
export async function blobsWithoutManifest({ blobs, keyValues }: Stores): Promise<string[]> {
  const names = (await listRawBlobs(blobs)).map(({ name }) => name);
  const known = new Set((await collect(keyValues.list<Manifest>(MANIFESTS))).map(({ value }) => value.name));
  return names.filter((name) => !known.has(name));
}

/** Makes the next upkeep compact the collection, which erases the text of deleted and forgotten posts. */
export const compactSoon = ({ keyValues }: Stores): Promise<void> => keyValues.put("state", "compacted-at", 0);

/** Writes a lost or trimmed blob again. These bytes may hold posts that had been erased from it, so it is marked for erasing. */
export async function restoreBlob(stores: Stores, name: string, gzipped: Uint8Array): Promise<void> {
  const { blobs, keyValues } = stores;
  await updateValue<Manifest>(
    keyValues,
    MANIFESTS,
    blobIdOf(name),
    (old) => old && { ...old, searched: undefined, times: undefined },
  );
  await deleteKeyIndex(blobs, name);
  await blobs.put(name, gzipped);
  await blobs.delete(rowIndexName(name));
  await compactSoon(stores);
}

export async function dropBlob({ blobs, keyValues }: Stores, name: string): Promise<void> {
  await blobs.delete(name);
  await clearRejects(keyValues, name);
  await deleteKeyIndex(blobs, name);
  await blobs.delete(rowIndexName(name));
  await keyValues.delete(MANIFESTS, blobIdOf(name));
}

const fileNamesOf = ({ sources = [] }: Manifest): string[] =>
  sources.flatMap(({ file }) => (file ? basename(file) : []));

/** Another file may hold the same posts with other cells or edits. Format 1 named no files, so any named one is later. */
function isLaterLoad(later: Manifest, earlier: Manifest): boolean {
  const names = fileNamesOf(earlier);
  return (
    (loadOf(later) ?? later.claimedAt) > (loadOf(earlier) ?? earlier.claimedAt) &&
    fileNamesOf(later).some((name) => names.length === 0 || names.includes(name))
  );
}

/** The later loads of its files, if between them they hold every post and every delete that this blob's index lists. */
async function replacementsOf({ blobs }: Stores, damaged: Manifest, sound: readonly Manifest[]): Promise<Manifest[]> {
  const index = await readKeyIndex(blobs, damaged.name);
  const held = new Set(index?.held);
  const deleted = new Set(index?.deleted);
  const replacements: Manifest[] = [];
  for (const later of sound.filter((other) => isLaterLoad(other, damaged))) {
    const other = await readKeyIndex(blobs, later.name);
    const wanted = held.size + deleted.size;
    for (const hash of other?.held ?? []) held.delete(hash);
    for (const hash of other?.deleted ?? []) deleted.delete(hash);
    if (held.size + deleted.size < wanted) replacements.push(later);
  }
  return held.size + deleted.size === 0 ? replacements : [];
}

/** The file may have been loaded again without the options that kept some of its posts, or found their names. */
async function inheritOptions({ keyValues }: Stores, { name }: Manifest, from: ReadOptions): Promise<void> {
  await updateValue<Manifest>(keyValues, MANIFESTS, blobIdOf(name), (old) => {
    if (!old) return undefined;
    const inherited = { lang: widest(old.options.lang, from.lang), entities: from.entities || undefined };
    return { ...old, options: overlayOptions(old.options, inherited) };
  });
}

/**
 * Drops the damaged blobs whose records have been loaded again into other blobs, and returns the rest.
 * That is how a blob which `compact` merged from several files is mended. The caller holds the lease.
 */
export async function dropReplacedBlobs(stores: Stores, damaged: readonly DamagedBlob[]): Promise<DamagedBlob[]> {
  if (damaged.length === 0) return [];
  const names = new Set(damaged.map(({ manifest }) => manifest.name));
  const manifests = (await collect(stores.keyValues.list<Manifest>(MANIFESTS))).map(({ value }) => value);
  const sound = manifests.filter(({ name, merged }) => !merged && !names.has(name));
  const left: DamagedBlob[] = [];
  for (const blob of damaged) {
    const replacements = await replacementsOf(stores, blob.manifest, sound);
    for (const later of replacements) await inheritOptions(stores, later, blob.manifest.options);
    if (replacements.length > 0) await dropBlob(stores, blob.manifest.name);
    else left.push(blob);
  }
  return left;
}
