import type { Blobs } from "../../ports/blobs.ts";
import { blobIdOf } from "./raw.ts";

// Beside each raw blob lie the hashes of the posts that it holds and of those that it deletes, so that `compact`
// finds the text to erase without reading the whole archive. The file is doubles: format, number held, held, deleted.

const FORMAT = 1;

export interface KeyLists {
  held: string[];
  deleted: string[];
}

export interface KeyIndex {
  held: Float64Array;
  deleted: Float64Array;
}

/** Stands for all the posts of an account. */
export const accountKey = (id: string): string => `account:${id}`;

/** 53 bits from two multiplicative hashes. It runs for every post, where a cryptographic hash would show in the profile. */
export function keyHash(key: string): number {
  let low = 0x811c9dc5;
  let high = 0x2545f491;
  for (let index = 0; index < key.length; index++) {
    const unit = key.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ unit, 0x9e3779b1);
    high ^= high >>> 15;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

const indexName = (blob: string): string => `index/${blobIdOf(blob)}.keys`;

/** A cache of the fingerprints of a table's rows. */
export const rowIndexName = (blob: string): string => `index/${blobIdOf(blob)}.rows`;

export const putKeyIndex = (
  blobs: Blobs,
  blob: string,
  held: readonly number[],
  deleted: readonly number[],
): Promise<void> =>
  blobs.put(indexName(blob), new Uint8Array(new Float64Array([FORMAT, held.length].concat(held, deleted)).buffer));

export const writeKeyIndex = (blobs: Blobs, blob: string, { held, deleted }: KeyLists): Promise<void> =>
  putKeyIndex(blobs, blob, held.map(keyHash), deleted.map(keyHash));

/** Undefined until the language stage has read the blob. */
export async function readKeyIndex(blobs: Blobs, blob: string): Promise<KeyIndex | undefined> {
  const bytes = await blobs.get(indexName(blob));
  const values = bytes && new Float64Array(new Uint8Array(bytes).buffer);
  if (values?.[0] !== FORMAT) return undefined;
  const end = 2 + (values[1] as number);
  return { held: values.subarray(2, end), deleted: values.subarray(end) };
}

export const deleteKeyIndex = (blobs: Blobs, blob: string): Promise<void> => blobs.delete(indexName(blob));
