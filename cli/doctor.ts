import type { DoctorOptions } from "../shared/adapters/azure/doctor/doctor.ts";
import type { Check } from "../shared/operations/doctor/check.ts";
import { listed } from "../shared/util/lists.ts";
import { startSteps } from "./output/steps.ts";

/** `upkeep` runs every five minutes, and any function may take two more to wake. */
export const DEFAULT_TIMEOUT_SECONDS = 480;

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
