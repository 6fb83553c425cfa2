import type { Command } from "commander";
import type { CodeColumns, Learning } from "../../shared/operations/learn/learn.ts";
import { parseMeanings } from "../../shared/reports/coding.ts";
import { LEARN_COMMAND } from "../../shared/reports/learning/learnt-label.ts";
import { grouped, plural } from "../../shared/util/numbers.ts";
import { addCommand } from "../collection.ts";
import { addLabelOptions, type LabelOptions, labelling } from "../labelling.ts";
import { showDownloads } from "../output/download.ts";
import { sayNotes } from "../output/notes.ts";
import { printTable } from "../output/table.ts";
import { print, printJson } from "../output/terminal.ts";

interface Options extends LabelOptions {
  column: string;
  labels?: string;
  model?: string;
}

const twoDecimals = (value: number | null): string => value?.toFixed(2) ?? "";

function printLearning({ name, column, posts, coded, folds, f1, accuracy, kappa, classes }: Learning): void {
  print(
    `Learnt ${name} from ${plural(coded, "post")} coded in ${column}, and labelled ${grouped(posts - coded)} more.`,
  );
  printTable(
    ["Class", "Coded", "Precision", "Recall", "F1"],
    classes.map((row) => [row.label, grouped(row.coded), ...[row.precision, row.recall, row.f1].map(twoDecimals)]),
  );
  print(
    `Macro F1 is ${twoDecimals(f1)}, accuracy ${twoDecimals(accuracy)} and kappa ${twoDecimals(kappa)}, by ${folds}-fold cross-validation with copies kept in one fold.`,
  );
}

async function run(options: Options): Promise<void> {
  const { column, labels, model } = options;
  if (labels !== undefined) parseMeanings(labels, "labels");
  const { codeColumns, learn } = await import("../../shared/operations/learn/learn.ts");
  const { loadEncoder } = await import("../../shared/analysers/transformers/encoder.ts");
  const learning = await labelling<Learning, CodeColumns>(
    options,
    { command: LEARN_COMMAND, columns: (lake) => codeColumns(lake, column) },
    async (run) => {
      const encoder = model === undefined ? undefined : await loadEncoder(model, { onProgress: showDownloads() });
      return learn(run, { column, labels, encoder });
    },
  );
  const { notes, isWeak, ...result } = learning;
  if (options.json) printJson({ ...result, weak: isWeak });
  else printLearning(learning);
  sayNotes(notes);
}

export function register(program: Command): void {
  const command = addCommand(program, LEARN_COMMAND, "learn from the posts that you coded, and label the rest", [
    "learn --column my_code --as reason",
    "learn --column my_code --as reason --model Xenova/all-MiniLM-L6-v2",
  ])
    .requiredOption("--column <name>", "the column that has your codes, blank where a post has none")
    .option("--labels <pairs>", "renames, merges or drops codes, such as 1=refund,refnud=refund,unclear=")
    .option("--model <name>", "adds a sentence encoder, from Hugging Face or a folder")
    .option("--json", "print the figures as one object");
  addLabelOptions(command).action(run);
}
