import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageFile } from "../../shared/util/package-files.ts";
import { onFileFinished } from "./file-end.ts";

/** A new folder that is removed when the test file ends. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "tattletale-"));
  onFileFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Starts the built command as a real process. `done` resolves with its exit status and output. */
export function start(args, { input, env, cwd } = {}) {
  const child = spawn(process.execPath, [packageFile("dist/cli/main.js"), ...args], {
    cwd,
    env: { ...process.env, ...env },
  });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  child.stdin.on("error", () => undefined).end(input);
  const done = new Promise((resolve) => child.on("close", (status) => resolve({ status, ...output })));
  return { child, output, done };
}

export const tattletale = (args, options) => start(args, options).done;

/** Runs a command that must succeed, with `--json`, and parses its result. */
export async function json(args, options, run = tattletale) {
  const { status, stdout, stderr } = await run([...args, "--json"], options);
  if (status !== 0) throw new Error(`tattletale ${args.join(" ")} exited with ${status}: ${stderr}`);
  return JSON.parse(stdout);
}
