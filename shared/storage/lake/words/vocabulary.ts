import { hashOfBytes } from "./format.ts";

/** A copy of `array` with room for at least `length` items, or itself if it has that. */
export function withRoom<Items extends Int32Array | Uint8Array>(array: Items, length: number): Items {
  if (length <= array.length) return array;
  const larger = new (array.constructor as new (length: number) => Items)(2 * length);
  larger.set(array);
  return larger;
}

/** Numbers words in the order of meeting them. It works on their bytes, since making strings takes most of a `Map`'s time. */
export class Vocabulary {
  size = 0;
  #bytes = new Uint8Array(2 ** 16);
  #starts = new Int32Array(2 ** 12);
  /** A hash table with open addressing. A slot has a word's hash, and then its number plus one. */
  #slots = new Int32Array(2 ** 13);

  /** The slot that has this word, or else the empty one that would take it. */
  #slotOf(hash: number, bytes: Uint8Array, start: number, end: number): number {
    const slots = this.#slots;
    const known = this.#bytes;
    const starts = this.#starts;
    for (let slot = (hash ^ (hash >>> 15)) << 1; ; slot += 2) {
      slot &= slots.length - 1;
      const word = (slots[slot + 1] as number) - 1;
      if (word < 0) return slot;
      if (slots[slot] !== hash) continue;
      let at = start;
      let knownAt = starts[word] as number;
      if ((starts[word + 1] as number) - knownAt !== end - start) continue;
      while (at < end && bytes[at] === known[knownAt++]) at++;
      if (at === end) return slot;
    }
  }

  #put(word: number): void {
    const [start, end] = [this.#starts[word] as number, this.#starts[word + 1] as number];
    const hash = hashOfBytes(this.#bytes, start, end);
    const slot = this.#slotOf(hash, this.#bytes, start, end);
    this.#slots[slot] = hash;
    this.#slots[slot + 1] = word + 1;
  }

  numberOf(bytes: Uint8Array, start: number, end: number): number {
    const slot = this.#slotOf(hashOfBytes(bytes, start, end), bytes, start, end);
    const known = (this.#slots[slot + 1] as number) - 1;
    return known >= 0 ? known : this.#add(bytes.subarray(start, end));
  }

  #add(spelling: Uint8Array): number {
    const word = this.size++;
    const start = this.#starts[word] as number;
    this.#bytes = withRoom(this.#bytes, start + spelling.length);
    this.#bytes.set(spelling, start);
    this.#starts = withRoom(this.#starts, word + 2);
    this.#starts[word + 1] = start + spelling.length;
    if (4 * this.size > this.#slots.length) {
      this.#slots = new Int32Array(2 * this.#slots.length);
      for (let earlier = 0; earlier < word; earlier++) this.#put(earlier);
    }
    this.#put(word);
    return word;
  }

  /** In the order of their numbers. */
  words(): string[] {
    const bytes = Buffer.from(this.#bytes.buffer);
    return Array.from({ length: this.size }, (_, at) => bytes.toString("utf8", this.#starts[at], this.#starts[at + 1]));
  }
}
