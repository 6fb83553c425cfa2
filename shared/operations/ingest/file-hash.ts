import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import type { Input } from "../../inputs/files.ts";

/** An input's SHA-256, taken from the blocks that its reader reads anyway. */
export class FileHash {
  readonly #input: Input;
  readonly #signal: AbortSignal;
  readonly #hash = createHash("sha256");
  #bytes = 0;
  #value: Promise<string | undefined> | undefined;

  constructor(input: Input, signal: AbortSignal) {
    this.#input = input;
    this.#signal = signal;
    // A pipe has no size, and cannot be read again.
    if (input.size === undefined) this.#value = Promise.resolve(undefined);
  }

  /** Takes the file's blocks in order, from its start. */
  add(block: Buffer): void {
    if (this.#value) return;
    this.#hash.update(block);
    this.#bytes += block.length;
  }

  /** Reads whatever the reader has not: it may seek, stop early or be under way. The reader reports any failure. */
  value(): Promise<string | undefined> {
    this.#value ??= this.#readRest().catch(() => undefined);
    return this.#value;
  }

  async #readRest(): Promise<string> {
    if (this.#bytes === this.#input.size) return this.#hash.digest("hex");
    const options = { start: this.#bytes, signal: this.#signal, highWaterMark: 1024 * 1024 };
    for await (const block of createReadStream(this.#input.path, options)) this.#hash.update(block);
    return this.#hash.digest("hex");
  }
}
