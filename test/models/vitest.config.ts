import { defineConfig } from "vitest/config";

// These tests are named so that `npm test`, which does not install @huggingface/transformers, passes over them.
export default defineConfig({
  test: {
    include: ["test/models/*.check.ts"],
    setupFiles: ["test/support/setup.ts"],
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
