// Labels posts with a ready-made text classifier.
import { bestOf, type Classifier, withPlaceholders } from "../analysers/transformers/classifier.ts";
import { CLASS_THRESHOLD, type LabelDescription, type LabelRow } from "../model/labels.ts";
import type { Ports } from "../ports/index.ts";
import { readLake } from "../storage/lake/reader.ts";
import type { LabelRun } from "./labels/run.ts";

/** The value of a post that reaches the threshold in none of a multi-label model's classes. */
const NO_CLASS = "none";
/** Few, so that progress, saving and Ctrl-C are never far off with a slow model. */
const POSTS_AT_ONCE = 16;

const rounded = (score: number): number => Math.round(score * 10_000) / 10_000;

const isTrainedOnTweets = ({ shortName }: Classifier): boolean => /twitter|tweet/i.test(shortName);

/** Runs that agree in this give a post the same row, so one may go on from another. */
export const identityOf = (classifier: Classifier): object => ({
  revision: classifier.revision,
  placeholders: isTrainedOnTweets(classifier),
});

function rowOf(key: string, scores: number[], { labels, isMultiLabel }: Classifier): LabelRow {
  const best = bestOf(scores);
  const [value, score] = [labels[best] as string, rounded(scores[best] as number)];
  if (!isMultiLabel) return { key, value, score };
  const top = score >= CLASS_THRESHOLD ? { value, score } : { value: NO_CLASS, score: rounded(1 - score) };
  return { key, ...top, scores: scores.map(rounded) };
}

function methodOf(classifier: Classifier): string {
  const { shortName, revision, isMultiLabel } = classifier;
  return [
    `Given by the text classifier ${shortName}, revision ${revision.slice(0, 12)}, whose accuracy on these posts was not measured.`,
    isTrainedOnTweets(classifier) && 'Mentions were read as "@user" and links as "http".',
    isMultiLabel && `Each class was scored on its own, and counts from a score of ${CLASS_THRESHOLD}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** A post with no text gets no value. */
export async function classify(run: LabelRun, classifier: Classifier): Promise<LabelDescription> {
  const prepare = isTrainedOnTweets(classifier) ? withPlaceholders : (text: string): string => text;
  await run.label(
    async (posts) => {
      const rows: LabelRow[] = [];
      for (const { key, text } of posts)
        if (text?.trim()) rows.push(rowOf(key, await classifier.scoresOf(prepare(text)), classifier));
      return rows;
    },
    { size: POSTS_AT_ONCE },
  );
  return run.publish({
    method: methodOf(classifier),
    model: `${classifier.shortName}@${classifier.revision}`,
    classes: classifier.isMultiLabel ? classifier.labels : undefined,
  });
}

/** How many posts each class of a stored label has, largest first. A multi-label model's are named as fields. */
export async function countClasses(
  { blobs }: Ports,
  label: string,
  { labels, isMultiLabel }: Classifier,
): Promise<{ name: string; posts: number }[]> {
  const sql = isMultiLabel
    ? `SELECT name, count(*) FILTER (value = 'yes') AS posts FROM labels WHERE starts_with(name, $label || '.') GROUP BY 1`
    : "SELECT value AS name, count(*) AS posts FROM labels WHERE name = $label GROUP BY 1";
  const counts = await readLake(blobs, (lake) =>
    lake.rows<{ name: string; posts: number }>(`${sql} ORDER BY 2 DESC, 1`, { label }),
  );
  const unused = isMultiLabel ? [] : labels.filter((each) => !counts.some(({ name }) => name === each));
  return [...counts, ...unused.map((name) => ({ name, posts: 0 }))];
}
