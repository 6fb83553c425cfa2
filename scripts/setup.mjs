// Installs and builds when either is out of date. Plain JavaScript, because it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const readJson = (...path) => JSON.parse(readFileSync(join(root, ...path), "utf8"));
const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function npm(command, folder = ".") {
  // Its output goes to stderr, so that stdout holds only a command's result.
  const { status } = spawnSync(`npm ${command}`, { cwd: join(root, folder), shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

function install(folder, command) {
  const { packages } = readJson(folder, "package-lock.json");
  const isInstalled = (path) =>
    changedAt(join(folder, path, "package.json")) &&
    readJson(folder, path, "package.json").version === packages[path].version;
  const names = Object.keys({ ...packages[""].dependencies, ...packages[""].devDependencies });
  if (!names.every((name) => isInstalled(`node_modules/${name}`))) npm(command, folder);
}

/** Folders are listed too, since deleting a file changes only its folder's time. */
const sourcesIn = (folder) =>
  readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => name !== "node_modules" && name !== ".cache")
    .flatMap((entry) => [
      join(folder, entry.name),
      ...(entry.isDirectory() ? sourcesIn(join(folder, entry.name)) : []),
    ]);

const BUILT = "dist/.built";
const sources = ["cli", "dashboard", "functions", "scripts", "shared"]
  .filter((folder) => existsSync(join(root, folder)))
  .flatMap(sourcesIn);

install(".", "ci");
// The libraries that Tattletale is measured against are large, and only measurements ask for them.
if (process.argv.includes("--rivals")) install("scripts", "ci --ignore-scripts");
// Without --ignore-scripts, the ONNX runtime downloads GPU libraries on Linux, and fails where it cannot.
if (process.argv.includes("--transformers")) install("optional", "ci --ignore-scripts");
if (process.argv.includes("--atproto")) {
  install("test/atproto", "ci --ignore-scripts");
  // Bluesky's servers then find the checkout's SQLite, which is built already.
  rmSync(join(root, "test/atproto/node_modules/better-sqlite3"), { recursive: true, force: true });
}
if (["package-lock.json", ...sources].some((path) => changedAt(path) > changedAt(BUILT))) npm("run build");
