// The commands of docs/study.md, for the test that holds the page to their output and the script that refreshes it.
import { execFile } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { packageFile } from "../shared/util/package-files.ts";

export interface Step {
  /** Parts of the output, as the page shows them. */
  shown: string;
  printed: string;
}

export const flat = (text: string): string => text.replace(/\s+/g, " ").trim();

/** A label's methods name the day on which it was made. */
export const undated = (text: string): string => text.replace(/(?<= on )\d{4}-\d\d-\d\d(?=,)/g, "2024-03-18");

/** Runs each block of commands in an empty folder. */
export async function runStudy(page: string, cwd: string): Promise<Step[]> {
  symlinkSync(packageFile("sample"), join(cwd, "sample"));
  const preamble = `set -e; tattletale() { "${process.execPath}" "${packageFile("dist/cli/main.js")}" "$@" 2>&1; }\n`;
  const steps: Step[] = [];
  for (const [, commands, shown = ""] of page.matchAll(/```sh\n(.*?)```.*?```text\n(.*?)\n```/gs)) {
    const { stdout } = await promisify(execFile)("sh", ["-c", preamble + commands], { cwd });
    steps.push({ shown, printed: undated(stdout) });
  }
  return steps;
}
