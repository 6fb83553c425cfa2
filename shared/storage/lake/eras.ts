// A tombstone is needed for as long as an older revision of its post can still arrive. Each segment is named with the
// era of the work that wrote it, so once an era is all folded, a segment that still comes from it is a repeat.
import type { Blobs } from "../../ports/blobs.ts";
import { InputError } from "../../util/errors.ts";

const LAKE_ERAS = "lake/eras.json";

export interface LakeEras {
  /** Segments of this era and earlier ones do not count. */
  folded?: number;
  /** The files of tombstones up to `lastFile` take no more rows. What they hide was written in `era` or before. */
  closed?: { lastFile: number; era: number; at: number };
}

export async function readLakeEras(blobs: Blobs): Promise<LakeEras> {
  const bytes = await blobs.get(LAKE_ERAS);
  if (!bytes) return {};
  try {
    const { version, ...eras } = JSON.parse(bytes.toString()) as LakeEras & { version: number };
    if (version === 1) return eras;
  } catch {
    // Reported below.
  }
  throw new InputError(`${LAKE_ERAS} is damaged. "tattletale rebuild" makes the lake again from the archive.`);
}

export const writeLakeEras = (blobs: Blobs, eras: LakeEras): Promise<void> =>
  blobs.put(LAKE_ERAS, Buffer.from(JSON.stringify({ version: 1, ...eras })));

/** Undefined for a segment of an earlier version. */
export function eraOfSegment({ name }: { name: string }): number | undefined {
  const era = /\.(\d+)\.ndjson\.gz$/.exec(name)?.[1];
  return era === undefined ? undefined : Number(era);
}

export const isRepeat = (segment: { name: string }, { folded = -1 }: LakeEras): boolean =>
  (eraOfSegment(segment) ?? Number.POSITIVE_INFINITY) <= folded;
