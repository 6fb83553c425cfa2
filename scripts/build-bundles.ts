// Node loads a few large modules much faster than hundreds of small ones, and every command and every worker thread
// loads its own. esbuild would turn each `const` into a `var`, which V8 then has to read at every use in place of
// compiling it in.
import { readdirSync } from "node:fs";
import { build, type Plugin } from "rolldown";
import { packageFile } from "../shared/util/package-files.ts";

/** `buildCharts` makes this module. The path is from any folder in dist/cli/. */
const builtCharts: Plugin = {
  name: "built-charts",
  resolveId: (id) => (id === "./echarts.ts" ? { id: "../../shared/reports/charts/echarts.js", external: true } : null),
};

/** Replaces these compiled entry points of `folder`. Packages stay outside, and shared code goes to `chunks` within it. */
async function bundle(folder: string, entries: readonly string[], chunks: string): Promise<void> {
  await build({
    input: Object.fromEntries(entries.map((entry) => [entry, packageFile(folder, `${entry}.ts`)])),
    external: (id, importer, isResolved) => importer !== undefined && !isResolved && !id.startsWith("."),
    makeAbsoluteExternalsRelative: false,
    plugins: [builtCharts],
    platform: "node",
    logLevel: "warn",
    output: { dir: packageFile("dist", folder), chunkFileNames: `${chunks}/[name]-[hash].js` },
  });
}

export async function buildBundles(): Promise<void> {
  const commands = readdirSync(packageFile("cli/commands")).map((file) => `commands/${file.replace(/\.ts$/, "")}`);
  await bundle("cli", ["main", "uploads/process", ...commands], "bundle");
  await bundle("shared/adapters/local", ["thread"], "thread");
}
