// A word index holds the topics and the words of each post of one Parquet part, as numbers, in the order of its rows.
// A post is a run of *codes*. A code is a word's number in the part's vocabulary, with flags that say how the post uses it.
// It is not compressed, so that a question can pass over ten million posts in a fraction of a second.
import { basename } from "node:path";
import { crc32 } from "node:zlib";
import type { BlobEntry } from "../../../ports/blobs.ts";

/** The folder's name has the files' format. */
export const WORD_INDEXES = "lake/words-1/";

/** How the name of an index starts, whichever version of this part it is of. */
export const indexPrefixOf = (part: string): string => `${WORD_INDEXES}${basename(part, ".parquet")}.`;

/** It has the part's size, so that it is never taken for the index of another version of that part. */
export const indexFileOf = ({ name, size }: Pick<BlobEntry, "name" | "size">): string =>
  `${indexPrefixOf(name)}${size}.words`;

export const WORD_BITS = 20;
export const WORD_MASK = 2 ** WORD_BITS - 1;
/** The word is one of the post's topics. */
export const IS_TOPIC = 1 << WORD_BITS;
/** The word stands in the post's text. */
export const IS_IN_TEXT = 2 << WORD_BITS;
/** If the word ends a topic that is a pair, the two highest bits say how many codes back the pair's first word is. */
export const PAIR_SHIFT = WORD_BITS + 2;
export const FURTHEST_BACK = 3;
/** The most codes of a post, and the most bytes of a word. */
export const LONGEST = 0xffff;
/** An indexed post has fewer than 2 to the power of this bytes, and so words. */
export const POST_SIZE_BITS = 18;

const MARK = 0x31575454;
export const HEADER_BYTES = 28;
const CHECKSUM_BYTES = 4;

export interface IndexContent {
  /** Those in ASCII and then the others, each lot in order. None has a line break. */
  words: readonly string[];
  /** The numbers of words such as "the", whose uses in texts are left out to save room. */
  unlisted: readonly number[];
  /** How many codes each post has. */
  runs: readonly number[];
  codes: Int32Array;
}

export const isAscii = (word: string): boolean => !/[^\0-\x7f]/.test(word);

export function encodeIndex({ words, unlisted, runs, codes }: IndexContent): Buffer {
  const spellings = Buffer.from(`${words.join("\n")}\n`);
  const counts = [runs.length, codes.length, words.length, words.filter(isAscii).length, unlisted.length];
  const sections = [
    Uint32Array.of(MARK, ...counts, spellings.length),
    Uint32Array.from(unlisted),
    Uint16Array.from(runs),
    Uint16Array.from(words, (word) => Buffer.byteLength(word)),
    // A code takes 24 bits. Its low 16 alone rule out nearly every other word.
    new Uint16Array(codes),
    new Uint8Array(codes.map((code) => code >> 16)),
  ];
  return Buffer.concat([...sections.map(({ buffer }) => new Uint8Array(buffer)), spellings]);
}

/** It covers the file's name too, so that one part's index cannot pass for another's. */
function checksumOf(file: string, content: Uint8Array): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(content, crc32(file)));
  return checksum;
}

/** What the file of this name holds: an index, and then its checksum. */
export const withChecksum = (file: string, index: Uint8Array): Buffer =>
  Buffer.concat([index, checksumOf(file, index)]);

export const isIntact = (file: string, bytes: Uint8Array): boolean =>
  checksumOf(file, bytes.subarray(0, -CHECKSUM_BYTES)).equals(bytes.subarray(-CHECKSUM_BYTES));

function headerOf(buffer: ArrayBufferLike) {
  const [mark, posts = 0, codes = 0, words = 0, asciiWords = 0, unlisted = 0, spellings = 0] = new Uint32Array(
    buffer,
    0,
    HEADER_BYTES / 4,
  );
  const bytes = HEADER_BYTES + 4 * unlisted + 2 * (posts + words) + 3 * codes + spellings;
  return { mark, posts, codes, words, asciiWords, unlisted, spellings, bytes };
}

/** How many posts a file of this size has, going by its header; undefined unless it is a whole index. */
export function postsInIndex(header: ArrayBufferLike, size: number): number | undefined {
  const { mark, posts, bytes } = headerOf(header);
  return mark === MARK && bytes + CHECKSUM_BYTES === size ? posts : undefined;
}

/** Arrays that one index after another works in, since fresh memory is slow to touch. */
export class Scratch {
  readonly #arrays = new Map<string, Int32Array>();

  /** It holds whatever was last left in it. */
  take(use: string, length: number): Int32Array {
    const kept = this.#arrays.get(use);
    if (kept && kept.length >= length) return kept.subarray(0, length);
    this.#arrays.set(use, new Int32Array(Math.ceil(1.25 * length)));
    return this.take(use, length);
  }
}

/** Where each of some runs starts, and where the last one ends. */
function startsOf(lengths: Uint16Array, gap: number, starts: Int32Array): Int32Array {
  starts[0] = 0;
  for (let at = 0, start = 0; at < lengths.length; at++) {
    start += (lengths[at] as number) + gap;
    starts[at + 1] = start;
  }
  return starts;
}

/** FNV-1a. */
export function hashOfBytes(bytes: Uint8Array, start = 0, end = bytes.length): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ (bytes[at] as number), 0x01000193);
  return hash;
}

/** Stands for the first word of a topic that is no pair. */
export const NO_WORD = -1;

/** A topic's first word, if it is a pair, and its last. */
export function wordsOfTopic(topic: string): [first: string | undefined, last: string] {
  const space = topic.indexOf(" ");
  return space < 0 ? [undefined, topic] : [topic.slice(0, space), topic.slice(space + 1)];
}

