// `learn`: labels every selected post from the codes that the user gave to some.
import { setImmediate } from "node:timers/promises";
import { type Classifier, trainClassifier } from "../../analysers/learning/classifier.ts";
import { type Document, MOST_CHARACTERS } from "../../analysers/learning/features.ts";
import type { Encoder } from "../../analysers/transformers/encoder.ts";
import type { LabelRow } from "../../model/labels.ts";
import { parseMeanings } from "../../reports/coding.ts";
import { copyGroupsOf } from "../../reports/copies/copy-groups.ts";
import { isChosenSql } from "../../reports/learning/chosen-posts.ts";
import type { CodedDetail, LearntDetails } from "../../reports/learning/learnt-label.ts";
import { figure, methodNote } from "../../reports/notes.ts";
import { cellOf, findOwnColumn } from "../../reports/own-columns.ts";
import { confusionOf } from "../../reports/statistics/confusion.ts";
import type { Lake } from "../../storage/lake/reader.ts";
import { literal } from "../../storage/lake/sql.ts";
import { slices } from "../../util/iterables.ts";
import { plural, sum } from "../../util/numbers.ts";
import type { LabelRun } from "../labels/run.ts";
import type { MoreColumns, SelectedPost } from "../labels/selection.ts";
import { type Codes, readCodes, refuseFreeText } from "./codes.ts";
import { type Evaluation, evaluate } from "./evaluation.ts";

/** These bound the memory. Each holds for the coded posts that are learnt from, and for the others that give the vocabulary. */
const MOST_SAMPLED = { posts: 20_000, characters: 3_000_000 };
const MOST_DIFFERENT_CELLS = 20_000;
const EMBEDDED_AT_ONCE = 100;

export interface CodeColumns {
  /** The column's name as the table spells it. */
  heading: string;
  cell: string | null;
  isChosen: boolean;
}

type Post = SelectedPost & CodeColumns;

export interface LearnRequest {
  /** As typed after `--column` and `--labels`. */
  column: string;
  labels?: string;
  encoder?: Encoder;
}

export interface Learning extends Evaluation {
  name: string;
  column: string;
  /** The posts that have the label; the coded ones among them; and of those, the ones that `export --unsure` gave. */
  posts: number;
  coded: number;
  chosen: number;
  folds: number;
}

/** What the run must read of each post. */
export async function codeColumns(lake: Lake, typed: string): Promise<MoreColumns> {
  const column = await findOwnColumn(lake, typed);
  return { heading: literal(column.name), cell: cellOf(column), isChosen: await isChosenSql(lake, column) };
}

async function findCodes(run: LabelRun<Post>, { column, labels }: LearnRequest): Promise<Codes> {
  const cells = new Map<string, number>();
  function count(batch: Post[]): void {
    for (const { cell } of batch) cells.set(cell as string, (cells.get(cell as string) ?? 0) + 1);
    if (cells.size > MOST_DIFFERENT_CELLS)
      refuseFreeText(column, `it has over ${figure(MOST_DIFFERENT_CELLS)} different values`);
  }
  await run.read(count, { where: "cell IS NOT NULL", step: "Reading the codes" });
  return readCodes(column, cells, labels === undefined ? undefined : parseMeanings(labels, "labels"));
}

/** The first posts that are `wanted`, which are a random sample of them. */
async function sampleOf(
  run: LabelRun<Post>,
  wanted: (post: Post) => boolean,
  among: { where: string } | { limit: number },
): Promise<Post[]> {
  const posts: Post[] = [];
  let characters = 0;
  await run.read((batch) => {
    for (const post of batch.filter(wanted)) {
      if (posts.length >= MOST_SAMPLED.posts || characters >= MOST_SAMPLED.characters) return;
      // A slice would keep the whole of a long text in memory.
      const text = structuredClone(post.text.slice(0, MOST_CHARACTERS));
      posts.push({ ...post, text });
      characters += text.length;
    }
  }, among);
  return posts;
}

async function documentsOf(posts: readonly Post[], encoder: Encoder | undefined): Promise<Document[]> {
  const texts = posts.map(({ text }) => text.slice(0, MOST_CHARACTERS));
  const embeddings = await encoder?.embed(texts.map((text) => text.replace(/https?:\/\/\S+/g, "")));
  return texts.map((text, at) => ({ text, embedding: embeddings?.[at] }));
}

