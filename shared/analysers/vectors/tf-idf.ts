// Texts as sparse vectors of words, pairs of words and letter pieces. The weights are those of scikit-learn's
// TfidfVectorizer with sublinear_tf: (1 + ln count) × (1 + ln((1 + texts) / (1 + texts with the term))).
import { hashOf, pieceHashesOf } from "../hash.ts";
import { FragmentReader } from "../text/fragments.ts";
import { tokenise } from "../text/tokens.ts";
import { matrixOf, type SparseMatrix, type SparseVector } from "./sparse.ts";

export interface TfIdfOptions {
  /** Adds each pair of neighbouring words. */
  pairs?: boolean;
  /** Adds each word's runs of so many letters, from the first number to the second. Its two ends count as letters. */
  pieces?: readonly [number, number];
  /** The pieces' share of a vector's squared length. Words and pairs have the rest. */
  pieceShare?: number;
  /** A term in fewer texts than this gets no column. */
  fewestTexts?: number;
  /** The words of a text that has no white space. */
  wordsOf?: (fragment: string) => string[];
}

/** Words and hashtags in lower case, emoji, and marks of question and exclamation. Links and mentions are left out. */
export const wordsAndEmoji = (fragment: string): string[] =>
  tokenise(fragment).tokens.flatMap(({ kind, raw, word }) =>
    kind === "punctuation" ? (raw.match(/\p{Extended_Pictographic}|[?!]/gu) ?? []) : word || [],
  );

// A term is known by a hash, whose lowest bit says whether it is a piece.
const wordTerm = (hash: number): number => hash & ~1;
const pieceTerm = (hash: number): number => hash | 1;
const pairTerm = (first: number, second: number): number =>
  wordTerm((Math.imul(first, 0x9e3779b1) ^ (second << 1)) >> 1);

/** Makes a function that gives each use of a term in a text, as lists of the numbers that `numberOf` gives the terms. */
function termReader(
  { pairs, pieces, wordsOf = wordsAndEmoji }: TfIdfOptions,
  numberOf: (term: number) => number | undefined,
): (text: string) => number[][] {
  const reader = new FragmentReader((fragment) => {
    const words = fragment === "\n" ? [] : wordsOf(fragment);
    const hashes = words.map((word) => wordTerm(hashOf(word)));
    const numbers: number[] = [];
    function add(term: number): void {
      const number = numberOf(term);
      if (number !== undefined) numbers.push(number);
    }
    for (const hash of hashes) add(hash);
    if (pieces)
      for (const word of words) for (const hash of pieceHashesOf(word, pieces[0], pieces[1])) add(pieceTerm(hash));
    // These are cached, and a copy has none of the spare room that `push` leaves.
    return { hashes, numbers: numbers.slice() };
  });
  return (text) => {
    const lists: number[][] = [];
    let previous: number | undefined;
    for (const { hashes, numbers } of reader.fragmentsOf(text)) {
      lists.push(numbers);
      if (!pairs) continue;
      for (const hash of hashes) {
        const number = previous === undefined ? undefined : numberOf(pairTerm(previous, hash));
        if (number !== undefined) lists.push([number]);
        previous = hash;
      }
    }
    return lists;
  };
}

/** For each term, how many of the texts have it. */
function countTexts(texts: readonly string[], options: TfIdfOptions): { term: number; count: number }[] {
  const numbers = new Map<number, number>();
  const terms: { term: number; count: number; lastText: number }[] = [];
  const read = termReader(options, (term) => {
    if (!numbers.has(term)) numbers.set(term, terms.push({ term, count: 0, lastText: -1 }) - 1);
    return numbers.get(term);
  });
  for (const [at, text] of texts.entries()) {
    for (const list of read(text)) {
      for (const number of list) {
        const entry = terms[number] as (typeof terms)[number];
        if (entry.lastText !== at) entry.count++;
        entry.lastText = at;
      }
    }
  }
  return terms;
}

export class TfIdf {
  /** The number of columns. */
  readonly width: number;
  readonly #idf: Float32Array;
  readonly #isPiece: Uint8Array;
  readonly #pieceShare: number;
  readonly #read: (text: string) => number[][];
  // The text in hand: how often it has each column, and its vector.
  readonly #counts: Int32Array;
  readonly #columns: Int32Array;
  readonly #values: Float32Array;

  /** Learns the columns and their weights, whatever the texts' order. Memory grows with the vocabulary, so give a sample. */
  constructor(texts: readonly string[], options: TfIdfOptions = {}) {
    const { fewestTexts = 1, pieces, pieceShare = pieces ? 0.5 : 0 } = options;
    const terms = countTexts(texts, options)
      .filter(({ count }) => count >= fewestTexts)
      .sort((a, b) => b.count - a.count || a.term - b.term);
    const columnOf = new Map(terms.map(({ term }, column) => [term, column]));
    this.width = terms.length;
    this.#idf = Float32Array.from(terms, ({ count }) => 1 + Math.log((1 + texts.length) / (1 + count)));
    this.#isPiece = Uint8Array.from(terms, ({ term }) => term & 1);
    this.#pieceShare = pieceShare;
    this.#counts = new Int32Array(this.width);
    this.#columns = new Int32Array(this.width);
    this.#values = new Float32Array(this.width);
    this.#read = termReader(options, (term) => columnOf.get(term));
  }

  /**
   * A text's vector, of length 1 if it has both a known word and a known piece. The arrays are overwritten by the next
   * call, so that a million texts need no memory: copy them to keep them.
   */
  vectorOf(text: string): SparseVector {
    const length = this.#count(this.#read(text));
    const columns = this.#columns.subarray(0, length);
    const values = this.#values.subarray(0, length);
    const counts = this.#counts;
    const idf = this.#idf;
    const isPiece = this.#isPiece;
    let wordSquares = 0;
    let pieceSquares = 0;
    for (let at = 0; at < length; at++) {
      const column = columns[at] as number;
      const count = counts[column] as number;
      const value = (count === 1 ? 1 : 1 + Math.log(count)) * (idf[column] as number);
      counts[column] = 0;
      values[at] = value;
      if (isPiece[column]) pieceSquares += value * value;
      else wordSquares += value * value;
    }
    const wordScale = Math.sqrt((1 - this.#pieceShare) / wordSquares);
    const pieceScale = Math.sqrt(this.#pieceShare / pieceSquares);
    for (let at = 0; at < length; at++) {
      (values[at] as number) *= isPiece[columns[at] as number] ? pieceScale : wordScale;
    }
    return { columns, values };
  }

  /** Notes how often the text in hand has each column, and gives the number of different ones. */
  #count(lists: readonly number[][]): number {
    const counts = this.#counts;
    const columns = this.#columns;
    let length = 0;
    for (const list of lists) {
      for (let at = 0; at < list.length; at++) {
        const column = list[at] as number;
        if ((counts[column] as number)++ === 0) columns[length++] = column;
      }
    }
    return length;
  }

  matrixOf(texts: readonly string[]): SparseMatrix {
    const rows = texts.map((text) => {
      const { columns, values } = this.vectorOf(text);
      return { columns: columns.slice(), values: values.slice() };
    });
    return matrixOf(rows, this.width);
  }
}
