import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { unlessThrown } from "../util/errors.ts";
import { packageFile } from "../util/package-files.ts";
import { loadOwnData } from "./installed.ts";

export const MODEL_VERSION = 1;

/** Weights rounded to one byte each, in base64. */
export interface QuantisedWeights {
  step: number;
  bytes: string;
}

export const modelPath = (name: string): string => packageFile("data", `${name}-model.json.gz`);

export const readModel = <Model>(name: string): Model =>
  loadOwnData(() => {
    const bytes = readFileSync(modelPath(name));
    const model = unlessThrown(() => JSON.parse(gunzipSync(bytes).toString()));
    if (!model) throw new Error(`${modelPath(name)} is damaged.`);
    if (model.version !== MODEL_VERSION) throw new Error(`${modelPath(name)} is not of version ${MODEL_VERSION}.`);
    return model;
  });

/** Each weight is its value times `step`. Kept as bytes, a model fits the processor's cache. */
export interface Table {
  values: Int8Array | Float32Array;
  step: number;
}

export const tableOf = ({ step, bytes }: QuantisedWeights): Table => ({
  values: new Int8Array(Buffer.from(bytes, "base64")),
  step,
});
