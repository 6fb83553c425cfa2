import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { AZURE_SDKS } from "../../shared/adapters/azure/sdks.ts";
import { packageFile } from "../../shared/util/package-files.ts";
import { scratch } from "../support/cli.ts";

const { dependencies, devDependencies, peerDependencies, peerDependenciesMeta } = JSON.parse(
  readFileSync(packageFile("package.json"), "utf8"),
);

test("every peer is optional, and a checkout has it in the same version", () => {
  expect(Object.keys(peerDependencies)).toEqual(expect.arrayContaining(AZURE_SDKS));
  const onRequest = JSON.parse(readFileSync(packageFile("optional/package.json"), "utf8")).dependencies;
  const inCheckout = { ...devDependencies, ...onRequest };
  for (const [name, version] of Object.entries(peerDependencies)) {
    expect([name, peerDependenciesMeta[name], inCheckout[name]]).toEqual([name, { optional: true }, version]);
  }
});

test("a feature whose packages are missing gives the command that adds them to this install", async () => {
  const project = scratch();
  const installed = join(project, "node_modules/tattletale");
  const filter = (path) => !path.endsWith(".d.ts");
  for (const path of ["package.json", "dist"])
    cpSync(packageFile(path), join(installed, path), { recursive: true, filter });
  for (const path of Object.keys(dependencies).map((name) => join("node_modules", name))) {
    mkdirSync(dirname(join(project, path)), { recursive: true });
    symlinkSync(packageFile(path), join(project, path));
  }
  const run = (args = ["status", "--azure"]) =>
    promisify(execFile)(process.execPath, [join(installed, "dist/cli/main.js"), ...args], { cwd: project });
  const packages = AZURE_SDKS.map((name) => `${name}@${peerDependencies[name]}`).join(" ");
  const advice = (text) => ({ code: 1, stderr: expect.stringContaining(text) });

  await expect(run()).rejects.toMatchObject(advice(`npm install --global ${packages}\n`));
  writeFileSync(join(project, "package.json"), "{}");
  await expect(run()).rejects.toMatchObject(advice(`In ${project}, run:\n  npm install ${packages}\n`));

  writeFileSync(join(project, "settings.json"), '{ "services": { "sentiment": "transformer" } }');
  await expect(run(["analyse", "Hello", "--lang", "en", "--settings", "settings.json"])).rejects.toMatchObject(
    advice("npm install --ignore-scripts @huggingface/transformers@"),
  );
});
