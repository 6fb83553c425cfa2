import { basename, dirname } from "node:path";
import { InputError, messageOf } from "../../util/errors.ts";
import { type Tensor, type Tokenizer, transformers } from "./library.ts";
import type { ModelFiles } from "./model-files.ts";

/** A model's outputs for one text, by name. */
export type Run = (text: string) => Promise<Record<string, Tensor | undefined>>;

/** Time grows with the square of a text's length, so no model is given more than this. */
const MOST_TOKENS = 512;
/** A text is cut to this many characters for each token allowed, so that a huge one is not tokenised whole. */
const MOST_CHARACTERS_A_TOKEN = 40;
/** These number their positions from 2. */
const SKIPS_TWO_POSITIONS = /roberta|camembert|mpnet/;

function tokenLimit({ config }: ModelFiles, tokenizer: Tokenizer): number {
  const skipped = SKIPS_TWO_POSITIONS.test(config.model_type ?? "") ? 2 : 0;
  return Math.min(MOST_TOKENS, tokenizer.model_max_length, (config.max_position_embeddings ?? Infinity) - skipped);
}

/** The library's own truncation drops the closing token, which models are trained to see and Python keeps. */
function truncatingEncoder(tokenizer: Tokenizer, limit: number): (text: string) => number[] {
  const wrapped = tokenizer.encode("a");
  const bare = tokenizer.encode("a", { add_special_tokens: false });
  const closing = wrapped.slice(wrapped.lastIndexOf(bare.at(-1) as number) + 1);
  return (text) => {
    const ids = tokenizer.encode(text.slice(0, limit * MOST_CHARACTERS_A_TOKEN).toWellFormed());
    // A model cannot run on no tokens at all.
    if (ids.length === 0) return tokenizer.encode(" .");
    return ids.length > limit ? [...ids.slice(0, limit - closing.length), ...closing] : ids;
  };
}

/**
 * Loads a model and tries it once. It then takes one text at a time: an 8-bit model scales its numbers by the largest
 * in the batch, so in a batch a text's result would depend on its neighbours. Timers also get a turn between texts.
 */
export async function loadNetwork(model: ModelFiles): Promise<Run> {
  try {
    const { AutoTokenizer, PreTrainedModel, Tensor } = transformers();
    const tokenizer = await AutoTokenizer.from_pretrained(model.folder);
    const network = await PreTrainedModel.from_pretrained(model.folder, {
      subfolder: dirname(model.onnx),
      model_file_name: basename(model.onnx, ".onnx"),
      // Any other type would have the library add a suffix to the file's name.
      dtype: "fp32",
      device: "cpu",
      // By default the runtime's idle threads spin, and take the CPU from the rest of the pipeline.
      session_options: { extra: { session: { intra_op: { allow_spinning: "0" } } } },
    });
    const encode = truncatingEncoder(tokenizer, tokenLimit(model, tokenizer));
    const row = (values: number[]): Tensor =>
      new Tensor("int64", BigInt64Array.from(values, BigInt), [1, values.length]);
    const run: Run = (text) => {
      const ids = encode(text);
      return network({
        input_ids: row(ids),
        attention_mask: row(ids.map(() => 1)),
        position_ids: row(ids.map((_, at) => at)),
      });
    };
    await run("A first try.");
    return run;
  } catch (cause) {
    throw new InputError(
      `${model.name} could not be run as a text model (${messageOf(cause).trim()}). If its files are damaged, replace or delete ${model.folder}.`,
      { cause },
    );
  }
}
