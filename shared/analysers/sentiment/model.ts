// Two models add their evidence. A regression weighs hashed words, pairs of words and pieces of words. A convolution
// reads each word's vector beside its neighbours'. The vectors come from a large model, and so cover words that no
// training post had. scripts/train/mood/student.py does the same sums.
import { slotOf } from "../hash.ts";
import { type QuantisedWeights, type Table, tableOf } from "../model-file.ts";
import { CONTEXTS, NEGATED, type Token } from "./token.ts";

export const SLOT_BITS = 17;
/** The convolution's window: the entry before, the entry itself, and the one after. */
const WIDTH = 3;

/** Output weights come in pairs: the log odds of negative and of positive, each against neutral. */
export interface SentimentModelFile {
  /** Parted by spaces, commonest first. */
  vocabulary: string;
  /** A pair for each slot. */
  slots: QuantisedWeights;
  /** A vector for each entry of the vocabulary. */
  vectors: QuantisedWeights;
  /** For each place in the window and each channel, a weight for each of a vector's numbers. */
  filters: number[];
  /** For each context, one for each channel. */
  thresholds: number[];
  /** For each context and channel, a pair for the channel's sum over the post, then a pair for its maximum. */
  output: number[];
  bias: [number, number];
}

export interface Chances {
  negative: number;
  neutral: number;
  positive: number;
}

/** Sums are divided by the root of their count, so that length alone decides nothing. */
const sumScale = (count: number): number => 1 / Math.sqrt(count + 8);

export function eachSlot(tokens: readonly Token[], visit: (slot: number, value: number) => void): void {
  let pieces = 0;
  for (const { word } of tokens) pieces += word.pieceHashes.length;
  const wordValue = sumScale(tokens.length);
  const pieceValue = 1 / Math.sqrt(pieces + 80);
  let previous = 0;
  for (const { word, context } of tokens) {
    const salt = context === NEGATED ? 0x2545f491 : 0;
    visit(slotOf(word.hash ^ salt, SLOT_BITS), wordValue);
    visit(slotOf(word.hash ^ Math.imul(previous + 1, 0x85ebca6b), SLOT_BITS), wordValue);
    for (const hash of word.pieceHashes) visit(slotOf(hash ^ salt, SLOT_BITS), pieceValue);
    previous = word.hash;
  }
}

export class SentimentModel {
  readonly #slots: Table;
  readonly #vectors: Table;
  readonly #filters: Float32Array;
  readonly #thresholds: Float32Array;
  readonly #output: Float32Array;
  readonly #bias: [number, number];
  readonly #channels: number;
  readonly #dimensions: number;
  /** What the filters make of an entry's vector, worked out when the entry is first met. The first row is all zero. */
  readonly #responses: Float32Array;
  /** Where each entry's row starts in `#responses`, or 0 if it has none yet. */
  readonly #rowOf: Int32Array;
  #rowsUsed = 1;
  /** The post in hand: for each context and channel, the sum and the maximum. */
  readonly #pooled: Float64Array;

  constructor(file: SentimentModelFile) {
    this.#slots = tableOf(file.slots);
    this.#vectors = tableOf(file.vectors);
    this.#filters = Float32Array.from(file.filters);
    this.#thresholds = Float32Array.from(file.thresholds);
    this.#output = Float32Array.from(file.output);
    this.#bias = file.bias;
    this.#pooled = new Float64Array(2 * file.thresholds.length);
    this.#channels = file.thresholds.length / CONTEXTS;
    this.#dimensions = file.filters.length / WIDTH / this.#channels;
    this.#rowOf = new Int32Array(this.#vectors.values.length / this.#dimensions);
    this.#responses = new Float32Array((this.#rowOf.length + 1) * WIDTH * this.#channels);
  }

  chancesOf(tokens: readonly Token[]): Chances {
    const { values, step } = this.#slots;
    const odds = this.#convolve(tokens);
    eachSlot(tokens, (slot, value) => {
      odds[0] += (values[2 * slot] as number) * value * step;
      odds[1] += (values[2 * slot + 1] as number) * value * step;
    });
    return softmax(odds[0], odds[1]);
  }

  #addRow(entry: number): number {
    const { values, step } = this.#vectors;
    const dimensions = this.#dimensions;
    const filters = this.#filters;
    const channels = this.#channels;
    const row = this.#rowsUsed++ * WIDTH * channels;
    // A channel's three filters are summed side by side, since each addition has to wait for the one before it.
    const stride = channels * dimensions;
    for (let channel = 0; channel < channels; channel++) {
      let before = 0;
      let middle = 0;
      let after = 0;
      for (let at = 0, weight = channel * dimensions; at < dimensions; at++, weight++) {
        const value = values[entry * dimensions + at] as number;
        before += (filters[weight] as number) * value;
        middle += (filters[weight + stride] as number) * value;
        after += (filters[weight + 2 * stride] as number) * value;
      }
      this.#responses[row + channel] = before * step;
      this.#responses[row + channels + channel] = middle * step;
      this.#responses[row + 2 * channels + channel] = after * step;
    }
    this.#rowOf[entry] = row;
    return row;
  }

  /** Adds one entry's value in each channel to the sums and maxima of its context. */
  #pool(before: number, row: number, after: number, context: number): void {
    const channels = this.#channels;
    const responses = this.#responses;
    const thresholds = this.#thresholds;
    const pooled = this.#pooled;
    const middle = row + channels;
    const last = after + 2 * channels;
    for (let channel = 0, unit = context * channels; channel < channels; channel++, unit++) {
      const value =
        (thresholds[unit] as number) +
        (responses[before + channel] as number) +
        (responses[middle + channel] as number) +
        (responses[last + channel] as number);
      // The greater of two numbers, worked out without a branch that the processor would often guess wrong.
      const most = pooled[2 * unit + 1] as number;
      pooled[2 * unit] = (pooled[2 * unit] as number) + (value + Math.abs(value)) / 2;
      pooled[2 * unit + 1] = (value + most + Math.abs(value - most)) / 2;
    }
  }

  #convolve(tokens: readonly Token[]): [negative: number, positive: number] {
    const pooled = this.#pooled.fill(0);
    let count = 0;
    let before = 0;
    let row = 0;
    let rowContext = 0;
    for (const { word, context } of tokens)
      for (const entry of word.entries) {
        const after = this.#rowOf[entry] || this.#addRow(entry);
        if (count++ > 0) this.#pool(before, row, after, rowContext);
        before = row;
        row = after;
        rowContext = context;
      }
    if (count > 0) this.#pool(before, row, 0, rowContext);

    const scale = sumScale(count);
    const output = this.#output;
    let negative = this.#bias[0];
    let positive = this.#bias[1];
    for (let at = 0; at < pooled.length; at += 2) {
      const sum = (pooled[at] as number) * scale;
      const most = pooled[at + 1] as number;
      negative += sum * (output[2 * at] as number) + most * (output[2 * at + 2] as number);
      positive += sum * (output[2 * at + 1] as number) + most * (output[2 * at + 3] as number);
    }
    return [negative, positive];
  }
}

function softmax(negativeOdds: number, positiveOdds: number): Chances {
  const most = Math.max(0, negativeOdds, positiveOdds);
  const negative = Math.exp(negativeOdds - most);
  const positive = Math.exp(positiveOdds - most);
  const neutral = Math.exp(-most);
  const all = negative + neutral + positive;
  return { negative: negative / all, neutral: neutral / all, positive: positive / all };
}
