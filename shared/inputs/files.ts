import { createReadStream, readFileSync } from "node:fs";
import type { Chunk } from "../model/chunk.ts";
import { readOrWarn } from "./files/contents.ts";
import { type Input, nameOf } from "./files/find.ts";
import { type FileOptions, unreadable } from "./files/member.ts";

export { findInputs, type Input, nameOf } from "./files/find.ts";

/** `bytesRead` is the position in the input as it lies on disk. */
export type FileEvent = { type: "chunk"; chunk: Chunk; bytesRead: number } | { type: "warning"; message: string };

const BLOCK_BYTES = 1024 * 1024;

function blocksOf({ path, size }: Input): Iterable<Buffer> | AsyncIterable<Buffer> {
  if (path === "-") return process.stdin;
  // Opening a stream costs more than reading a small file.
  return size && size <= BLOCK_BYTES ? [readFileSync(path)] : createReadStream(path, { highWaterMark: BLOCK_BYTES });
}

/**
 * Streams an input's raw records. Throws an `InputError` where it cannot go on. `onBlock` sees the input's bytes in
 * order, as far as they are read that way.
 */
export async function* readInput(
  input: Input,
  options: FileOptions,
  onBlock?: (block: Buffer) => void,
): AsyncIterable<FileEvent> {
  const path = input.path === "-" ? undefined : input.path;
  const name = nameOf(input);
  let bytesRead = 0;
  const onRead = (count: number) => {
    bytesRead = Math.min(Math.round(bytesRead + count), input.size ?? Number.POSITIVE_INFINITY);
  };
  async function* read(): AsyncGenerator<Buffer> {
    try {
      for await (const block of blocksOf(input)) {
        onRead(block.length);
        onBlock?.(block);
        yield block;
      }
    } catch (error) {
      throw unreadable(name, error);
    }
  }
  const bytes = read();
  const disk = path && input.size !== undefined ? { path, onRead } : undefined;
  try {
    for await (const piece of readOrWarn({ name, bytes, named: input.named, depth: 0, disk }, options)) {
      yield piece.type === "chunk" ? { ...piece, bytesRead } : piece;
    }
  } finally {
    await bytes.return(undefined);
  }
}
