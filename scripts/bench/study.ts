// An invented study: a month of posts, in a table with columns of its own.
import { appendFileSync, writeFileSync } from "node:fs";
import { stringify } from "csv-stringify/sync";
import { MOODS } from "../../shared/reports/shares.ts";
import { DAY, HOUR } from "../../shared/util/durations.ts";
import { seeded } from "../train/random.ts";
import { tweetInventor } from "./invent.ts";

export const STUDY = {
  start: Date.UTC(2020, 2, 1),
  days: 30,
  spike: { start: Date.UTC(2020, 2, 16), length: HOUR, share: 0.01 },
  postsAnAccount: 3,
  /** A tweet's id holds its time, counted from here. */
  twitterEpoch: 1288834974657,
};

const ROWS_AT_ONCE = 10_000;

/** One post in a hundred falls in a single hour, one in fifty is a copy, and one in a hundred has a label. */
export function writeStudy(path: string, records: number): void {
  const { start, days, spike, postsAnAccount, twitterEpoch } = STUDY;
  const [nextTweet, random] = [tweetInventor(1), seeded(3)];
  const slogans = Array.from({ length: 200 }, () => nextTweet().text);
  const sometimes = (share: number): boolean => random.next() < share;
  const timeOf = (index: number): number =>
    Math.floor(
      sometimes(spike.share) ? spike.start + random.next() * spike.length : start + (days * DAY * index) / records,
    );
  const row = (index: number, time = timeOf(index)): unknown[] => [
    String((BigInt(time - twitterEpoch) << 22n) + BigInt(index % 2 ** 22)),
    new Date(time).toISOString(),
    `user${Math.floor((random.next() ** 2 * records) / postsAnAccount)}_example`,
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
