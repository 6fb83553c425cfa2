// What each spike was about.
import type { Lake } from "../../storage/lake/reader.ts";
import { DRAW, SAMPLED_SHARE } from "../../storage/lake/shortcuts.ts";
import { Corpus, distinctiveTerms, partOf } from "../keywords/distinctive-terms.ts";
import { readPosts, TERMS_COLUMNS, type TermsPost, type TermsRow, tally } from "../keywords/term-counts.ts";
import type { Selection } from "../selection.ts";
import type { Spike } from "./detect.ts";
import { HAS_MOOD } from "./read-series.ts";
import type { Series, Span } from "./series.ts";

const TERMS = 6;
/** About how many of a spike's posts are read, and as many around it. */
const SAMPLE = 600;
/** How many periods on each side are searched for those. */
const FARTHEST = 2000;
const SPIKES_A_QUERY = 25;

export interface Description {
  terms: string[];
  /** A typical post. */
  text: string | null;
  authors: number | null;
  /** The share of its posts that have its commonest text, or nearly. */
  sameText: number;
}

type SampledPost = TermsPost & { text: string };

/** Compares the stored column itself, so that DuckDB can pass over the files of other times. */
const between = (start: number, end: number): string =>
  `created_at >= make_timestamptz(${start}::BIGINT * 1000) AND created_at < make_timestamptz(${end}::BIGINT * 1000)`;

/** An SQL test for some posts, and the share of them to read. */
type Sample = Span & { test: string; rate: number };

/** The samples of a spike's posts and of those around it. */
function samplesOf(spike: Spike, series: Series): Sample[] {
  const {
    start,
    end,
    resolution,
    measures: [measure = "volume"],
  } = spike;
  // In a quiet time, the nearest periods have too few posts for any word to stand out from.
  let [reach, around] = [0, 0];
  for (let periods = 0; periods < series.scale.reach || (around < SAMPLE && periods < FARTHEST); periods++) {
    reach += resolution;
    around +=
      series.count((start - reach) / resolution, "volume") + series.count((end + reach) / resolution - 1, "volume");
  }
  const during = between(start, end);
  return [
    {
      start,
      end,
      test: measure === "volume" ? during : `${during} AND ${HAS_MOOD[measure]}`,
      rate: SAMPLE / spike.posts,
    },
    {
      start: start - reach,
      end: end + reach,
      test: `${between(start - reach, end + reach)} AND NOT (${during})`,
      rate: SAMPLE / Math.max(1, around),
    },
  ];
}

const isDrawn = ({ test, rate }: Sample): string => `(${test} AND ${DRAW} < ${rate})`;

const spanOf = (samples: readonly Sample[]): string =>
  between(Math.min(...samples.map(({ start }) => start)), Math.max(...samples.map(({ end }) => end)));

/** SQL for the posts of these samples. A thin one of many posts is within `sampled_topics`, which is far quicker to read. */
function drawnPosts(samples: readonly Sample[], where: string): string {
  const among = (some: readonly Sample[]): string =>
    `FROM revisions WHERE ${spanOf(some)} AND (${where}) AND (${some.map(isDrawn).join(" OR ")})`;
  const thick = samples.filter(({ rate }) => rate > SAMPLED_SHARE);
  const stored = `SELECT * REPLACE (sampled_topics AS topics) ${among(samples)} AND ${DRAW} < ${SAMPLED_SHARE}`;
  return thick.length > 0 ? `(${stored} UNION ALL ${among(thick)} AND ${DRAW} >= ${SAMPLED_SHARE})` : `(${stored})`;
}

/** Every post weighs the same here, since one text or account may be the very cause of the spike. */
const unweighted = (posts: SampledPost[]): Corpus<SampledPost> =>
  new Corpus(
    posts,
    posts.map(() => 1),
  );

function describe(during: SampledPost[], around: SampledPost[]): Omit<Description, "authors"> {
  const keywords = distinctiveTerms(unweighted(during), partOf(unweighted(around)), { limit: TERMS, anyVoice: true });
  const wordings = tally(during.map(({ wording }) => wording));
  const fit = during.map(() => 0);
  for (const { posts, score } of keywords) for (const at of posts) fit[at] = (fit[at] as number) + score;
  const [typical] = during
    .map((post, at) => ({ post, fit: fit[at] as number, uses: wordings.get(post.wording) as number }))
    .sort((a, b) => b.fit - a.fit || b.uses - a.uses || a.post.terms.length - b.post.terms.length);
  return {
    terms: keywords.map(({ text }) => text),
    text: typical?.post.text ?? null,
    sameText:
      Math.max(0, ...tally(during.filter(({ terms }) => terms.length > 0).map(({ wording }) => wording)).values()) /
      during.length,
  };
}

export async function describeSpikes(
  lake: Lake,
  { where, parameters }: Selection,
  spikes: readonly Spike[],
  allSeries: readonly Series[],
): Promise<Description[]> {
  const descriptions: Description[] = [];
  for (let first = 0; first < spikes.length; first += SPIKES_A_QUERY) {
    const some = spikes.slice(first, first + SPIKES_A_QUERY);
    const samples = some.flatMap((spike) =>
      samplesOf(spike, allSeries.find(({ scale }) => scale.length === spike.resolution) as Series),
    );
    const sampled = readPosts(
      await lake.rows<TermsRow & { text: string; membership: string }>(
        `SELECT ${TERMS_COLUMNS}, text[:1000] AS text, concat(${samples.map((sample) => `if(${isDrawn(sample)}, 'y', 'n')`)}) AS membership
        FROM ${drawnPosts(samples, where)} ORDER BY created_at, key`,
        parameters,
      ),
    );
    const during = some.map((_, at) => samples[2 * at]?.test);
    const [counted] = await lake.rows<{ authors: number[] }>(
      `SELECT [${during.map((test) => `count(DISTINCT lower(coalesce(author, author_id))) FILTER (${test})`)}] AS authors
      FROM revisions WHERE ${spanOf(samples)} AND (${where}) AND (${during.map((test) => `(${test})`).join(" OR ")})`,
      parameters,
    );
    const sample = (number: number): SampledPost[] => sampled.filter(({ membership }) => membership[number] === "y");
    for (const at of some.keys()) {
      descriptions.push({ ...describe(sample(2 * at), sample(2 * at + 1)), authors: counted?.authors[at] || null });
    }
  }
  return descriptions;
}
