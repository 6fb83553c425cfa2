import { hashOf, slotOf } from "./hash.ts";

/** Each entry of a model's vocabulary, with its place in order of frequency. */
export interface Ranks {
  get(word: string): number | undefined;
  has(word: string): boolean;
  keys(): Iterable<string>;
}

/** A slot holds a word's hash, its rank, and its start and end in the text. An empty slot's end is 0. */
const FIELDS = 4;

/**
 * The ranks of a text's distinct words, which are parted by spaces. It is a hash table of places in that text. A Map
 * would take a string for each word, and a look-up in it visits several places in memory where this visits two.
 */
export class Vocabulary implements Ranks {
  readonly #text: string;
  readonly #bits: number;
  readonly #slots: Int32Array;

  constructor(text: string) {
    const ends: number[] = [];
    for (let end = text.indexOf(" "); end >= 0; end = text.indexOf(" ", end + 1)) ends.push(end);
    ends.push(text.length);
    this.#text = text;
    this.#bits = Math.ceil(Math.log2(ends.length * 1.5));
    const slots = new Int32Array(FIELDS * 2 ** this.#bits);
    let start = 0;
    ends.forEach((end, rank) => {
      const hash = hashOf(text, start, end);
      let at = FIELDS * slotOf(hash, this.#bits);
      while (slots[at + 3] !== 0) at = (at + FIELDS) % slots.length;
      slots[at] = hash;
      slots[at + 1] = rank;
      slots[at + 2] = start;
      slots[at + 3] = end;
      start = end + 1;
    });
    this.#slots = slots;
  }

  get(word: string): number | undefined {
    const slots = this.#slots;
    const hash = hashOf(word);
    for (let at = FIELDS * slotOf(hash, this.#bits); slots[at + 3] !== 0; at = (at + FIELDS) % slots.length) {
      const start = slots[at + 2] as number;
      if (slots[at] === hash && slots[at + 3] === start + word.length && this.#text.startsWith(word, start))
        return slots[at + 1];
    }
    return undefined;
  }

  has(word: string): boolean {
    return this.get(word) !== undefined;
  }

  keys(): string[] {
    return this.#text.split(" ");
  }
}
