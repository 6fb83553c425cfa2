import { gunzipSync } from "node:zlib";
import type { HandleSighting } from "../../platforms/reading.ts";
import type { Blobs } from "../../ports/blobs.ts";
import { digest } from "../../util/digest.ts";
import { UnavailableError } from "../../util/errors.ts";
import { damageError } from "./damage.ts";
import { appendHandles, HANDLES, isSmall } from "./handle-files.ts";
import { listFolder } from "./layout.ts";

const SIGHTINGS_A_FILE = 100_000;

async function readSightings(blobs: Blobs, name: string): Promise<HandleSighting[]> {
  const bytes = await blobs.get(name);
  if (!bytes) throw new UnavailableError(`${name} went missing during compaction. Try again.`);
  if (!name.includes(digest(bytes))) throw damageError(name);
  return String(gunzipSync(bytes))
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

const byAccount = (a: HandleSighting, b: HandleSighting): number => (a.did < b.did ? -1 : 1);

/** Breaks ties as `createHandles` does. */
const isNewer = (one: HandleSighting, other: HandleSighting): boolean =>
  one.at > other.at || (one.at === other.at && one.handle < other.handle);

/**
 * The newest sightings of the first `count` accounts whose DIDs sort above `after`.
 * `nextIn` remembers each file's lowest DID that is still to come, so that a file is read only when it can have one.
 */
async function nextAccounts(
  blobs: Blobs,
  nextIn: Map<string, string>,
  after: string,
  count: number,
): Promise<HandleSighting[]> {
  let newest = new Map<string, HandleSighting>();
  let last: string | undefined;
  const firstAccounts = (): HandleSighting[] => [...newest.values()].sort(byAccount).slice(0, count);
  for (const [name, next] of [...nextIn].sort(([, a], [, b]) => (a < b ? -1 : 1))) {
    if (last !== undefined && next > last) break;
    const sightings = (await readSightings(blobs, name)).filter(({ did }) => did > after);
    if (sightings.length === 0) nextIn.delete(name);
    else nextIn.set(name, sightings.reduce((a, b) => (a.did < b.did ? a : b)).did);
    for (const sighting of sightings) {
      if (last !== undefined && sighting.did > last) continue;
      const known = newest.get(sighting.did);
      if (!known || isNewer(sighting, known)) newest.set(sighting.did, sighting);
    }
    if (newest.size <= count) continue;
    const kept = firstAccounts();
    last = kept.at(-1)?.did;
    newest = new Map(kept.map((sighting) => [sighting.did, sighting]));
  }
  return firstAccounts();
}

/**
 * Leaves one sighting of each account, and none of those that are banned or that `goes`. It holds one new file's
 * worth at a time. The old files go last, so a stop at any point changes no answer. The caller holds the lease.
 */
export async function foldHandles(
  blobs: Blobs,
  bans: ReadonlySet<string>,
  which: "all" | "small",
  {
    goes,
    sightingsAFile = SIGHTINGS_A_FILE,
  }: { goes?: (newest: HandleSighting) => boolean; sightingsAFile?: number } = {},
): Promise<void> {
  const files = (await listFolder(blobs, HANDLES)).filter((file) => which === "all" || isSmall(file));
  const nextIn = new Map(files.map(({ name }) => [name, ""]));
  const written = new Set<string | undefined>();
  for (let after: string | undefined = ""; after !== undefined; ) {
    const sightings = await nextAccounts(blobs, nextIn, after, sightingsAFile);
    written.add(
      await appendHandles(
        blobs,
        sightings.filter((each) => !goes?.(each)),
        bans,
      ),
    );
    after = sightings[sightingsAFile - 1]?.did;
  }
  for (const { name } of files) if (!written.has(name)) await blobs.delete(name);
}
