import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command, Option } from "commander";
import { messageOf } from "../../shared/util/errors.ts";
import { timeAnswers, timeGraphAndExport } from "./answers.ts";
import { FILES, timeFiles } from "./files.ts";
import { growLake } from "./grow.ts";
import { type Shape, tweetsIn, writeInput } from "./input.ts";
import { LIVE, liveDelays } from "./live.ts";
import { CLI, compiled, type Measured, measure, quantile } from "./process.ts";
import { timeQuestions } from "./questions.ts";
import { timeScale } from "./scale.ts";
import { SPARSE_POSTS, timeSparseYears } from "./sparse.ts";
import { writeStudy } from "./study.ts";

const PARTS = [
  "ingest",
  "table",
  "stages",
  "shapes",
  "sparse",
  "files",
  "answers",
  "questions",
  "live",
  "scale",
] as const;

const program: Command = new Command("npm run bench --")
  .usage("[file] [options]")
  .argument("[file]", "v1.1 NDJSON to repeat with fresh ids and times (default: invented tweets)")
  .option("--records <counts...>", "sizes to load; the first is used for table, stages and shapes", [
    "100000",
    "1000000",
  ])
  .addOption(new Option("--only <parts...>", "parts to run").choices(PARTS).default(PARTS.slice(0, -1)))
  .option("--keep <dir>", "keep the collections of the questions part here, and use them again next time")
  .parse();
const {
  records: sizes,
  only,
  keep,
} = program.opts<{ keep?: string; records: string[]; only: (typeof PARTS)[number][] }>();
if (!sizes.every((size) => /^[1-9]\d*$/.test(size))) program.error("--records takes whole numbers, such as 100000.");

function tweetsToRepeat(file: string): Shape["source"] {
  try {
    return tweetsIn(resolve(process.env.INIT_CWD ?? ".", file));
  } catch (error) {
    return program.error(`${file} can't be read as v1.1 tweets, one on each line: ${messageOf(error)}`);
  }
}

const source = program.args[0] ? tweetsToRepeat(program.args[0]) : undefined;
const [smallest = 0] = sizes.map(Number);

const scratch = mkdtempSync(join(tmpdir(), "tattletale-bench-"));
const input = join(scratch, "input.ndjson");
const folder = join(scratch, "data");

const whole = (count: number): string => Math.round(count).toLocaleString("en-US");
const report = (what: string, figure: string): void => console.log(`  ${what.padEnd(46)}${figure}`);
const described = (records: number, { seconds, cpuSeconds, peakMegabytes }: Measured): string =>
  `${whole(records / seconds)} records/s, ${seconds.toFixed(1)} s, CPU ${cpuSeconds.toFixed(1)} s, peak ${whole(peakMegabytes)} MB`;

const bytesIn = (path: string): number =>
  readdirSync(path, { recursive: true, withFileTypes: true }).reduce(
    (sum, entry) => sum + (entry.isFile() ? statSync(join(entry.parentPath, entry.name)).size : 0),
    0,
  );

function prepare(title: string, shape: Shape): void {
  rmSync(folder, { recursive: true, force: true });
  const bytes = writeInput(input, shape);
  console.log(`\n${whole(shape.records)} records, ${title} (${whole(bytes / shape.records)} bytes each)`);
}

async function ingest(records: number, file = input, data = folder): Promise<Measured & { stored: number }> {
  const measured = await measure(CLI, "ingest", file, "--json", "--data", data);
  const { stored } = JSON.parse(measured.stdout);
  report("Tattletale", `${described(records, measured)}; ${whole(stored / measured.seconds)} stored/s`);
  return { ...measured, stored };
}

async function sideBySide(records: number): Promise<void> {
  prepare("side by side", { records, source });
  const baseline = await measure(
    compiled("baseline", "scripts"),
    input,
    join(mkdtempSync(join(scratch, "baseline-")), "posts.db"),
  );
  report("Baseline", `${described(records, baseline)}; ${whole(JSON.parse(baseline.stdout).stored)} posts`);
  report("Limit, one core", described(records, await measure(compiled("limit"), input)));
  const { seconds, stored } = await ingest(records);
  report("Against the baseline", `${(baseline.seconds / seconds).toFixed(2)} times; ${whole(stored)} posts`);
  report(
    "First answer (ingest, then ask)",
    `${(seconds + (await measure(CLI, "ask", "places", "--data", folder)).seconds).toFixed(1)} s`,
  );
  await measure(CLI, "compact", "--data", folder);
  const raw = bytesIn(join(folder, "raw"));
  report(
    "Disk, compacted",
    `${whole(raw / records)} bytes a record raw, and ${whole((bytesIn(folder) - raw) / stored)} a post beyond`,
  );
}

