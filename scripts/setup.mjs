// Installs and builds when either is out of date. Plain JavaScript, because it runs before anything is installed.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const readJson = (...path) => JSON.parse(readFileSync(join(root, ...path), "utf8"));
const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

const REMINDER_SECONDS = 20;

/** npm can be silent for minutes, so this says that it is still `doing` its job. */
async function npm(command, folder, doing) {
  // A native module that has to be compiled otherwise uses one core.
  const env = { JOBS: "max", ...process.env };
  // Its output goes to stderr, so that stdout holds only a command's result.
  const child = spawn(`npm ${command}`, { cwd: join(root, folder), env, shell: true, stdio: ["ignore", 2, 2] });
  let seconds = 0;
  const reminder = setInterval(() => {
    seconds += REMINDER_SECONDS;
    console.error(`Still ${doing}, after ${seconds} s…`);
  }, REMINDER_SECONDS * 1000);
  const [status] = await once(child, "close");
  clearInterval(reminder);
  if (status === 0) return;
  console.error(`"npm ${command}" failed in ${join(root, folder)}. Mend the cause above, and run this command again.`);
  process.exit(status ?? 1);
}

async function install(folder, command, announcement) {
  const { packages } = readJson(folder, "package-lock.json");
  const isInstalled = (path) =>
    changedAt(join(folder, path, "package.json")) &&
    readJson(folder, path, "package.json").version === packages[path].version;
  const names = Object.keys({ ...packages[""].dependencies, ...packages[""].devDependencies });
  if (names.every((name) => isInstalled(`node_modules/${name}`))) return;
  console.error(announcement);
  await npm(`${command} --no-audit --no-fund`, folder, "installing");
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

await install(
  ".",
  "ci",
  "Installing Tattletale's packages and building it, which is needed only once. It takes a minute or two, " +
    "or about four if SQLite has to be compiled for this machine.",
);
// The libraries that Tattletale is measured against are large, and only measurements ask for them.
if (process.argv.includes("--rivals"))
  await install("scripts", "ci --ignore-scripts", "Installing the libraries to measure against.");
// Without --ignore-scripts, the ONNX runtime downloads GPU libraries on Linux, and fails where it cannot.
if (process.argv.includes("--transformers"))
  await install("optional", "ci --ignore-scripts", "Installing @huggingface/transformers.");
if (process.argv.includes("--atproto")) {
  await install("test/atproto", "ci --ignore-scripts", "Installing Bluesky's servers.");
  // Bluesky's servers then find the checkout's SQLite, which is built already.
  rmSync(join(root, "test/atproto/node_modules/better-sqlite3"), { recursive: true, force: true });
}
const isStale = ["package-lock.json", ...sources].some((path) => changedAt(path) > changedAt(BUILT));
if (isStale && !process.argv.includes("--no-build")) {
  console.error("Building Tattletale, since its source has changed.");
  await npm("run --silent build", ".", "building");
}
