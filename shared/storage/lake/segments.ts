import { gzipSync } from "node:zlib";
import { encodeWithPosts } from "../../model/wire.ts";
import type { Blobs } from "../../ports/blobs.ts";
import { digest } from "../../util/digest.ts";

export const SEGMENTS = "lake/segments/";

/** The partition of posts that have no time. */
export const UNDATED = "undated";

interface Revised {
  /** The post store's key. */
  key: string;
  /** Counts a post's revisions from 1. Of the rows with one key and partition, the highest revision stands. */
  revision: number;
  /** The post's UTC date (`2013-08-10`), or `UNDATED`. */
  partition: string;
}

/**
 * A revision of a post, as the JSON of an `EnrichedPost`, or a tombstone that takes it out of a partition:
 * it was deleted, filtered out or re-dated.
 */
export type SegmentRow = (Revised & { shard: string; post: Uint8Array }) | Revised;

export const partitionOf = (at: string | undefined): string => at?.slice(0, 10) ?? UNDATED;

// Text that was cut inside an emoji holds half a character. JSON.stringify escapes it, and DuckDB refuses the whole file.
const wellFormed = (json: string): string =>
  json.replace(/\\(?:\\|ud[89a-f]..)/g, (escaped) => (escaped.length === 2 ? escaped : "\ufffd"));

/** The minute of the first post. It starts the name, so that a listing of a load's segments is in order of time. */
function timePrefix(rows: readonly SegmentRow[]): string {
  const first = rows.find((row) => "post" in row);
  const at: string | undefined = first && JSON.parse(Buffer.from(first.post).toString()).created_at;
  return at ? `${at.slice(0, 16).replace(/\D/g, "")}-` : "";
}

/** Writes one immutable segment: gzipped NDJSON, named by its content and its era. Segments may land in any order, and twice. */
export async function appendSegment(blobs: Blobs, rows: readonly SegmentRow[], era?: number): Promise<void> {
  if (rows.length === 0) return;
  // Readers tell copies of a row apart by their segment, so a segment holds each row once.
  const distinct = [...new Map(rows.map((row) => [`${row.revision} ${row.partition} ${row.key}`, row])).values()];
  const posts = distinct.map((row) => ("post" in row ? row.post : undefined));
  const lines = encodeWithPosts(distinct, posts, { separator: "\n", tail: "\n" });
  const bytes = gzipSync(lines.includes("\\ud") ? wellFormed(lines.toString()) : lines, {
    level: 1,
    chunkSize: 256 * 1024,
  });
  const ending = era === undefined ? "ndjson.gz" : `${era}.ndjson.gz`;
  await blobs.put(`${SEGMENTS}${timePrefix(rows)}${digest(bytes)}.${ending}`, bytes);
}
