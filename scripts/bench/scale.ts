// Loads millions of posts, to see whether memory levels off. They are short records, so that the input fits on a disk.
import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DAY } from "../../shared/util/durations.ts";
import { CITIES } from "../sample/places.ts";
import { seeded } from "../train/random.ts";
import type { Report } from "./answers.ts";
import { twitterTime } from "./input.ts";
import { tweetInventor } from "./invent.ts";
import { CLI, measure } from "./process.ts";

const START = Date.UTC(2020, 2, 1);
const MONTH = 30 * DAY;
const MODELS = 50_000;
const LINES_AT_ONCE = 10_000;
const STRETCHES = 10;

/** English tweets over a month. Each joins the halves of two invented texts, and one in four has a word of its own. */
function writeTweets(path: string, records: number): void {
  const [nextTweet, random] = [tweetInventor(1), seeded(5)];
  const halves = Array.from({ length: MODELS }, () => {
    const words = String(nextTweet().text).split(" ");
    return [words.slice(0, words.length >> 1).join(" "), words.slice(words.length >> 1).join(" ")];
  });
  function line(index: number): string {
    const [author, city] = [Math.floor((random.next() ** 2 * records) / 3), random.pick(CITIES)];
    const rare = index % 4 === 0 ? ` q${index.toString(36)}` : "";
    return `${JSON.stringify({
      created_at: twitterTime(START + (MONTH * index) / records),
      id_str: String(1235000000000000000n + BigInt(index) * 41943n),
      text: `${random.pick(halves)[0]}${rare} ${random.pick(halves)[1]}`,
      user: {
        id_str: String(1e8 + author),
        screen_name: `user${author}_example`,
        location: `${city.name}, ${city.within}`,
      },
      lang: "en",
    })}\n`;
  }
  writeFileSync(path, "");
  for (let first = 0; first < records; first += LINES_AT_ONCE) {
    const length = Math.min(LINES_AT_ONCE, records - first);
    appendFileSync(path, Array.from({ length }, (_, at) => line(first + at)).join(""));
  }
}

export async function timeScale(records: number, folder: string, scratch: string, report: Report): Promise<void> {
  const input = join(scratch, "scale.ndjson");
  writeTweets(input, records);
  const { seconds, cpuSeconds, peakMegabytes, samples } = await measure(CLI, "ingest", input, "--data", folder);
  rmSync(input);
  const { posts } = JSON.parse((await measure(CLI, "counters", "--json", "--data", folder)).stdout);
  report(
    "Loading",
    `${posts} posts, ${seconds.toFixed(0)} s, CPU ${cpuSeconds.toFixed(0)} s, peak ${Math.round(peakMegabytes)} MB`,
  );
  const highest = Array.from({ length: STRETCHES }, () => 0);
  for (const sample of samples) {
    const stretch = Math.min(STRETCHES - 1, Math.floor((STRETCHES * sample.cpuSeconds) / cpuSeconds));
    highest[stretch] = Math.max(highest[stretch] as number, Math.round(sample.megabytes));
  }
  report("Most MB in each tenth of the work", highest.join(", "));
}
