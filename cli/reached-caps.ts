import type { Ports } from "../shared/ports/index.ts";
import { describeReachedCap, isPaid, readUsage } from "../shared/storage/bookkeeping/caps.ts";
import { say } from "./output/terminal.ts";

/** Gives a function that says, once for each, which of the services named in the settings have reached their caps. */
export function capWatcher(ports: Ports): () => Promise<void> {
  const said = new Set<string>();
  async function look(): Promise<void> {
    const { loadSettings } = await import("../shared/storage/settings.ts");
    for (const [service, provider] of Object.entries((await loadSettings(ports.blobs)).services ?? {})) {
      if (provider !== "azure" || !isPaid(service)) continue;
      const usage = await readUsage(service, ports);
      const note = describeReachedCap(usage);
      if (!usage.reached || said.has(note)) continue;
      said.add(note);
      say(note);
    }
  }
  // A note that cannot be looked up must not fail the work that it is about. `status` has it too.
  return () => look().catch(() => undefined);
}
