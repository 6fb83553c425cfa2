import { spawn } from "node:child_process";
import { InputError } from "../../shared/util/errors.ts";
import { packageFile } from "../../shared/util/package-files.ts";

export type Tool = "az" | "func";

export interface Outcome {
  isDone: boolean;
  stdout: string;
  stderr: string;
}

interface RunOptions {
  cwd?: string;
  input?: string;
  /** Whether its output also goes to stderr as it comes. */
  isShown?: boolean;
}

/** Inside double quotes, none of these means anything to cmd.exe or to a batch file that passes its arguments on. */
const SAFE_ARGUMENT = /^[\p{L}\p{N}_.()[\]@-]+$/u;

/**
 * On Windows `az` and `func` are batch files, which only a shell can start, and no quoting there is safe for every text.
 * So only names go on a command line: values go by stdin, and folders as the working directory.
 */
export function invocationOf(
  tool: Tool,
  args: readonly string[],
  platform: NodeJS.Platform = process.platform,
): { command: string; args: readonly string[]; shell: boolean } {
  const unsafe = args.find((arg) => !SAFE_ARGUMENT.test(arg));
  if (unsafe !== undefined)
    throw new InputError(`${JSON.stringify(unsafe)} is not a name that can be given to ${tool}.`);
  if (platform !== "win32") return { command: tool, args, shell: false };
  // The tool's own name stays bare: a batch file that is called in quotes cannot find its folder.
  return { command: [tool, ...args.map((arg) => `"${arg}"`)].join(" "), args: [], shell: true };
}

/** A tool that is not installed is one more that fails. */
export function runTool(
  tool: Tool,
  toolArgs: readonly string[],
  { cwd, input, isShown }: RunOptions = {},
): Promise<Outcome> {
  const { command, args, shell } = invocationOf(tool, toolArgs);
  // cmd.exe looks for a program in the working directory first, so that is never the user's.
  const child = spawn(command, args, { cwd: cwd ?? packageFile("infra"), shell });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      output[stream] += text;
      if (isShown) process.stderr.write(text);
    });
  }
  child.stdin.on("error", () => undefined).end(input);
  return new Promise((resolve) => {
    child.on("error", ({ message }) => resolve({ isDone: false, stdout: "", stderr: message }));
    child.on("close", (status) => resolve({ isDone: status === 0, ...output }));
  });
}

export const AS_JSON = ["--output", "json", "--only-show-errors"] as const;

/** The result of an `az` command that is expected to work. */
export async function az<Result>(...args: string[]): Promise<Result> {
  const { isDone, stdout, stderr } = await runTool("az", [...args, ...AS_JSON]);
  if (!isDone) throw new InputError(`"az ${args.join(" ")}" failed:\n${stderr.trim()}`);
  return JSON.parse(stdout);
}
