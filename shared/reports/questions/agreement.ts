import { OWN_PREFIX } from "../../model/columns.ts";
import type { Lake } from "../../storage/lake/reader.ts";
import type { Row } from "../../storage/lake/values.ts";
import { UsageError } from "../../util/errors.ts";
import { asMoods, labelsOf, type Meanings, moodsOf, parseMeanings, plainLabel } from "../coding.ts";
import { conditionFor } from "../conditions.ts";
import { type Field, findField } from "../fields.ts";
import type { FilterText } from "../filter.ts";
import { isLabelField } from "../label-fields.ts";
import { isChosenSql } from "../learning/chosen-posts.ts";
import { dependsOnCodes } from "../learning/corrected-shares.ts";
import { learntLabelOf } from "../learning/learnt-label.ts";
import { figure, methodNote, moreRowsNote, type Note } from "../notes.ts";
import { columnNamed, findOwnColumn, ownColumns } from "../own-columns.ts";
import type { Selection } from "../selection.ts";
import { MOODS, percent } from "../shares.ts";
import { accuracyOf, type Confusion, correctedShares, kappaOf, labelScores, macroF1 } from "../statistics/confusion.ts";
import { nameColumn } from "./measures.ts";
import { type AnswerColumn, defineQuestion } from "./question.ts";

const MOST_LABELS = 100;
const MOST_PAIRS = 20_000;
/** A filter has at most 50 conditions. */
const MOST_EXCLUDED = 40;
/** With fewer posts than this, a label's recall has an interval of some 40 points. */
const FEW_POSTS = 20;

/** How many posts have this cell in the user's column, and that in the other field. "" is an empty one. */
interface Pair {
  truth: string;
  prediction: string;
  posts: number;
}

/** The label of each cell: "" if it is blank, and none if it could not be understood. */
type Reading = ReadonlyMap<string, string>;

const postsIn = (pairs: readonly Pair[]): number => pairs.reduce((sum, { posts }) => sum + posts, 0);
const labelsIn = (reading: Reading): string[] => [...new Set(reading.values())].filter(Boolean);

function refuseTooMany(column: Field, against: Field): never {
  throw new UsageError(
    `${column.name} and ${against.name} have over ${MOST_LABELS} different values between them, so they are not both labels.`,
  );
}

/** The user's own column of that name, or else a stored label. */
export async function findCoding(lake: Lake, typed: string): Promise<Field> {
  if (isLabelField(lake, typed) && !columnNamed(await ownColumns(lake), typed)) return findField(lake, typed);
  return findField(lake, OWN_PREFIX + (await findOwnColumn(lake, typed)).name);
}

async function countPairs(
  lake: Lake,
  { where, parameters }: Selection,
  column: Field,
  against: Field,
): Promise<Pair[]> {
  if (against.isList) throw new UsageError(`A post can have several of ${against.name}, so it is not a label.`);
  if (against.name === column.name) throw new UsageError(`${column.name} cannot be compared with itself.`);
  const pairs = await lake.rows<Pair>(
    `SELECT coalesce(${column.value}, '') AS truth, coalesce(${against.value}, '') AS prediction, count(*) AS posts
    FROM revisions WHERE ${where} GROUP BY ALL ORDER BY 3 DESC, 1, 2 LIMIT ${MOST_PAIRS + 1}`,
    parameters,
  );
  return pairs.length > MOST_PAIRS ? refuseTooMany(column, against) : pairs;
}

/**
 * The pairs that judge the other field, and those that correct its shares. They differ only for a learnt label, which
 * gives a coded post its own code, and so is replaced by what the model made of that post without knowing the code.
 */
