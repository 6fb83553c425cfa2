import { type Command, InvalidArgumentError, Option } from "commander";
import { type Check, hasFailed } from "../../shared/operations/doctor/check.ts";
import { InputError, UsageError } from "../../shared/util/errors.ts";
import { plural } from "../../shared/util/numbers.ts";
import { addCommand, type CollectionOptions, nameInSuggestions } from "../collection.ts";
import { checkDeploymentWithProgress, DEFAULT_TIMEOUT_SECONDS } from "../doctor.ts";
import { interruption } from "../interrupt.ts";
import { printCheck, withWholeCommands } from "../output/checks.ts";
import { printJson, say } from "../output/terminal.ts";

type Options = CollectionOptions & { timeout?: number; thorough?: boolean };

function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (Number.isInteger(seconds) && seconds >= 1 && seconds <= 86_400) return seconds;
  throw new InvalidArgumentError("Give a whole number of seconds, from 1 to 86400.");
}

async function checksFor({ azure, data, timeout, thorough = false }: Options): Promise<AsyncIterable<Check>> {
  if (azure)
    return checkDeploymentWithProgress({ seconds: timeout ?? DEFAULT_TIMEOUT_SECONDS, signal: interruption() });
  if (timeout) throw new UsageError("--timeout is for --azure, where functions may have to wake.");
  return (await import("../../shared/adapters/local/doctor.ts")).checkFolderAndInstall(data, thorough);
}

async function run(options: Options): Promise<void> {
  nameInSuggestions(options);
  const checks: Check[] = [];
  for await (const found of await checksFor(options)) {
    const check = withWholeCommands(found);
    checks.push(check);
    if (!options.json) printCheck(check);
  }
  const failures = checks.filter(hasFailed).length;
  if (options.json) printJson({ ok: failures === 0, checks });
  if (failures > 0) throw new InputError(`${plural(failures, "check")} failed.`);
  say("No check failed.");
}

export function register(program: Command): void {
  addCommand(program, "doctor", "check the install and a collection, or a deployment, and say how to mend each fault", [
    "doctor",
    "doctor --azure",
  ])
    .option(
      "--timeout <seconds>",
      `how long the functions may take to answer (default: ${DEFAULT_TIMEOUT_SECONDS})`,
      parseSeconds,
    )
    .addOption(new Option("--thorough", "read every byte of a folder's database, archive and lake").conflicts("azure"))
    .option("--json", "print the checks as JSON")
    .action(run);
}
