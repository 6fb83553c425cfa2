// Learns a user's codes from their texts, and checks itself by cross-validation. Nothing that affects a prediction is
// tuned on the user's codes, so the check flatters nothing.
import type { SparseVector } from "../vectors/sparse.ts";
import { type Document, Features } from "./features.ts";
import { foldsOf } from "./folds.ts";
import { Regression, softmax } from "./regression.ts";

export interface CodedDocument extends Document {
  /** Its class, from 0. */
  code: number;
  /** The same for a text and its copies. */
  copyGroup: number;
}

export interface Prediction {
  code: number;
  probability: number;
}

export interface Classifier {
  folds: number;
  /** For each coded document, the class given by a model that saw neither it nor a copy of it. */
  heldOut: number[];
  /** The same by a model that may have seen its copies, as the final model has seen those of uncoded documents. */
  asIfUncoded: number[];
  predict(document: Document): Prediction;
}

/**
 * A class that is tiny beside the others is weighted as if it had up to this many examples. Otherwise one mistyped
 * code would draw in many posts.
 */
const SMALLEST_SIZE = 4;
/** scikit-learn's C. */
const COST = 3;
/**
 * Weighting the classes equally does too little when the model can fit every example, and rare classes stay
 * under-predicted. So a class's score is lowered by this much of the log of its size (Menon and others, 2021).
 */
const LOGIT_ADJUSTMENT = 0.15;
const TEMPERATURES = Array.from({ length: 25 }, (_, step) => 2 ** (step / 4 - 3));

interface Item {
  vector: SparseVector;
  code: number;
  copyGroup: number;
}

type Scorer = (vector: SparseVector) => Float64Array;

const highestOf = (scores: Float64Array): number => scores.indexOf(Math.max(...scores));

/** Copies with one code share a weight of 1, so that a much reposted text is one example. */
function weightsOf(items: readonly Item[], classes: number): { weights: number[]; sizes: number[] } {
  const keys = items.map(({ copyGroup, code }) => copyGroup * classes + code);
  const copies = new Map<number, number>();
  for (const key of keys) copies.set(key, (copies.get(key) ?? 0) + 1);
  const sizes = new Array<number>(classes).fill(0);
  for (const key of copies.keys()) (sizes[key % classes] as number)++;
  return { weights: keys.map((key) => 1 / (copies.get(key) as number)), sizes };
}

function fit(items: readonly Item[], width: number, classes: number): Scorer {
  const { weights, sizes } = weightsOf(items, classes);
  const present = sizes.filter(Boolean);
  const meanSize = present.reduce((total, size) => total + size, 0) / present.length;
  const smallest = Math.min(SMALLEST_SIZE, meanSize / 10);
  const examples = items.map(({ vector, code }, at) => ({
    vector,
    code,
    cost: (COST * (weights[at] as number) * meanSize) / Math.max(smallest, sizes[code] as number),
  }));
  const regression = new Regression(examples, width, classes);
  const adjustments = sizes.map((size) => LOGIT_ADJUSTMENT * Math.log(Math.max(smallest, size, 1)));
  return (vector) => {
    const scores = regression.scoresOf(vector);
    for (let code = 0; code < classes; code++) (scores[code] as number) -= adjustments[code] as number;
    return scores;
  };
}

const probabilitiesOf = (scores: Float64Array, temperature: number): Float64Array =>
  softmax(scores.map((score) => score / temperature));

/** What scores must be divided by for their probabilities to match how often they were right. It changes no prediction. */
function temperatureOf(scores: readonly Float64Array[], codes: readonly number[]): number {
  const losses = TEMPERATURES.map((temperature) =>
    scores.reduce(
      (loss, each, at) => loss - Math.log(1e-9 + (probabilitiesOf(each, temperature)[codes[at] as number] as number)),
      0,
    ),
  );
  return TEMPERATURES[losses.indexOf(Math.min(...losses))] as number;
}

/**
 * `coded` must be in a random order. `uncoded` is a sample of the other texts.
 * `onProgress` is told how many models have been fitted.
 */
export async function trainClassifier(
  coded: readonly CodedDocument[],
  uncoded: readonly string[],
  classes: number,
  onProgress: (done: number, total: number) => Promise<void> | void = () => undefined,
): Promise<Classifier> {
  const features = new Features([...coded.map(({ text }) => text), ...uncoded], coded[0]?.embedding?.length);
  const items = coded.map((document): Item => {
    const { columns, values } = features.vectorOf(document);
    return { ...document, vector: { columns: columns.slice(), values: values.slice() } };
  });
  const codes = items.map(({ code }) => code);
  const copyGroups = items.map(({ copyGroup }) => copyGroup);
  const hasCopies = new Set(copyGroups).size < items.length;
  const folds = items.length <= 2000 ? 10 : 5;
  let fits = 0;

  async function fitOn(some: readonly Item[]): Promise<Scorer> {
    await onProgress(fits++, 1 + folds * (hasCopies ? 2 : 1));
    return fit(some, features.width, classes);
  }

  async function crossValidate(groups: readonly number[]): Promise<Float64Array[]> {
    const foldOf = foldsOf(codes, groups, folds);
    const scores: Float64Array[] = new Array(items.length);
    for (let fold = 0; fold < folds; fold++) {
      const scoresOf = await fitOn(items.filter((_, at) => foldOf[at] !== fold));
      for (const [at, { vector }] of items.entries()) if (foldOf[at] === fold) scores[at] = scoresOf(vector);
    }
    return scores;
  }

  const heldOut = await crossValidate(copyGroups);
  const asIfUncoded = hasCopies ? await crossValidate([...items.keys()]) : heldOut;
  const temperature = temperatureOf(asIfUncoded, codes);
  const scoresOf = await fitOn(items);
  return {
    folds,
    heldOut: heldOut.map(highestOf),
    asIfUncoded: asIfUncoded.map(highestOf),
    predict(document) {
      const probabilities = probabilitiesOf(scoresOf(features.vectorOf(document)), temperature);
      const code = highestOf(probabilities);
      return { code, probability: probabilities[code] as number };
    },
  };
}
