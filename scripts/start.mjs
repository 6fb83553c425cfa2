// `npm start` shows the invented sample, and `npm start -- ARGS` runs any command. Either installs and builds first.
import "./setup.mjs";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { constants } from "node:os";
import { fileURLToPath } from "node:url";

const inPackage = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

// npm runs scripts in the package's folder, and says where the user stood.
process.chdir(process.env.INIT_CWD ?? ".");

/** Runs a command in this process, so that its exit status and Ctrl-C are the command's own. */
async function become(...args) {
  process.argv = [process.execPath, inPackage("dist/cli/main.js"), ...args];
  await import("../dist/cli/main.js");
}

/** Runs a command to its end, and stops here if it fails or is interrupted. */
async function step(...args) {
  const child = spawn(process.execPath, [inPackage("dist/cli/main.js"), ...args], { stdio: "inherit" });
  const stop = () => child.kill();
  process.on("SIGTERM", stop);
  const [status, signal] = await once(child, "close");
  process.off("SIGTERM", stop);
  if (status !== 0) process.exit(status ?? 128 + constants.signals[signal]);
}

async function isFree(port) {
  const probe = createServer().listen(port, "127.0.0.1");
  try {
    await once(probe, "listening");
    return true;
  } catch {
    return false;
  } finally {
    probe.close();
  }
}

async function showSample() {
  const { DEFAULT_PORT } = await import("../dist/cli/options/port.js");
  const { SAMPLE_FOLDER } = await import("../dist/cli/collection.js");
  const data = ["--data", SAMPLE_FOLDER];
  console.error(`Loading the sample into ${SAMPLE_FOLDER}. Its posts, accounts and figures are all invented.\n`);
  await step("ingest", inPackage("sample/invented-tweets.ndjson.gz"), "--lang", "all", ...data);
  for (const question of ["places", "sentiment", "hashtags", "authors"]) {
    console.log(`\n$ tattletale ask ${question} --limit 5`);
    await step("ask", question, "--limit", "5", ...data);
  }
  console.error(`
All of that is invented. To ask the sample more: npm start -- counters, or npm start -- ask keywords
For your own posts: npm start -- ingest FILE, then npm start -- serve
`);
  await become("serve", "--port", (await isFree(DEFAULT_PORT)) ? String(DEFAULT_PORT) : "0", ...data);
}

const args = process.argv.slice(2);
await (args.length > 0 ? become(...args) : showSample());
