// Posts as vectors: TF-IDF of their words and letter pieces, with a sentence encoder's vector beside it if there is one.
import { entryWords } from "../../analysers/text/tokens.ts";
import { matrixOf, rowOf, type SparseMatrix, type SparseVector } from "../../analysers/vectors/sparse.ts";
import { TfIdf } from "../../analysers/vectors/tf-idf.ts";
import { sum } from "../../util/numbers.ts";
import { foldTerm } from "../keywords/phrases.ts";
import { type Neighbour, nearestNeighbours } from "./neighbours.ts";
import type { Sample } from "./sample.ts";

const NEIGHBOURS = 15;
/** Most words need neither cutting nor folding, which are slow. */
const PLAIN_WORD = /^[a-z\d]+$/;
/** The length of an encoder's vector beside a TF-IDF vector of length 1. Its cosines run far higher than theirs. */
const EMBEDDING_LENGTH = 0.45;
const SAME_SUBJECT = { byWords: 0.13, withEncoder: 0.22 };
/** Posts share a meaning if the mean cosine of their centred vectors is as high as this. */
const SHARED_MEANING = 0.13;

export interface Space {
  /** The sample's posts. */
  matrix: SparseMatrix;
  /** The same, without an encoder's vectors. */
  terms: SparseMatrix;
  neighbours(): Neighbour[][];
  /** Clusters whose centroids are as alike as this are one subject. */
  sameSubject: number;
  /** Whether an encoder finds these rows close in meaning, whatever their words. */
  shareMeaning(rows: readonly number[]): boolean;
  /** `words` are separated by spaces. The result may be overwritten by the next call. */
  vectorOf(words: string, embedding?: Float32Array): SparseVector;
}

/** Of all pairs of these vectors, which have the length `EMBEDDING_LENGTH`. */
function meanCosine(vectors: readonly Float32Array[]): number {
  const sums = Array.from(vectors[0] ?? [], (_, at) => sum(vectors.map((vector) => vector[at] as number)));
  return ((Math.hypot(...sums) / EMBEDDING_LENGTH) ** 2 - vectors.length) / (vectors.length * (vectors.length - 1));
}

/** `embeddings` has one vector for each of the sample's posts. */
export function spaceOf({ posts, everydayWords }: Sample, embeddings?: readonly Float32Array[]): Space {
  // Pieces find the words in a hashtag, but in a script without spaces it has to be cut into words again.
  const wordsOf = (word: string): string[] =>
    PLAIN_WORD.test(word)
      ? [word]
      : [...new Set([word, ...entryWords(word)])].filter((part) => !everydayWords.has(part)).map(foldTerm);
  const texts = posts.map(({ words }) => words.join(" "));
  const tfIdf = new TfIdf(texts, {
    pieces: [4, 5],
    pieceShare: 0.6,
    wordsOf: (word) => (everydayWords.has(word) ? [] : wordsOf(word)),
  });
  const terms = tfIdf.matrixOf(texts);
  if (!embeddings?.[0]) {
    return {
      matrix: terms,
      terms,
      neighbours: () => nearestNeighbours(terms, NEIGHBOURS),
      sameSubject: SAME_SUBJECT.byWords,
      shareMeaning: () => false,
      vectorOf: (words) => tfIdf.vectorOf(words),
    };
  }

  // What all the posts have in common would make every pair look alike.
  const mean = embeddings[0].map((_, at) => sum(embeddings.map((each) => each[at] as number)) / posts.length);
  function centred(embedding: Float32Array): Float32Array {
    const difference = embedding.map((value, at) => value - (mean[at] as number));
    const scale = EMBEDDING_LENGTH / (Math.hypot(...difference) || 1);
    return difference.map((value) => value * scale);
  }
  const furtherColumns = Array.from(mean, (_, at) => terms.width + at);
  const joined = ({ columns, values }: SparseVector, embedding: Float32Array): SparseVector => ({
    columns: Int32Array.from([...columns, ...furtherColumns]),
    values: Float32Array.from([...values, ...centred(embedding)], (value) => value / Math.hypot(1, EMBEDDING_LENGTH)),
  });
  const dense = embeddings.map(centred);
  const rows = embeddings.map((embedding, row) => joined(rowOf(terms, row), embedding));
  return {
    matrix: matrixOf(rows, terms.width + mean.length),
    terms,
    neighbours: () => nearestNeighbours(terms, NEIGHBOURS, dense),
    sameSubject: SAME_SUBJECT.withEncoder,
    shareMeaning: (rows) => meanCosine(rows.map((row) => dense[row] as Float32Array)) >= SHARED_MEANING,
    vectorOf: (words, embedding = mean) => joined(tfIdf.vectorOf(words), embedding),
  };
}
