import { closeSync, openSync, readFileSync, writeSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { DAY } from "../../shared/util/durations.ts";
import { seeded } from "../train/random.ts";
import { tweetInventor } from "./invent.ts";

export type Timing =
  "in order" | "in one minute" | "undated" | "shuffled over ten years" | "over one day" | "over 14 years";

export interface Shape {
  records: number;
  timing?: Timing;
  englishShare?: number;
  /** Tweets to repeat in place of invented ones. */
  source?: readonly Record<string, unknown>[];
}

const START = Date.UTC(2020, 2, 4);
const POSTS_A_SECOND = 100;
const TEN_YEARS = 3650 * DAY;
const FOURTEEN_YEARS = 14 * 365 * DAY;

/** The tweets of a v1.1 NDJSON file, without its notices. */
export function tweetsIn(file: string): Record<string, unknown>[] {
  const bytes = readFileSync(file);
  const lines = (file.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString().split("\n");
  const tweets = lines
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line))
    .filter((record) => record?.text && record.user?.screen_name);
  if (tweets.length === 0) throw new Error("it holds none");
  return tweets;
}

function repeating(tweets: readonly Record<string, unknown>[]): () => Record<string, unknown> {
  let next = 0;
  return () => tweets[next++ % tweets.length] as Record<string, unknown>;
}

export function twitterTime(time: number): string {
  const [weekday, day, month, year, clock] = new Date(time).toUTCString().replace(",", "").split(" ");
  return `${weekday} ${month} ${day} ${clock} +0000 ${year}`;
}

/** As Twitter wrote its JSON: in ASCII, with slashes escaped. */
const asTwitterJson = (record: object): string =>
  JSON.stringify(record).replace(/[/\u0080-\uffff]/g, (unit) =>
    unit === "/" ? "\\/" : `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** Writes records with fresh ids and times, and returns the file's size. */
export function writeInput(path: string, { records, timing = "in order", englishShare = 0.4, source }: Shape): number {
  const nextTweet = source ? repeating(source) : tweetInventor(englishShare);
  const random = seeded(1);
  const timeOf: Record<Timing, (index: number) => number | undefined> = {
    "in order": (index) => START + (index * 1000) / POSTS_A_SECOND,
    "in one minute": (index) => START + (index * 60_000) / records,
    undated: () => undefined,
    "shuffled over ten years": () => START - Math.floor(random.next() * TEN_YEARS),
    "over one day": (index) => START + (index * DAY) / records,
    "over 14 years": (index) => START - FOURTEEN_YEARS * (1 - index / records),
  };
  const file = openSync(path, "w");
  let bytes = 0;
  let lines = "";
  for (let index = 0; index < records; index++) {
    const time = timeOf[timing](index);
    // A small id is no snowflake, so it gives no time either.
    const id = String(time === undefined ? index + 1 : 1235000000000000000n + BigInt(index) * 41943n);
    const { created_at, id: _, id_str, timestamp_ms, ...rest } = nextTweet();
    const dated = time === undefined ? {} : { created_at: twitterTime(time) };
    lines += `{"id":${id},${asTwitterJson({ ...dated, id_str: id, ...rest }).slice(1)}\n`;
    if (lines.length < 1e6 && index < records - 1) continue;
    bytes += writeSync(file, lines);
    lines = "";
  }
  closeSync(file);
  return bytes;
}
