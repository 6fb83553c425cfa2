import { lazy } from "../../util/lazy.ts";
import { needPackages, requireOptional } from "../../util/optional-packages.ts";

const PACKAGE = "@huggingface/transformers";

// The package is optional, so the little that is used of it is declared here.
export interface Tensor {
  dims: number[];
  data: Float32Array;
}

export interface Tokenizer {
  encode(text: string, options?: { add_special_tokens: boolean }): number[];
  model_max_length: number;
}

type Network = (inputs: Record<string, Tensor>) => Promise<Record<string, Tensor>>;

interface Library {
  env: { allowRemoteModels: boolean; useFSCache: boolean; logLevel: number };
  LogLevel: { NONE: number };
  Tensor: new (type: "int64", data: BigInt64Array, dims: number[]) => Tensor;
  AutoTokenizer: { from_pretrained(folder: string): Promise<Tokenizer> };
  PreTrainedModel: { from_pretrained(folder: string, options: object): Promise<Network> };
}

/** Stops with the command that adds the library, if it is missing. */
export const needTransformers = (): void =>
  needPackages("A transformer model", [PACKAGE], {
    inCheckout: "npm run add:transformers",
    // The ONNX runtime's install script only downloads GPU libraries, and fails where it cannot.
    command: "npm install --ignore-scripts",
  });

export const transformers = lazy((): Library => {
  needTransformers();
  const library: Library = requireOptional(PACKAGE);
  // It is only ever given folders, so that nothing which sees a post's text can use the network.
  library.env.allowRemoteModels = false;
  library.env.useFSCache = false;
  // When a model fails, the library would log its input.
  library.env.logLevel = library.LogLevel.NONE;
  return library;
});
