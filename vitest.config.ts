import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { LongestFirst } from "./test/support/longest-first.ts";

// Each of these files gets a new process, as one that replaces a module with `vi.mock` must. The rest reuse their
// processes, so that modules and models are loaded once in each.
const ISOLATED = "test/{simulation/*,contracts/*,adapters/azure/failures,adapters/local/doctor}.test.ts";

// These drive a browser or the whole Azure package, and take about as long as all the rest. `npm test` leaves them out.
const END_TO_END = "test/{dashboard,host}/**/*.test.ts";

// These tests stay on loopback, and every Node that they start would spend 50 ms on reading the certificates.
delete process.env.NODE_EXTRA_CA_CERTS;

const common = {
  setupFiles: ["test/support/setup.ts"],
  testTimeout: 120_000,
  hookTimeout: 180_000,
  // A heap that starts small is collected again and again while the models load.
  execArgv: ["--initial-old-space-size=512", "--min-semi-space-size=32", "--max-semi-space-size=32"],
};

export default defineConfig({
  test: {
    projects: [
      { test: { ...common, name: "e2e", include: [END_TO_END], isolate: false } },
      { test: { ...common, name: "isolated", include: [ISOLATED] } },
      {
        test: {
          ...common,
          name: "shared",
          include: ["test/**/*.test.ts", `!${ISOLATED}`, `!${END_TO_END}`],
          isolate: false,
        },
      },
    ],
    sequence: { sequencer: LongestFirst },
    // Most suites spend much of their time waiting for a server or a process.
    maxWorkers: availableParallelism() + 1,
    reporters: ["default", "./test/support/no-skips-in-ci.ts"],
  },
});
