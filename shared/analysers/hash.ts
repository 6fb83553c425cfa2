/** FNV-1a of part of a text, in 31 bits. */
export function hashOf(text: string, start = 0, end = text.length): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >> 1;
}

/** The hashes of a word's runs of letters, with its two ends counted as letters. */
export function pieceHashesOf(word: string, shortest: number, longest: number): number[] {
  const padded = `<${word}>`;
  const hashes: number[] = [];
  for (let size = shortest; size <= longest; size++)
    for (let start = 0; start + size <= padded.length; start++) hashes.push(hashOf(padded, start, start + size));
  // These are cached, and a copy has none of the spare room that `push` leaves.
  return hashes.slice();
}

/** Spreads a hash over `2 ** bits` slots. */
export const slotOf = (hash: number, bits: number): number => Math.imul(hash, 0x9e3779b1) >>> (32 - bits);
