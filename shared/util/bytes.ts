/** UTF-8 takes at most this many bytes for each of a string's units. */
const MOST_BYTES_A_UNIT = 3;

/**
 * Joins texts and bytes as UTF-8. Joining the texts first would be slower: a single emoji makes V8 use two bytes for
 * every character of a string.
 */
export function joinAsBytes(parts: readonly (string | Uint8Array)[]): Buffer {
  let room = 0;
  for (const part of parts) room += part.length * (typeof part === "string" ? MOST_BYTES_A_UNIT : 1);
  const bytes = Buffer.allocUnsafe(room);
  let end = 0;
  for (const part of parts) {
    if (typeof part === "string") end += bytes.write(part, end);
    else {
      bytes.set(part, end);
      end += part.length;
    }
  }
  return bytes.subarray(0, end);
}