/** The engine's own search for each of so many words is quicker than one loop for them all. */
const FEW_WORDS = 3;

/** Reads an index in place. */
export class PartIndex {
  readonly posts: number;
  readonly codes: number;
  readonly unlisted: Uint32Array;
  /** Where each post's codes start. */
  readonly starts: Int32Array;
  readonly #lows: Uint16Array;
  readonly #highs: Uint8Array;
  readonly #spellings: Buffer;
  readonly #wordStarts: Int32Array;
  readonly #asciiWords: number;
  readonly #scratch: Scratch;

  constructor(buffer: ArrayBufferLike, scratch = new Scratch()) {
    const { posts, codes, words, asciiWords, unlisted, spellings } = headerOf(buffer);
    let offset = HEADER_BYTES;
    function next(bytes: number): number {
      offset += bytes;
      return offset - bytes;
    }
    this.posts = posts;
    this.codes = codes;
    this.#scratch = scratch;
    this.unlisted = new Uint32Array(buffer, next(4 * unlisted), unlisted);
    this.starts = startsOf(new Uint16Array(buffer, next(2 * posts), posts), 0, scratch.take("starts", posts + 1));
    this.#wordStarts = startsOf(
      new Uint16Array(buffer, next(2 * words), words),
      "\n".length,
      scratch.take("word starts", words + 1),
    );
    this.#lows = new Uint16Array(buffer, next(2 * codes), codes);
    this.#highs = new Uint8Array(buffer, next(codes), codes);
    this.#spellings = Buffer.from(buffer, offset, spellings);
    this.#asciiWords = asciiWords;
  }

  codeAt(at: number): number {
    return (this.#lows[at] as number) | ((this.#highs[at] as number) << 16);
  }

  /** The first word of the pair that this code ends, or `NO_WORD`. */
  pairedWith(at: number): number {
    const back = this.codeAt(at) >> PAIR_SHIFT;
    return back === 0 ? NO_WORD : this.codeAt(at - back) & WORD_MASK;
  }

  spell(word: number): string {
    return this.#spellings.toString("utf8", this.#wordStarts[word], (this.#wordStarts[word + 1] as number) - 1);
  }

  spellTopic(first: number, last: number): string {
    return first === NO_WORD ? this.spell(last) : `${this.spell(first)} ${this.spell(last)}`;
  }

  numberOf(word: string): number | undefined {
    let [low, high] = isAscii(word) ? [0, this.#asciiWords] : [this.#asciiWords, this.#wordStarts.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      const found = this.spell(middle);
      if (found === word) return middle;
      if (found < word) low = middle + 1;
      else high = middle;
    }
    return undefined;
  }

  /** The words that are not all ASCII, each with a line break after it. */
  otherWords(): string {
    return this.#spellings.toString("utf8", this.#wordStarts[this.#asciiWords]);
  }

  /** The `hashOfBytes` of each word. */
  hashes(): Int32Array {
    const [spellings, starts] = [this.#spellings, this.#wordStarts];
    const hashes = this.#scratch.take("hashes", starts.length - 1);
    for (let word = 0; word < hashes.length; word++)
      hashes[word] = hashOfBytes(spellings, starts[word], (starts[word + 1] as number) - 1);
    return hashes;
  }

  topicsOf(post: number): string[] {
    const topics: string[] = [];
    const start = this.starts[post] as number;
    const words: string[] = [];
    for (let at = start; at < (this.starts[post + 1] as number); at++) {
      const code = this.codeAt(at);
      const word = this.spell(code & WORD_MASK);
      words.push(word);
      if (code & IS_TOPIC) topics.push(word);
      if (code >> PAIR_SHIFT) topics.push(`${words[at - start - (code >> PAIR_SHIFT)]} ${word}`);
    }
    return topics;
  }

  /** Adds to `found` the places, from `start` up to `end`, of the codes whose low bits are wanted. Gives its new count. */
  #findCodes(isWanted: Uint8Array, start: number, end: number, found: Int32Array, before: number): number {
    const lows = this.#lows;
    let count = before;
    // Without a branch, which would often be guessed wrong.
    for (let at = start; at < end; at++) {
      found[count] = at;
      count += isWanted[lows[at] as number] as number;
    }
    return count;
  }

  /**
   * Visits every code that has one of these words, and a few others.
   * It may pass over the posts that have 0 in `among`.
   */
  eachCodeOf(words: Iterable<number>, visit: (at: number, post: number) => void, among?: Int32Array): void {
    const [{ starts, posts }, lows] = [this, this.#lows];
    const wanted = new Set([...words].map((word) => word & 0xffff));
    if (wanted.size <= FEW_WORDS) {
      for (const low of wanted) {
        for (let at = lows.indexOf(low), post = 0; at >= 0; at = lows.indexOf(low, at + 1)) {
          while ((starts[post + 1] as number) <= at) post++;
          visit(at, post);
        }
      }
      return;
    }
    const isWanted = new Uint8Array(2 ** 16);
    for (const low of wanted) isWanted[low] = 1;
    const found = this.#scratch.take("found", this.codes + 1);
    let count = 0;
    for (let post = 0; post < posts; post++) {
      const first = post;
      while (post < posts && among?.[post] !== 0) post++;
      if (post > first)
        count = this.#findCodes(isWanted, starts[first] as number, starts[post] as number, found, count);
    }
    for (let next = 0, post = 0; next < count; next++) {
      const at = found[next] as number;
      while ((starts[post + 1] as number) <= at) post++;
      visit(at, post);
    }
  }
}
