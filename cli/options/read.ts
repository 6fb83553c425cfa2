import { type Command, InvalidArgumentError, Option } from "commander";
import { normaliseLanguage } from "../../shared/analysers/language-codes.ts";
import type { FileOptions } from "../../shared/inputs/files/member.ts";
import type { ReadOptions } from "../../shared/model/read-options.ts";
import type { TableChoices } from "../../shared/operations/ingest/table-load.ts";
import { MAP_FIELDS } from "../../shared/platforms/table/columns.ts";

/** As parsed from the command line. What was not given is left out. */
export type GivenReadOptions = Partial<ReadOptions>;

export function parseLanguages(text: string): ReadOptions["lang"] {
  const names = text.split(/[\s,;]+/).filter(Boolean);
  if (names.some((name) => name.toLowerCase() === "all")) return "all";
  const languages = new Intl.DisplayNames("en", { type: "language", fallback: "none" });
  const codes = names.map((name) => normaliseLanguage(name));
  if (
    codes.length === 0 ||
    !codes.every(
      (code): code is string => code !== undefined && /^[a-z]{2,3}$/.test(code) && languages.of(code) !== undefined,
    )
  ) {
    throw new InvalidArgumentError('Give language codes, such as "en" or "en,es", or "all".');
  }
  return [...new Set(codes)].sort();
}

function parseMap(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  // A comma starts a new pair only before `field=`, so that a column's name may hold one.
  const pairs = text.split(/,(?=\s*\w+\s*=)/).map((pair) => /^\s*(\w+)\s*=(.*)$/s.exec(pair));
  if (!pairs.every((pair) => pair !== null))
    throw new InvalidArgumentError("Give pairs such as text=Message,author=User.");
  const unknown = pairs.find(([, field = ""]) => !MAP_FIELDS.includes(field.toLowerCase()));
  if (unknown) throw new InvalidArgumentError(`${unknown[1]} is not one of: ${MAP_FIELDS.join(", ")}.`);
  return {
    ...earlier,
    ...Object.fromEntries(pairs.map(([, field = "", column = ""]) => [field.toLowerCase(), column.trim()])),
  };
}

export function parseZone(zone: string): string {
  try {
    return new Intl.DateTimeFormat("en", { timeZone: zone }).resolvedOptions().timeZone;
  } catch {
    throw new InvalidArgumentError("Give a time zone's name, such as Europe/Paris or UTC.");
  }
}

export function addReadOptions(command: Command, { lang = "en" }: { lang?: string } = {}): Command {
  return command
    .option("--lang <codes>", `languages to keep, such as en,es, or all (default: ${lang})`, parseLanguages)
    .option("--map <pairs>", "a table's columns, such as text=Message,author=User", parseMap)
    .option("--tz <zone>", "the time zone of times that name none (default: UTC)", parseZone)
    .addOption(new Option("--date-order <order>", "how to read a date such as 01/02/2024").choices(["dmy", "mdy"]))
    .option("--entities", "also find the names of people, places and organisations (much slower)");
}

export const givenReadOptions = ({ lang, map, tz, dateOrder, entities }: GivenReadOptions): GivenReadOptions => ({
  lang,
  map,
  tz,
  dateOrder,
  entities,
});

export const readOptionsOf = (options: GivenReadOptions): ReadOptions => ({
  ...givenReadOptions(options),
  lang: options.lang ?? ["en"],
});

export const fileOptionsOf = (options: Partial<FileOptions> & TableChoices): FileOptions & TableChoices => ({
  ...readOptionsOf(options),
  encoding: options.encoding,
  sheet: options.sheet,
  table: options.table,
});
