import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// Each of these files gets a new process, as one that replaces a module with `vi.mock` must. They are also the
// slowest, and start first because projects run in the order of their names.
const ISOLATED = "test/{adapters,contracts,dashboard,host,simulation}/**/*.test.ts";

const common = { setupFiles: ["test/support/setup.ts"], testTimeout: 120_000, hookTimeout: 180_000 };

export default defineConfig({
  test: {
    projects: [
      { test: { ...common, name: "isolated", include: [ISOLATED] } },
      // The rest reuse their processes, so that modules and models are loaded once in each.
      { test: { ...common, name: "shared", include: ["test/**/*.test.ts", `!${ISOLATED}`], isolate: false } },
    ],
    // Most suites spend much of their time waiting for a server or a process.
    maxWorkers: availableParallelism() + 1,
    reporters: ["default", "./test/support/no-skips-in-ci.ts"],
  },
});
