// Finds themes in a sample of a run's posts, and then gives every post the one that it fits.
import type { Encoder } from "../../analysers/transformers/encoder.ts";
import type { LabelDescription, LabelRow } from "../../model/labels.ts";
import type { Match } from "../../reports/themes/centroids.ts";
import { findThemes } from "../../reports/themes/model.ts";
import { OTHER } from "../../reports/themes/names.ts";
import { type SampledText, sampleOf } from "../../reports/themes/sample.ts";
import { slices } from "../../util/iterables.ts";
import { plural } from "../../util/numbers.ts";
import type { LabelRun } from "../labels/run.ts";
import type { SelectedPost } from "../labels/selection.ts";

/** The most posts that themes are found in. With an encoder, every pair of them has to be compared. */
const SAMPLE_SIZE = { usual: 15_000, withEncoder: 4000 };
/** So many different texts are drawn, since some will be near copies or have no subject. */
const TEXTS_DRAWN = 25_000;
/** A long post is read by its beginning, which bounds time and memory. */
const MOST_TOPICS = 120;
const MOST_CHARACTERS = 1000;
const ENCODED_AT_ONCE = 100;

export interface ThemeColumns {
  /** From 0 to 1: as good as random, and equal only for equal texts. */
  draw: number;
  words: string;
  pairs: string;
  account: string | null;
}

const topicsWhere = (test: string, separator: string): string =>
  `coalesce(array_to_string([topic FOR topic IN topics[:${MOST_TOPICS}] IF ${test}], ${separator}), '')`;

export const THEME_COLUMNS: Record<keyof ThemeColumns, string> = {
  draw: "(md5_number_lower(text) >> 11) / 2 ** 53",
  words: topicsWhere("NOT contains(topic, ' ')", "' '"),
  pairs: topicsWhere("contains(topic, ' ')", "chr(9)"),
  // Data sets often have every name in a text replaced by `@user`.
  account: "nullif(lower(if(kind = 'repost', refers_to_author, coalesce(author, author_id))), 'user')",
};

type Post = SelectedPost & ThemeColumns;
type DrawnText = SampledText & { draw: number };

/** V8 stores a slice as a view, so an uncopied one would keep a long post alive. */
const openingOf = (text: string): string => Buffer.from(text.slice(0, MOST_CHARACTERS)).toString();

/** Draws by text and not by post, so that neither a flood of reposts nor the order of loading changes the sample. */
async function drawTexts(run: LabelRun<Post>): Promise<DrawnText[]> {
  const drawn = new Map<number, Post>();
  const rankOf = ({ words, lang, account }: Post): string => JSON.stringify([words, lang, account]);
  function keep(batch: Post[]): void {
    for (const post of batch) {
      const earlier = drawn.get(post.draw);
      if (!earlier || rankOf(post) < rankOf(earlier)) drawn.set(post.draw, { ...post, text: openingOf(post.text) });
    }
  }
  for (let below = 0; below < 1 && drawn.size < TEXTS_DRAWN; ) {
    const from = below;
    // The first band is wide enough if all texts differ. A later one goes by how many the earlier bands had.
    const textsInAll = from === 0 ? run.count : Math.max(1, drawn.size) / from;
    below = (1.1 * TEXTS_DRAWN) / textsInAll;
    await run.read(keep, { where: `draw >= ${from}::DOUBLE AND draw < ${below}::DOUBLE`, step: "Drawing a sample" });
  }
  const listOf = (text: string, separator: string): string[] => (text ? text.split(separator) : []);
  return [...drawn.values()]
    .sort((a, b) => a.draw - b.draw)
    .slice(0, TEXTS_DRAWN)
    .map((post) => ({ ...post, words: listOf(post.words, " "), pairs: listOf(post.pairs, "\t") }));
}

const embed = (encoder: Encoder, posts: readonly { text: string }[]): Promise<Float32Array[]> =>
  encoder.embed(posts.map(({ text }) => text.slice(0, MOST_CHARACTERS).replace(/https?:\S+|@[\w.]+/g, "")));

async function embedSample(run: LabelRun<Post>, encoder: Encoder, posts: SampledText[]): Promise<Float32Array[]> {
  const embeddings: Float32Array[] = [];
  for (const slice of slices(posts, ENCODED_AT_ONCE)) {
    run.progress("Encoding the sample", embeddings.length, posts.length);
    embeddings.push(...(await embed(encoder, slice)));
  }
  return embeddings;
}

function describeMethod(sampleSize: number, { count, encoder }: ThemeOptions): string {
  return [
    `Themes were found in ${plural(sampleSize, "post")}, counting reposts and near copies once.`,
    `Each was linked to its 15 nearest by TF-IDF of words and letter pieces${encoder ? `, and by ${encoder.name}` : ""}.`,
    "That graph was divided by the Louvain method, and parts with alike centroids were joined.",
    count ? `${plural(count, "theme was", "themes were")} asked for.` : "Parts with no words in common were dropped.",
    `Every post was given the theme with the nearest centroid, or "${OTHER}" if none was near.`,
  ].join(" ");
}

export interface ThemeOptions {
  count?: number;
  encoder?: Encoder;
}

/** The run must have been opened with `THEME_COLUMNS`. */
export async function labelThemes(run: LabelRun<Post>, options: ThemeOptions = {}): Promise<LabelDescription> {
  const { count, encoder } = options;
  const texts = await drawTexts(run);
  const sample = sampleOf(texts, encoder ? SAMPLE_SIZE.withEncoder : SAMPLE_SIZE.usual);
  const embeddings = encoder && (await embedSample(run, encoder, sample.posts));
  run.progress("Finding themes");
  const { themes, matches, match } = findThemes(sample, { count, embeddings });

  // A text of the sample, and any copy of it, has its theme already.
  const known = new Map<number, Match | undefined>();
  for (const [at, position] of sample.positions.entries()) {
    if (position !== undefined) known.set((texts[at] as DrawnText).draw, matches[position]);
  }
  const rowOf = ({ key }: Post, found: Match | undefined): LabelRow => ({
    key,
    value: (found && themes[found.cluster]?.name) ?? OTHER,
    score: found && Math.round(1000 * found.similarity) / 1000,
  });
  async function rowsOf(batch: Post[]): Promise<LabelRow[]> {
    const unknown = batch.filter(({ draw }) => !known.has(draw));
    const vectors = encoder && (await embed(encoder, unknown));
    return [
      ...batch.filter(({ draw }) => known.has(draw)).map((post) => rowOf(post, known.get(post.draw))),
      ...unknown.map((post, at) => rowOf(post, match(post.words, vectors?.[at]))),
    ];
  }
  await run.label(rowsOf, encoder ? { size: ENCODED_AT_ONCE } : { without: ["text", "lang", "pairs", "account"] });
  return run.publish({
    method: describeMethod(sample.posts.length, options),
    settings: count ? { count } : undefined,
    model: encoder && [encoder.name, encoder.revision].filter(Boolean).join("@"),
    values: themes.map(({ name, words }) => ({ value: name, words })),
  });
}
