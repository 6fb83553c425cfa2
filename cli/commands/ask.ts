import { type Command, Option } from "commander";
import { parseFilter } from "../../shared/reports/filter.ts";
import { parseChoice } from "../../shared/reports/parse.ts";
import { describeQuestions, prepareQuestion, type QuestionText } from "../../shared/reports/questions.ts";
import { readUnknownTimes } from "../../shared/storage/bookkeeping/gaps.ts";
import { flagOf, UsageError } from "../../shared/util/errors.ts";
import { addCommand, type CollectionOptions, reading } from "../collection.ts";
import { addFilterOptions } from "../options/filter.ts";
import { chartWriter } from "../output/chart.ts";
import { sayNotes } from "../output/notes.ts";
import { print, printJson } from "../output/terminal.ts";

const FORMATS = ["table", "csv", "markdown"] as const;

const OPTIONS = describeQuestions().flatMap(({ options }) => Object.entries(options));

/** Questions may give one option different meanings, so each is explained under its question. */
function helpOnQuestions(): string {
  const lines = describeQuestions().flatMap(({ name, summary, options }) => {
    const all = Object.entries(options);
    const usage = [name, ...all.flatMap(([key, { positional }]) => (positional ? key.toUpperCase() : []))].join(" ");
    const flags = all.flatMap(([key, { positional, placeholder, help, default: usual }]) =>
      positional
        ? []
        : `${" ".repeat(15)}${flagOf(key)} <${placeholder}>  ${help}${usual ? ` (default: ${usual})` : ""}`,
    );
    return [`  ${usage.padEnd(10)} ${summary}`, ...flags];
  });
  return `\nQuestions:\n${lines.join("\n")}`;
}

async function ask(
  name: string | undefined,
  words: string[],
  options: CollectionOptions & QuestionText,
): Promise<void> {
  if (name === undefined) throw new UsageError(`Name a question, as in: ask places.\n${helpOnQuestions()}`);
  const format = parseChoice(String(options.format ?? "table"), "format", FORMATS);
  const job = prepareQuestion(name, { ...options, word: words.join(" ") });
  const writeChart = options.chart === undefined ? undefined : chartWriter(String(options.chart));
  const { readLake } = await import("../../shared/storage/lake/reader.ts");
  const answer = await reading(options, async ({ ports }) => {
    const gaps = await readUnknownTimes(ports.keyValues);
    return readLake(ports.blobs, (lake) => job(lake, gaps), { range: parseFilter(options) });
  });
  // First, since the command ends when the reader of its output does.
  await writeChart?.(answer, options);
  if (options.json) printJson(answer.rows);
  else if (format !== "table") {
    const { markdownOf } = await import("../../shared/reports/answer-text.ts");
    const { csvOf } = await import("../../shared/reports/export/answer.ts");
    // Markdown has the notes under its table.
    if (format === "markdown") return print(markdownOf(answer).trimEnd());
    await (await import("../output/write.ts")).writeToStdout(csvOf(answer));
  } else {
    const { printAnswer, printPosts } = await import("../output/answer.ts");
    (name.toLowerCase() === "posts" ? printPosts : printAnswer)(answer);
  }
  sayNotes(answer.notes);
}

export function register(program: Command): void {
  const command = addCommand(program, "ask [question] [word...]", "answer a standing question, exactly", [
    "ask places --by region --country US",
    "ask timeline --by hour --tz Europe/London --since 2024-03-30 --until 2024-04-01 --chart hours.png",
    "ask term xbox --json",
    "ask posts --topic ferry --vulgar yes",
    "ask sentiment --where airline=United --words 'delay* OR late' --format markdown",
  ])
    .option("--reposts", "count reposts in rankings too")
    .option("--json", "print an array of row objects")
    .addOption(new Option("--format <format>", `${FORMATS.join(", ")} (default: table)`).conflicts("json"))
    .option("--chart <file>", "also draw the answer, as an .svg or .png file")
    .addHelpText("after", helpOnQuestions);
  for (const [name, { positional }] of new Map(OPTIONS)) {
    if (!positional) command.addOption(new Option(`${flagOf(name)} <value>`).hideHelp());
  }
  addFilterOptions(command).action(ask);
}
