import type { Download } from "../../shared/analysers/transformers/hub.ts";
import { say } from "./terminal.ts";

const MB = 1_000_000;

/** An `onProgress` for loading a model. A terminal gets a running count, and a log one line for each large file. */
export function showDownloads(): (download: Download) => void {
  let shown = "";
  return ({ model, file, bytes, total }) => {
    if (Math.max(bytes, total) < MB) return;
    const size = total ? `${Math.round(total / MB)} MB` : "unknown size";
    if (shown !== `${model}/${file}`) say(`Downloading ${model}: ${file} (${size}). It is kept for next time.`);
    shown = `${model}/${file}`;
    if (!process.stderr.isTTY) return;
    process.stderr.write(bytes === total ? "\r\x1b[K" : `\r${Math.round(bytes / MB)} MB of ${size}\x1b[K\r`);
  };
}
