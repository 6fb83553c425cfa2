// A new process spends most of a small command's time on loading code and models. Tests of what a command does to a
// collection use these instead, which run the same command line in the test's own process. Tests of signals, pipes,
// crashes or several commands at once need real processes, from cli.ts and pipeline.ts.
import { vi } from "vitest";
import { run } from "../../cli/run.ts";
import { tattletale as inNewProcess, json as jsonOf } from "./cli.ts";
import { collection as collectionOf } from "./pipeline.ts";

const SIGNALS = ["SIGINT", "SIGTERM"];
let isRunning = false;

/** A command that needs its own input, environment or folder gets a real process, as does one that overlaps another. */
export async function tattletale(args, options) {
  if (options || isRunning) return inNewProcess(args, options);
  isRunning = true;
  const listeners = SIGNALS.flatMap((signal) => process.listeners(signal));
  const written = { stdout: [], stderr: [] };
  const spies = Object.entries(written).map(([stream, pieces]) =>
    vi.spyOn(process[stream], "write").mockImplementation((piece) => pieces.push(Buffer.from(piece)) > 0),
  );
  try {
    const status = await run(args);
    return { status, stdout: String(Buffer.concat(written.stdout)), stderr: String(Buffer.concat(written.stderr)) };
  } finally {
    for (const spy of spies) spy.mockRestore();
    // Commands leave their signal handlers to end with the process.
    for (const signal of SIGNALS)
      for (const listener of process.listeners(signal))
        if (!listeners.includes(listener)) process.off(signal, listener);
    isRunning = false;
  }
}

export const json = (args, options) => jsonOf(args, options, tattletale);

export const collection = (folder) => collectionOf(folder, tattletale);
