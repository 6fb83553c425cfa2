import type { ReadOptions } from "../../model/read-options.ts";
import { readingsOf } from "../../pipeline/counting/parse-blob.ts";
import { blockKeys } from "../../pipeline/counting/upsert.ts";
import { DELETED } from "../../pipeline/counting/version.ts";
import { eraseFromRecord, type References } from "../../platforms/erase.ts";
import type { PostIdentity, PostReading } from "../../platforms/reading.ts";
import { deletableAccountOf } from "../../platforms/registry.ts";
import type { Ports } from "../../ports/index.ts";
import { updateValue } from "../../ports/key-values.ts";
import { dropReplacedBlobs, findDamagedBlobs } from "../../storage/archive/damage.ts";
import { accountKey, keyHash, putKeyIndex, readKeyIndex } from "../../storage/archive/key-index.ts";
import { withLease } from "../../storage/archive/lease.ts";
import { DEFAULT_LANGUAGES, MANIFESTS, type Manifest } from "../../storage/archive/manifests.ts";
import {
  blobIdOf,
  gunzipRaw,
  gzipRaw,
  listRawBlobs,
  recordsBeforeCut,
  splitLines,
  TRAILER_BYTES,
} from "../../storage/archive/raw.ts";
import { accountBan, isBanned, readBans } from "../../storage/bookkeeping/bans.ts";
import { noteErasedKeys } from "./erase-history.ts";
import { eraseCopiesInHiddenPosts } from "./table-copies.ts";

type HashTest = (hash: number) => boolean;

const LINE_FEED = Buffer.from("\n");

/** Sorted doubles take 8 bytes each. Past this many deletes, the archive is gone through once for each such number. */
const HASHES_AT_ONCE = 4_000_000;

export function sortedHashes(parts: readonly Float64Array[]): Float64Array {
  const hashes = new Float64Array(parts.reduce((count, { length }) => count + length, 0));
  let filled = 0;
  for (const part of parts) {
    hashes.set(part, filled);
    filled += part.length;
  }
  return hashes.sort();
}

export function hashTestOf(parts: readonly Float64Array[]): HashTest {
  const hashes = sortedHashes(parts);
  return (hash) => {
    let low = 0;
    for (let high = hashes.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if ((hashes[middle] as number) < hash) low = middle + 1;
      else high = middle;
    }
    return hashes[low] === hash;
  };
}

/** One or more tests, which between them know the hash of every key that the archive's notices delete. */
async function* deletedHashes({ blobs }: Ports, names: readonly string[], atOnce: number): AsyncIterable<HashTest> {
  let parts: Float64Array[] = [];
  let count = 0;
  for (const name of names) {
    const deleted = (await readKeyIndex(blobs, name))?.deleted;
    if (!deleted?.length) continue;
    if (count >= atOnce) {
      yield hashTestOf(parts);
      [parts, count] = [[], 0];
    }
    parts.push(deleted.slice());
    count += deleted.length;
  }
  yield hashTestOf(parts);
}

export const postsOf = (line: Buffer, options: ReadOptions): PostReading[] =>
  readingsOf(line, options).filter((reading) => reading.kind === "post");

export async function optionsOf({ keyValues }: Ports, name: string): Promise<ReadOptions> {
  return (await keyValues.get<Manifest>(MANIFESTS, blobIdOf(name)))?.value.options ?? { lang: DEFAULT_LANGUAGES };
}

/** The keys, among these posts, that are deleted. A hash only raises the suspicion: the post store settles it. */
async function confirmDeleted(
  ports: Ports,
  posts: readonly PostReading[],
  isSuspect: HashTest,
): Promise<{ keys: Set<string>; hashes: Set<number> }> {
  const found = await ports.posts.read([
    ...new Set(posts.map(({ key }) => key).filter((key) => isSuspect(keyHash(key)))),
  ]);
  const keys = new Set([...found].filter(([, { document }]) => document.version === DELETED).map(([key]) => key));
  const hashes = new Set<number>();
  const bans = (await readBans(ports.keyValues)).all;
  for (const { key, post } of posts) {
    const account = deletableAccountOf(post);
    if (!account || !bans.has(accountBan(account))) continue;
    keys.add(key);
    hashes.add(keyHash(accountKey(account)));
  }
  for (const key of keys) hashes.add(keyHash(key));
  return { keys, hashes };
}

/** Cells such as `quoted_text` may come in a later load, without the columns that said whose they are. */
async function storedReferences({ posts }: Ports, readings: readonly PostReading[]): Promise<References> {
  const rows = readings.filter(({ post }) => post.extra);
  const lacking = new Set(rows.flatMap(({ key, post }) => (post.refers_to === undefined ? key : [])));
  const stored = await posts.read([...new Set(rows.map(({ key }) => key))]);
  return new Map(
    [...stored].flatMap(([key, { document }]) => {
      const { kind, refers_to, refers_to_author, extra } = document.post ?? {};
      const reference = refers_to !== undefined && lacking.has(key) && { kind, refers_to, refers_to_author };
      return [[key, { ...reference, storedExtra: extra }]];
    }),
  );
}

