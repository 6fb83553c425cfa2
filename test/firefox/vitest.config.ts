import { defineConfig } from "vitest/config";

// These tests are named so that `npm test`, which needs no Firefox, passes over them.
export default defineConfig({
  test: {
    include: ["test/firefox/*.check.ts"],
    setupFiles: ["test/support/setup.ts"],
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
