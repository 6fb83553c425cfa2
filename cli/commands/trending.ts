import type { Command } from "commander";
import type { Collection } from "../../shared/ports/index.ts";
import { type FilterText, parseFilter } from "../../shared/reports/filter.ts";
import { parseDuration, parseTime } from "../../shared/reports/times.ts";
import type { Trending, TrendRequest } from "../../shared/reports/trending.ts";
import { grouped } from "../../shared/util/numbers.ts";
import { addCommand, type CollectionOptions, reading } from "../collection.ts";
import { interruption } from "../interrupt.ts";
import { addFilterOptions } from "../options/filter.ts";
import { sayNotes } from "../output/notes.ts";
import { print, printJson } from "../output/terminal.ts";

interface Options extends CollectionOptions, FilterText {
  window: string;
  at?: string;
  halfLife?: string;
  watch?: boolean;
}

const WATCH_PAUSE_MS = 2000;

async function show({ window, trends, notes }: Trending, { json, halfLife }: Options): Promise<void> {
  sayNotes(notes);
  if (json) return printJson(trends);
  if (!window) return print("No posts with a time match.");
  const range = `after ${window.after}, up to ${window.until}`;
  if (trends.length === 0) return print(`No hashtags were used ${range}.`);
  print(`Hashtags used ${range}`);
  (await import("../output/table.ts")).printTable(
    ["Hashtag", "Posts", ...(halfLife ? ["Score"] : [])],
    trends.map(({ hashtag, count, score }) => [hashtag, grouped(count), ...(halfLife ? [score?.toFixed(2)] : [])]),
  );
}

async function report({ ports: { blobs, clock } }: Collection, request: TrendRequest, options: Options): Promise<void> {
  const { lakeStamp } = await import("../../shared/storage/lake/listing.ts");
  const { readLake } = await import("../../shared/storage/lake/reader.ts");
  const { rangeOfTrending, trending } = await import("../../shared/reports/trending.ts");
  const count = (): Promise<Trending> =>
    readLake(blobs, (lake) => trending(lake, request, clock.now()), { range: rangeOfTrending(request) });
  if (!options.watch) return show(await count(), options);

  const signal = interruption();
  const last = { stamp: "", trends: "" };
  for (; !signal.aborted; await clock.sleep(WATCH_PAUSE_MS, signal)) {
    const stamp = await lakeStamp(blobs);
    if (stamp === last.stamp) continue;
    const result = await count();
    const trends = JSON.stringify(result.trends);
    if (trends !== last.trends) await show(result, options);
    Object.assign(last, { stamp, trends });
  }
}

export function register(program: Command): void {
  const command = addCommand(program, "trending", "show the top hashtags of a moving window", [
    "trending",
    "trending --window 1d --at 2024-03-31T18:00Z --half-life 2h",
    "trending --window 15m --watch",
  ])
    .option("--window <length>", "how far back to count, such as 15m, 6h or 7d", "1h")
    .option("--at <time>", "when the window ends (default: with the newest post)")
    .option("--half-life <length>", "count a use half as much for each such length of its age")
    .option("--watch", "print the list again whenever it changes, until Ctrl-C")
    .option("--json", "print an array of {hashtag, count}");
  addFilterOptions(command, { without: ["since", "until"] }).action((options: Options) => {
    const request: TrendRequest = {
      filter: parseFilter(options),
      window: parseDuration(options.window, "window"),
      at: options.at === undefined ? undefined : Date.parse(parseTime(options.at, "at")),
      halfLife: options.halfLife === undefined ? undefined : parseDuration(options.halfLife, "halfLife"),
    };
    return reading(options, (collection) => report(collection, request, options));
  });
}
