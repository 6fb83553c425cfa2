#!/usr/bin/env node
import { modelEvents } from "../shared/analysers/transformers/events.ts";
import { codeOf } from "../shared/util/errors.ts";
import { say } from "./output/terminal.ts";
import { run } from "./run.ts";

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

process.exitCode = await run(process.argv.slice(2));
