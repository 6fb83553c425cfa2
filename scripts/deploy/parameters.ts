import { readFileSync } from "node:fs";
import { escaped } from "../../cli/output/terminal.ts";
import { InputError, messageOf, UsageError } from "../../shared/util/errors.ts";
import { listed } from "../../shared/util/lists.ts";
import { packageFile } from "../../shared/util/package-files.ts";
import type { Earlier } from "./account.ts";
import { regionCode } from "./options.ts";

export type Value = string | number | boolean;

export interface Parameter {
  value: Value;
  from: "given" | "kept" | "you";
}

export type Parameters = Map<string, Parameter>;

export const TEMPLATE = "main.bicep";
const template = (): string => readFileSync(packageFile("infra", TEMPLATE), "utf8");

/** The app's setting for each of the template's keys. */
const KEY_SETTINGS: Record<string, string> = { languageKey: "TATTLETALE_LANGUAGE_KEY", mapsKey: "TATTLETALE_MAPS_KEY" };
const REMEMBERED = "remembered";
const isKey = (name: string): boolean => Object.hasOwn(KEY_SETTINGS, name);

/** Those that a user may give. `initial` is the default, as the template writes it. */
function declarations(): Map<string, { type: string; initial: string }> {
  const found = [...template().matchAll(/^param (\w+) (\w+) = (.*?)\r?$/gm)].filter(([, name]) => name !== REMEMBERED);
  return new Map(found.map(([, name = "", type = "", initial = ""]) => [name, { type, initial }]));
}

function readKey(name: string, text: string): string {
  if (!text.startsWith("@"))
    throw new UsageError(
      `Give ${name} from a file, as ${name}=@FILE, since a command line is seen by others and kept in your history.`,
    );
  let key: string;
  try {
    const bytes = readFileSync(text.slice(1));
    // Windows PowerShell's `>` writes UTF-16.
    key = new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes).trim();
  } catch (cause) {
    throw new InputError(`The file for ${name} could not be read (${messageOf(cause).split(":")[0]}).`);
  }
  if (!/^[!-~]+$/.test(key)) throw new InputError(`The file for ${name} must hold the key alone, on one line.`);
  return key;
}

function parseValue(name: string, type: string, text: string): Value {
  if (isKey(name)) return readKey(name, text);
  if (type === "int" && !/^\d+$/.test(text)) throw new UsageError(`${name} needs a whole number.`);
  if (type === "bool" && !/^(true|false)$/i.test(text)) throw new UsageError(`${name} needs true or false.`);
  return type === "int" ? Number(text) : type === "bool" ? text.toLowerCase() === "true" : text;
}

/** No error repeats a value, which may be a key. */
export function parseAssignments(assignments: readonly string[], reset: readonly string[]): Parameters {
  const declared = declarations();
  const typeOf = (name: string): string => {
    const type = declared.get(name)?.type;
    if (type) return type;
    throw new UsageError(`The template has no parameter ${name}. It has ${listed(declared.keys())}.`);
  };
  for (const name of reset) if (name !== "all") typeOf(name);
  const given: Parameters = new Map();
  for (const assignment of assignments) {
    const [, name, text = ""] = /^([a-z]{1,24})=(.*)$/is.exec(assignment) ?? [];
    if (!name) throw new UsageError("Write each parameter as NAME=VALUE.");
    given.set(name, { value: parseValue(name, typeOf(name), text), from: "given" });
  }
  return given;
}

const rememberedIn = ({ parameters }: Earlier): string[] | undefined =>
  parameters?.get(REMEMBERED) as string[] | undefined;

/** It was also the least that 0.1.0's template allowed, so it was nobody's choice. */
export const hasOldCeiling = (earlier: Earlier): boolean =>
  !rememberedIn(earlier) && earlier.parameters?.get("maximuminstances") === 40;

/** Azure records defaults as it does given values. So of a deployment made by hand, whatever may have been given counts. */
function wasGiven(name: string, value: Value, earlier: Earlier): boolean {
  const remembered = rememberedIn(earlier);
  if (remembered?.length) return remembered.includes(name);
  if (name === "maximumInstances" && hasOldCeiling(earlier)) return false;
  return ![String(value), `'${value}'`].includes(declarations().get(name)?.initial ?? "");
}

/** A key stays in the vault, and the template is only told to go on using it. */
function hasKey(name: string, earlier: Earlier): boolean {
  if (earlier.settings.includes(KEY_SETTINGS[name] as string)) return true;
  if (!rememberedIn(earlier)?.includes(name)) return false;
  throw new InputError(`${name} was given to a deployment that did not finish. Give it again, or add --reset ${name}.`);
}

/** These two say which resources are meant, so a change would make a second set. */
function keepIdentity(parameters: Parameters, earlier: Earlier): void {
  for (const name of ["name", "location"]) {
    const value = earlier.parameters?.get(name) as string | undefined;
    const given = parameters.get(name)?.value;
    if (value === undefined) continue;
    if (given === undefined) parameters.set(name, { value, from: "kept" });
    // A name that Azure refused made nothing.
    else if (given !== regionCode(value) && (name === "location" || earlier.hasApp)) {
      throw new InputError(
        `This group's deployment has the ${name} ${value}, which cannot change. For a new one, name another group with --group.`,
      );
    }
  }
}

/** The template would put whatever is left out back to its default, so each earlier value is given again. */
export function withEarlier(given: Parameters, earlier: Earlier, reset: readonly string[]): Parameters {
  if (earlier.hasApp && !earlier.parameters && !reset.includes("all")) {
    throw new InputError(
      "The group has an app, but its deployment history is gone, so its parameters cannot be kept. Give them all again, with --reset all.",
    );
  }
  const parameters = new Map(given);
  keepIdentity(parameters, earlier);
  for (const name of declarations().keys()) {
    if (parameters.has(name) || reset.includes(name) || reset.includes("all")) continue;
    const value = earlier.parameters?.get(name.toLowerCase()) as Value | undefined;
    if (isKey(name)) {
      if (hasKey(name, earlier)) parameters.set(name, { value: "", from: "kept" });
    } else if (value !== undefined && wasGiven(name, value, earlier)) parameters.set(name, { value, from: "kept" });
  }
  return parameters;
}

/** A line for each parameter, with no key's value. */
export const describeParameters = (parameters: Parameters): string[] =>
  [...parameters].map(
    ([name, { value, from }]) => `${name}${isKey(name) ? "" : ` = ${JSON.stringify(value)}`} (${from})`,
  );

/** The app's settings that the template does not know. Deploying it replaces them all. */
export function settingsLost({ settings }: Earlier): string[] {
  const text = template();
  return settings.filter((name) => !text.includes(`${name}:`));
}

/** In ASCII, since `az` reads stdin in the system's own encoding. */
export function parameterFileOf(parameters: Parameters): string {
  const values = [...parameters].map(([name, { value }]) => [name, { value }]);
  const json = JSON.stringify({
    parameters: { ...Object.fromEntries(values), [REMEMBERED]: { value: [...parameters.keys()] } },
  });
  return json.replace(/[^ -~]/g, escaped);
}

export function withoutKeys(text: string, parameters: Parameters): string {
  const keys = [...parameters].filter(([name, { value }]) => isKey(name) && value !== "");
  return keys.reduce((rest, [, { value }]) => rest.replaceAll(String(value), "***"), text);
}