/** `forgotten` is given when the blob has yet to be searched for `forget`'s bans, which reach embedded copies too. */
async function eraseFromBlob(
  ports: Ports,
  name: string,
  isSuspect: HashTest,
  forgotten?: ReadonlySet<string>,
): Promise<{ erased: number; isWhole: boolean }> {
  const { blobs } = ports;
  const gzipped = await blobs.get(name);
  if (!gzipped) return { erased: 0, isWhole: false };
  const bytes = gunzipRaw(gzipped);
  const isWhole = bytes !== undefined;
  const lines = splitLines(bytes ?? recordsBeforeCut(gzipped));
  const options = await optionsOf(ports, name);
  const postsByLine = lines.map((line) => postsOf(line, options));
  const deleted = await confirmDeleted(ports, postsByLine.flat(), isSuspect);
  const shouldErase = (post: PostIdentity): boolean =>
    (post.key !== undefined && deleted.keys.has(post.key)) ||
    (forgotten !== undefined && isBanned(forgotten, post, post.key));

  const references = forgotten && (await storedReferences(ports, postsByLine.flat()));

  let erased = 0;
  const kept = lines.flatMap((line, position) => {
    const needsLook = forgotten || postsByLine[position]?.some(({ key }) => deleted.keys.has(key));
    const rewritten =
      needsLook && line.length > 0 ? eraseFromRecord(line.toString(), options, shouldErase, references) : undefined;
    if (rewritten !== undefined) erased++;
    return [rewritten === undefined ? line : Buffer.from(rewritten), LINE_FEED];
  });
  if (erased === 0) return { erased, isWhole };
  // Noted first: once the blob is rewritten, nothing else says that these posts have traces left.
  await noteErasedKeys(ports, [...deleted.keys]);
  // A post that was filtered out has no author to be found by. Yet a row leaves its other cells in the post store,
  // and a post that a replay hid leaves its labels. Marking it as deleted has those erased.
  const gone = postsByLine.flat().filter(({ key, post }) => shouldErase({ ...post, key }));
  const known = await ports.posts.read([...new Set(gone.map(({ key }) => key))]);
  const withTraces = gone.filter(({ key, post }) => post.extra || known.has(key));
  await blockKeys(ports.posts, withTraces);
  if (forgotten) await eraseCopiesInHiddenPosts(ports.posts, forgotten, postsByLine.flat());
  const repacked = await gzipRaw(Buffer.concat(kept));
  // A blob that was cut short stays so, or nothing would show that it has lost records.
  await blobs.put(name, isWhole ? repacked : repacked.subarray(0, -TRAILER_BYTES));
  const index = await readKeyIndex(blobs, name);
  if (index)
    await putKeyIndex(
      blobs,
      name,
      [...index.held].filter((hash) => !deleted.hashes.has(hash)),
      [...index.deleted],
    );
  return { erased, isWhole };
}

async function eraseSuspects(ports: Ports, names: readonly string[], isSuspect: HashTest): Promise<number> {
  const { blobs, keyValues } = ports;
  const forgotten = new Set((await readBans(keyValues)).requested);
  let erased = 0;
  for (const name of names) {
    const id = blobIdOf(name);
    const isSearched =
      forgotten.size === 0 || (await keyValues.get<Manifest>(MANIFESTS, id))?.value.searched === forgotten.size;
    const index = await readKeyIndex(blobs, name);
    if (isSearched && index && !index.held.some(isSuspect)) continue;
    const result = await eraseFromBlob(ports, name, isSuspect, isSearched ? undefined : forgotten);
    erased += result.erased;
    if (!isSearched && result.isWhole)
      await updateValue<Manifest>(keyValues, MANIFESTS, id, (old) => old && { ...old, searched: forgotten.size });
  }
  return erased;
}

/** Takes deleted and forgotten posts out of the raw archive, and returns how many records that changed. The caller holds the lease. */
export async function eraseFromArchive(ports: Ports, hashesAtOnce: number = HASHES_AT_ONCE): Promise<number> {
  const names = (await listRawBlobs(ports.blobs)).map(({ name }) => name);
  let erased = 0;
  for await (const isSuspect of deletedHashes(ports, names, hashesAtOnce))
    erased += await eraseSuspects(ports, names, isSuspect);
  return erased;
}

/** The blobs that damage has kept from being searched whole for what is forgotten. */
export function unsearchedBlobs(ports: Ports): Promise<string[]> {
  return withLease(ports, async () => {
    const { size } = (await readBans(ports.keyValues)).requested;
    const damaged = await findDamagedBlobs(ports, ({ searched }) => searched !== size);
    return (await dropReplacedBlobs(ports, damaged)).map(({ manifest }) => manifest.name);
  });
}
