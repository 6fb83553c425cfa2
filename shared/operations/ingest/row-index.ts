// The fingerprints of a raw blob's rows are worked out when they are first needed, and kept beside it. That file is
// only a cache, and is made again if it is missing.
import { contentOf, scopeFrom } from "../../platforms/table/keys.ts";
import type { Blobs } from "../../ports/blobs.ts";
import { rowIndexName } from "../../storage/archive/key-index.ts";
import type { Manifest } from "../../storage/archive/manifests.ts";
import { readRawBlob, textOf } from "../../storage/archive/raw.ts";
import { unlessThrown } from "../../util/errors.ts";
import { cellsHashOf, type Fingerprint, fingerprintOf, keyedRowIn } from "./fingerprints.ts";

/** Rises whenever other columns are recognised, since fingerprints are made from them. */
const FORMAT = 2;

export type StoredRow = Fingerprint & { cells: number };

/** One raw blob's rows. */
export interface RowIndex {
  format: typeof FORMAT;
  map?: Record<string, string>;
  columns: string[];
  rows: StoredRow[];
  /** How many rows had been erased from the blob. */
  erased: number;
  /** The scope that the blob's first row would give a table. */
  scope?: string;
}

export function indexOf(lines: readonly Buffer[], map: RowIndex["map"]): RowIndex {
  const index: RowIndex = { format: FORMAT, map, columns: [], rows: [], erased: 0 };
  const columns = new Set<string>();
  for (const line of lines) {
    const keyed = keyedRowIn(textOf(line), map);
    if (!keyed) {
      if (line.includes('"erased":true')) index.erased++;
      continue;
    }
    if (index.rows.length + index.erased === 0) index.scope = scopeFrom(contentOf(keyed.row));
    for (const name of keyed.row.names) columns.add(name);
    index.rows.push({ ...fingerprintOf(keyed), cells: cellsHashOf(keyed.row) });
  }
  return { ...index, columns: [...columns] };
}

export const isSameMap = (a: RowIndex["map"], b: RowIndex["map"]): boolean => JSON.stringify(a) === JSON.stringify(b);

/** One for a blob, or one for each of a pack's files. */
export async function indexesOf(
  blobs: Blobs,
  { name, options: { map }, isPack, sources = [] }: Manifest,
): Promise<RowIndex[]> {
  const bytes = await blobs.get(rowIndexName(name));
  const cached = [(bytes && unlessThrown<RowIndex | RowIndex[]>(() => JSON.parse(bytes.toString()))) ?? []].flat();
  if (cached[0]?.format === FORMAT && isSameMap(cached[0].map, map)) return cached;
  // A damaged blob must not stop a load, which may be the one that mends it. `verify` names it.
  const lines = await readRawBlob(blobs, name);
  const starts = isPack ? sources.map(({ from }) => from) : [0];
  const indexes = starts.map((from, at) => indexOf(lines?.slice(from, starts[at + 1]) ?? [], map));
  if (lines) await blobs.put(rowIndexName(name), Buffer.from(JSON.stringify(isPack ? indexes : indexes[0])));
  return indexes;
}
