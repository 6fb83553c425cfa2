// What the commands that make a label share: their options, and a run with progress that Ctrl-C stops cleanly.
import type { Command } from "commander";
import type { LabelRequest, LabelRun } from "../shared/operations/labels/run.ts";
import type { SelectedPost } from "../shared/operations/labels/selection.ts";
import type { Collection } from "../shared/ports/index.ts";
import { type FilterText, parseFilter } from "../shared/reports/filter.ts";
import { plural } from "../shared/util/numbers.ts";
import { type CollectionOptions, withCollection } from "./collection.ts";
import { interruption } from "./interrupt.ts";
import { addFilterOptions } from "./options/filter.ts";
import { sayNotes } from "./output/notes.ts";
import { startSteps } from "./output/steps.ts";

export interface LabelOptions extends CollectionOptions, FilterText {
  as: string;
}

/** Adds `--as` and the filter. Without a `usualName`, `--as` is required. */
export function addLabelOptions(command: Command, usualName?: string): Command {
  command.requiredOption("--as <name>", "the name of the label; an earlier one of that name is replaced", usualName);
  return addFilterOptions(command);
}

/** The bar is gone by the time this resolves, so print the result afterwards. Inside `job`, use `say`. */
export async function labelling<Result, More = object>(
  options: LabelOptions,
  request: Pick<LabelRequest, "command" | "columns" | "inAnyOrder" | "resume">,
  job: (
    run: LabelRun<SelectedPost & More>,
    context: { collection: Collection; say(message: string): void },
  ) => Promise<Result>,
): Promise<Result> {
  const { parseLabelName } = await import("../shared/operations/labels/names.ts");
  const { withLabelRun } = await import("../shared/operations/labels/run.ts");
  const name = parseLabelName(options.as);
  parseFilter(options);
  return withCollection(options, async (collection) => {
    await (await import("./unfinished.ts")).mentionUnfinishedWork(collection);
    const steps = startSteps();
    const whole = { ...request, name, filter: options, signal: interruption(), onProgress: steps.update };
    return withLabelRun<Result, More>(collection.ports, whole, (run) => {
      steps.stop();
      sayNotes(run.notes);
      if (run.resumed > 0) steps.say(`Going on from an unfinished run, which labelled ${plural(run.resumed, "post")}.`);
      return job(run, { collection, say: steps.say });
    }).finally(steps.stop);
  });
}
