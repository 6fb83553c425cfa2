import { availableParallelism } from "node:os";
import { defaultExclude, defineConfig } from "vitest/config";

// Each of these files gets a new process, as one that replaces a module with `vi.mock` must. They are also the
// slowest, and start first because projects run in the order of their names.
const ISOLATED = ["test/{adapters,contracts,dashboard,host,simulation}/**/*.test.ts"];

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: "isolated", include: ISOLATED } },
      // The rest reuse their processes, so that modules and models are loaded once in each.
      {
        extends: true,
        test: {
          name: "shared",
          include: ["test/**/*.test.ts"],
          exclude: [...ISOLATED, ...defaultExclude],
          isolate: false,
        },
      },
    ],
    setupFiles: ["test/support/setup.ts"],
    // Most suites spend much of their time waiting for a server or a process.
    maxWorkers: availableParallelism() + 1,
    testTimeout: 120_000,
    hookTimeout: 180_000,
    reporters: ["default", "./test/support/no-skips-in-ci.ts"],
  },
});
