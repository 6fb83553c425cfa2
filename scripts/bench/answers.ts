import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { dashboardAddress } from "../dashboard-address.ts";
import { beside, CLI, measure, quantile } from "./process.ts";

export type Report = (what: string, figure: string) => void;

const TRIES = 3;
const COMMANDS = [
  "--help",
  "counters",
  ...[
    "places",
    "places --by locality",
    "sentiment",
    "hashtags",
    "topics",
    "authors",
    "bigrams",
    "timeline",
    "term love",
  ].map((question) => `ask ${question}`),
  "trending",
];
const ADDRESSES = ["overview", "summary", "ask/places", "ask/topics", "ask/bigrams", "posts?words=love"];

async function median(time: () => Promise<number>): Promise<number> {
  const times: number[] = [];
  while (times.length < TRIES) times.push(await time());
  return quantile(times, 0.5);
}

/** In milliseconds. */
async function timeRequest(url: URL): Promise<number> {
  const start = performance.now();
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave ${await response.text()}`);
  await response.arrayBuffer();
  return performance.now() - start;
}

/** Also asks for the counters meanwhile, to see whether the server keeps answering. */
async function timeNetwork(base: string): Promise<string> {
  const network = timeRequest(new URL("api/network", base));
  const waits: number[] = [];
  do waits.push(await timeRequest(new URL("api/counters", base)));
  while (!(await Promise.race([network, setTimeout(100)])));
  return `${((await network) / 1000).toFixed(1)} s; the slowest of ${waits.length} other requests took ${Math.round(Math.max(...waits))} ms`;
}

/** Times each command as a whole process, and each API call as a whole request. */
export async function timeAnswers(folder: string, report: Report): Promise<void> {
  for (const command of COMMANDS) {
    const args = command === "--help" ? [command] : [...command.split(" "), "--data", folder];
    report(command, `${(await median(async () => (await measure(CLI, ...args)).seconds)).toFixed(2)} s`);
  }

  await beside(["serve", "--port", "0", "--data", folder], async ({ stdout }) => {
    const base = await dashboardAddress(stdout as Readable);
    let year = 2000;
    for (const address of ADDRESSES) {
      const request = (): Promise<number> => {
        const url = new URL(`api/${address}`, base);
        // Another filter each time, which leaves nothing out, so that no answer comes from a cache.
        if (address !== "overview") url.searchParams.set("since", `${year++}-01-01`);
        return timeRequest(url);
      };
      report(`GET /api/${address}`, `${Math.round(await median(request))} ms`);
    }
  });
}

export async function timeGraphAndExport(folder: string, scratch: string, report: Report): Promise<void> {
  await beside(["serve", "--port", "0", "--data", folder], async ({ stdout }) =>
    report("GET /api/network", await timeNetwork(await dashboardAddress(stdout as Readable))),
  );
  const csv = join(scratch, "export.csv");
  for (const command of [["graph"], ["export", "--out", csv]]) {
    const { seconds, peakMegabytes } = await measure(CLI, ...command, "--data", folder);
    report(
      command.join(" ").replace(csv, "posts.csv"),
      `${seconds.toFixed(1)} s, peak ${Math.round(peakMegabytes)} MB`,
    );
  }
  rmSync(csv);
}
