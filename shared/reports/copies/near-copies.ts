// Groups texts that have nearly the same words. MinHash proposes a few earlier texts for each new one, so the work
// grows with the number of texts and not with the number of pairs. Each proposal is then checked word by word.
import { hashOf } from "../../analysers/hash.ts";

/** Two texts are copies if they share this much of their words, on average (Dice's coefficient). */
export const SIMILARITY = 0.7;
/** A group takes no text that shares less than this with its first, so that it cannot drift step by step. */
const SIMILARITY_TO_FIRST = 0.55;
/** Texts that share fewer words than this are alike by chance too often. */
export const FEWEST_SHARED_WORDS = 6;

/** A pair at the lowest similarity is proposed 87% of the time, and one with a word in ten changed 99.9%. */
const BANDS = 12;
const HASHES_A_BAND = 3;

const SPACE = 32;

function mix(value: number): number {
  const half = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const mixed = Math.imul(half ^ (half >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}

/** Multiplying by an odd number shuffles the 32-bit integers, so each of these orders the words afresh. */
const SHUFFLES = Int32Array.from({ length: BANDS * HASHES_A_BAND }, (_, at) => mix(at + 1) | 1);

function countBits(value: number): number {
  const pairs = value - ((value >>> 1) & 0x55555555);
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** A text's outline is three numbers in which each of its words sets one bit, and then how many words it has. */
const OUTLINE = { numbers: 4, length: 3 };

export class NearCopies {
  /** The sorted hashes of each text's distinct words, one text after another. */
  #words = new Int32Array(1024);
  readonly #starts: Int32Array;
  /** For each text, an earlier one of its group, or itself if it is the first. */
  readonly #parents: Int32Array;
  /** For each hash of a band, the number of the last text that had it, plus one. */
  readonly #lastInBand: Int32Array;
  readonly #outlines: Int32Array;
  /** The texts that the bands propose for the one in hand. */
  readonly #proposed = new Int32Array(BANDS);
  #count = 0;

  constructor(mostTexts: number) {
    this.#starts = new Int32Array(mostTexts + 1);
    this.#parents = new Int32Array(mostTexts);
    this.#outlines = new Int32Array(OUTLINE.numbers * mostTexts);
    this.#lastInBand = new Int32Array(2 ** Math.min(24, Math.ceil(Math.log2(8 * BANDS * (mostTexts + 1)))));
  }

  /** Texts are numbered from 0, in the order of adding. */
  add(words: readonly string[]): void {
    const start = this.#makeRoom(words.length);
    for (let at = 0; at < words.length; at++) this.#words[start + at] = mix(hashOf(words[at] as string));
    this.#addHashed(start, start + words.length);
  }

  /** The same as `add(words.split(" "))`, without making a string of each word. */
  addSpaced(words: string): void {
    const start = this.#makeRoom(words.length + 1);
    let end = start;
    for (let from = 0, to = 0; to <= words.length; to++) {
      if (to < words.length && words.charCodeAt(to) !== SPACE) continue;
      this.#words[end++] = mix(hashOf(words, from, to));
      from = to + 1;
    }
    this.#addHashed(start, end);
  }

  /** The first text of a text's group. */
  groupOf(text: number): number {
    let first = text;
    while (this.#parents[first] !== first) first = this.#parents[first] as number;
    this.#parents[text] = first;
    return first;
  }

  /** Gives the place in `#words` of the next text, which has at most so many. */
  #makeRoom(words: number): number {
    const start = this.#starts[this.#count] as number;
    if (start + words > this.#words.length) {
      const larger = new Int32Array(Math.ceil(1.5 * (start + words)));
      larger.set(this.#words);
      this.#words = larger;
    }
    return start;
  }

  #addHashed(start: number, end: number): void {
    const text = this.#count++;
    this.#parents[text] = text;
    if (this.#keepDistinct(text, this.#words.subarray(start, end)) < FEWEST_SHARED_WORDS) return;
    const proposed = this.#proposed;
    for (let band = 0; band < BANDS; band++) proposed[band] = this.#hashOfBand(text, band);
    // In a loop of their own, the look-ups wait for memory all at once, and not one after another.
    for (let band = 0; band < BANDS; band++) {
      const slot = (proposed[band] as number) & (this.#lastInBand.length - 1);
      proposed[band] = (this.#lastInBand[slot] as number) - 1;
      this.#lastInBand[slot] = text + 1;
    }
    for (let band = 0; band < BANDS; band++) {
      const earlier = proposed[band] as number;
      if (earlier >= 0 && this.#mayBeAlike(text, earlier)) this.#joinIfAlike(text, earlier);
    }
  }

  /** Leaves the text's distinct hashes at the start of `hashes`, in order, and gives their number. */
  #keepDistinct(text: number, hashes: Int32Array): number {
    const outline = OUTLINE.numbers * text;
    let distinct = 0;
    hashes.sort();
    for (let at = 0; at < hashes.length; at++) {
      const hash = hashes[at] as number;
      if (distinct > 0 && hash === hashes[distinct - 1]) continue;
      hashes[distinct++] = hash;
      (this.#outlines[outline + ((hash >>> 5) % OUTLINE.length)] as number) |= 1 << (hash & 31);
    }
    this.#outlines[outline + OUTLINE.length] = distinct;
    this.#starts[text + 1] = (this.#starts[text] as number) + distinct;
    return distinct;
  }

  /** Rules out most chance proposals unread: each bit that only one outline has stands for a word that is not shared. */
  #mayBeAlike(one: number, other: number): boolean {
    const outlines = this.#outlines;
    let unshared = 0;
    for (let at = 0; at < OUTLINE.length; at++)
      unshared += countBits(
        (outlines[OUTLINE.numbers * one + at] as number) ^ (outlines[OUTLINE.numbers * other + at] as number),
      );
    const words =
      (outlines[OUTLINE.numbers * one + OUTLINE.length] as number) +
      (outlines[OUTLINE.numbers * other + OUTLINE.length] as number);
    return (words - unshared) / words >= SIMILARITY;
  }

  #hashOfBand(text: number, band: number): number {
    const words = this.#words;
    const end = this.#starts[text + 1] as number;
    let hash = band;
    for (let row = 0; row < HASHES_A_BAND; row++) {
      const shuffle = SHUFFLES[band * HASHES_A_BAND + row] as number;
      let lowest = 0x7fffffff;
      for (let at = this.#starts[text] as number; at < end; at++) {
        lowest = Math.min(lowest, Math.imul(words[at] as number, shuffle));
      }
      hash = mix(hash ^ lowest);
    }
    return hash;
  }

  #joinIfAlike(text: number, earlier: number): void {
    const [own, other] = [this.groupOf(text), this.groupOf(earlier)];
    if (own === other || !this.#areAlike(text, earlier, SIMILARITY, FEWEST_SHARED_WORDS)) return;
    if (this.#areAlike(own, other, SIMILARITY_TO_FIRST)) this.#parents[Math.max(own, other)] = Math.min(own, other);
  }

  #areAlike(one: number, other: number, similarity: number, fewestShared = 0): boolean {
    const words = this.#words;
    let left = this.#starts[one] as number;
    let right = this.#starts[other] as number;
    const leftEnd = this.#starts[one + 1] as number;
    const rightEnd = this.#starts[other + 1] as number;
    const meanLength = (leftEnd - left + rightEnd - right) / 2;
    let shared = 0;
    while (left < leftEnd && right < rightEnd) {
      const difference = (words[left] as number) - (words[right] as number);
      if (difference === 0) shared++;
      if (difference <= 0) left++;
      if (difference >= 0) right++;
    }
    return shared >= fewestShared && shared / meanLength >= similarity;
  }
}