async function table(records: number): Promise<void> {
  console.log(`\n${whole(records)} rows of a CSV over a month`);
  rmSync(folder, { recursive: true, force: true });
  const file = join(scratch, "table.csv");
  writeStudy(file, records);
  await ingest(records, file);
}

async function byStage(records: number): Promise<void> {
  prepare("CPU by stage, on one thread", { records, source });
  const seconds = Object.entries<number>(JSON.parse((await measure(compiled("stages"), input, folder)).stdout));
  const total = seconds.reduce((sum, [, spent]) => sum + spent, 0);
  for (const [stage, spent] of seconds)
    report(stage, `${((spent * 1e6) / records).toFixed(1)} µs a record, ${Math.round((100 * spent) / total)}%`);
}

async function shapes(records: number): Promise<void> {
  for (const timing of ["in order", "in one minute", "undated", "shuffled over ten years"] as const) {
    prepare(`all English, ${timing}`, { records, timing, englishShare: 1 });
    await ingest(records);
  }
}

async function sparse(): Promise<void> {
  console.log(`\n${whole(SPARSE_POSTS)} English tweets over 14 years, against one day`);
  await timeSparseYears(scratch, report);
}

async function answers(records: number): Promise<void> {
  prepare("all English, for the questions", { records, englishShare: 1 });
  await ingest(records);
  await timeAnswers(folder, report);
}

/** A larger study is grown from one of this size. */
const MOST_LOADED = 100_000;

/** The folder of a study of so many posts, which is made unless it was kept. */
async function studyOf(records: number): Promise<string> {
  const data = resolve(process.env.INIT_CWD ?? ".", keep ?? scratch, `questions-${records}`);
  if (existsSync(data)) return data;
  const unfinished = `${data}.part`;
  rmSync(unfinished, { recursive: true, force: true });
  if (records > MOST_LOADED) await growLake(await studyOf(MOST_LOADED), unfinished, records);
  else {
    const table = join(scratch, "study.csv");
    writeStudy(table, records);
    await ingest(records, table, unfinished);
    await measure(CLI, "compact", "--data", unfinished);
  }
  renameSync(unfinished, data);
  return data;
}

async function questions(records: number): Promise<void> {
  console.log(`\n${whole(records)} rows over a month, for every question`);
  const data = await studyOf(records);
  const counted = await measure(CLI, "sql", "SELECT count(*) AS posts FROM posts", "--json", "--data", data);
  report("Posts", whole(JSON.parse(counted.stdout)[0].posts));
  await timeQuestions(data, scratch, report);
  await timeGraphAndExport(data, scratch, report);
}

async function files(): Promise<void> {
  console.log(`\n${whole(FILES)} posts, in one file and in a file for each`);
  await timeFiles(scratch, report);
}

async function scale(records: number): Promise<void> {
  console.log(`\n${whole(records)} short English tweets over a month, for memory`);
  rmSync(folder, { recursive: true, force: true });
  await timeScale(records, folder, scratch, report);
}

async function live(): Promise<void> {
  console.log(`\n${LIVE.postsASecond} live posts a second, for ${LIVE.seconds} s`);
  const delays = await liveDelays(join(scratch, "live"));
  report(
    "Post to board",
    [0.5, 0.95, 1].map((share) => `${100 * share}% within ${quantile(delays, share).toFixed(2)} s`).join(", "),
  );
}

console.log(`${availableParallelism()} cores (${cpus()[0]?.model}, ${process.arch}), Node ${process.version}`);
try {
  if (only.includes("ingest")) for (const size of sizes) await sideBySide(Number(size));
  if (only.includes("table")) await table(smallest);
  if (only.includes("stages")) await byStage(smallest);
  if (only.includes("shapes")) await shapes(smallest);
  if (only.includes("sparse")) await sparse();
  if (only.includes("files")) await files();
  if (only.includes("answers")) for (const size of sizes) await answers(Number(size));
  if (only.includes("questions")) for (const size of sizes) await questions(Number(size));
  if (only.includes("live")) await live();
  if (only.includes("scale")) for (const size of sizes) await scale(Number(size));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
