import type { Lake } from "../storage/lake/reader.ts";
import { sampleOrderOf, USUAL_SEED } from "../storage/lake/shortcuts.ts";
import { UsageError } from "../util/errors.ts";
import { figure, type Note } from "./notes.ts";
import { parseCount } from "./parse.ts";
import type { Selection } from "./selection.ts";

export interface RandomSample {
  size: number;
  seed: number;
}

/** For `ask posts` and `export`. */
export const SAMPLE_OPTIONS = {
  sample: {
    label: "Sample",
    help: "only this many of the posts, drawn at random",
    placeholder: "number",
    parse: (text: string, name: string): number => parseCount(text, name),
  },
  seed: {
    label: "Seed",
    help: "draws another sample (default: 1)",
    placeholder: "number",
    parse: (text: string, name: string): number => parseCount(text, name, 0),
  },
} as const;

export function randomSampleOf({ sample, seed }: { sample?: number; seed?: number }): RandomSample | undefined {
  if (sample !== undefined) return { size: sample, seed: seed ?? USUAL_SEED };
  if (seed === undefined) return undefined;
  throw new UsageError((option) => `${option("seed")} is for ${option("sample")}, which was not given.`);
}

const MOST_LISTED = 1000;

const keysDrawn = (where: string, { size, seed }: RandomSample): string =>
  `SELECT key FROM revisions WHERE ${where} ORDER BY ${sampleOrderOf(seed)} LIMIT ${size}`;

/** Narrows a selection to the posts with the lowest hash of the seed and their key, so a larger sample holds a smaller one. */
export const drawSample = (selection: Selection, sample: RandomSample | undefined): Selection =>
  sample ? { ...selection, where: `key IN (${keysDrawn(selection.where, sample)})` } : selection;

/** The same, drawn once for several queries. Where the posts that come first are enough, no other key is hashed. */
export async function holdSample(lake: Lake, selection: Selection, sample: RandomSample): Promise<Selection> {
  const drawAmong = (where: string) => lake.hold(keysDrawn(where, sample), selection.parameters);
  const first = sample.seed === USUAL_SEED ? await drawAmong(`drawn_first AND ${selection.where}`) : undefined;
  const areEnough = first?.count === sample.size;
  const { table, count } = areEnough ? first : await drawAmong(selection.where);
  if (!areEnough || count > MOST_LISTED) return { ...selection, where: `key IN (FROM ${table})`, isCostly: false };
  // Unlike a join, this is tested as the files are read, so the other columns are read only where a post is drawn.
  const drawn = (await lake.rows<{ key: string }>(`FROM ${table}`)).map(({ key }) => key);
  return {
    ...selection,
    where: "drawn_first AND list_contains($drawn, key)",
    parameters: { drawn },
    isCostly: false,
  };
}

export const sampleNote = ({ size, seed }: RandomSample): Note => ({
  kind: "method",
  text: `A random sample of up to ${figure(size)} posts, with seed ${seed}.`,
  values: { size, seed },
});
