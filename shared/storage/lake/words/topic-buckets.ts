// Counts the topics of groups of indexed posts in buckets, by their hashes. No topic is commoner than its bucket.
import { slotOf } from "../../../analysers/hash.ts";
import {
  hashOfBytes,
  IS_TOPIC,
  NO_WORD,
  PAIR_SHIFT,
  type PartIndex,
  Scratch,
  WORD_BITS,
  WORD_MASK,
  wordsOfTopic,
} from "./format.ts";

/** Enough buckets for a leader's to stand out, and few enough for the CPU's cache. */
const bitsFor = (limit: number): number => Math.min(18, Math.max(16, 10 + Math.ceil(Math.log2(limit))));

const HIGHEST_THRESHOLD = 2 ** 16;
const [UNCOUNTED, MARKED, COUNTED] = [0, 1, 2];

/** A topic's uses by one group's posts in one index. */
export interface Tally {
  /** The group's index. */
  group: number;
  topic: string;
  indexRows: number[];
}

const hashOfPair = (first: number, last: number): number => (Math.imul(first ^ (first >>> 15), 0x85ebca6b) + last) | 0;

function hashOfTopic(topic: string): number {
  const [first, last] = wordsOfTopic(topic).map((word) => (word === undefined ? word : hashOfBytes(Buffer.from(word))));
  return first === undefined ? (last as number) : hashOfPair(first, last as number);
}

/** All the groups' buckets, one group's after another's. The topics of those that are marked are counted one by one. */
export class Buckets {
  readonly #uses: Int32Array;
  readonly #states: Uint8Array;
  readonly #bits: number;
  readonly #places: Int32Array;
  readonly #onlyPairs: boolean;
  readonly #scratch = new Scratch();

  /** `places` has, for each `index_row`, its group's index plus one. */
  constructor(groups: number, places: Int32Array, limit: number, onlyPairs: boolean) {
    this.#bits = bitsFor(limit);
    this.#uses = new Int32Array(groups << this.#bits);
    this.#states = new Uint8Array(this.#uses.length);
    this.#places = places;
    this.#onlyPairs = onlyPairs;
  }

  /**
   * For each use of a topic by the groups' posts, its bucket, and twice its code's place, plus one for a pair. Listing
   * them first, and without branches, lets the CPU wait for many buckets at once.
   */
  #listUses(index: PartIndex, firstRow: number): { slots: Int32Array; uses: Int32Array } {
    const [hashes, { starts }, places, bits] = [index.hashes(), index, this.#places, this.#bits];
    const slots = this.#scratch.take("slots", 2 * index.codes + 1);
    const uses = this.#scratch.take("uses", 2 * index.codes + 1);
    const withWords = !this.#onlyPairs;
    let count = 0;
    for (let post = 0; post < index.posts; post++) {
      const place = places[firstRow + post] as number;
      if (place === 0) continue;
      const base = (place - 1) << bits;
      for (let at = starts[post] as number, end = starts[post + 1] as number; at < end; at++) {
        const code = index.codeAt(at);
        const hash = hashes[code & WORD_MASK] as number;
        if (withWords) {
          slots[count] = base + slotOf(hash, bits);
          uses[count] = 2 * at;
          count += (code & IS_TOPIC) >> WORD_BITS;
        }
        const back = code >> PAIR_SHIFT;
        slots[count] = base + slotOf(hashOfPair(hashes[index.codeAt(at - back) & WORD_MASK] as number, hash), bits);
        uses[count] = 2 * at + 1;
        count += -back >>> 31;
      }
    }
    return { slots: slots.subarray(0, count), uses };
  }

  /** Gives the topics of the marked buckets. If `isFilling`, it also adds this index's uses to all the buckets. */
  count(index: PartIndex, firstRow: number, isFilling: boolean): Tally[] {
    const { slots, uses } = this.#listUses(index, firstRow);
    const [totals, states, { starts }] = [this.#uses, this.#states, index];
    if (isFilling) for (let next = 0; next < slots.length; next++) (totals[slots[next] as number] as number)++;
    const bySlot = new Map<number, (Tally & { first: number; last: number })[]>();
    for (let next = 0, post = 0; next < slots.length; next++) {
      const slot = slots[next] as number;
      if (states[slot] !== MARKED) continue;
      const at = (uses[next] as number) >> 1;
      while ((starts[post + 1] as number) <= at) post++;
      const first = (uses[next] as number) & 1 ? index.pairedWith(at) : NO_WORD;
      const last = index.codeAt(at) & WORD_MASK;
      const sharers = bySlot.get(slot) ?? [];
      const known = sharers.find((each) => each.last === last && each.first === first);
      if (known) known.indexRows.push(firstRow + post);
      else {
        const topic = index.spellTopic(first, last);
        sharers.push({ group: slot >> this.#bits, topic, indexRows: [firstRow + post], first, last });
        bySlot.set(slot, sharers);
      }
    }
    return [...bySlot.values()].flat();
  }

  empty(): void {
    this.#uses.fill(0);
  }

  /** The fewest uses that no more than so many of a group's buckets reach. */
  thresholdOfFullest(group: number, count: number): number {
    const uses = this.#uses.subarray(group << this.#bits, (group + 1) << this.#bits);
    const withUses = this.#scratch.take("histogram", HIGHEST_THRESHOLD + 1).fill(0);
    for (let at = 0; at < uses.length; at++) (withUses[Math.min(uses[at] as number, HIGHEST_THRESHOLD)] as number)++;
    let [least, reaching] = [1, uses.length - (withUses[0] as number)];
    while (reaching > count && least < HIGHEST_THRESHOLD) reaching -= withUses[least++] as number;
    return least;
  }

  markTopic(group: number, topic: string): void {
    this.#states[(group << this.#bits) + slotOf(hashOfTopic(topic), this.#bits)] = MARKED;
  }

  /** Takes a group's marked buckets as counted, and marks the others that have so many uses. Says whether there are any. */
  markNext(group: number, least: number): boolean {
    const [uses, states] = [this.#uses, this.#states];
    let isAny = false;
    for (let slot = group << this.#bits; slot < (group + 1) << this.#bits; slot++) {
      if (states[slot] !== UNCOUNTED) states[slot] = COUNTED;
      else if ((uses[slot] as number) >= least) {
        states[slot] = MARKED;
        isAny = true;
      }
    }
    return isAny;
  }
}
