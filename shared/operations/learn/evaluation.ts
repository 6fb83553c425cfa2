// How well the codes were learnt, as a table and in plain words.
import { figure, type Note } from "../../reports/notes.ts";
import {
  accuracyOf,
  type Confusion,
  kappaOf,
  type LabelScores,
  labelScores,
  macroF1,
} from "../../reports/statistics/confusion.ts";
import { sum } from "../../util/numbers.ts";
import { type Codes, FEWEST_POSTS, listCodes } from "./codes.ts";

/** Landis and Koch call agreement moderate from here. Unlike F1, kappa is 0 for guessing, however many classes there are. */
const LOWEST_KAPPA = 0.4;
const LOWEST_F1 = 0.5;
/** With fewer posts than this, a class's recall has an interval of some 40 points. */
const FEW_POSTS = 20;

export interface Evaluation {
  /** The mean of the classes' F1. */
  f1: number;
  accuracy: number;
  kappa: number;
  isWeak: boolean;
  /** A class's `posts` are those of its coded posts that the figures rest on. */
  classes: (LabelScores & { label: string; coded: number })[];
  notes: Note[];
}

export function evaluate(matrix: Confusion, { classes: names, sizes }: Codes): Evaluation {
  const classes = labelScores(matrix).map((scores, at) => ({
    label: names[at] as string,
    coded: sizes[at] as number,
    ...scores,
  }));
  const tiny = classes.filter(({ coded }) => coded < FEWEST_POSTS);
  const others = classes.filter(({ coded, posts }) => coded >= FEWEST_POSTS && posts > 0);
  // One mistyped code would otherwise condemn a good model.
  const f1OfOthers = sum(others.map(({ f1 }) => f1 ?? 0)) / Math.max(1, others.length);
  const kappa = kappaOf(matrix)?.kappa ?? 0;
  const checked = sum(matrix.map(sum));
  const faults = [
    f1OfOthers < LOWEST_F1 && `its macro F1 is under ${LOWEST_F1}`,
    kappa < LOWEST_KAPPA && `its kappa is under ${LOWEST_KAPPA}, where 0 is guessing`,
    checked < FEW_POSTS && `only ${figure(checked)} posts could check it`,
  ].filter(Boolean);
  const isWeak = faults.length > 0;
  const poor = others.filter(({ f1 }) => (f1 ?? 0) < LOWEST_F1);
  const few = others.filter(({ posts }) => posts < FEW_POSTS);
  const listed = (some: typeof classes): string => listCodes(some.map(({ label }) => label));
  const cautions = [
    isWeak &&
      `Warning: the model is too weak to use, as ${faults.join(" and ")}. Do not select or count posts by it; only corrected shares allow for its errors. Code more posts, merge classes that are alike, or add a sentence encoder.`,
    !isWeak && poor.length > 0 && `F1 is under ${LOWEST_F1} for ${listed(poor)}, so do not rely on those labels.`,
    tiny.length > 0 &&
      `Under ${FEWEST_POSTS} posts are coded ${listed(tiny)}: too few to learn, and perhaps mistyped. Macro F1 is ${f1OfOthers.toFixed(2)} for the other classes.`,
    few.length > 0 && `Under ${FEW_POSTS} posts check ${listed(few)}, so those figures are rough.`,
  ];
  const notes = cautions.flatMap((text): Note[] => (text ? [{ kind: "caution", text }] : []));
  return { f1: macroF1(matrix), accuracy: accuracyOf(matrix), kappa, isWeak, classes, notes };
}
