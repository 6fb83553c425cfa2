import { extname } from "node:path";
import { Readable } from "node:stream";
import type { Command } from "commander";
import { parseFilter } from "../../shared/reports/filter.ts";
import type { StudyRequest } from "../../shared/reports/study/findings.ts";
import { UsageError } from "../../shared/util/errors.ts";
import { plural } from "../../shared/util/numbers.ts";
import { addCommand, type CollectionOptions, reading } from "../collection.ts";
import { addFilterOptions } from "../options/filter.ts";
import { print, printJson, say } from "../output/terminal.ts";

interface Options extends CollectionOptions, StudyRequest {
  out: string;
  title: string;
}

/** A report that takes longer than this says what it is working on. */
const QUIET_MILLISECONDS = 3000;

async function report(options: Options): Promise<void> {
  const { out, title } = options;
  if (!/^\.html?$/i.test(extname(out))) throw new UsageError(`--out needs a name that ends in .html, not "${out}".`);
  if (options.labels && !options.column) throw new UsageError("--labels needs --column.");
  if (options.split && !options.by) throw new UsageError("--split needs --by.");
  parseFilter(options);
  const { makeStudy } = await import("../../shared/reports/study.ts");
  const { methodsParagraph } = await import("../../shared/reports/study/methods.ts");
  const { pageOf } = await import("../../shared/reports/study/page.ts");
  const { writeOutput } = await import("../output/write.ts");
  const start = Date.now();
  const study = await reading(options, ({ ports }) =>
    makeStudy(options, ports, (question) => Date.now() - start > QUIET_MILLISECONDS && say(`Question ${question}`)),
  );
  await writeOutput(out, Readable.from([await pageOf(study, title)]));
  say(`Wrote a report on ${plural(study.totals.posts, "post")} to ${out}.`);
  if (options.json) printJson({ methods: methodsParagraph(study), ...study });
  else print(methodsParagraph(study));
}

export function register(program: Command): void {
  const command = addCommand(program, "report", "write one page with findings, charts and methods", [
    "report --out study.html",
    "report --out airlines.html --by airline --column label --since 2024-03",
  ])
    .requiredOption("--out <file>", "the .html file to write")
    .option("--by <field>", "compare the groups of a field, or of a column of your own")
    .option("--split <field>", "also compare those groups by their shares of a label, or of another field")
    .option("--column <name>", "check the mood against this column of your own labels")
    .option("--labels <pairs>", "what those labels mean, such as 0=negative,1=positive")
    .option("--title <text>", "the page's heading", "What the posts say")
    .option("--json", "print all that the page says, in place of its methods paragraph");
  addFilterOptions(command, { without: ["limit"] }).action(report);
}
