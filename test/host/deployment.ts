import { afterAll, beforeEach, vi } from "vitest";
import { azureConfig } from "../../shared/adapters/azure/config.ts";
import { azurePorts } from "../../shared/adapters/azure/ports.ts";
import { systemClock } from "../../shared/ports/clock.ts";
import { shortened } from "../adapters/azure/shortened.mjs";
import { startStandIns } from "../adapters/azure/stand-ins.ts";
import { scratch } from "../support/cli.ts";
import { tattletale } from "../support/quick-cli.ts";
import { startHost } from "./host.ts";
import { buildPackage } from "./package.ts";

/** Runs a command as quick-cli.ts does, with the short sleeps that `env` would give a new process. */
export async function withShortSleeps(args, { env: { NODE_OPTIONS: _, ...env }, ...options }) {
  // The first of several commands at once runs here, and the rest in new processes.
  if (vi.isMockFunction(systemClock.sleep)) return tattletale(args, { ...options, env });
  const { sleep } = systemClock;
  const spy = vi.spyOn(systemClock, "sleep").mockImplementation((delay, signal) => sleep(shortened(delay), signal));
  return tattletale(args, { ...options, env }).finally(() => spy.mockRestore());
}

/**
 * An empty deployment for one test file, running the package in `folder`; await it at the top of the file.
 * `env` points `--azure` at it, and `ports` look inside it. The options are `startHost`'s.
 * Its functions, and commands that are given `env`, sleep for less than they would.
 */
export async function startDeployment(options = {}) {
  const [folder, standIns] = await Promise.all([buildPackage(scratch()), startStandIns()]);
  const env = {
    ...standIns.env,
    NODE_OPTIONS: `--import=${new URL("../adapters/azure/short-sleeps.mjs", import.meta.url)}`,
  };
  const host = await startHost(folder, standIns, { timerSpeed: 10, batchSpeed: 10, env, ...options });
  const ports = azurePorts(azureConfig(standIns.env));
  beforeEach(({ onTestFailed }) => {
    const from = host.logs.length;
    onTestFailed(() => console.error("The functions logged:", host.logs.slice(from, from + 5)));
  });
  afterAll(async () => {
    await host.stop();
    await ports.close();
    await standIns.stop();
  });
  return { folder, host, bus: standIns.bus, requestUnits: standIns.requestUnits, env, ports };
}
