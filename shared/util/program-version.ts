import { existsSync, readdirSync, readFileSync } from "node:fs";
import { digest } from "./digest.ts";
import { lazy } from "./lazy.ts";
import { packageFile } from "./package-files.ts";

/** Where a package that has no sources keeps their digest. */
export const BUILD_FILE = "dist/build-id";

/** A digest of the function app's sources, which tells two builds of one version apart. It ignores a system's line ends. */
export function digestOfSources(): string {
  const files = ["functions", "shared"].flatMap((folder) =>
    readdirSync(packageFile(folder), { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".ts"))
      .map((name) => `${folder}/${name.replaceAll("\\", "/")}`),
  );
  const texts = ["host.json", ...files.sort()].map((file) => readFileSync(packageFile(file), "utf8"));
  return digest(texts.join("\0").replaceAll("\r\n", "\n")).slice(0, 8);
}

export const programVersion = lazy((): { version: string; build: string } => ({
  version: JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version,
  build: existsSync(packageFile("shared")) ? digestOfSources() : readFileSync(packageFile(BUILD_FILE), "utf8"),
}));
