import { createHash } from "node:crypto";
import { readRows } from "../labelled-data.ts";

export const isHeldOut = (key: string): boolean => createHash("sha256").update(key).digest().readUInt8(0) % 3 === 0;

/** The third of a swearing or place file that the word lists and rules were not tuned on. */
export function heldOutRows<Row>(folder: string, name: string, keyOf: (row: Row) => string): Row[] {
  return readRows<Row>(folder, `swearing-places/${name}.jsonl.gz`).filter((row) => isHeldOut(keyOf(row)));
}
