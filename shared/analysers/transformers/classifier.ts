import { InputError } from "../../util/errors.ts";
import { sum } from "../../util/numbers.ts";
import type { LoadOptions } from "./hub.ts";
import { findModel, type ModelFiles } from "./model-files.ts";
import { loadNetwork } from "./network.ts";

export interface Classifier extends Pick<ModelFiles, "name" | "shortName" | "revision"> {
  /** Its classes, in the order of its scores. */
  labels: string[];
  /** Whether each class is scored on its own. Otherwise a text's scores add up to 1. */
  isMultiLabel: boolean;
  /** The chance of each class. */
  scoresOf(text: string): Promise<number[]>;
}

/** Reposts repeat a text, and a model is slow, so this many answers are kept. Only short texts are worth the room. */
const REMEMBERED = { texts: 20_000, length: 1000 };

const sigmoids = (logits: number[]): number[] => logits.map((logit) => 1 / (1 + Math.exp(-logit)));

function softmax(logits: number[]): number[] {
  const highest = Math.max(...logits);
  const weights = logits.map((logit) => Math.exp(logit - highest));
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

export const bestOf = (scores: readonly number[]): number => scores.indexOf(Math.max(...scores));

/** Models trained on tweets saw every mention as `@user` and every link as `http`. */
export const withPlaceholders = (text: string): string =>
  text.replace(/\bhttps?:\/\/[!-~]+/gi, "http").replace(/(?<!\w)@\w+(?:[.@-]\w+)*/g, "@user");

/** Loads a text classifier from Hugging Face or a folder, or says why the model is not one. */
export async function loadClassifier(given: string, options: LoadOptions = {}): Promise<Classifier> {
  const model = await findModel(given, options);
  const { name, shortName, revision, config } = model;
  const refuse = (reason: string): never => {
    throw new InputError(
      `${name} is not a text classifier: ${reason}. Choose a model whose task on Hugging Face is "Text Classification".`,
    );
  };
  const run = await loadNetwork(model);
  const { logits } = await run("A first try.");
  if (!logits) return refuse("it gives vectors and no classes, so it may suit the --model of learn and themes");
  if (logits.dims.length !== 2) refuse("it gives an answer for each word, and none for the whole text");
  if (config.problem_type === "regression") refuse("it gives a number on a scale of its own, and no classes");
  const labels = Array.from(logits.data, (_, at) => String(config.id2label?.[at] ?? `LABEL_${at}`));
  if (labels.some((label) => /entailment/i.test(label))) refuse("it compares two texts, and cannot judge one alone");
  const named = Object.keys(config.id2label ?? labels).length;
  if (named !== labels.length)
    throw new InputError(`The config.json of ${name} names ${named} classes, but its ONNX file has ${labels.length}.`);

  const isMultiLabel = config.problem_type === "multi_label_classification" || labels.length === 1;
  const known = new Map<string, number[]>();
  async function scoresOf(text: string): Promise<number[]> {
    const remembered = known.get(text);
    if (remembered) return remembered;
    const scores = (isMultiLabel ? sigmoids : softmax)([...((await run(text)).logits?.data ?? [])]);
    if (scores.some(Number.isNaN)) throw new InputError(`${name} gave a score that is not a number.`);
    if (known.size >= REMEMBERED.texts) known.clear();
    if (text.length <= REMEMBERED.length) known.set(text, scores);
    return scores;
  }
  return { name, shortName, revision, labels, isMultiLabel, scoresOf };
}
