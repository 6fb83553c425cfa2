// How often the interval of a learnt label's corrected share holds the truth, with real texts and the real classifier.
import { type Classifier, trainClassifier } from "../../shared/analysers/learning/classifier.ts";
import { copyGroupsOf } from "../../shared/reports/copies/copy-groups.ts";
import { correctGroup, type Tally } from "../../shared/reports/learning/corrected-shares.ts";
import type { Share } from "../../shared/reports/statistics/clustered-share.ts";
import { sum } from "../../shared/util/numbers.ts";
import { readRows } from "../labelled-data.ts";
import { seeded } from "../train/random.ts";
import { percent, type Report, shareOf } from "./measure.ts";

const RUNS = 40;
const POSTS = 1000;
const CODED = 200;
const CHOSEN = 100;
const REPOSTS = 300;
const CLASSES = ["negative", "neutral", "positive"];

interface Post {
  text: string;
  code: number;
  group: number;
}

function train(coded: readonly Post[], others: readonly Post[]): Promise<Classifier> {
  const copyGroups = copyGroupsOf(coded.map(({ text }) => text));
  const documents = coded.map((post, at) => ({ ...post, copyGroup: copyGroups[at] as number }));
  return trainClassifier(
    documents,
    others.map(({ text }) => text),
    CLASSES.length,
  );
}

/** For each class, in all the posts and in each group. The first `CODED` posts are random, and any more coded ones chosen. */
function trialsOf(posts: readonly Post[], { asIfUncoded, predict }: Classifier) {
  const tallies = posts.map((post, at): Tally & Post => {
    const [isCoded, prediction] = [at < asIfUncoded.length, String(asIfUncoded[at] ?? predict(post).code)];
    const value = isCoded ? String(post.code) : prediction;
    return { ...post, value, asIfUncoded: prediction, isCoded, isChosen: isCoded && at >= CODED, posts: 1 };
  });
  return [undefined, 0, 1].flatMap((group) => {
    const members = tallies.filter((post) => group === undefined || post.group === group);
    const { correctedShareOf } = correctGroup(members);
    return CLASSES.map((_, code) => ({
      ...(correctedShareOf(String(code)) as Share),
      truth: shareOf(members, (post) => post.code === code),
      uncorrected: shareOf(members, ({ value }) => value === String(code)),
    }));
  });
}

export async function measure(folder: string): Promise<Report[]> {
  const random = seeded(1);
  const all = readRows<{ text: string; label: string; set: string }>(folder, "languages/mood-train.jsonl.gz")
    .filter(({ set }) => set === "goemotions")
    .map(({ text, label }): Post => {
      const group = Number(random.next() < (label === "negative" ? 0.8 : 0.35));
      return { text, code: CLASSES.indexOf(label), group };
    });
  const cases = { plain: [], chosen: [], reposts: [] } as Record<
    "plain" | "chosen" | "reposts",
    ReturnType<typeof trialsOf>
  >;
  for (let run = 0; run < RUNS; run++) {
    const posts = Array.from({ length: POSTS }, () => random.pick(all));
    const first = await train(posts.slice(0, CODED), posts.slice(CODED));
    cases.plain.push(...trialsOf(posts, first));

    const rest = posts.slice(CODED).map((post) => ({ ...post, probability: first.predict(post).probability }));
    const next = [...posts.slice(0, CODED), ...rest.sort((a, b) => a.probability - b.probability)];
    cases.chosen.push(...trialsOf(next, await train(next.slice(0, CODED + CHOSEN), next.slice(CODED + CHOSEN))));

    const viral = random.shuffled(posts.map((post, at) => (at < REPOSTS ? (posts[at % 3] as Post) : post)));
    cases.reposts.push(...trialsOf(viral, await train(viral.slice(0, CODED), viral.slice(CODED))));
  }
  const names = {
    plain: "Coded at random",
    chosen: `And ${CHOSEN} least sure`,
    reposts: `${REPOSTS} are reposts of 3`,
  };
  const rows = Object.entries(cases).map(([name, trials]) => {
    const mean = (of: (trial: (typeof trials)[number]) => number): string =>
      percent(sum(trials.map(of)) / trials.length);
    return [
      names[name as keyof typeof names],
      mean(({ low, high, truth }) => Number(low <= truth && truth <= high)),
      mean(({ low, high }) => high - low),
      mean(({ share, truth }) => Math.abs(share - truth)),
      mean(({ uncorrected, truth }) => Math.abs(uncorrected - truth)),
    ];
  });
  return [
    {
      title: `Shares of a learnt label: ${RUNS} draws of ${POSTS} comments, ${CODED} of them coded`,
      head: ["", "Interval holds the truth", "Its width", "Error", "Error uncorrected"],
      rows,
    },
  ];
}
