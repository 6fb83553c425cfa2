// What the classifier sees of a post. The settings were chosen on nine labelled sets in seven languages.
import { tokenise } from "../text/tokens.ts";
import type { SparseVector } from "../vectors/sparse.ts";
import { TfIdf } from "../vectors/tf-idf.ts";

export interface Document {
  text: string;
  /** From a sentence encoder, of length 1. */
  embedding?: Float32Array;
}

/** A longer post is judged by its beginning, which bounds the memory that it takes. */
export const MOST_CHARACTERS = 4000;
/** The length of the embedding beside the TF-IDF vector, whose length is 1. */
const EMBEDDING_WEIGHT = 0.7;

/** Punctuation counts, since it carries tone. So does having a link or a mention, but not which. */
const symbolsOf = (fragment: string): string[] =>
  tokenise(fragment).tokens.flatMap(({ kind, raw, word }) => {
    if (kind === "punctuation") return raw.match(/\P{M}/gu) ?? [];
    return kind === "link" ? "/" : kind === "mention" ? "@" : word || [];
  });

export class Features {
  readonly width: number;
  readonly #terms: TfIdf;

  /** `texts` give the vocabulary and how rare each term is. They need no codes. */
  constructor(texts: readonly string[], embeddingWidth = 0) {
    const options = { pairs: true, pieces: [1, 5], pieceShare: 0.7, fewestTexts: 2, wordsOf: symbolsOf } as const;
    this.#terms = new TfIdf(texts, options);
    this.width = this.#terms.width + embeddingWidth;
  }

  /** Its arrays may be overwritten by the next call. */
  vectorOf({ text, embedding }: Document): SparseVector {
    const terms = this.#terms.vectorOf(text);
    if (!embedding) return terms;
    const start = terms.columns.length;
    const columns = new Int32Array(start + embedding.length);
    const values = new Float32Array(columns.length);
    columns.set(terms.columns);
    values.set(terms.values);
    for (let at = 0; at < embedding.length; at++) {
      columns[start + at] = this.#terms.width + at;
      values[start + at] = EMBEDDING_WEIGHT * (embedding[at] as number);
    }
    return { columns, values };
  }
}