async function train(run: LabelRun<Post>, coded: readonly Post[], codes: Codes, encoder: Encoder | undefined) {
  const isUncoded = ({ cell }: Post): boolean => !codes.classOfCell.has(cell ?? "");
  const uncoded = await sampleOf(run, isUncoded, { limit: MOST_SAMPLED.posts });
  const documents: Document[] = [];
  for (const batch of slices(coded, EMBEDDED_AT_ONCE)) {
    run.progress("Reading the coded posts", documents.length, coded.length);
    documents.push(...(await documentsOf(batch, encoder)));
  }
  const copyGroups = copyGroupsOf(coded.map(({ text }) => text));
  return trainClassifier(
    documents.map((document, at) => ({
      ...document,
      code: codes.classOfCell.get(coded[at]?.cell ?? "") as number,
      copyGroup: copyGroups[at] as number,
    })),
    uncoded.map(({ text }) => text),
    codes.classes.length,
    async (done, total) => {
      // Lets Ctrl-C in.
      await setImmediate();
      run.progress("Learning and cross-validating", done, total);
    },
  );
}

/** A coded post keeps its code, with what the model made of it as its detail. */
function labeller(coded: readonly Post[], { classes, classOfCell }: Codes, classifier: Classifier, encoder?: Encoder) {
  const placeOf = new Map(coded.map(({ key }, at) => [key, at]));
  const nameOf = (code: number | undefined): string => classes[code as number] as string;
  function codedRow({ key, cell, isChosen }: Post, heldOut: string | undefined, asIfUncoded: string): LabelRow {
    const detail: CodedDetail = { heldOut, asIfUncoded, isChosen };
    return { key, value: nameOf(classOfCell.get(cell ?? "")), score: 1, detail };
  }
  return async (batch: readonly Post[]): Promise<LabelRow[]> => {
    const rows = batch.flatMap((post) => {
      const at = placeOf.get(post.key);
      return at === undefined ? [] : codedRow(post, nameOf(classifier.heldOut[at]), nameOf(classifier.asIfUncoded[at]));
    });
    const others = batch.filter(({ key }) => !placeOf.has(key));
    for (const [at, document] of (await documentsOf(others, encoder)).entries()) {
      const post = others[at] as Post;
      const { code, probability } = classifier.predict(document);
      if (classOfCell.has(post.cell ?? "")) rows.push(codedRow(post, undefined, nameOf(code)));
      else rows.push({ key: post.key, value: nameOf(code), score: Math.round(1e4 * probability) / 1e4 });
    }
    return rows;
  };
}

function methodOf({ column, coded, chosen, folds, classes, isWeak }: Learning, encoder?: Encoder): string {
  const vectors = encoder ? `, and the sentence vectors of ${encoder.name}` : "";
  const ofChosen =
    chosen > 0 ? `, of which ${figure(chosen)} were picked for being hard and are left out of its figures` : "";
  return (
    `It was learnt from ${plural(coded, "post")} coded in the column "${column}" (${classes.length} classes)${ofChosen}, ` +
    `by logistic regression on TF-IDF of words, word pairs and letter pieces${vectors}. ` +
    `It was checked by ${folds}-fold cross-validation, with copies kept in one fold` +
    `${isWeak ? ", and found too weak to use uncorrected" : ""}.`
  );
}

export async function learn(run: LabelRun<Post>, request: LearnRequest): Promise<Learning> {
  const { encoder, labels } = request;
  const codes = await findCodes(run, request);
  const isCoded = ({ cell }: Post): boolean => codes.classOfCell.has(cell ?? "");
  const coded = await sampleOf(run, isCoded, { where: "cell IS NOT NULL" });
  const classifier = await train(run, coded, codes, encoder);

  // The chosen posts are the hardest, so the figures would fall as the model got better.
  const chosen = coded.filter(({ isChosen }) => isChosen).length;
  const checked = [...coded.keys()].filter((at) => !coded[at]?.isChosen || chosen === coded.length);
  const matrix = confusionOf(
    checked.map((at) => codes.classOfCell.get(coded[at]?.cell ?? "") as number),
    checked.map((at) => classifier.heldOut[at] as number),
    codes.classes.length,
  );
  const learning: Learning = {
    name: run.name,
    column: coded[0]?.heading as string,
    posts: run.count,
    coded: sum(codes.sizes),
    chosen,
    folds: classifier.folds,
    ...evaluate(matrix, codes),
  };
  if (chosen > 0 && chosen < coded.length) {
    const text = `${plural(chosen, "coded post was", "coded posts were")} picked for being hard. They are learnt from, but the figures and corrected shares rest on the other ${figure(checked.length)}.`;
    learning.notes.push(methodNote(text));
  }
  if (coded.length < learning.coded)
    learning.notes.push(methodNote(`It learnt from a random ${figure(coded.length)} of the coded posts.`));

  await run.label(labeller(coded, codes, classifier, encoder), encoder && { size: EMBEDDED_AT_ONCE });
  const { column, isWeak, f1, accuracy, kappa } = learning;
  await run.publish<LearntDetails>({
    method: methodOf({ ...learning, coded: coded.length }, encoder),
    settings: { column, ...(labels !== undefined && { labels }) },
    model: encoder && `${encoder.name}@${encoder.revision}`,
    figures: { f1, accuracy, kappa },
    details: { column, isWeak },
  });
  return learning;
}
