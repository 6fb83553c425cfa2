import type { Command } from "commander";
import type { LabelSummary } from "../../shared/reports/labels.ts";
import { UsageError } from "../../shared/util/errors.ts";
import { grouped, plural } from "../../shared/util/numbers.ts";
import { addCommand, type CollectionOptions, reading, withCollection } from "../collection.ts";
import { sayNotes } from "../output/notes.ts";
import { print, printJson, say } from "../output/terminal.ts";

interface Options extends CollectionOptions {
  remove?: string;
}

const VALUES_IN_A_LIST = 5;

async function remove(name: string, options: Options): Promise<void> {
  const { removeLabel } = await import("../../shared/operations/labels/edit.ts");
  if (!(await withCollection(options, ({ ports }) => removeLabel(ports, name))))
    throw new UsageError(`There is no label "${name}". "tattletale labels" lists them.`);
  if (options.json) printJson({ removed: name });
  else print(`Removed the label ${name}.`);
}

async function printLabel(label: LabelSummary, withEveryValue: boolean): Promise<void> {
  const { factsOf } = await import("../../shared/reports/labels.ts");
  const { name, labelled, unlabelled, values } = label;
  const largest = values.slice(0, VALUES_IN_A_LIST).map(({ value, posts }) => `${value} (${grouped(posts)})`);
  if (values.length > largest.length) largest.push(`and ${grouped(values.length - largest.length)} more`);
  const facts = [
    ...(withEveryValue || labelled === 0 ? [] : [["Values", largest.join("; ")] as const]),
    ...factsOf(label),
  ];
  print(`${name}: on ${plural(labelled, "post")}${unlabelled > 0 ? `, and not on ${grouped(unlabelled)}` : ""}`);
  for (const [title, text] of facts) print(`  ${title.padEnd(11)}${text.replace(/\s+/g, " ")}`);
  if (!withEveryValue) return;
  const { printTable } = await import("../output/table.ts");
  printTable(
    ["Value", "Posts"],
    values.map(({ value, posts }) => [value, grouped(posts)]),
  );
}

async function list(name: string | undefined, options: Options): Promise<void> {
  const { readLake } = await import("../../shared/storage/lake/reader.ts");
  const { labelNameOf, UNFINISHED_LABELS } = await import("../../shared/storage/lake/label-files.ts");
  const { summariseLabel, summariseLabels } = await import("../../shared/reports/labels.ts");
  const { findLabel } = await import("../../shared/reports/label-fields.ts");
  const { noteUnreadableLabels } = await import("../../shared/reports/label-notes.ts");
  const { labels, notes, saved } = await reading(options, ({ ports: { blobs } }) =>
    readLake(blobs, async (lake) => ({
      labels: name === undefined ? await summariseLabels(lake) : [await summariseLabel(lake, findLabel(lake, name))],
      notes: noteUnreadableLabels(lake),
      saved: await blobs.list(UNFINISHED_LABELS),
    })),
  );
  if (options.json) printJson(labels);
  else {
    for (const [at, label] of labels.entries()) {
      if (at > 0) print("");
      await printLabel(label, name !== undefined);
    }
    if (labels.length === 0) say("There are no labels. The commands themes, learn and classify make them.");
  }
  sayNotes(notes);
  for (const unfinished of new Set(saved.map((file) => labelNameOf(file.name))))
    say(`A run for ${unfinished} has not finished. If it was stopped, the same command goes on from there.`);
}

export function register(program: Command): void {
  addCommand(program, "labels [name]", "list the labels and how each was made, or remove one", [
    "labels",
    "labels theme",
    "labels --remove theme",
  ])
    .option("--remove <name>", "remove this label, and any unfinished run for it")
    .option("--json", "print an array of labels")
    .action((name: string | undefined, options: Options) => {
      if (options.remove === undefined) return list(name, options);
      if (name !== undefined) throw new UsageError("--remove takes one label at a time.");
      return remove(options.remove, options);
    });
}
