// Which files a reader takes the lake to be, and whether a fold has changed them since.
import type { BlobEntry, Blobs } from "../../ports/blobs.ts";
import { digest } from "../../util/digest.ts";
import { fetchFiles, fetchFolder, type LakeFile } from "./files.ts";
import { HANDLES } from "./handle-files.ts";
import { fetchLabelFiles, LABELS } from "./label-files.ts";
import { listFolder, overlaps, POSTS, type TimeRange, TOMBSTONES } from "./layout.ts";
import { SEGMENTS } from "./segments.ts";
import { WORD_INDEXES } from "./words/format.ts";

export interface Listing {
  segments: LakeFile[];
  /** Those of the range. */
  posts: LakeFile[];
  allPosts: BlobEntry[];
  tombstones: LakeFile[];
  handles: LakeFile[];
  labels: LakeFile[];
  /** Fetched only by a job that needs them. */
  wordIndexes: BlobEntry[];
}

export class LakeChanged extends Error {}

export const NO_FILES: Listing = {
  segments: [],
  posts: [],
  allPosts: [],
  tombstones: [],
  handles: [],
  labels: [],
  wordIndexes: [],
};

/**
 * The segments are listed after the Parquet files, which `isAsListed` later finds unchanged. So at that moment the files
 * were as listed, and any fold that was part way through them still had its segments, since it deletes those last.
 */
export async function listLake(blobs: Blobs, range: TimeRange, withoutLabels = false): Promise<Listing> {
  const [allPosts, allTombstones] = await Promise.all([listFolder(blobs, POSTS), listFolder(blobs, TOMBSTONES)]);
  const segments = await fetchFolder(blobs, SEGMENTS);
  const inRange = allPosts.filter((file) => overlaps(file, range));
  const posts = segments && (await fetchFiles(blobs, POSTS, allPosts, inRange));
  const tombstones = posts && (await fetchFiles(blobs, TOMBSTONES, allTombstones));
  const handles = tombstones && (await fetchFolder(blobs, HANDLES));
  const labels = handles && (withoutLabels ? [] : await fetchLabelFiles(blobs, LABELS));
  if (!segments || !posts || !tombstones || !handles || !labels) throw new LakeChanged();
  const wordIndexes = await blobs.list(WORD_INDEXES);
  // Fetches none, but has a cache drop those that are gone, with any erased words in them.
  await blobs.localPaths(WORD_INDEXES, [], wordIndexes);
  return { segments, posts, allPosts, tombstones, handles, labels, wordIndexes };
}

async function isAsListed(
  blobs: Blobs,
  folder: string,
  files: readonly BlobEntry[],
  range: TimeRange = {},
): Promise<boolean> {
  const now = (await listFolder(blobs, folder)).filter((file) => overlaps(file, range));
  return (
    now.length === files.length &&
    now.every(({ name, etag }, at) => files[at]?.name === name && files[at].etag === etag)
  );
}

export async function stillThere(blobs: Blobs, folder: string, files: readonly BlobEntry[]): Promise<boolean> {
  if (files.length === 0) return true;
  const now = new Map((await blobs.list(folder)).map(({ name, etag }) => [name, etag]));
  return files.every(({ name, etag }) => now.get(name) === etag);
}

/** Throws `LakeChanged` unless the files that a query of this range reads are as they were listed. */
export async function confirmListing(blobs: Blobs, listing: Listing, range: TimeRange): Promise<void> {
  const same = await Promise.all([
    isAsListed(blobs, POSTS, listing.posts, range),
    isAsListed(blobs, TOMBSTONES, listing.tombstones),
    stillThere(blobs, LABELS, listing.labels),
  ]);
  if (same.includes(false)) throw new LakeChanged();
}

/** Fetches the listed files of posts that can hold this range. */
export async function fetchRange(blobs: Blobs, { allPosts }: Listing, range: TimeRange): Promise<LakeFile[]> {
  const wanted = allPosts.filter((file) => overlaps(file, range));
  const posts = await fetchFiles(blobs, POSTS, allPosts, wanted);
  if (!posts) throw new LakeChanged();
  return posts;
}

/** Changes whenever the lake does, and costs only a listing. */
export async function lakeStamp(blobs: Blobs): Promise<string> {
  const listings: BlobEntry[][] = [];
  for (const folder of [SEGMENTS, POSTS, HANDLES, LABELS]) listings.push(await blobs.list(folder));
  return digest(JSON.stringify(listings));
}
