// Multinomial logistic regression with an L2 penalty, fitted by stochastic dual coordinate ascent (Shalev-Shwartz and
// Zhang, 2013). It needs no learning rate, and a pass reads each example once, so it suits long sparse vectors.
import { hashOf, slotOf } from "../hash.ts";
import type { SparseVector } from "../vectors/sparse.ts";

export interface Example {
  vector: SparseVector;
  /** Its class, from 0. */
  code: number;
  /** How much its loss counts against the penalty: scikit-learn's C times its sample weight. */
  cost: number;
}

const MOST_PASSES = 200;
/** Fitting ends when no example's probabilities are further than this from those that the weights were made for. */
const TOLERANCE = 0.01;
const SEARCH_STEPS = 12;
/** The score of a class with no example. It is finite, so that a model with no examples at all still has probabilities. */
const IMPOSSIBLE = -1e4;

/** Turns scores into probabilities, in place. */
export function softmax(scores: Float64Array): Float64Array {
  let [highest, total] = [-Infinity, 0];
  for (const score of scores) highest = Math.max(highest, score);
  for (let at = 0; at < scores.length; at++) {
    scores[at] = Math.exp((scores[at] as number) - highest);
    total += scores[at] as number;
  }
  for (let at = 0; at < scores.length; at++) (scores[at] as number) /= total;
  return scores;
}

/** How far to move an example's dual along `direction`, from 0 to 1: where the dual objective stops rising. */
function stepLength(dual: Float64Array, direction: Float64Array, scores: Float64Array, curvature: number): number {
  let [low, high] = [0, 1];
  for (let step = 0; step < SEARCH_STEPS; step++) {
    const middle = (low + high) / 2;
    let slope = 0;
    for (let code = 0; code < dual.length; code++) {
      const change = direction[code] as number;
      if (change === 0) continue;
      const moved = (dual[code] as number) + middle * change;
      slope += change * ((scores[code] as number) - Math.log(moved + 1e-300) - curvature * middle * change);
    }
    if (slope > 0) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}

export class Regression {
  /** For each column in turn, a weight for each class. */
  readonly #weights: Float32Array;
  /** They are penalised as the weights of a column of ones would be. */
  readonly #intercepts: Float64Array;

  /** A class with no example is never predicted. The same examples in the same order give the same weights. */
  constructor(examples: readonly Example[], width: number, classes: number) {
    this.#weights = new Float32Array(width * classes);
    this.#intercepts = new Float64Array(classes).fill(IMPOSSIBLE);
    for (const { code } of examples) this.#intercepts[code] = 0;
    // An example adds its vector to each class's weights, times its cost and the gap between its code and its dual.
    const states = examples.map((example) => ({
      ...example,
      dual: Float64Array.from({ length: classes }, (_, code) => Number(code === example.code)),
      curvature: example.cost * example.vector.values.reduce((squares, value) => squares + value * value, 1),
    }));
    const [scores, direction] = [new Float64Array(classes), new Float64Array(classes)];
    for (let pass = 0, furthest = 1; pass < MOST_PASSES && furthest > TOLERANCE; pass++) {
      furthest = 0;
      shuffle(states, pass);
      for (const { vector, cost, dual, curvature } of states) {
        direction.set(this.scoresOf(vector, scores));
        softmax(direction);
        for (let code = 0; code < classes; code++) {
          (direction[code] as number) -= dual[code] as number;
          furthest = Math.max(furthest, Math.abs(direction[code] as number));
        }
        const step = stepLength(dual, direction, scores, curvature);
        for (let code = 0; code < classes; code++) {
          (dual[code] as number) += step * (direction[code] as number);
          (direction[code] as number) *= -cost * step;
        }
        this.#add(vector, direction);
      }
    }
  }

  /** Each class's log-probability, but for a constant. */
  scoresOf({ columns, values }: SparseVector, scores = new Float64Array(this.#intercepts.length)): Float64Array {
    const [weights, classes] = [this.#weights, scores.length];
    for (let code = 0; code < classes; code++) {
      let score = this.#intercepts[code] as number;
      for (let at = 0; at < columns.length; at++) {
        score += (values[at] as number) * (weights[(columns[at] as number) * classes + code] as number);
      }
      scores[code] = score;
    }
    return scores;
  }

  #add({ columns, values }: SparseVector, amounts: Float64Array): void {
    const [weights, classes] = [this.#weights, amounts.length];
    for (let code = 0; code < classes; code++) {
      const amount = amounts[code] as number;
      (this.#intercepts[code] as number) += amount;
      for (let at = 0; at < columns.length; at++) {
        (weights[(columns[at] as number) * classes + code] as number) += amount * (values[at] as number);
      }
    }
  }
}

function shuffle<Item>(items: Item[], seed: number): void {
  for (let at = items.length - 1; at > 0; at--) {
    const other = slotOf(hashOf(`${seed} ${at}`), 31) % (at + 1);
    [items[at], items[other]] = [items[other] as Item, items[at] as Item];
  }
}
