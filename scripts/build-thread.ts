import { build } from "rolldown";
import { packageFile } from "../shared/util/package-files.ts";

/**
 * Every worker thread loads the pipeline afresh, and Node loads a few large modules much faster than 200 small ones.
 * esbuild would turn each `const` into a `var`, which V8 then has to read at every use in place of compiling it in.
 */
export async function buildThread(): Promise<void> {
  await build({
    input: packageFile("shared/adapters/local/thread.ts"),
    external: (id, importer, isResolved) => importer !== undefined && !isResolved && !id.startsWith("."),
    platform: "node",
    logLevel: "warn",
    output: { dir: packageFile("dist/shared/adapters/local"), chunkFileNames: "thread/[name]-[hash].js" },
  });
}
