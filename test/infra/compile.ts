import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { runInNewContext } from "node:vm";
import { digest } from "../../shared/util/digest.ts";
import { packageFile } from "../../shared/util/package-files.ts";

const installedByCi = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "tattletale", "bicep");

export const bicep = [installedByCi, ...process.env.PATH.split(delimiter)]
  .flatMap((folder) => [join(folder, "bicep"), join(folder, "bicep.exe")])
  .find(existsSync);

/** What Bicep prints for the template. Emulated, it takes half a minute, so it runs only when it or infra/ has changed. */
export async function compileTemplate() {
  const sources = readdirSync(packageFile("infra")).map((name) => [
    name,
    readFileSync(packageFile(`infra/${name}`), "utf8"),
  ]);
  const key = digest(JSON.stringify([bicep, statSync(bicep).mtimeMs, sources]));
  const kept = packageFile(`node_modules/.cache/bicep/${key}.json`);
  if (existsSync(kept)) return JSON.parse(readFileSync(kept, "utf8"));
  const printed = await promisify(execFile)(bicep, [
    "build",
    packageFile("infra/main.bicep"),
    "--no-restore",
    "--stdout",
  ]);
  mkdirSync(dirname(kept), { recursive: true });
  writeFileSync(kept, JSON.stringify(printed));
  return printed;
}

/** A parameter's value in a deployment with these `given` ones. It knows the few functions that defaults use. */
export function parameterOf(template, name, given = {}) {
  const value = given[name] ?? template.parameters[name].defaultValue;
  if (!String(value).startsWith("[")) return value;
  return runInNewContext(value.slice(1, -1).replaceAll("if(", "choose("), {
    parameters: (other) => parameterOf(template, other, given),
    choose: (condition, yes, no) => (condition ? yes : no),
    equals: (a, b) => a === b,
    div: (a, b) => Math.trunc(a / b),
    min: Math.min,
    max: Math.max,
  });
}
