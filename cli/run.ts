import { readdirSync, readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { InputError, messageOf, UnavailableError, UsageError } from "../shared/util/errors.ts";
import { packageFile } from "../shared/util/package-files.ts";
import { Interrupted } from "./interrupt.ts";
import { say } from "./output/terminal.ts";

/** Each file in commands/ registers the command of its name. Only the named one is loaded; the general help needs all. */
async function programFor(name: string | undefined): Promise<Command> {
  const { version, description } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
  const program = new Command("tattletale").description(description).version(version).exitOverride();
  const folder = new URL("commands/", import.meta.url);
  const files = readdirSync(folder).filter((file) => /^[a-z-]+\.[jt]s$/.test(file));
  const named = files.filter((file) => file.slice(0, -".js".length) === name);
  const commands = await Promise.all(
    (named.length > 0 ? named : files.sort()).map((file) => import(new URL(file, folder).href)),
  );
  for (const { register } of commands) register(program);
  return program;
}

/** Says what went wrong, and gives the exit status for it. */
export function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const expected = [InputError, UsageError, UnavailableError, Interrupted].some((kind) => error instanceof kind);
  say(expected ? messageOf(error) : `Failed: ${messageOf(error)}`);
  if (process.env.TATTLETALE_DEBUG) console.error(error);
  return error instanceof UsageError ? 2 : 1;
}

/** Runs a command line, and gives its exit status. */
export async function run(args: readonly string[]): Promise<number> {
  const program = await programFor(args[0]);
  return program.parseAsync(args, { from: "user" }).then(() => 0, report);
}
