#!/usr/bin/env node
import { readdirSync, readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { modelEvents } from "../shared/analysers/transformers/events.ts";
import { codeOf, InputError, messageOf, UnavailableError, UsageError } from "../shared/util/errors.ts";
import { packageFile } from "../shared/util/package-files.ts";
import { Interrupted } from "./interrupt.ts";
import { say } from "./output/terminal.ts";

const { version, description } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
const program: Command = new Command("tattletale").description(description).version(version).exitOverride();

// Each file in commands/ registers the command of its name. Only the one that is run is loaded; the general help needs all.
const folder = new URL("commands/", import.meta.url);
const files = readdirSync(folder).filter((file) => /^[a-z-]+\.[jt]s$/.test(file));
const named = files.filter((file) => file.slice(0, -".js".length) === process.argv[2]);
const commands = await Promise.all(
  (named.length > 0 ? named : files.sort()).map((file) => import(new URL(file, folder).href)),
);
for (const { register } of commands) register(program);

// `tattletale sql … | head` closes the pipe early, which is no failure.
process.stdout.on("error", (error) => {
  if (codeOf(error) !== "EPIPE") say(`The output could not be written: ${error.message}`);
  process.exit(codeOf(error) === "EPIPE" ? 0 : 1);
});

// With nobody left to read messages, as after `2>&1 | head`, the work goes on.
process.stderr.on("error", () => undefined);

// Any command that works the queues may come to need a mood model, and few ever do.
modelEvents.once("download", async () =>
  modelEvents.on("download", (await import("./output/download.ts")).showDownloads()),
);

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const expected = [InputError, UsageError, UnavailableError, Interrupted].some((kind) => error instanceof kind);
  say(expected ? messageOf(error) : `Failed: ${messageOf(error)}`);
  if (process.env.TATTLETALE_DEBUG) console.error(error);
  return error instanceof UsageError ? 2 : 1;
}

await program.parseAsync().catch((error: unknown) => {
  process.exitCode = report(error);
});
