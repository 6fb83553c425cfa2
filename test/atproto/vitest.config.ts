import { defineConfig } from "vitest/config";

// These tests are named so that `npm test`, which does not install Bluesky's servers, passes over them.
export default defineConfig({
  test: {
    include: ["test/atproto/*.check.ts"],
    setupFiles: ["test/support/setup.ts"],
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
