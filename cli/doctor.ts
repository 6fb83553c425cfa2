import type { DoctorOptions } from "../shared/adapters/azure/doctor/doctor.ts";
import { PATIENCE } from "../shared/adapters/azure/patience.ts";
import type { Check } from "../shared/operations/doctor/check.ts";
import { listed } from "../shared/util/lists.ts";
import { startSteps } from "./output/steps.ts";

/** Long enough for a function to wake after a dead instance held its probe, or for `upkeep` to come round. */
export const DEFAULT_TIMEOUT_SECONDS: number = PATIENCE.hidden / 1000;

const NAMED_AT_MOST = 3;

/** The checks of `doctor --azure`, with the probe's progress on stderr. */
export async function* checkDeploymentWithProgress(options: Omit<DoctorOptions, "onProgress">): AsyncIterable<Check> {
  const { checkDeployment } = await import("../shared/adapters/azure/doctor/doctor.ts");
  const steps = startSteps();
  function onProgress(awaited: readonly string[], total: number): void {
    const names = awaited.length > NAMED_AT_MOST ? "functions to wake" : listed(awaited);
    const limit = awaited.join() === "upkeep" ? ", which runs every five minutes" : "";
    steps.update(`Waiting for ${names}${limit} (${total - awaited.length} of ${total} done)`, 0);
  }
  try {
    for await (const check of checkDeployment({ ...options, onProgress })) {
      steps.stop();
      yield check;
    }
  } finally {
    steps.stop();
  }
}