async function countFairPairs(lake: Lake, selection: Selection, column: Field, against: Field) {
  const own = column.label ? undefined : await findOwnColumn(lake, column.name);
  const isChosen = own ? await isChosenSql(lake, own) : "false";
  const sample = { ...column, value: `if(${isChosen}, NULL, ${column.value})` };
  function count(part: "heldOut" | "asIfUncoded"): Promise<Pair[]> {
    const predictionsOf = (field: Field): Field => ({ ...field, value: learntLabelOf(field)?.[part] ?? field.value });
    return countPairs(lake, selection, predictionsOf(sample), predictionsOf(against));
  }
  const learnt = learntLabelOf(against) ?? learntLabelOf(column);
  const pairs = await count("asIfUncoded");
  const chosenPosts = `SELECT count(*) AS chosen FROM revisions WHERE ${selection.where} AND ${isChosen}`;
  const [{ chosen = 0 } = {}] = await lake.rows<{ chosen?: number }>(chosenPosts, selection.parameters);
  const notes: Note[] = [];
  if (learnt) {
    const text = `Where a post was learnt from, ${learnt.name} stands for its cross-validated prediction, not for its own code.`;
    notes.push(methodNote(text));
  }
  if (learnt && (await dependsOnCodes(lake, learnt, selection.where))) {
    const text = `The posts were selected by ${learnt.name} or ${learnt.column}, so the coded ones are no fair sample of them.`;
    notes.push({ kind: "caution", text });
  }
  if (chosen > 0) {
    const text = `Taken as unlabelled, since they were picked for being hard and are no random sample: ${figure(chosen)} coded posts.`;
    notes.push({ kind: "left-out", text, values: { field: column.name, chosen } });
  }
  const isPlain = chosen === 0 && !learntLabelOf(column);
  return { pairs, heldOutPairs: learnt ? await count("heldOut") : pairs, isPlain, notes };
}

/** What the codes were said to mean when a label was learnt from them. */
function meaningsLearntWith({ label }: Field): Meanings | undefined {
  const typed = label?.settings?.labels;
  return typeof typed === "string" ? parseMeanings(typed, "labels") : undefined;
}

/** Both sides are read as moods if the other field is the mood, or if that is what both hold. */
function readLabels(pairs: readonly Pair[], column: Field, against: Field, meanings: Meanings | undefined) {
  const isMood = against.name === "sentiment";
  const cells = (side: "truth" | "prediction"): string[] => [...new Set(pairs.map((pair) => pair[side]))];
  const truths = labelsOf(cells("truth"), meanings);
  const predictions = labelsOf(cells("prediction"), isMood ? undefined : meanings);
  const holdsMoods = (labels: string[]): boolean => moodsOf(labels).moods.size === labels.length;
  const hasWords = [...labelsIn(truths), ...labelsIn(predictions)].some((label) => /\p{L}/u.test(label));
  if (isMood || (hasWords && holdsMoods(labelsIn(truths)) && holdsMoods(labelsIn(predictions)))) {
    const readings = { truths: asMoods(column.name, truths), predictions: asMoods(against.name, predictions) };
    const used = [...readings.truths.values(), ...readings.predictions.values()];
    return { ...readings, labels: MOODS.filter((mood) => used.includes(mood)) };
  }
  const labels = [...new Set([...labelsIn(truths), ...labelsIn(predictions)])];
  if (labels.length > MOST_LABELS) refuseTooMany(column, against);
  return { truths, predictions, labels: labels.sort(new Intl.Collator("en", { numeric: true }).compare) };
}

function noteAgreement(matrix: Confusion, other: string): Note {
  const posts = labelScores(matrix).reduce((sum, score) => sum + score.posts, 0);
  const [accuracy, kappa, f1] = [accuracyOf(matrix), kappaOf(matrix), macroF1(matrix)];
  // The formula gives no width when either side has one label, or when they never differ.
  const interval =
    kappa && kappa.high - kappa.low > 1e-6 ? ` (95% interval ${kappa.low.toFixed(2)} to ${kappa.high.toFixed(2)})` : "";
  const ofKappa = kappa
    ? `Cohen's kappa is ${kappa.kappa.toFixed(2)}${interval}, and macro F1 is ${f1.toFixed(2)}.`
    : "Kappa needs more than one label.";
  return {
    kind: "finding",
    text: `Your labels and ${other} agree on ${percent(accuracy)} of ${figure(posts)} labelled posts. ${ofKappa}`,
    values: { posts, accuracy, f1, ...(kappa && { kappa: kappa.kappa, kappa_low: kappa.low, kappa_high: kappa.high }) },
  };
}

