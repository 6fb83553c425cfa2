// Runs before each test file, and leaves the process clean for the next.
import { afterAll, vi } from "vitest";
import { finishFile } from "./file-end.ts";

afterAll(async () => {
  vi.useRealTimers().restoreAllMocks().unstubAllEnvs().unstubAllGlobals();
  await finishFile();
});
