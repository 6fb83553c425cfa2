import { type Command, Option } from "commander";
import type { ThemeColumns } from "../../shared/operations/themes/label.ts";
import type { Collection } from "../../shared/ports/index.ts";
import { type Filter, parseFilter } from "../../shared/reports/filter.ts";
import { parseCount, refuse } from "../../shared/reports/parse.ts";
import type { ThemesSummary } from "../../shared/reports/themes/summary.ts";
import { UsageError } from "../../shared/util/errors.ts";
import { plural } from "../../shared/util/numbers.ts";
import { addCommand, reading, withCollection } from "../collection.ts";
import { addLabelOptions, type LabelOptions, labelling } from "../labelling.ts";
import { printJson, say } from "../output/terminal.ts";

interface Options extends LabelOptions {
  count?: string;
  model?: string;
  rename?: string[];
  list?: boolean;
}

const MOST_THEMES = 500;

async function summarise({ ports }: Collection, label: string, filter?: Filter): Promise<ThemesSummary> {
  const { readLake } = await import("../../shared/storage/lake/reader.ts");
  const { summariseThemes } = await import("../../shared/reports/themes/summary.ts");
  return readLake(ports.blobs, (lake) => summariseThemes(lake, label, filter), { lean: true });
}

async function find(options: Options): Promise<ThemesSummary> {
  const count = options.count === undefined ? undefined : parseCount(options.count, "count");
  if (count && count > MOST_THEMES) refuse("count", `at most ${MOST_THEMES}`, String(count));
  const { labelThemes, THEME_COLUMNS } = await import("../../shared/operations/themes/label.ts");
  const { loadEncoder } = await import("../../shared/analysers/transformers/encoder.ts");
  const { showDownloads } = await import("../output/download.ts");
  const encoder =
    options.model === undefined ? undefined : await loadEncoder(options.model, { onProgress: showDownloads() });
  return labelling<ThemesSummary, ThemeColumns>(
    options,
    // An encoder's last digits depend on which posts share a batch.
    { command: "themes", columns: THEME_COLUMNS, inAnyOrder: !encoder },
    async (run, { collection, say }) => {
      const { name, values = [] } = await labelThemes(run, { count, encoder });
      if (values.length === 0)
        say(
          `No theme was found in ${plural(run.count, "post")}. A theme needs several different posts with words in common.`,
        );
      else if (count && values.length < count)
        say(`The selection has too few different posts for ${count} themes, so it has ${values.length}.`);
      return summarise(collection, name);
    },
  );
}

function parseRename(text: string): [from: string, to: string] {
  const [, from, to] = /^\s*([^=]*[^=\s])\s*=(.*)$/s.exec(text) ?? [];
  return from && to ? [from, to] : refuse("rename", 'the old name, =, and the new, as in "ferry, late=Delays"', text);
}

function rename(options: Options): Promise<ThemesSummary> {
  const renames = (options.rename ?? []).map(parseRename);
  if (Object.values(parseFilter(options)).some((value) => value !== undefined))
    throw new UsageError("--rename changes a theme's name for all its posts, so it takes no filter.");
  return withCollection(options, async (collection) => {
    const { renameThemes } = await import("../../shared/operations/themes/rename.ts");
    await renameThemes(collection.ports, options.as, renames);
    return summarise(collection, options.as);
  });
}

function list(options: Options): Promise<ThemesSummary> {
  const filter = parseFilter(options);
  if (filter.limit) throw new UsageError("--list counts all the selected posts, so it takes no --limit.");
  return reading(options, (collection) => summarise(collection, options.as, filter));
}

export function register(program: Command): void {
  const command = addCommand(program, "themes", "find what the posts are about, and store each post's theme", [
    "themes",
    "themes --count 12 --lang en --as subject",
    'themes --rename "ferry, late=Delays" --rename "cancelled=Delays"',
    "themes --list --since 2024-03-01",
  ])
    .option("--count <number>", "how many themes to find (default: as many as there are)")
    .option("--model <name>", "also compare posts by this sentence encoder, from Hugging Face or a folder")
    .addOption(
      new Option("--rename <old=new>", "rename a stored theme; two with one name become one (repeatable)")
        .argParser((text, earlier: string[] = []) => [...earlier, text])
        .conflicts(["count", "model", "list"]),
    )
    .addOption(new Option("--list", "print the stored themes, for the selected posts").conflicts(["count", "model"]))
    .option("--json", "print {label, posts, unlabelled, themes}");
  addLabelOptions(command, "theme").action(async (options: Options) => {
    const summary = await (options.rename ? rename : options.list ? list : find)(options);
    if (options.json) return printJson(summary);
    (await import("../output/themes.ts")).printThemes(summary);
    if (options.list || options.rename || summary.themes.length < 2) return;
    const as = summary.label === "theme" ? "" : ` --as ${summary.label}`;
    say(`Next: "tattletale ask timeline --split ${summary.label}", or "tattletale themes${as} --rename 'OLD=NEW'".`);
  });
}