function noteSmallSamples(matrix: Confusion, labels: readonly string[], column: Field): Note[] {
  const sizes = labelScores(matrix).map(({ posts }) => posts);
  const unused = labels.filter((_, at) => sizes[at] === 0);
  const few = labels.filter((_, at) => sizes[at] && sizes[at] < FEW_POSTS);
  return [
    unused.length > 0 &&
      `No post is ${unused.join(" or ")} in ${column.name}, so every such prediction counts as wrong.`,
    few.length > 0 && `Under ${FEW_POSTS} posts are labelled ${few.join(" or ")}, so those rows are rough.`,
  ].flatMap((text) => (text ? { kind: "caution", text } : []));
}

function notesOnReading(pairs: readonly Pair[], truths: Reading, predictions: Reading, column: Field, lacking: string) {
  const notes: Note[] = [];
  const numbers = new Map([...truths].map(([cell, label]) => [plainLabel(cell), label]));
  const read = [...numbers].filter(([cell, label]) => /^-?\d+$/.test(cell) && label && label !== cell);
  const meanings = read.sort(([a], [b]) => Number(a) - Number(b)).map(([cell, label]) => `${cell} as ${label}`);
  if (meanings.length > 0) notes.push(methodNote(`In ${column.name}, numbers are read so: ${meanings.join(", ")}.`));
  const unread = pairs.filter(({ truth }) => !truths.has(truth));
  if (unread.length > 0) {
    const examples = [...new Set(unread.map(({ truth }) => `"${truth.slice(0, 40)}"`))].slice(0, 5).join(", ");
    notes.push({
      kind: "left-out",
      text: `Taken as unlabelled, since their label is no mood: ${figure(postsIn(unread))} ${postsIn(unread) === 1 ? "post" : "posts"}, with ${examples}.`,
      values: { field: column.name, missing: postsIn(unread) },
      remedy: { option: "labels", effect: "says what a label means" },
    });
  }
  const [missing, posts] = [postsIn(pairs.filter(({ prediction }) => !predictions.get(prediction))), postsIn(pairs)];
  const text = `Left out for having no ${lacking}: ${figure(missing)} of ${figure(posts)} posts.`;
  if (missing > 0) notes.push({ kind: "left-out", text, values: { lacking, missing, posts } });
  return notes;
}

/** Conditions cannot say "or", so a label with several spellings is selected by ruling out every other cell. */
function conditionsFor(field: Field, reading: Reading, cells: readonly string[], wanted: (label: string) => boolean) {
  const spellings = (isWanted: boolean): string[] => [
    ...new Set(cells.filter((cell) => wanted(reading.get(cell) ?? "") === isWanted).map((cell) => cell.toLowerCase())),
  ];
  const [only, second] = spellings(true);
  if (only && !second) return [conditionFor(field.name, only)];
  return spellings(false).map((cell) => conditionFor(field.name, cell, "!="));
}

const scoreColumn = (key: string, title: string): AnswerColumn => ({ key, title, type: "score" });

