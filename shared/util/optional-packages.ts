import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { InputError, unlessThrown } from "./errors.ts";
import { packageFile } from "./package-files.ts";

/** Looks in a checkout's `optional/node_modules` first, and then wherever an import would. */
export const requireOptional: NodeJS.Require = createRequire(packageFile("optional", "package.json"));

interface HowToInstall {
  inCheckout: string;
  /** For an installed package. The packages' names follow it. */
  command: string;
}

const USUAL_INSTALL: HowToInstall = { inCheckout: "npm install --include=dev", command: "npm install" };

/** What to type to put packages where this copy of Tattletale finds them. */
function installAdvice(packages: string, { inCheckout, command }: HowToInstall): string {
  const parent = dirname(packageFile());
  if (basename(parent) !== "node_modules") return `In ${packageFile()}, run:\n  ${inCheckout}`;
  const project = dirname(parent);
  return existsSync(join(project, "package.json"))
    ? `In ${project}, run:\n  ${command} ${packages}`
    : `Run:\n  ${command} --global ${packages}`;
}

/** Stops with the command that adds them, if a feature's packages are missing. They are optional peers in package.json. */
export function needPackages(feature: string, names: readonly string[], install = USUAL_INSTALL): void {
  const missing = names.filter((name) => !unlessThrown(() => requireOptional.resolve(name)));
  if (missing.length === 0) return;
  const { peerDependencies } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
  // Only the Azure package lists none.
  if (!peerDependencies) throw new InputError(`${feature} cannot be used in a function app.`);
  const packages = missing.map((name) => `${name}@${peerDependencies[name]}`).join(" ");
  throw new InputError(
    `${feature} needs packages that are not installed by default. ${installAdvice(packages, install)}`,
  );
}
