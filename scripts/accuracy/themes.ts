// `themes` through the real command, on posts whose subjects are known. "other" counts as a theme.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stringify } from "csv-stringify/sync";
import type { Cell } from "../../cli/output/table.ts";
import { tally } from "../../shared/reports/keywords/term-counts.ts";
import { OTHER } from "../../shared/reports/themes/names.ts";
import { sum } from "../../shared/util/numbers.ts";
import { CLI, measure as run } from "../bench/process.ts";
import { readRows } from "../labelled-data.ts";
import { percent, type Report, shareOf } from "./measure.ts";

interface Row {
  text: string;
  theme: string;
  set: string;
}

const entropyOf = (values: readonly string[]): number =>
  -sum([...tally(values).values()].map((count) => (count / values.length) * Math.log(count / values.length)));

/** Mutual information over the mean of the two entropies, as scikit-learn has it. */
function normalisedMutualInformation(pairs: readonly { truth: string; found: string }[]): number {
  const apart = entropyOf(pairs.map(({ truth }) => truth)) + entropyOf(pairs.map(({ found }) => found));
  return (2 * (apart - entropyOf(pairs.map(({ truth, found }) => `${truth}\n${found}`)))) / apart;
}

async function measureSet(rows: readonly Row[], scratch: string): Promise<Cell[]> {
  const [file, data] = [join(scratch, "posts.csv"), ["--data", join(scratch, "collection")]];
  writeFileSync(file, stringify([["id", "text", "truth"], ...rows.map(({ text, theme }, at) => [at, text, theme])]));
  await run(CLI, "ingest", file, "--lang", "all", ...data);
  async function scoresWith(...options: string[]): Promise<Cell[]> {
    await run(CLI, "themes", ...options, ...data);
    const sql = "SELECT extra->>'truth' AS truth, value AS found FROM posts JOIN labels USING (key)";
    const pairs: { truth: string; found: string }[] = JSON.parse(
      (await run(CLI, "sql", sql, "--json", ...data)).stdout,
    );
    return [
      percent(normalisedMutualInformation(pairs)),
      new Set(pairs.flatMap(({ found }) => (found === OTHER ? [] : found))).size,
      percent(shareOf(pairs, ({ found }) => found === OTHER)),
    ];
  }
  const subjects = new Set(rows.map(({ theme }) => theme)).size;
  return [rows.length, subjects, ...(await scoresWith("--count", String(subjects))), ...(await scoresWith())];
}

export async function measure(folder: string): Promise<Report[]> {
  const all = readRows<Row>(folder, "languages/themes.jsonl.gz");
  const rows: Cell[][] = [];
  for (const set of ["crisislex", "tweet89", "googlenews"]) {
    const scratch = mkdtempSync(join(tmpdir(), "tattletale-themes-"));
    const own = all.filter((row) => row.set === set);
    rows.push([set, ...(await measureSet(own, scratch).finally(() => rmSync(scratch, { recursive: true })))]);
  }
  const scores = ["Themes", "Other"];
  const head = ["Set", "Posts", "Subjects", "NMI with --count", ...scores, "NMI without", ...scores];
  return [{ title: "Themes: normalised mutual information with the known subjects", head, rows }];
}
