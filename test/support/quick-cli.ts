// A new process spends most of a small command's time on loading code and models. Tests of what a command does to a
// collection use these instead, which run the same command line in the test's own process. Tests of signals, pipes,
// crashes or several commands at once need real processes, from cli.ts and pipeline.ts.
import { Readable } from "node:stream";
import { vi } from "vitest";
import { run } from "../../cli/run.ts";
import { tattletale as inNewProcess, json as jsonOf } from "./cli.ts";
import { collection as collectionOf } from "./pipeline.ts";

const SIGNALS = ["SIGINT", "SIGTERM"];
/** Variables that are read only as a process starts. */
const AT_START = /^(NODE_|LANG$|LC_|TZ$)/;

/** While a command runs, the folder and the variables that the process had before it. */
let usual = null;

/** Gives the values that the variables had. */
function setVariables(env) {
  const former = Object.fromEntries(Object.keys(env).map((name) => [name, process.env[name]]));
  for (const [name, value] of Object.entries(env)) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
  return former;
}

/** Takes the options of `start`. A command that overlaps another, or that needs a new Node, gets a real process. */
export async function tattletale(args, { input = "", env = {}, cwd = usual?.cwd ?? process.cwd() } = {}) {
  if (usual || Object.keys(env).some((name) => AT_START.test(name)))
    return inNewProcess(args, { input, cwd, env: { ...usual?.env, ...env } });
  usual = { cwd: process.cwd(), env: setVariables(env) };
  const listeners = SIGNALS.flatMap((signal) => process.listeners(signal));
  const written = { stdout: [], stderr: [] };
  const spies = [
    vi.spyOn(process, "stdin", "get").mockReturnValue(Readable.from(Buffer.from(input), { objectMode: false })),
    ...Object.entries(written).map(([stream, pieces]) =>
      vi.spyOn(process[stream], "write").mockImplementation((piece) => pieces.push(Buffer.from(piece)) > 0),
    ),
  ];
  try {
    process.chdir(cwd);
    const status = await run(args);
    return { status, stdout: String(Buffer.concat(written.stdout)), stderr: String(Buffer.concat(written.stderr)) };
  } finally {
    for (const spy of spies) spy.mockRestore();
    // Commands leave their signal handlers to end with the process.
    for (const signal of SIGNALS)
      for (const listener of process.listeners(signal))
        if (!listeners.includes(listener)) process.off(signal, listener);
    process.chdir(usual.cwd);
    setVariables(usual.env);
    usual = null;
  }
}

export const json = (args, options) => jsonOf(args, options, tattletale);

export const collection = (folder) => collectionOf(folder, tattletale);
