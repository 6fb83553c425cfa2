import { InputError } from "../../util/errors.ts";
import type { LoadOptions } from "./hub.ts";
import { POOLING_FILE } from "./layout.ts";
import { findModel, readJson } from "./model-files.ts";
import { loadNetwork } from "./network.ts";

export interface Encoder {
  /** Its name on Hugging Face, or a folder's own name. */
  name: string;
  /** Its commit on Hugging Face, or a hash of a folder's files. */
  revision: string;
  dimensions: number;
  /** A vector of length 1 for each text, which depends on that text alone. Equal texts share one array. */
  embed(texts: readonly string[]): Promise<Float32Array[]>;
}

/** The sum of a matrix's first `rows` rows, scaled to length 1. */
function unitSum(matrix: Float32Array, rows: number, width: number): Float32Array {
  const sum = new Float64Array(width);
  for (let at = 0; at < rows * width; at++) (sum[at % width] as number) += matrix[at] as number;
  const length = Math.hypot(...sum) || 1;
  return Float32Array.from(sum, (value) => value / length);
}

/** Loads a sentence encoder from Hugging Face or a folder. */
export async function loadEncoder(name: string, options: LoadOptions = {}): Promise<Encoder> {
  const model = await findModel(name, options);
  const run = await loadNetwork(model);
  const usesFirstToken =
    model.files.includes(POOLING_FILE) &&
    readJson<{ pooling_mode_cls_token?: boolean }>(model, POOLING_FILE).pooling_mode_cls_token;

  async function vectorOf(text: string): Promise<Float32Array> {
    const outputs = await run(text);
    const vectors = outputs.sentence_embedding ?? outputs.last_hidden_state ?? outputs.token_embeddings;
    if (!vectors) {
      throw new InputError(
        `${model.name} is not a sentence encoder: it gives ${Object.keys(outputs).join(" and ")}, and no vectors. Xenova/all-MiniLM-L6-v2 is one.`,
      );
    }
    const width = vectors.dims.at(-1) as number;
    return unitSum(vectors.data, usesFirstToken ? 1 : vectors.data.length / width, width);
  }

  async function embed(texts: readonly string[]): Promise<Float32Array[]> {
    const vectors = new Map<string, Float32Array>();
    for (const text of new Set(texts)) vectors.set(text, await vectorOf(text));
    return texts.map((text) => vectors.get(text) as Float32Array);
  }

  const { length: dimensions } = await vectorOf("A first try.");
  return { name: model.shortName, revision: model.revision, dimensions, embed };
}
