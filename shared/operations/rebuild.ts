import { holdsRows } from "../model/chunk.ts";
import { DELETED } from "../pipeline/counting/version.ts";
import type { RunTracker } from "../pipeline/tracker.ts";
import type { Collection, Ports } from "../ports/index.ts";
import {
  blobsWithoutManifest,
  compactSoon,
  describeDamage,
  dropBlob,
  dropReplacedBlobs,
  findDamagedBlobs,
} from "../storage/archive/damage.ts";
import { withLease } from "../storage/archive/lease.ts";
import { DEFAULT_LANGUAGES, MANIFESTS, type Manifest } from "../storage/archive/manifests.ts";
import { blobIdOf, gunzipRaw, gzipRaw, recordsBeforeCut } from "../storage/archive/raw.ts";
import { readBans } from "../storage/bookkeeping/bans.ts";
import { loadSettings } from "../storage/settings.ts";
import { digest } from "../util/digest.ts";
import { InputError } from "../util/errors.ts";
import { collect } from "../util/iterables.ts";
import { eraseUntilDone } from "./forget/forget.ts";
import { archiveNotices } from "./forget/request.ts";
import { noteRebuild, noteRebuilt } from "./rebuilding.ts";
import { startReplay } from "./replay.ts";

export interface RebuildOptions {
  /** Give up the records that damaged blobs have lost, instead of stopping. */
  dropDamaged?: boolean;
  warn(message: string): void;
}

/** A lost blob may have held deletes, which must go on holding. */
async function archiveKnownDeletes(ports: Ports): Promise<void> {
  const keys: string[] = [];
  for await (const page of ports.posts.scan())
    for (const { key, version } of page) if (version === DELETED) keys.push(key);
  await archiveNotices([], keys, ports);
}

/** They get a name of their own, so that the original can still be loaded under the old one. */
async function keepRecordsBeforeCut({ blobs, keyValues }: Ports, manifest: Manifest): Promise<void> {
  const records = recordsBeforeCut((await blobs.get(manifest.name)) ?? Buffer.alloc(0));
  if (records.length === 0) return;
  const id = digest(`before the cut in ${manifest.name}`);
  const name = manifest.name.replace(blobIdOf(manifest.name), id);
  const sources = manifest.sources?.map((source) => ({ ...source, id: undefined }));
  await keyValues.put(MANIFESTS, id, {
    ...manifest,
    name,
    sources,
    unread: [],
    searched: undefined,
  } satisfies Manifest);
  await blobs.put(name, await gzipRaw(records));
}

/** Stops a rebuild that would lose posts, unless told to drop what is damaged. */
export function settleDamage(ports: Ports, { dropDamaged, warn }: RebuildOptions): Promise<void> {
  return withLease(ports, async () => {
    const damaged = await dropReplacedBlobs(ports, await findDamagedBlobs(ports));
    if (damaged.length === 0) return;
    const list = damaged.map((blob) => `${blob.manifest.name}: ${describeDamage(blob)}`).join("\n");
    if (!dropDamaged) {
      throw new InputError(
        `${list}\nA rebuild would lose those posts. Put the files back from a backup, or load the originals again. If neither can be done yet, "tattletale rebuild --drop-damaged" goes on without them.`,
      );
    }
    await archiveKnownDeletes(ports);
    for (const { manifest } of damaged) {
      await keepRecordsBeforeCut(ports, manifest);
      await dropBlob(ports, manifest.name);
    }
    warn(`${list}\nDropped those blobs, keeping any whole records before a cut. Loading the originals adds the rest.`);
  });
}

/** Gives blobs that have no manifest one with the default options, and returns their names. */
export async function adoptUnknownBlobs(ports: Ports): Promise<string[]> {
  const { blobs, clock, keyValues } = ports;
  const manifests = await collect(keyValues.list<Manifest>(MANIFESTS));
  const parts = new Set(manifests.flatMap(({ value }) => value.parts ?? []));
  const options = { lang: (await loadSettings(blobs)).languages ?? DEFAULT_LANGUAGES };
  const adopted: string[] = [];
  for (const name of await blobsWithoutManifest(ports)) {
    // A merge that was cut short left it behind, and its records are in the merged blob.
    if (parts.has(blobIdOf(name))) await dropBlob(ports, name);
    else {
      const bytes = gunzipRaw((await blobs.get(name)) ?? Buffer.alloc(0));
      const table = (bytes && holdsRows({ bytes, origin: { file: name, lines: 1 } })) || undefined;
      const manifest: Manifest = { name, options, table, unread: [], claimedAt: clock.now() };
      await keyValues.put(MANIFESTS, blobIdOf(name), manifest);
      adopted.push(name);
    }
  }
  return adopted;
}

/** Deletes the lake and enqueues the whole archive. Once this resolves, any command that works the queues finishes the job. */
export async function startRebuild(ports: Ports, options: RebuildOptions, signal: AbortSignal): Promise<RunTracker> {
  const adopted = await withLease(ports, () => adoptUnknownBlobs(ports), signal);
  if (adopted.length > 0) {
    options.warn(
      `${adopted.join("\n")}\nThe read options of those blobs were lost, so the defaults are used. "tattletale replay" takes a blob's name with --lang, --map and --tz.`,
    );
  }
  await settleDamage(ports, options);
  return startReplay({}, ports, signal, async () => {
    await noteRebuild(ports);
    for (const { name } of await ports.blobs.list("lake/")) await ports.blobs.delete(name);
    await compactSoon(ports);
  });
}

/** A file that was loaded again after a `forget` may have left the archive holding those posts. Call it while the pipeline works. */
export async function finishRebuild(collection: Collection, signal: AbortSignal): Promise<void> {
  const { ports } = collection;
  await noteRebuilt(ports);
  if ((await readBans(ports.keyValues)).requested.size > 0)
    await withLease(ports, () => eraseUntilDone(collection, signal), signal);
}
