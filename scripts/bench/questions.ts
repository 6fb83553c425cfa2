// Times every question of `ask`, and `themes`, on the invented study.
import { join } from "node:path";
import { QUESTIONS } from "../../shared/reports/questions.ts";
import type { Report } from "./answers.ts";
import { CLI, type Measured, measure } from "./process.ts";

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
