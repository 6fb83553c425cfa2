import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { buildSync } from "esbuild";
import { packageFile } from "../../shared/util/package-files.ts";

export interface Measured {
  seconds: number;
  cpuSeconds: number;
  peakMegabytes: number;
  /** The memory in use, once a second, with the CPU time spent by then. */
  samples: { cpuSeconds: number; megabytes: number }[];
  stdout: string;
}

export const CLI: string = packageFile("dist/cli/main.js");

const REPORT_USAGE = `data:text/javascript,${encodeURIComponent(`
  import { writeFileSync } from "node:fs";
  import { isMainThread } from "node:worker_threads";
  if (isMainThread) {
    const samples = [];
    setInterval(() => {
      const { user, system } = process.cpuUsage();
      samples.push({ cpuSeconds: (user + system) / 1e6, megabytes: process.memoryUsage.rss() / 2 ** 20 });
    }, 1000).unref();
    process.on("exit", () => writeFileSync(3, JSON.stringify({ ...process.resourceUsage(), samples })));
  }`)}`;

/** Times a whole Node process, from its start to its exit. */
export async function measure(script: string, ...args: string[]): Promise<Measured> {
  const start = performance.now();
  const child = spawn(process.execPath, ["--import", REPORT_USAGE, script, ...args], {
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  const outputs = Promise.all(child.stdio.slice(1).map((stream) => text(stream as Readable)));
  const [status] = await once(child, "exit");
  const seconds = (performance.now() - start) / 1000;
  const [stdout = "", stderr, usage = ""] = await outputs;
  if (status !== 0) throw new Error(`${args.join(" ")} failed: ${stderr}`);
  const { userCPUTime, systemCPUTime, maxRSS, samples } = JSON.parse(usage);
  return { seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMegabytes: maxRSS / 1024, samples, stdout };
}

/** Compiles one of this folder's scripts ahead, so that no compiler is timed with it. It finds the packages of `home`. */
export function compiled(name: string, home = "."): string {
  const outfile = packageFile(home, ".cache/bench", `${name}.js`);
  buildSync({
    entryPoints: [packageFile("scripts/bench", `${name}.ts`)],
    outfile,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
  });
  return outfile;
}

/** Runs `use` beside a command that goes on until it is stopped. */
export async function beside<Result>(args: string[], use: (child: ChildProcess) => Promise<Result>): Promise<Result> {
  const child = spawn(process.execPath, [CLI, ...args], { stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(child, "exit");
  try {
    return await use(child);
  } finally {
    child.kill("SIGINT");
    await exited;
  }
}

export const quantile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] as number;
