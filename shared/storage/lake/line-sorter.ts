// Sorts any number of lines in little memory. As many as fit are sorted and written to a file as one *run*, and the runs
// are then merged. DuckDB's own sort takes several times as long, since it copies and compresses what it cannot hold.
import { appendFileSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { dirname } from "node:path";
import { codeOf, InputError } from "../../util/errors.ts";

export interface SorterSizes {
  /** The bytes that are sorted at once. */
  run: number;
  /** The bytes that are read of one run at a time, and given out at a time. */
  block: number;
}

const SIZES: SorterSizes = { run: 2 ** 25, block: 2 ** 18 };

/** In the file, each line follows the length of its key, its own length, and its key. */
const HEADER_BYTES = 8;

/** Where some whole lines lie in the file. */
interface Block {
  position: number;
  length: number;
}

/** A run, and how far the merge has come in it. */
interface Run {
  /** The key of its next line. */
  key: string;
  /** Those that have not been read. */
  blocks: Block[];
  /** What is left of the block in hand begins at `at`. */
  bytes: Buffer;
  at: number;
}

const NOTHING: Buffer = Buffer.alloc(0);

export class LineSorter {
  readonly #path: string;
  readonly #sizes: SorterSizes;
  readonly #runs: Run[] = [];
  #written = 0;
  // The lines of the run that is being collected, as they will be in the file.
  #memory: Buffer;
  #used = 0;
  #lines: { key: string; start: number; end: number }[] = [];

  /** `path` is for a new file, which the caller deletes. */
  constructor(path: string, sizes: SorterSizes = SIZES) {
    this.#path = path;
    this.#sizes = sizes;
    this.#memory = Buffer.allocUnsafe(sizes.run);
  }

  /** Each character of `key` stands for a byte. The line is copied. */
  add(key: string, line: Uint8Array): void {
    const length = HEADER_BYTES + key.length + line.length;
    if (this.#used + length > this.#memory.length) this.#writeRun();
    if (length > this.#memory.length) this.#memory = Buffer.allocUnsafe(length);
    const start = this.#used;
    this.#memory.writeUInt32LE(key.length, start);
    this.#memory.writeUInt32LE(line.length, start + 4);
    this.#memory.write(key, start + HEADER_BYTES, "latin1");
    this.#memory.set(line, start + HEADER_BYTES + key.length);
    this.#used += length;
    this.#lines.push({ key, start, end: this.#used });
  }

  /** Ends the adding. Gives the lines in the order of their keys, several whole ones at a time. */
  sorted(): AsyncIterable<Buffer> {
    this.#writeRun();
    this.#memory = NOTHING;
    return merged(this.#path, this.#runs, this.#sizes.block);
  }

  #writeRun(): void {
    const lines = this.#lines.sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)));
    const blocks: Block[] = [];
    let parts: { start: number; end: number }[] = [];
    let length = 0;
    for (const [at, { start, end }] of lines.entries()) {
      // Lines often come in order, and are then copied together.
      const last = parts.at(-1);
      if (last?.end === start) last.end = end;
      else parts.push({ start, end });
      length += end - start;
      if (length < this.#sizes.block && at + 1 < lines.length) continue;
      blocks.push(this.#append(Buffer.concat(parts.map((part) => this.#memory.subarray(part.start, part.end)))));
      [parts, length] = [[], 0];
    }
    if (lines[0]) this.#runs.push({ key: lines[0].key, blocks, bytes: NOTHING, at: 0 });
    [this.#lines, this.#used] = [[], 0];
  }

  #append(bytes: Buffer): Block {
    try {
      appendFileSync(this.#path, bytes);
    } catch (cause) {
      if (codeOf(cause) !== "ENOSPC") throw cause;
      const advice = "Free some space, or set TMPDIR to a folder on another disk.";
      throw new InputError(`The temporary folder ${dirname(this.#path)} is full. ${advice}`, { cause });
    }
    this.#written += bytes.length;
    return { position: this.#written - bytes.length, length: bytes.length };
  }
}

async function readBlock(file: FileHandle, run: Run): Promise<void> {
  const { position, length } = run.blocks.shift() as Block;
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
  if (bytesRead < length) throw new Error("A temporary file was cut short while it was in use.");
  [run.bytes, run.at] = [buffer, 0];
}

/** Puts a run in its place among others, of which the last has the lowest key. */
function enqueue(queue: Run[], run: Run): void {
  let [low, high] = [0, queue.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((queue[middle] as Run).key < run.key) high = middle;
    else low = middle + 1;
  }
  queue.splice(low, 0, run);
}

/** A run is not read until its first line is due, so only those that overlap take memory. */
async function* merged(path: string, runs: Run[], pieceBytes: number): AsyncIterable<Buffer> {
  if (runs.length === 0) return;
  const queue: Run[] = [];
  for (const run of runs.splice(0)) enqueue(queue, run);
  const file = await open(path);
  try {
    let [piece, used] = [NOTHING, 0];
    for (let run = queue.pop(); run; run = queue.pop()) {
      if (run.bytes === NOTHING) await readBlock(file, run);
      const start = run.at + HEADER_BYTES + run.bytes.readUInt32LE(run.at);
      const length = run.bytes.readUInt32LE(run.at + 4);
      if (used + length > piece.length) {
        if (used > 0) yield piece.subarray(0, used);
        [piece, used] = [Buffer.allocUnsafe(Math.max(pieceBytes, length)), 0];
      }
      run.at = start + length;
      used += run.bytes.copy(piece, used, start, run.at);
      if (run.at === run.bytes.length) {
        if (run.blocks.length === 0) continue;
        await readBlock(file, run);
      }
      const keyStart = run.at + HEADER_BYTES;
      run.key = run.bytes.toString("latin1", keyStart, keyStart + run.bytes.readUInt32LE(run.at));
      enqueue(queue, run);
    }
    if (used > 0) yield piece.subarray(0, used);
  } finally {
    await file.close();
  }
}
