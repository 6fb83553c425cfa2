import { readFile } from "node:fs/promises";
import { type Command, Option } from "commander";
import { BINARY_FORMATS, EXPORT_FORMATS } from "../../shared/reports/export/formats.ts";
import type { ExportRequest } from "../../shared/reports/export.ts";
import { type FilterText, parseFilter } from "../../shared/reports/filter.ts";
import { randomSampleOf, SAMPLE_OPTIONS } from "../../shared/reports/random-sample.ts";
import { codeOf, InputError, UsageError } from "../../shared/util/errors.ts";
import { plural } from "../../shared/util/numbers.ts";
import { addCommand, type CollectionOptions, reading } from "../collection.ts";
import { addFilterOptions } from "../options/filter.ts";
import { formatOf, noFormat } from "../options/format.ts";
import { sayNotes } from "../output/notes.ts";
import { say } from "../output/terminal.ts";

interface Options extends CollectionOptions, FilterText {
  format?: string;
  out?: string;
  sql?: string;
  ids?: boolean;
  bom?: boolean;
  pseudonymise?: boolean;
  keyFile?: string;
  keep?: string[];
  sample?: number;
  seed?: number;
  unsure?: string;
}

const SHORTEST_KEY = 16;

/** With no key of the user's, a random one is used and forgotten: that is safe, but matches no other export. */
async function pseudonymKey({ keyFile }: Options): Promise<string> {
  const given = keyFile
    ? await readFile(keyFile, "utf8").catch((cause: unknown) => {
        throw new InputError(`The key file ${keyFile} could not be read (${codeOf(cause)}).`, { cause });
      })
    : process.env.TATTLETALE_PSEUDONYM_KEY;
  if (given === undefined) {
    say(
      "Using a random key that is not kept. For the same pseudonyms in every export, give --key-file or TATTLETALE_PSEUDONYM_KEY.",
    );
    return (await import("node:crypto")).randomBytes(32).toString("hex");
  }
  if (given.trim().length >= SHORTEST_KEY) return given.trim();
  throw new InputError(
    `A key of under ${SHORTEST_KEY} characters could be guessed. Make one with: openssl rand -hex 32`,
  );
}

async function requestOf(options: Options): Promise<ExportRequest> {
  const { sql, ids, pseudonymise, keyFile, keep, out, unsure } = options;
  const format = formatOf(options, EXPORT_FORMATS);
  if (!format && !ids) throw noFormat(out, EXPORT_FORMATS);
  if (options.bom && format !== "csv") throw new UsageError("--bom is only for CSV.");
  if (sql?.trim() === "") throw new UsageError("--sql was given no query.");
  if (keyFile !== undefined && !pseudonymise)
    throw new UsageError("--key-file is for --pseudonymise, which was not given.");
  if (keep && !pseudonymise) throw new UsageError("--keep is for --pseudonymise. Without it, every column is kept.");
  if (format === "geojson" && (ids || pseudonymise)) {
    throw new UsageError(`GeoJSON needs coordinates, which ${ids ? "--ids" : "--pseudonymise"} leaves out.`);
  }
  if (format === "geojson" && unsure !== undefined)
    throw new UsageError("--unsure gives a sheet to code, which GeoJSON cannot be: use xlsx or csv.");
  if (format && BINARY_FORMATS.includes(format) && (out ?? "-") === "-" && process.stdout.isTTY) {
    throw new UsageError(`${format} cannot be shown on a terminal: name a file with --out.`);
  }
  const [filter, sample] = [parseFilter(options), randomSampleOf(options)];
  return {
    filter,
    format,
    sql,
    ids,
    sample,
    unsure,
    keep,
    pseudonymKey: pseudonymise ? await pseudonymKey(options) : undefined,
  };
}

async function run(options: Options): Promise<void> {
  const request = await requestOf(options);
  const { readLake } = await import("../../shared/storage/lake/reader.ts");
  const { exportPosts } = await import("../../shared/reports/export.ts");
  const { withByteOrderMark } = await import("../../shared/reports/export/csv.ts");
  const { writeOutput } = await import("../output/write.ts");
  await reading(options, ({ ports }) =>
    readLake(
      ports.blobs,
      async (lake) => {
        const { rows, notes, content } = await exportPosts(lake, request);
        await writeOutput(options.out, options.bom ? withByteOrderMark(content) : content);
        sayNotes(notes);
        if (options.out && options.out !== "-")
          say(`Wrote ${plural(rows, request.sql ? "row" : "post")} to ${options.out}.`);
      },
      // The unsure posts are chosen to be unlike all that are coded.
      { lean: true, range: request.unsure === undefined ? request.filter : {} },
    ),
  );
}

export function register(program: Command): void {
  const command = addCommand(program, "export", "write posts, or the result of a query, for other tools", [
    "export --sentiment negative --out negative.xlsx",
    "export --format csv --pseudonymise --key-file study.key > shared.csv",
    "export --ids --hashtag ferry",
    "export --unsure reason --limit 100 --out next.xlsx",
    'export --format parquet --out topics.parquet --sql "FROM topics"',
  ])
    .option("--format <format>", `${EXPORT_FORMATS.join(", ")} (default: the ending of --out)`)
    .option("--out <file>", "the file to write (default: stdout)")
    .option("--bom", "mark a CSV as UTF-8, so that Excel shows its accents")
    .option("--sql <query>", "export this query's result in place of the posts")
    .addOption(new Option("--ids", "only the ids, one on each line").conflicts(["sql", "pseudonymise"]))
    .addOption(
      new Option(
        "--unsure <label>",
        "the uncoded posts that a learnt label is least sure of: 100, or --limit",
      ).conflicts(["sql", "sample", "pseudonymise"]),
    )
    .option("--pseudonymise", "hash or drop every field that names a person")
    .option(
      "--keep <column>",
      "a column of your own table that --pseudonymise keeps as it is; may be repeated",
      (name: string, earlier: string[] = []) => [...earlier, name],
    )
    .option("--key-file <file>", "the secret key for --pseudonymise (default: TATTLETALE_PSEUDONYM_KEY)");
  for (const [name, { placeholder, help, parse }] of Object.entries(SAMPLE_OPTIONS)) {
    command.option(`--${name} <${placeholder}>`, help, (text) => parse(text, name));
  }
  addFilterOptions(command).action(run);
}
