import { Command, InvalidArgumentError } from "commander";
import { UsageError } from "../../shared/util/errors.ts";

export interface Options {
  group?: string;
  region?: string;
  reset: string[];
  package?: string;
  wait: number;
  dryRun?: boolean;
  /** The template's parameters, each as `NAME=VALUE`. */
  assignments: string[];
}

const DEFAULT_WAIT_MINUTES = 20;

export const isGroupName = (text: string): boolean => /^(?!-)[\p{L}\p{N}_.()-]{1,90}(?<!\.)$/u.test(text);

/** `West Europe` is `westeurope`. */
export const regionCode = (name: string): string => name.replaceAll(" ", "").toLowerCase();

function parseGroup(text: string): string {
  if (isGroupName(text)) return text;
  throw new InvalidArgumentError("A group's name has up to 90 letters, digits and _ . ( ) -");
}

function parseMinutes(text: string): number {
  if (/^\d{1,3}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number of minutes.");
}

export function parseOptions(args: readonly string[]): Options {
  // npm keeps options that come before `--` for itself, and PowerShell can drop the `--`.
  const taken = ["group", "region", "reset", "wait", "package"].find((name) => process.env[`npm_config_${name}`]);
  if (taken)
    throw new UsageError(
      `npm took --${taken} for itself. Write "npm run deploy -- --${taken} …", or in PowerShell "npm.cmd run deploy -- …".`,
    );
  const command = new Command("npm run deploy --")
    .description("Deploys Tattletale to Azure, or updates it. Parameters that are not given stay as they are.")
    .argument("[NAME=VALUE...]", "the template's parameters (docs/azure.md); give a key as NAME=@FILE")
    .option("--group <name>", "the resource group (default: that of the saved outputs, or tattletale)", parseGroup)
    .option("--region <region>", "where a new deployment goes", regionCode)
    .option(
      "--reset <name>",
      'put a parameter, or "all", back to its default',
      (name, names: string[]) => [...names, name],
      [],
    )
    .option("--package <dir>", "publish this folder from package:azure, and build none")
    .option("--wait <minutes>", "how long new roles may take to work", parseMinutes, DEFAULT_WAIT_MINUTES)
    .option("--dry-run", "show what would be done, and change nothing")
    .exitOverride()
    .parse(args, { from: "user" });
  const options = command.opts<Omit<Options, "assignments">>();
  return { ...options, dryRun: options.dryRun || process.env.npm_config_dry_run === "true", assignments: command.args };
}
