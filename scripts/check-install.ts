// Installs Tattletale outside the checkout, as a user would, and uses it. Usage: [tarball] [git]
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { create } from "tar";
import { AZURE_SDKS } from "../shared/adapters/azure/sdks.ts";
import { packageFile } from "../shared/util/package-files.ts";
import { dashboardAddress } from "./dashboard-address.ts";
import { packageJson } from "./data/packages.ts";

const run = (cwd: string, program: string, ...args: string[]): string =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

const npm = (cwd: string, ...args: string[]): string =>
  run(cwd, process.execPath, process.env.npm_execpath ?? "", ...args);

const SOURCES = new Map<string, (scratch: string) => string>([
  [
    "tarball",
    (scratch) => {
      npm(packageFile(), "pack", "--loglevel=error", "--pack-destination", scratch);
      return join(scratch, readdirSync(scratch).find((name) => name.endsWith(".tgz")) ?? "");
    },
  ],
  // This installs what is committed, not the working tree.
  ["git", () => `git+${pathToFileURL(packageFile())}#${run(packageFile(), "git", "rev-parse", "HEAD").trim()}`],
]);

const NATIVE_MODULES = [
  { name: "better-sqlite3", binary: "build/Release/better_sqlite3.node", abi: `node-v${process.versions.modules}` },
  { name: "zstd-napi", binary: "build/Release/binding.node", abi: "napi-v8" },
];

/** Their install scripts take the checkout's binaries for the same versions, and need not download or compile them. */
function offerNativeModules(scratch: string): void {
  writeFileSync(join(scratch, ".prebuild-installrc"), JSON.stringify({ "local-prebuilds": scratch }));
  for (const { name, binary, abi } of NATIVE_MODULES) {
    const cwd = packageFile("node_modules", name);
    if (!existsSync(join(cwd, binary))) continue;
    const { version } = packageJson<{ version: string }>(`${name}/package.json`);
    const file = join(scratch, `${name}-v${version}-${abi}-${process.platform}-${process.arch}.tar.gz`);
    create({ cwd, file, gzip: true, sync: true }, [binary]);
  }
}

const LIBRARY_USER = `
  import { sentimentOf } from "tattletale";
  import { readRecord } from "tattletale/posts";

  const [reading] = readRecord('{"id_str":"1","text":"What a wonderful day","user":{"id_str":"2"}}', { lang: "all" });
  const mood: string | undefined = reading?.kind === "post" ? sentimentOf(reading.post.text).sentiment : undefined;
  export default mood;`;

async function useLibrary(project: string): Promise<void> {
  writeFileSync(join(project, "use.mts"), LIBRARY_USER);
  run(
    project,
    process.execPath,
    packageFile("node_modules/typescript/bin/tsc"),
    "--strict",
    "--module",
    "nodenext",
    "use.mts",
  );
  assert.equal(
    run(project, process.execPath, "--input-type=module", "-e", 'console.log((await import("./use.mjs")).default)'),
    "positive\n",
  );
}

async function useCommand(project: string): Promise<void> {
  const json = (...args: string[]) => JSON.parse(npm(project, "exec", "--no", "--", "tattletale", ...args, "--json"));
  const { stored, removed } = json("ingest", "node_modules/tattletale/sample/invented-tweets.ndjson.gz");
  assert.ok(stored > 1000);
  assert.deepEqual(json("sql", "SELECT count(*) AS posts FROM posts"), [{ posts: stored - removed }]);
  assert.ok(json("ask", "places", "--chart", "places.svg").length > 0);
  assert.match(json("report", "--out", "study.html").methods, /invented-tweets/);

  const bin = join(project, "node_modules/tattletale/dist/cli/main.js");
  const server = spawn(process.execPath, [bin, "serve", "--port", "0"], {
    cwd: project,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  try {
    const address = await dashboardAddress(server.stdout);
    assert.match(await (await fetch(address)).text(), /<script/);
    assert.equal(((await (await fetch(`${address}api/counters`)).json()) as { posts: number }).posts, stored - removed);
  } finally {
    server.kill();
    await exited;
  }
}

/** The SDKs are left out, and the command that the refusal gives is enough for them to load. */
function addAzure(project: string): void {
  const bin = join(project, "node_modules/tattletale/dist/cli/main.js");
  const options = { cwd: project, encoding: "utf8", env: {} } as const;
  const refusal = (): string => spawnSync(process.execPath, [bin, "status", "--azure"], options).stderr;
  const [, packages] = refusal().match(/npm install (.+)/) ?? [];
  assert.ok(packages, "--azure should say how to add the SDKs.");
  npm(project, "install", "--prefer-offline", "--no-audit", ...packages.split(" "));
  assert.match(refusal(), /azure-outputs\.json/);
  const imports = AZURE_SDKS.map((name) => `import "${name}";`).join("");
  run(project, process.execPath, "--input-type=module", "-e", imports);
}

const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : SOURCES.keys()) {
  const source = SOURCES.get(name);
  assert.ok(source, `Give ${[...SOURCES.keys()].join(" or ")}.`);
  const scratch = mkdtempSync(join(tmpdir(), "tattletale-install-"));
  try {
    const project = join(scratch, "project");
    mkdirSync(project);
    writeFileSync(join(project, "package.json"), '{ "private": true }');
    offerNativeModules(scratch);
    npm(project, "install", "--prefer-offline", "--no-audit", source(scratch));
    await useCommand(project);
    await useLibrary(project);
    addAzure(project);
    console.log(
      `Installed from ${name}: it loads, answers, serves the dashboard, works as a typed library, and takes the Azure SDKs.`,
    );
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
