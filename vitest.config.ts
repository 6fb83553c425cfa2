import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// Each of these files gets a new process, as one that replaces a module with `vi.mock` must. They are also the
// slowest, and start first because projects run in the order of their names.
const ISOLATED = "test/{adapters,contracts,simulation}/**/*.test.ts";

// These drive a browser or the whole Azure package, and take about as long as all the rest. `npm test` leaves them out.
const END_TO_END = "test/{dashboard,host}/**/*.test.ts";

const common = { setupFiles: ["test/support/setup.ts"], testTimeout: 120_000, hookTimeout: 180_000 };

export default defineConfig({
  test: {
    projects: [
      { test: { ...common, name: "e2e", include: [END_TO_END] } },
      { test: { ...common, name: "isolated", include: [ISOLATED] } },
      // The rest reuse their processes, so that modules and models are loaded once in each.
      {
        test: {
          ...common,
          name: "shared",
          include: ["test/**/*.test.ts", `!${ISOLATED}`, `!${END_TO_END}`],
          isolate: false,
        },
      },
    ],
    // Most suites spend much of their time waiting for a server or a process.
    maxWorkers: availableParallelism() + 1,
    reporters: ["default", "./test/support/no-skips-in-ci.ts"],
  },
});
