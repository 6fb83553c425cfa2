// Builds the folder that `func azure functionapp publish` uploads. Run `npm run build` first.
import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { type BuildOptions, build } from "esbuild";
import { LATE_LIBRARIES } from "../shared/util/late-libraries.ts";
import { packageFile } from "../shared/util/package-files.ts";
import { BUILD_FILE, digestOfSources } from "../shared/util/program-version.ts";

const { values: options } = parseArgs({
  options: { out: { type: "string" }, "this-platform": { type: "boolean" } },
});
const out = options.out ? resolve(options.out) : packageFile("azure-package");
if (!options.out) rmSync(out, { recursive: true, force: true });
mkdirSync(out, { recursive: true });
if (readdirSync(out).length > 0) throw new Error(`${out} is not empty.`);

const readJson = (file: string) => JSON.parse(readFileSync(packageFile(file), "utf8"));
const writeJson = (file: string, value: unknown): void =>
  writeFileSync(join(out, file), `${JSON.stringify(value, null, 2)}\n`);

const BUNDLING = {
  absWorkingDir: packageFile(),
  bundle: true,
  platform: "node",
  target: "node20",
  // The first is made by the Functions worker.
  external: ["@azure/functions-core", "@duckdb/node-bindings-*"],
  logLevel: "warning",
} satisfies BuildOptions;

/** One file for each function, and a chunk for each lazy import, so that a function reads only what it runs. */
async function bundleFunctions(): Promise<void> {
  const { metafile } = await build({
    ...BUNDLING,
    entryPoints: ["functions/*.ts"],
    outdir: join(out, "dist"),
    entryNames: "functions/[name]",
    chunkNames: "chunks/[name]-[hash]",
    splitting: true,
    format: "esm",
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module";\nconst require = requireFrom(import.meta.url);',
    },
    metafile: true,
  });
  // Node finds a CommonJS library's named exports, but its chunk would have only a default one.
  for (const { entryPoint = "" } of Object.values(metafile.outputs)) {
    if (metafile.inputs[entryPoint]?.format === "cjs")
      throw new Error(`${entryPoint} is CommonJS, so load it with loadLibrary and not with import().`);
  }
}

/** Each as one file, where `loadLibrary` finds it from any chunk. */
async function bundleLateLibraries(): Promise<void> {
  const { resolve: fileOf } = createRequire(import.meta.url);
  await build({
    ...BUNDLING,
    entryPoints: LATE_LIBRARIES.map((name) => ({ in: fileOf(name), out: `${name}/index` })),
    outdir: join(out, "dist/node_modules"),
    format: "cjs",
  });
}

/** DuckDB, for the upkeep timer, is the only native module. Its build is the one that the lockfile names. */
function addDuckDb(manifest: object): void {
  const glibc = (process.report.getReport() as { header: { glibcVersionRuntime?: string } }).header.glibcVersionRuntime;
  const here = `${process.platform}-${process.arch}${process.platform === "linux" && !glibc ? "-musl" : ""}`;
  const name = `@duckdb/node-bindings-${options["this-platform"] ? here : "linux-x64"}`;
  const path = `node_modules/${name}`;
  const locked = readJson("package-lock.json").packages[path];
  const optionalDependencies = { [name]: locked.version };
  writeJson("package.json", { ...manifest, optionalDependencies });
  if (existsSync(packageFile(path))) {
    cpSync(packageFile(path), join(out, path), { recursive: true, dereference: true });
    return;
  }
  writeJson("package-lock.json", { lockfileVersion: 3, packages: { "": { optionalDependencies }, [path]: locked } });
  execSync("npm ci --os=linux --cpu=x64 --libc=glibc --include=optional --ignore-scripts --no-audit --no-fund", {
    cwd: out,
    stdio: ["ignore", 2, 2],
  });
  // npm passes over an optional package that it could not fetch.
  if (!existsSync(join(out, path))) throw new Error(`npm could not install ${name}. Check the network, and try again.`);
}

const { name, version, license, type, main, imports } = readJson("package.json");
await bundleFunctions();
await bundleLateLibraries();
addDuckDb({ name, version, license, private: true, type, main, imports });
for (const path of ["host.json", "NOTICE.md", "data", "dist/dashboard"]) {
  cpSync(packageFile(path), join(out, path), { recursive: true });
}
writeFileSync(join(out, BUILD_FILE), digestOfSources());
console.error(`The deployment package is in ${out}`);
