import type { Command } from "commander";
import { parseFilter } from "../../shared/reports/filter.ts";
import { plural, sum } from "../../shared/util/numbers.ts";
import { addCommand, withCollection } from "../collection.ts";
import { addLabelOptions, type LabelOptions, labelling } from "../labelling.ts";
import { showDownloads } from "../output/download.ts";
import { print, printJson, say } from "../output/terminal.ts";

async function run(options: LabelOptions & { model: string }): Promise<void> {
  const [{ loadClassifier }, { classify, countClasses, identityOf }, { parseLabelName }, { printTable }] =
    await Promise.all([
      import("../../shared/analysers/transformers/classifier.ts"),
      import("../../shared/operations/classify.ts"),
      import("../../shared/operations/labels/names.ts"),
      import("../output/table.ts"),
    ]);
  // A mistake in the command should not come to light only after a long download.
  parseLabelName(options.as);
  parseFilter(options);
  await withCollection(options, async () => undefined);
  const classifier = await loadClassifier(options.model, { onProgress: showDownloads() });

  const request = { command: "classify", resume: identityOf(classifier) };
  const result = await labelling(options, request, async (labelRun, { collection }) => {
    const { name, model, posts } = await classify(labelRun, classifier);
    const classes = await countClasses(collection.ports, name, classifier);
    return { name, model, posts, selected: labelRun.count, multi_label: classifier.isMultiLabel, classes };
  });
  if (options.json) return printJson(result);

  const { name, posts, selected, classes } = result;
  const counted = classifier.isMultiLabel ? posts : sum(classes.map((each) => each.posts));
  print(`Labelled ${plural(posts, "post")} as ${name}, with ${classifier.shortName}.`);
  printTable(
    [classifier.isMultiLabel ? "Field" : "Value", "Posts", "Share"],
    classes.map((each) => [each.name, each.posts, `${((100 * each.posts) / (counted || 1)).toFixed(1)}%`]),
  );
  if (selected > posts) say(`${plural(selected - posts, "post has", "posts have")} no text, and so no value.`);
  if (classifier.isMultiLabel) say("A post can be in several classes, or in none.");
  say(`These are the model's guesses. Read some of each: "tattletale ask posts --where ${name}=VALUE".`);
}

export function register(program: Command): void {
  const command = addCommand(program, "classify", "label posts with a text classifier that runs on this machine", [
    "classify --model Xenova/toxic-bert --as toxicity",
    "classify --model ./my-model --as stance --lang en",
  ]).requiredOption("--model <name>", "an ONNX classifier: OWNER/NAME on Hugging Face, or a folder");
  addLabelOptions(command).option("--json", "print the counts as JSON").action(run);
}
