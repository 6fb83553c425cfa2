// Sets one person's archive, with a post or two a day for years, against as many posts in one day.
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Report } from "./answers.ts";
import { writeInput } from "./input.ts";
import { CLI, type Measured, measure, quantile } from "./process.ts";

export const SPARSE_POSTS = 12_000;
const TIMINGS = ["over one day", "over 14 years"] as const;
const QUESTIONS = ["places", "topics", "timeline", "spikes"];
const TRIES = 3;

type Times = Pick<Measured, "seconds" | "cpuSeconds">;

async function loadAndCompact(input: string, folder: string): Promise<Times> {
  rmSync(folder, { recursive: true, force: true });
  const load = await measure(CLI, "ingest", input, "--data", folder);
  const compact = await measure(CLI, "compact", "--data", folder);
  return { seconds: load.seconds + compact.seconds, cpuSeconds: load.cpuSeconds + compact.cpuSeconds };
}

/** The shapes take turns, so that a busy moment slows both. */
async function compared(run: (shape: number) => Promise<Times>): Promise<string> {
  const runs: [Times[], Times[]] = [[], []];
  for (let tries = 0; tries < TRIES; tries++) for (const [shape, own] of runs.entries()) own.push(await run(shape));
  function figures(kind: keyof Times): string {
    const medianOf = (own: Times[]): number =>
      quantile(
        own.map((times) => times[kind]),
        0.5,
      );
    const [dense, sparse] = [medianOf(runs[0]), medianOf(runs[1])];
    return `${sparse.toFixed(2)} s against ${dense.toFixed(2)} s, ${(sparse / dense).toFixed(2)} times`;
  }
  return `${figures("seconds")}; CPU ${figures("cpuSeconds")}`;
}

export async function timeSparseYears(scratch: string, report: Report): Promise<void> {
  const inputOf = (shape: number): string => join(scratch, `sparse-${shape}.ndjson`);
  const folderOf = (shape: number): string => join(scratch, `sparse-${shape}`);
  for (const [shape, timing] of TIMINGS.entries())
    writeInput(inputOf(shape), { records: SPARSE_POSTS, timing, englishShare: 1 });
  report("ingest and compact", await compared((shape) => loadAndCompact(inputOf(shape), folderOf(shape))));
  for (const question of QUESTIONS)
    report(`ask ${question}`, await compared((shape) => measure(CLI, "ask", question, "--data", folderOf(shape))));
}