export const agreement = defineQuestion({
  label: "Agreement",
  summary: "the mood, or another label, against your own labels",
  title: "Can the labels be trusted?",
  ownWords: false,
  limit: Infinity,
  options: {
    column: {
      label: "Your column",
      help: "the column that has your labels, blank where a post has none",
      placeholder: "name",
      example: "label",
      required: "Name the column of your table that has your own labels.",
      parse: (text) => text,
    },
    against: {
      label: "Compared with",
      help: "the field or column to check",
      placeholder: "field",
      example: "sentiment",
      default: "sentiment",
      parse: (text) => text,
    },
    labels: {
      label: "Meanings",
      help: "what your labels mean, such as 0=negative,1=positive",
      placeholder: "pairs",
      example: "0=negative,1=positive",
      parse: parseMeanings,
    },
  },
  async answer(lake, { filter, selection, limit, ...asked }) {
    const column = await findCoding(lake, asked.column);
    const against = await findField(lake, asked.against, filter.tz);
    const other = against.name === "sentiment" ? "Tattletale's mood" : against.name;
    const { pairs, heldOutPairs, isPlain, ...fair } = await countFairPairs(lake, selection, column, against);
    const meanings = asked.labels ?? meaningsLearntWith(against);
    const { truths, predictions, labels } = readLabels([...pairs, ...heldOutPairs], column, against, meanings);

    const indexOf = (reading: Reading, cell: string): number => (labels as string[]).indexOf(reading.get(cell) ?? "");
    function tally(some: readonly Pair[]): { matrix: number[][]; predicted: number[] } {
      const matrix = labels.map(() => labels.map(() => 0));
      const predicted = labels.map(() => 0);
      for (const { truth, prediction, posts } of some) {
        const [row, at] = [matrix[indexOf(truths, truth)], indexOf(predictions, prediction)];
        if (at >= 0) predicted[at] = (predicted[at] ?? 0) + posts;
        if (at >= 0 && row) row[at] = (row[at] ?? 0) + posts;
      }
      return { matrix, predicted };
    }
    const [{ matrix }, { matrix: sampled, predicted }] = [tally(heldOutPairs), tally(pairs)];
    const scores = labelScores(matrix);
    const labelled = scores.reduce((sum, { posts }) => sum + posts, 0);
    const all = predicted.reduce((sum, posts) => sum + posts, 0);
    const notes = [...fair.notes, ...notesOnReading(pairs, truths, predictions, column, against.name)];
    if (labelled === 0) {
      const text = `No selected post has both a label in ${column.name} and a value in ${against.name}.`;
      return { columns: [], rows: [], behind: [], notes: [{ kind: "left-out", text }, ...notes], chart: null };
    }

    const corrected = correctedShares(sampled, predicted);
    const keyOf = (label: string): string => `as_${label}`;
    const rows = labels.slice(0, limit).map(
      (label, at): Row => ({
        label,
        ...scores[at],
        ...Object.fromEntries(labels.map((each, place) => [keyOf(each), matrix[at]?.[place] ?? 0])),
        predicted_share: (predicted[at] ?? 0) / all,
        corrected_share: corrected[at]?.share ?? null,
        corrected_low: corrected[at]?.low ?? null,
        corrected_high: corrected[at]?.high ?? null,
        kappa: kappaOf(matrix)?.kappa ?? null,
      }),
    );
    const cells = (side: "truth" | "prediction"): string[] => pairs.map((pair) => pair[side]);
    const withPrediction = conditionsFor(against, predictions, cells("prediction"), Boolean);
    const behind: FilterText[] = rows.map(({ label }) => ({
      where: [...conditionsFor(column, truths, cells("truth"), (each) => each === label), ...withPrediction],
    }));
    const interval = { low: "corrected_low", high: "corrected_high" };
    return {
      title: `How well does ${other} agree with your labels in "${column.name}"?`,
      columns: [
        { ...nameColumn("label"), title: "Your label" },
        { key: "posts", title: "Posts", type: "count" },
        ...labels.map((label): AnswerColumn => ({ key: keyOf(label), title: `As ${label}`, type: "count" })),
        scoreColumn("precision", "Precision"),
        scoreColumn("recall", "Recall"),
        scoreColumn("f1", "F1"),
        { key: "predicted_share", title: "Uncorrected", type: "share" },
        { key: "corrected_share", title: "Corrected", type: "share", ...(labelled < all && { interval }) },
      ],
      rows,
      behind: isPlain && behind.every(({ where = [] }) => where.length <= MOST_EXCLUDED) ? behind : [],
      notes: [
        noteAgreement(matrix, other),
        ...noteSmallSamples(matrix, labels, column),
        ...notes,
        methodNote(`A row has the posts with your label, and "As" says what ${other} made of them.`),
        methodNote(
          `Uncorrected is the share of all ${figure(all)} posts by ${other}. ` +
            (labelled < all
              ? "Corrected is the share by your labels, estimated from the labelled posts, with its 95% interval. It holds only if they were drawn at random."
              : "All of them are labelled, so Corrected is simply the share by your labels."),
        ),
        ...(labels.length > limit ? [moreRowsNote("first", limit)] : []),
      ],
      chart: {
        type: "bars",
        category: "label",
        values: ["corrected_share", "predicted_share"],
        axis: "Share of posts",
        ...(labelled < all && { interval }),
      },
    };
  },
});
