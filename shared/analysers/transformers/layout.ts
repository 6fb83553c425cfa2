// Which of a model's files are used. All are data: a repository's code is never downloaded or run.
import { InputError } from "../../util/errors.ts";

export const POOLING_FILE = "1_Pooling/config.json";
const NEEDED = ["config.json", "tokenizer.json", "tokenizer_config.json"];

/** Best first. The 8-bit files are a quarter of the size, and faster on a CPU. */
const ONNX_FILES = ["model_quantized", "model_int8", "model"].flatMap((name) => [`onnx/${name}.onnx`, `${name}.onnx`]);
const ANY_ONNX_FILE = /^(onnx\/)?[\w.-]+\.onnx$/;

export interface Layout {
  onnx: string;
  /** Every file that running the model reads. */
  files: string[];
}

/** Chooses among the `paths` that a repository or a folder has, or says what it lacks. */
export function layoutOf(name: string, paths: readonly string[]): Layout {
  const convert = `optimum-cli export onnx --model ${name} FOLDER`;
  const onnx =
    ONNX_FILES.find((path) => paths.includes(path)) ?? paths.toSorted().find((path) => ANY_ONNX_FILE.test(path));
  if (!onnx) {
    throw new InputError(
      `${name} has no ONNX file. Look for a copy of it under onnx-community or Xenova on Hugging Face, or convert it and give the new folder:\n  pip install "optimum[onnxruntime]"\n  ${convert}`,
    );
  }
  const missing = NEEDED.filter((path) => !paths.includes(path));
  if (missing.length > 0) {
    throw new InputError(
      `${name} has no ${missing.join(" or ")}. Converting the original model writes every file that is needed:\n  ${convert}`,
    );
  }
  // Weights over 2 GB lie beside the ONNX file.
  const isWeights = (path: string): boolean =>
    path.startsWith(onnx) && /^[._]data(_\d+)?$/.test(path.slice(onnx.length));
  return { onnx, files: [...NEEDED, onnx, ...paths.filter((path) => path === POOLING_FILE || isWeights(path)).sort()] };
}
