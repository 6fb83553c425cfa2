// Takes the expired records out of one raw blob, after the documents that they led to.
import { DELETED } from "../../pipeline/counting/version.ts";
import type { PostReading, Reading } from "../../platforms/reading.ts";
import type { Ports } from "../../ports/index.ts";
import { isPlatformDelete, type RecordTimes } from "../../storage/archive/blob-times.ts";
import type { Manifest } from "../../storage/archive/manifests.ts";
import { changeCutOff } from "../../storage/bookkeeping/cut-off.ts";
import { dropSetAside } from "../../storage/bookkeeping/rejects.ts";
import { noteErasedKeys } from "../forget/erase-history.ts";
import { isExpiredDocument, removeDocuments } from "./documents.ts";
import type { Limits } from "./limits.ts";
import {
  BLANK,
  dropIfUnused,
  keyListsOf,
  type Line,
  lineOf,
  linesBySource,
  openBlob,
  postsIn,
  saveBlob,
  withoutPosts,
} from "./open-blob.ts";
import { withOutlivedRowsRedated } from "./outlived-rows.ts";

/** For each of one file's lines, whether the nearest dated post on either side of it has expired. */
function besideExpired(lines: readonly Line[], times: RecordTimes, before: string): boolean[] {
  const own = lines.map((line) => {
    const dates = postsIn([line]).flatMap(({ post }) => (times.isDated(post.created_at) ? post.created_at : []));
    return dates.length > 0 ? dates.some((time) => time < before) : undefined;
  });
  const carried = (values: readonly (boolean | undefined)[]): boolean[] => {
    let last = false;
    return values.map((value) => (last = value ?? last));
  };
  const [fromAbove, fromBelow] = [carried(own), carried(own.toReversed()).reverse()];
  return fromAbove.map((isBeside, at) => isBeside || fromBelow[at] === true);
}

/**
 * A record that cannot be read, or that gives no post, has no time but may hold an old post's words. It is taken to be
 * as old as its neighbours. A rejected one keeps its cause, so that it is still accounted for.
 */
function withoutContent(line: Line, manifest: Manifest): Line {
  const [reading, ...others] = line.readings;
  if (!reading || others.length > 0) return line;
  if (reading.kind === "notice") return reading.notice.type === "other" ? BLANK : line;
  if (reading.kind === "post") return line;
  const bytes = Buffer.from(JSON.stringify({ tattletale: { rejected: reading.cause } }));
  return bytes.equals(line.bytes) ? line : lineOf(bytes, manifest);
}

/** A deleted post's document stays, but its history goes as it would have when compaction erased its record. */
async function removePosts(ports: Ports, { name }: Manifest, keys: readonly string[], before: string): Promise<void> {
  const deleted: string[] = [];
  await removeDocuments(ports, keys, (document) => {
    if (document.version !== DELETED) return !document.post || isExpiredDocument(document, before);
    deleted.push(document.key);
    return false;
  });
  if (deleted.length > 0) await noteErasedKeys(ports, deleted);
  await dropSetAside(ports.keyValues, name, new Set(keys));
}

const accountsDeletedBy = (lines: readonly Line[]): string[] =>
  lines
    .flatMap(({ readings }) => readings)
    .flatMap((each) => (each.kind === "notice" && each.notice.type === "delete-account" ? each.notice.accountId : []));

/** Says whether all of the blob could be read. None of its batches may be on its way to the store. */
export async function trimBlob(ports: Ports, manifest: Manifest, { before, deletesBefore }: Limits): Promise<boolean> {
  const blob = await openBlob(ports, manifest);
  // A manifest is written before its blob, so a load or a merge may not have got that far.
  if (!blob.isWhole && (manifest.unread.length > 0 || manifest.parts)) return true;
  const { times } = blob;
  const dropsDeletes = deletesBefore !== undefined && times.arrival < deletesBefore;
  const hasExpired = (reading: Reading): boolean => {
    const time = times.of(reading);
    if (time !== undefined) return time < before;
    return dropsDeletes && reading.kind === "notice" && isPlatformDelete(reading.notice);
  };
  const isBeside = linesBySource(blob).flatMap((file) => besideExpired(file.lines, times, before));
  const lines = (await withOutlivedRowsRedated(ports, blob, before)).map((line, at) => {
    if (line.readings.length > 0 && line.readings.every(hasExpired)) return BLANK;
    return withoutPosts(isBeside[at] ? withoutContent(line, manifest) : line, manifest, hasExpired);
  });

  const posts: PostReading[] = postsIn(blob.lines).filter(hasExpired);
  if (posts.length > 0) {
    const keys = posts.map(({ key }) => key);
    await removePosts(ports, manifest, keys, before);
  }
  const dropped = blob.lines.filter((_, at) => lines[at] === BLANK);
  const { deleted } = keyListsOf(dropped);
  if (deleted.length > 0) {
    await changeCutOff(ports.keyValues, (old) => (old.hasDroppedDeletes ? undefined : { hasDroppedDeletes: true }));
    const ofAccounts = await ports.posts.keysOfAccounts(accountsDeletedBy(dropped));
    await removeDocuments(ports, [...deleted, ...ofAccounts], ({ version }) => version === DELETED);
  }

  // What cannot be read of a damaged blob goes with the blob, once its manifest shows that all of it has expired.
  const { newest = times.arrival, hasDeletes } = manifest.times ?? {};
  const isSpent = !blob.isWhole && newest < before && (dropsDeletes || !hasDeletes);
  if (!(isSpent && lines.every((line) => line.readings.length === 0) && (await dropIfUnused(ports, manifest))))
    await saveBlob(ports, blob, lines);
  return blob.isWhole;
}
