import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import type { OpenOptions } from "../shared/adapters/local/collection.ts";
import type { Collection } from "../shared/ports/index.ts";
import { say, sayOverProgress, suggestCommandsFor } from "./output/terminal.ts";

export interface CollectionOptions {
  data: string;
  azure?: boolean;
  json?: boolean;
  /** Set where `--data` was not given. */
  isDefaultFolder?: boolean;
}

interface Opening extends OpenOptions {
  /** Whether `retainDays` is put into force first. By default it is, unless the command only reads. */
  appliesRetention?: boolean;
}

const DEFAULT_FOLDER = ".tattletale";

/** Where `npm start` loads the invented sample, so that it never mixes with the user's posts. */
export const SAMPLE_FOLDER = ".tattletale-sample";

/** Adds a command with the options that every command takes, and its examples for `--help`. */
export function addCommand(program: Command, usage: string, summary: string, examples: readonly string[]): Command {
  return program
    .command(usage)
    .description(summary)
    .option("--data <dir>", "the collection's folder", DEFAULT_FOLDER)
    .addOption(new Option("--azure", "use the deployed pipeline instead of a folder").conflicts("data"))
    .hook("preAction", (command) => {
      command.setOptionValue("isDefaultFolder", command.getOptionValueSource("data") === "default");
    })
    .addHelpText("after", `\nExamples:\n${examples.map((example) => `  tattletale ${example}`).join("\n")}`);
}

export function nameInSuggestions({ data, azure }: CollectionOptions): void {
  if (azure) suggestCommandsFor("--azure");
  else if (data !== DEFAULT_FOLDER) suggestCommandsFor(`--data ${/[^\w./:\\-]/.test(data) ? `'${data}'` : data}`);
}

/** Until the user has a collection, a command that needs one takes the sample. */
function fallBackOnSample(options: CollectionOptions): void {
  if (!options.isDefaultFolder || options.azure || existsSync(options.data) || !existsSync(SAMPLE_FOLDER)) return;
  say(`Using the invented sample in ${SAMPLE_FOLDER}, since no posts have been loaded into ${DEFAULT_FOLDER}.`);
  options.data = SAMPLE_FOLDER;
}

async function open(options: CollectionOptions, how: OpenOptions): Promise<Collection> {
  if (!how.create) fallBackOnSample(options);
  nameInSuggestions(options);
  if (options.azure)
    return (await import("../shared/adapters/azure/collection.ts")).openAzureCollection(sayOverProgress);
  return (await import("../shared/adapters/local/collection.ts")).openLocalCollection(options.data, how);
}

/** Opens the collection for as long as `use` runs. */
export async function withCollection<Result>(
  options: CollectionOptions & { settings?: string; yes?: boolean },
  use: (collection: Collection) => Promise<Result>,
  how: Opening = {},
): Promise<Result> {
  const collection = await open(options, how);
  try {
    // A `--settings` file is about to replace the collection's own, perhaps to mend a slip in it.
    if ((how.appliesRetention ?? !how.onlyReads) && options.settings === undefined && !collection.isReadOnly)
      await (await import("./retention.ts")).takeUpRetention(collection.ports, !options.yes);
    return await use(collection);
  } finally {
    await collection.close();
  }
}

/** For commands that only read: says so when the answer may be short because work is still queued. */
export function reading<Result>(
  options: CollectionOptions,
  read: (collection: Collection) => Promise<Result>,
): Promise<Result> {
  return withCollection(
    options,
    async (collection) => {
      await (await import("./unfinished.ts")).mentionUnfinishedWork(collection);
      return read(collection);
    },
    { onlyReads: true },
  );
}
