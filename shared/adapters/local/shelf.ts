import { CHUNK_BYTES } from "../../model/chunk.ts";
import { RUN_ID_LENGTH } from "../../model/run-ids.ts";
import type { Shelf } from "../../ports/blobs.ts";

const EMPTY = 0;
const FULL = 1;
/** One thread is filling or reading it. */
const IN_USE = 2;

/** A slot's state, the length of its content, and its run's id. */
const HEAD_BYTES = 64;
const RUN_AT = 8;
/** A chunk ends with the record that takes it past its size. */
const SLOT_BYTES = HEAD_BYTES + CHUNK_BYTES + 256 * 1024;

class Slot {
  readonly #head: Int32Array;
  readonly #bytes: Buffer;

  constructor(memory: SharedArrayBuffer, index: number) {
    this.#head = new Int32Array(memory, index * SLOT_BYTES, 2);
    this.#bytes = Buffer.from(memory, index * SLOT_BYTES, SLOT_BYTES);
  }

  takeIf(state: number): boolean {
    return Atomics.compareExchange(this.#head, 0, state, IN_USE) === state;
  }

  leave(state: number): void {
    Atomics.store(this.#head, 0, state);
  }

  get run(): string {
    return this.#bytes.toString("latin1", RUN_AT, RUN_AT + RUN_ID_LENGTH);
  }

  get content(): Buffer {
    return this.#bytes.subarray(HEAD_BYTES, HEAD_BYTES + (this.#head[1] as number));
  }

  fill(run: string, content: Uint8Array): void {
    this.#bytes.write(run, RUN_AT, "latin1");
    this.#bytes.set(content, HEAD_BYTES);
    this.#head[1] = content.length;
  }
}

/** A shelf in memory that a process's threads share. Only the pages that are used take up room. */
export class SharedShelf implements Shelf {
  readonly memory: SharedArrayBuffer;
  readonly size: number;
  readonly #slots: Slot[];
  #turn = 0;

  constructor(given: SharedArrayBuffer | { size: number }) {
    this.memory = "size" in given ? new SharedArrayBuffer(given.size * SLOT_BYTES) : given;
    this.size = this.memory.byteLength / SLOT_BYTES;
    this.#slots = Array.from({ length: this.size }, (_, index) => new Slot(this.memory, index));
  }

  /** Another process may take a job, whose content is then never asked for. So a full shelf gives up its slots in turn. */
  #takeSlot(): Slot | undefined {
    const empty = this.#slots.find((slot) => slot.takeIf(EMPTY));
    if (empty) return empty;
    const next = this.#slots[this.#turn++ % this.size] as Slot;
    return next.takeIf(FULL) ? next : undefined;
  }

  put(run: string, content: Uint8Array): void {
    const slot = content.length <= SLOT_BYTES - HEAD_BYTES ? this.#takeSlot() : undefined;
    slot?.fill(run, content);
    slot?.leave(FULL);
  }

  use<Result>(run: string, read: (content: Buffer) => Result): Result | undefined {
    const slot = this.#slots.find((each) => each.run === run);
    if (!slot?.takeIf(FULL)) return undefined;
    // It may have been filled again since that look.
    const isWanted = slot.run === run;
    try {
      return isWanted ? read(slot.content) : undefined;
    } finally {
      slot.leave(isWanted ? EMPTY : FULL);
    }
  }
}
