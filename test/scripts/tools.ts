import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished, vi } from "vitest";
import { scratch } from "../support/cli.ts";

export const SUBSCRIPTION = "11111111-1111-1111-1111-111111111111";
export const USER = "22222222-2222-2222-2222-222222222222";

/** For one test, makes the stand-ins for `az` and `func` all that is on the PATH. */
export function standInTools(initial = {}) {
  const folder = scratch();
  const script = fileURLToPath(new URL("stand-in-tools.mjs", import.meta.url));
  for (const tool of ["az", "func"]) {
    // The shell gives the version, which spares a start of Node.
    const lines = [
      "#!/bin/sh",
      'case "$1" in *version) echo 4.6.0; exit;; esac',
      `exec "${process.execPath}" "${script}" ${tool} "${folder}" "$@"`,
    ];
    writeFileSync(join(folder, tool), lines.join("\n"), { mode: 0o755 });
  }
  const stateFile = join(folder, "state.json");
  const state = () => JSON.parse(readFileSync(stateFile, "utf8"));
  writeFileSync(stateFile, JSON.stringify({ subscription: SUBSCRIPTION, user: USER, groups: {}, ...initial }));
  const outputsFile = join(folder, "azure-outputs.json");
  vi.stubEnv("PATH", folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  return {
    folder,
    outputsFile,
    state,
    change: (changes) => writeFileSync(stateFile, JSON.stringify({ ...state(), ...changes })),
    calls: () => (existsSync(join(folder, "calls")) ? readFileSync(join(folder, "calls"), "utf8") : ""),
  };
}

/** Runs `act` in a folder, and gives what it wrote to stdout and stderr, and the message of what it threw. */
export async function observe(folder, act) {
  const before = process.cwd();
  const written = [];
  const spies = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, "write").mockImplementation((piece) => written.push(piece) > 0),
  );
  process.chdir(folder);
  try {
    const error = await act().then(
      () => undefined,
      ({ message }) => message,
    );
    return { error, output: written.join("") };
  } finally {
    process.chdir(before);
    for (const spy of spies) spy.mockRestore();
  }
}
