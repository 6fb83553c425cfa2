// Times every question of `ask`, and `themes`, on an invented study: a month of posts, in a table with columns of its own.
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "csv-stringify/sync";
import { QUESTIONS } from "../../shared/reports/questions.ts";
import { MOODS } from "../../shared/reports/shares.ts";
import { seeded } from "../train/random.ts";
import type { Report } from "./answers.ts";
import { tweetInventor } from "./invent.ts";
import { CLI, type Measured, measure } from "./process.ts";

const START = Date.UTC(2020, 2, 1);
/** A tweet's id holds its time, counted from here. */
const TWITTER_EPOCH = 1288834974657;
const MONTH = 30 * 86_400_000;
const ROWS_AT_ONCE = 10_000;
const TRIES = 3;
/** A command that takes longer is timed once. */
const SLOW_SECONDS = 5;

/** The options that each question is timed with. One that is not here is timed with none. */
const VARIANTS: Readonly<Record<string, string[]>> = {
  timeline: ["", "--split brand"],
  term: ["love"],
  breakdown: ["--by brand", "--by hashtag", "--by author", "--by hashtag --rank negative"],
  agreement: ["--column label"],
  keywords: ["", "--words love", "--by brand"],
  posts: ["--rank likes", "--sample 100"],
};

/** One post in a hundred falls in a single hour, one in fifty is a copy, and one in a hundred has a label. */
export function writeStudy(path: string, records: number): void {
  const [nextTweet, random] = [tweetInventor(1), seeded(3)];
  const slogans = Array.from({ length: 200 }, () => nextTweet().text);
  const sometimes = (share: number): boolean => random.next() < share;
  const timeOf = (index: number): number =>
    Math.floor(START + (sometimes(0.01) ? MONTH / 2 + random.next() * 3_600_000 : (MONTH * index) / records));
  const row = (index: number, time = timeOf(index)): unknown[] => [
    String((BigInt(time - TWITTER_EPOCH) << 22n) + BigInt(index % 2 ** 22)),
    new Date(time).toISOString(),
    `user${Math.floor((random.next() ** 2 * records) / 3)}_example`,
    sometimes(0.02) ? `${random.pick(slogans)} @user${index}_example` : nextTweet().text,
    "en",
    Math.floor(1000 ** random.next()) - 1,
    random.pick(["Ireland", "Canada", "Leeds, England", "Austin, TX", "Sydney", "", ""]),
    `Brand ${Math.floor(8 ** random.next())}`,
    sometimes(0.01) ? random.pick(MOODS) : "",
  ];
  writeFileSync(path, "id,created_at,author,text,lang,likes,user_location,brand,label\n");
  for (let first = 0; first < records; first += ROWS_AT_ONCE) {
    const length = Math.min(ROWS_AT_ONCE, records - first);
    appendFileSync(path, stringify(Array.from({ length }, (_, at) => row(first + at))));
  }
}

async function median(args: string[]): Promise<Measured> {
  const runs = [await measure(CLI, ...args)];
  while (runs.length < TRIES && runs.every(({ seconds }) => seconds < SLOW_SECONDS))
    runs.push(await measure(CLI, ...args));
  return runs.sort((a, b) => a.seconds - b.seconds)[runs.length >> 1] as Measured;
}

export async function timeQuestions(folder: string, scratch: string, report: Report): Promise<void> {
  const commands = [
    ...Object.keys(QUESTIONS).flatMap((name) =>
      (VARIANTS[name] ?? [""]).map((options) => `ask ${name} ${options}`.trim()),
    ),
    "ask timeline --chart chart.svg",
    "ask timeline --chart chart.png",
    "report --by brand --out study.html",
    "themes",
  ];
  for (const command of commands) {
    const args = command.split(" ").map((word) => (word.includes(".") ? join(scratch, word) : word));
    const { seconds, cpuSeconds, peakMegabytes } = await median([...args, "--data", folder]);
    report(command, `${seconds.toFixed(2)} s, CPU ${cpuSeconds.toFixed(1)} s, peak ${Math.round(peakMegabytes)} MB`);
  }
}
