// Times the same posts as a folder of one-post files and as one file, as tweets and as a table's rows.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "csv-stringify/sync";
import type { Report } from "./answers.ts";
import { writeInput } from "./input.ts";
import { CLI, type Measured, measure } from "./process.ts";

export const FILES = 2000;
const TRIES = 3;

interface Kind {
  extension: string;
  header: string;
  lines: string[];
}

/** Rows with no platform's id are the harder case: each file is compared with the tables before it. */
function kindsOfFile(scratch: string): Record<string, Kind> {
  const path = join(scratch, "tweets.ndjson");
  writeInput(path, { records: FILES, englishShare: 1 });
  const lines = readFileSync(path, "utf8").split(/(?<=\n)/);
  const rows = lines.map((line) => {
    const { created_at, user, text } = JSON.parse(line);
    return stringify([[new Date(created_at).toISOString(), user.screen_name, text]]);
  });
  return {
    JSON: { extension: "json", header: "", lines },
    CSV: { extension: "csv", header: "created_at,author,text\n", lines: rows },
  };
}

async function medianLoad(input: string, data: string): Promise<Measured> {
  const runs: Measured[] = [];
  while (runs.length < TRIES) {
    rmSync(data, { recursive: true, force: true });
    const run = await measure(CLI, "ingest", input, "--lang", "all", "--json", "--data", data);
    const { stored } = JSON.parse(run.stdout);
    if (stored !== FILES) throw new Error(`${input} gave ${stored} posts, not ${FILES}.`);
    runs.push(run);
  }
  return runs.sort((a, b) => a.seconds - b.seconds)[TRIES >> 1] as Measured;
}

const described = ({ seconds, cpuSeconds }: Measured): string =>
  `${seconds.toFixed(2)} s, CPU ${cpuSeconds.toFixed(1)} s`;

export async function timeFiles(scratch: string, report: Report): Promise<void> {
  for (const [name, { extension, header, lines }] of Object.entries(kindsOfFile(scratch))) {
    const [whole, folder] = [join(scratch, `posts.${extension}`), join(scratch, `${extension}-files`)];
    writeFileSync(whole, header + lines.join(""));
    mkdirSync(folder);
    for (const [at, line] of lines.entries()) writeFileSync(join(folder, `post-${at}.${extension}`), header + line);
    const one = await medianLoad(whole, join(scratch, "files-data"));
    const many = await medianLoad(folder, join(scratch, "files-data"));
    report(`${name}, in one file`, described(one));
    report(`${name}, a file for each`, described(many));
    report("Against one file", `${(many.seconds / one.seconds).toFixed(2)} times as long`);
  }
}
