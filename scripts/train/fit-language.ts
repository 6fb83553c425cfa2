import {
  CLASSES,
  chancesBySpelling,
  eachSign,
  type Lexicon,
  oddsOf,
  PIECE_SLOTS,
  pieceSlotsOf,
  REGRESSION_SIZE,
  softmax,
  votesFrom,
} from "../../shared/analysers/language/model.ts";
import type { Table } from "../../shared/analysers/model-file.ts";
import type { Random } from "./random.ts";
import { unrounded } from "./write-model.ts";

export interface Sample {
  words: readonly string[];
  ofClass: number;
}

export interface Case {
  signs: number[][];
  ofClass: number;
  weight: number;
}

const SPELLING_STEPS = 600_000;
const SPELLING_RATE = 0.5;
/** How many sightings a word's spelling is worth. */
const SPELLING_WORTH = 0.5;
const LEAST_SIGHTINGS = 2;
const LEAST_RATE = 4e-6;
const REGRESSION_PASSES = 30;
const REGRESSION_RATE = 0.01;

/** Softmax regression from the pieces of a word to its class. Classes are drawn by the root of their size. */
function fitSpelling(counts: ReadonlyMap<string, number[]>, random: Random): Table {
  const entries = [...counts].map(([word, seen]) => ({ slots: pieceSlotsOf(word), seen }));
  const members = CLASSES.map((_, at) => entries.filter(({ seen }) => (seen[at] as number) > 0));
  const urn = members.flatMap(({ length }, at) => Array<number>(Math.ceil(length ** 0.25)).fill(at));
  const pieces = new Float32Array(PIECE_SLOTS * CLASSES.length);
  for (let step = 0; step < SPELLING_STEPS; step++) {
    const ofClass = random.pick(urn);
    const { slots } = random.pick(members[ofClass] as typeof entries);
    const rate = (SPELLING_RATE * (1 - step / SPELLING_STEPS)) / Math.sqrt(slots.length);
    chancesBySpelling(slots, unrounded(pieces)).forEach((chance, at) => {
      for (const slot of slots) {
        const weight = slot * CLASSES.length + at;
        pieces[weight] = (pieces[weight] as number) + rate * (Number(at === ofClass) - chance);
      }
    });
  }
  return unrounded(pieces);
}

export function fitLexicon(samples: readonly Sample[], random: Random): Lexicon {
  const counts = new Map<string, number[]>();
  const sizes = CLASSES.map(() => 0);
  for (const { words, ofClass } of samples) {
    for (const word of new Set(words)) {
      const seen = counts.get(word) ?? CLASSES.map(() => 0);
      counts.set(word, seen.with(ofClass, (seen[ofClass] as number) + 1));
      sizes[ofClass] = (sizes[ofClass] as number) + 1;
    }
  }
  const pieces = fitSpelling(counts, random);
  const isCommon = (seen: number[]): boolean =>
    seen.some((count, at) => count >= Math.max(LEAST_SIGHTINGS, LEAST_RATE * (sizes[at] as number)));
  const known = [...counts].filter(([, seen]) => isCommon(seen)).sort(([a], [b]) => (a < b ? -1 : 1));
  const votes = known.flatMap(([word, seen]) => {
    // A class with few posts may simply not have met the word, so its rate leans on what the spelling suggests.
    const overall = seen.reduce((sum, count) => sum + count) / sizes.reduce((sum, size) => sum + size);
    const rates = chancesBySpelling(pieceSlotsOf(word), pieces).map(
      (chance, at) =>
        ((seen[at] as number) + SPELLING_WORTH) /
        ((sizes[at] as number) + SPELLING_WORTH / (overall * (chance + 0.01))),
    );
    return votesFrom(softmax(rates.map(Math.log)));
  });
  return {
    ranks: new Map(known.map(([word], rank) => [word, rank])),
    votes: unrounded(Float32Array.from(votes)),
    pieces,
  };
}

export function fitRegression(cases: readonly Case[], random: Random): number[] {
  const regression = Array<number>(REGRESSION_SIZE).fill(0);
  for (let pass = 0; pass < REGRESSION_PASSES; pass++) {
    const rate = REGRESSION_RATE * (1 - pass / REGRESSION_PASSES);
    for (const { signs, ofClass, weight } of random.shuffled(cases)) {
      softmax(oddsOf(signs, regression)).forEach((chance, at) => {
        const step = rate * weight * (Number(at === ofClass) - chance);
        eachSign(signs[at] as number[], at, (index, value) => {
          regression[index] = (regression[index] as number) + step * value;
        });
      });
    }
  }
  return regression.map((weight) => Number(weight.toFixed(4)));
}
