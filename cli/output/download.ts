import type { Download } from "../../shared/analysers/transformers/hub.ts";
import { startSteps } from "./steps.ts";

const MB = 1_000_000;

/** An `onProgress` for loading a model. Small files are not mentioned. */
export function showDownloads(): (download: Download) => void {
  const steps = startSteps();
  let shown = "";
  return ({ model, file, bytes, total }) => {
    if (Math.max(bytes, total) < MB) return;
    const size = total ? `${Math.round(total / MB)} MB` : "unknown size";
    const step = `${model}: ${file}`;
    if (shown !== step) steps.say(`Downloading ${step} (${size}). It is kept for next time.`);
    shown = step;
    steps.update(`Megabytes of ${file}`, Math.round(bytes / MB), Math.round(total / MB));
    if (bytes === total) steps.stop();
  };
}
