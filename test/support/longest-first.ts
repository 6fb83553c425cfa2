import { BaseSequencer } from "vitest/node";

// On a fresh clone vitest knows no durations, and goes by size. These take far longer than their size suggests.
// biome-ignore format: one list
const LONG = [
  "simulation/simulation", "pipeline/faults", "test/study", "test/manual", "operations/erasing.property", "reports/range",
  "lake/long-posts", "host/commands", "host/parity", "host/small-disk", "dashboard/readable", "dashboard/function",
];

const isLong = ({ moduleId }) => LONG.some((name) => moduleId.endsWith(`/${name}.test.ts`));

/** Starts each project's long files first, so that no core waits for one at the end. */
export class LongestFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).sort(
      (a, b) => a.project.name.localeCompare(b.project.name) || isLong(b) - isLong(a),
    );
  }
}
