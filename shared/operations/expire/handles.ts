// Takes out the Bluesky handles that no remaining post needs.
import { accountsNamedBy } from "../../platforms/bluesky/handles.ts";
import type { HandleSighting, Reading } from "../../platforms/reading.ts";
import type { Ports } from "../../ports/index.ts";
import { keyHash } from "../../storage/archive/key-index.ts";
import type { Manifest } from "../../storage/archive/manifests.ts";
import { readBans } from "../../storage/bookkeeping/bans.ts";
import { readCutOff } from "../../storage/bookkeeping/cut-off.ts";
import { withDuckDB } from "../../storage/lake/duckdb.ts";
import { foldHandles } from "../../storage/lake/fold-handles.ts";
import { HANDLES } from "../../storage/lake/handle-files.ts";
import { scanOfFoldedPosts } from "../../storage/lake/pieces.ts";
import { hashTestOf } from "../forget/erase-raw.ts";
import { isRebuilding } from "../rebuilding.ts";
import { BLANK, openBlob, saveBlob } from "./open-blob.ts";

type SightingTest = (sighting: HandleSighting) => boolean;

const hashesOf = (dids: readonly string[]): Float64Array => Float64Array.from(new Set(dids), keyHash);

/** Tells the accounts that are named by an expired post in the store, and by no other. */
async function onlyOfExpiredPosts({ posts }: Ports, before: string): Promise<SightingTest> {
  const [ofExpired, ofOthers]: [Float64Array[], Float64Array[]] = [[], []];
  for await (const page of posts.scan()) {
    const named = (isExpired: boolean): string[] =>
      page.flatMap(({ post }) =>
        post && (post.created_at ?? before) < before === isExpired ? accountsNamedBy(post) : [],
      );
    ofExpired.push(hashesOf(named(true)));
    ofOthers.push(hashesOf(named(false)));
  }
  const [wasNamed, isNamed] = [hashTestOf(ofExpired), hashTestOf(ofOthers)];
  return ({ did }) => wasNamed(keyHash(did)) && !isNamed(keyHash(did));
}

/**
 * A handle may have been looked up long after its account's posts were written, so its own time says nothing. This reads
 * the whole post store, and must do so before the expired posts leave it.
 */
export async function eraseHandlesOfExpiredPosts(
  ports: Ports,
  manifests: readonly Manifest[],
  before: string,
): Promise<void> {
  const { blobs, keyValues } = ports;
  if ((await blobs.list(HANDLES)).length === 0) return;
  const goes = await onlyOfExpiredPosts(ports, before);
  const isTheirs = (reading: Reading): boolean =>
    reading.kind === "notice" && reading.notice.type === "identity" && reading.notice.handles.every(goes);
  for (const manifest of manifests.filter(({ times }) => !times || times.hasHandles)) {
    const blob = await openBlob(ports, manifest);
    const lines = blob.lines.map((line) => (line.readings.length > 0 && line.readings.every(isTheirs) ? BLANK : line));
    if (lines.includes(BLANK)) await saveBlob(ports, blob, lines);
  }
  await foldHandles(blobs, (await readBans(keyValues)).all, "all", { goes });
}

/** Tells the handles that were last seen before the cut-off, and that no post names. The lake has just been folded. */
export async function expiredHandles(ports: Ports): Promise<SightingTest | undefined> {
  const { blobs, keyValues } = ports;
  const cutOff = await readCutOff(keyValues);
  if (!cutOff || (await blobs.list(HANDLES)).length === 0 || (await isRebuilding(ports))) return undefined;
  const named: Float64Array[] = [];
  await withDuckDB({ lean: true }, async (connection, scratch) => {
    const scan = await scanOfFoldedPosts({ blobs, connection, scratch });
    await scan(["source", "author_id", "refers_to", "refers_to_author", "mentions"], async (some) => {
      const found = await connection.stream(`
        SELECT DISTINCT unnest([author_id, refers_to_author, split_part(refers_to, '/', 3)] || mentions)
        FROM ${some} WHERE source = 'bluesky'`);
      for await (const rows of found.yieldRows()) named.push(hashesOf(rows.map(String)));
    });
  });
  const [isNamed, before] = [hashTestOf(named), Date.parse(cutOff.before)];
  return ({ did, at }) => at < before && !isNamed(keyHash(did));
}
