import type { Mood } from "../../model/post.ts";
import { InputError } from "../../util/errors.ts";
import { sum } from "../../util/numbers.ts";
import { bestOf, type Classifier, loadClassifier, withPlaceholders } from "./classifier.ts";
import { modelEvents } from "./events.ts";

export interface MoodModel extends Pick<Classifier, "shortName" | "revision"> {
  moodOf(text: string): Promise<Mood>;
}

const MOODS = ["negative", "neutral", "positive"] as const;
const SPELLINGS = [/^(neg($|ati)|-1$)/, /^(neu($|tr)|0$)/, /^(po[sz]($|[iy]t)|\+?1$)/];

const PRAISE = ["I love this, it is wonderful! 😍", "What a great day, thank you so much! 😊"];
const COMPLAINTS = ["I hate this, it is terrible! 😡", "What an awful day, I am so angry! 😠"];

const HOW_TO_NAME = 'in its config.json, "id2label" must name them negative, neutral and positive, in any order';

/** Unnamed classes are taken in the usual order, unless plain praise and complaint show that they are in another. */
async function checkUnnamedClasses({ name, labels, scoresOf }: Classifier): Promise<void> {
  async function classOfAll(texts: readonly string[]): Promise<number | undefined> {
    const [first, second] = await Promise.all(texts.map(async (text) => bestOf(await scoresOf(text))));
    return first === second ? first : undefined;
  }
  const [praise, complaint] = [await classOfAll(PRAISE), await classOfAll(COMPLAINTS)];
  if (praise === undefined || complaint === undefined || praise === complaint) return;
  if (MOODS[praise] === "positive" && MOODS[complaint] === "negative") return;
  throw new InputError(
    `${name} does not name its classes, and they are not in the usual order: it calls praise ${labels[praise]} and complaints ${labels[complaint]}. If they are moods, then ${HOW_TO_NAME}.`,
  );
}

/** The places of negative, neutral and positive among a model's scores. */
async function orderOf(classifier: Classifier): Promise<number[]> {
  const { name, labels } = classifier;
  const plain = labels.map((label) => label.normalize("NFD").replace(/\p{M}/gu, "").trim().toLowerCase());
  if (/^(label_)?0,(label_)?1,(label_)?2$/.test(plain.join())) {
    await checkUnnamedClasses(classifier);
    return [0, 1, 2];
  }
  const order = SPELLINGS.map((spelling) => plain.findIndex((label) => spelling.test(label)));
  if (labels.length === MOODS.length && !order.includes(-1)) return order;
  const shown = labels.length > 8 ? [...labels.slice(0, 8), "…"] : labels;
  throw new InputError(
    `${name} cannot give mood: its classes are ${shown.join(", ")}. A mood model has three, and ${HOW_TO_NAME}. The classify command stores any model's classes as a label.`,
  );
}

async function load(given: string): Promise<MoodModel> {
  const classifier = await loadClassifier(given, { onProgress: (download) => modelEvents.emit("download", download) });
  const { shortName, revision, scoresOf } = classifier;
  const order = await orderOf(classifier);
  async function moodOf(text: string): Promise<Mood> {
    if (text.trim() === "") return { sentiment: "neutral", sentiment_score: 0, scored_by: shortName };
    const scores = await scoresOf(withPlaceholders(text));
    const [negative = 0, neutral = 0, positive = 0] = order.map((at) => (scores[at] as number) / sum(scores));
    const leaning = positive > negative ? "positive" : "negative";
    return {
      sentiment: neutral >= Math.max(negative, positive) ? "neutral" : leaning,
      sentiment_score: Math.round((positive - negative) * 1000) / 1000 + 0,
      scored_by: shortName,
    };
  }
  return { shortName, revision, moodOf };
}

const loaded = new Map<string, Promise<MoodModel>>();

/** Loads a model once for the process. One that failed is tried again when it is next asked for. */
export function loadMoodModel(given: string): Promise<MoodModel> {
  let model = loaded.get(given);
  if (!model) {
    model = load(given);
    loaded.set(given, model);
    model.catch(() => loaded.delete(given));
  }
  return model;
}
