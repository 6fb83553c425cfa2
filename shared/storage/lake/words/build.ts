// Turns the posts of one part into a word index.
import {
  encodeIndex,
  FURTHEST_BACK,
  IS_IN_TEXT,
  IS_TOPIC,
  isAscii,
  LONGEST,
  PAIR_SHIFT,
  POST_SIZE_BITS,
  WORD_MASK,
} from "./format.ts";
import { Vocabulary, withRoom } from "./vocabulary.ts";

/** A word is `unlisted` if more than so many posts, and than such a share of them, have it only in their text. */
const COMMON = { posts: 500, share: 1 / 32 };
/** Keeps memory bounded on a part whose long posts compress very well. */
const MOST_CODES = 2 ** 24;

const [TAB, LINE_BREAK, SPACE] = [9, 10, 32];
const [LETTER, DIGIT, NOT_ASCII] = [1, 2, 4];
/** A text's words are parted only by ASCII characters, so that a search's own pattern can settle every other edge. */
const KIND_OF_BYTE = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  if (!isAscii(character)) return NOT_ASCII;
  return /[a-z]/i.test(character) ? LETTER : /\w/.test(character) ? DIGIT : 0;
});
const SMALL_LETTER = 0x20;

/** SQL for what `add` takes of a stored post: its topics with tabs between, a line break, and its text. */
export const POST_BYTES = "encode(concat(replace(array_to_string(topics, chr(9)), chr(10), chr(9)), chr(10), text))";
export const TOPIC_COUNT = "coalesce(len(topics), 0)::INTEGER";

export class IndexBuilder {
  readonly #vocabulary = new Vocabulary();
  readonly #runs: number[] = [];
  #codes = new Int32Array(2 ** 16);
  #count = 0;
  /** For each word, the place of its last code plus one, and how many posts have it only in their text. */
  #lastAt = new Int32Array(2 ** 12);
  #onlyInText = new Int32Array(2 ** 12);
  #fits = true;

  /** A pair nearly always follows its words as topics, and then takes no code of its own. */
  #addPair(first: number, last: number, start: number): void {
    const codes = this.#codes;
    const isShared = this.#count > start && codes[this.#count - 1] === (last | IS_TOPIC);
    const code = isShared ? (codes[--this.#count] as number) : last;
    const reach = Math.min(FURTHEST_BACK, this.#count - start);
    let back = 1;
    while (back <= reach && ((codes[this.#count - back] as number) & WORD_MASK) !== first) back++;
    if (back > reach) codes[this.#count++] = first;
    codes[this.#count++] = code | ((back > reach ? 1 : back) << PAIR_SHIFT);
  }

  /** Gives the place at which the text starts. */
  #addTopics(bytes: Uint8Array, topics: number): number {
    const vocabulary = this.#vocabulary;
    const start = this.#count;
    let at = 0;
    for (let left = topics; left > 0; left--, at++) {
      const from = at;
      let space = -1;
      for (; (bytes[at] as number) > LINE_BREAK; at++) if (bytes[at] === SPACE && space < 0) space = at;
      // No analyser gives a topic that has a control character.
      this.#fits &&= bytes[at] === (left > 1 ? TAB : LINE_BREAK);
      if (space < 0) this.#codes[this.#count++] = vocabulary.numberOf(bytes, from, at) | IS_TOPIC;
      else this.#addPair(vocabulary.numberOf(bytes, from, space), vocabulary.numberOf(bytes, space + 1, at), start);
    }
    for (let code = start; code < this.#count; code++)
      this.#lastAt[(this.#codes[code] as number) & WORD_MASK] = code + 1;
    return at;
  }

  #addText(bytes: Uint8Array, textStart: number, start: number): void {
    const lastAt = this.#lastAt;
    for (let at = textStart; at < bytes.length; at++) {
      const from = at;
      let kinds = 0;
      for (; at < bytes.length; at++) {
        const kind = KIND_OF_BYTE[bytes[at] as number] as number;
        if (kind === 0) break;
        if (kind === LETTER) (bytes[at] as number) |= SMALL_LETTER;
        kinds |= kind;
      }
      // Numbers, accounts' names and the ends of links would be most of the vocabulary.
      if (kinds !== LETTER && !(kinds & NOT_ASCII)) continue;
      const word = this.#vocabulary.numberOf(bytes, from, at);
      if ((lastAt[word] as number) <= start) {
        this.#codes[this.#count++] = word;
        lastAt[word] = this.#count;
        (this.#onlyInText[word] as number)++;
      }
      (this.#codes[(lastAt[word] as number) - 1] as number) |= IS_IN_TEXT;
    }
  }

  /** Takes a post's `POST_BYTES`, whose capitals it makes small, and its `TOPIC_COUNT`. */
  add(bytes: Uint8Array, topics: number): void {
    this.#fits &&=
      this.#count <= MOST_CODES && this.#vocabulary.size <= WORD_MASK && bytes.length < 2 ** POST_SIZE_BITS;
    if (!this.#fits) return;
    const start = this.#count;
    // No post has more words than bytes.
    this.#codes = withRoom(this.#codes, start + bytes.length);
    this.#lastAt = withRoom(this.#lastAt, this.#vocabulary.size + bytes.length);
    this.#onlyInText = withRoom(this.#onlyInText, this.#vocabulary.size + bytes.length);
    this.#addText(bytes, this.#addTopics(bytes, topics), start);
    this.#runs.push(this.#count - start);
    this.#fits &&= this.#count - start <= LONGEST;
  }

  /** Undefined if the posts are beyond what the format holds. */
  finish(): Buffer | undefined {
    const met = this.#vocabulary.words();
    if (!this.#fits || met.length > WORD_MASK || met.some((word) => Buffer.byteLength(word) > LONGEST))
      return undefined;
    const order = [...met.keys()].sort((a, b) => ((met[a] as string) < (met[b] as string) ? -1 : 1));
    const sorted = [true, false].flatMap((ascii) => order.filter((word) => isAscii(met[word] as string) === ascii));
    const places = new Int32Array(met.length);
    for (const [place, word] of sorted.entries()) places[word] = place;

    const [codes, onlyInText] = [this.#codes, this.#onlyInText];
    const mostListed = Math.max(COMMON.posts, COMMON.share * this.#runs.length);
    let [start, kept] = [0, 0];
    const runs = this.#runs.map((run) => {
      const keptBefore = kept;
      // Only the codes that follow those of the topics can go, since a pair counts codes back.
      let topicsEnd = start + run;
      while (topicsEnd > start && ((codes[topicsEnd - 1] as number) & ~WORD_MASK) === IS_IN_TEXT) topicsEnd--;
      for (let at = start; at < start + run; at++) {
        const code = codes[at] as number;
        const word = code & WORD_MASK;
        if (at < topicsEnd || (onlyInText[word] as number) <= mostListed)
          codes[kept++] = code - word + (places[word] as number);
      }
      start += run;
      return kept - keptBefore;
    });
    return encodeIndex({
      words: sorted.map((word) => met[word] as string),
      unlisted: [...places].filter((_, word) => (onlyInText[word] as number) > mostListed),
      runs,
      codes: codes.subarray(0, kept),
    });
  }
}
