import { migrate } from "../../operations/migrations.ts";
import { TIMERS } from "../../operations/timers.ts";
import type { Signaller } from "../../ports/entities.ts";
import type { Collection } from "../../ports/index.ts";
import { needPackages } from "../../util/optional-packages.ts";
import { type AzureConfig, commandLineConfig } from "./config.ts";
import { drain } from "./drain.ts";
import { azurePorts } from "./ports.ts";
import { AZURE_SDKS } from "./sdks.ts";
import { watchForStall } from "./stall.ts";

export async function openAzureCollection(warn: (message: string) => void, given?: AzureConfig): Promise<Collection> {
  needPackages("--azure", AZURE_SDKS);
  const config = given ?? commandLineConfig();
  // Only a function has a durable client, so the merge stage passes these on.
  const signaller: Signaller = {
    signal: (signals) =>
      ports.bus.send(
        "merge",
        signals.map((signal) => ({ signal })),
      ),
  };
  const ports = azurePorts(config, signaller);
  await migrate(ports);
  return {
    ports,
    name: config.name,
    async whileWorking(job) {
      const ended = new AbortController();
      const watching = watchForStall(ports, warn, ended.signal);
      try {
        return await job(new AbortController().signal);
      } finally {
        ended.abort();
        await watching;
      }
    },
    async quiet(signal) {
      await drain(ports, signal);
      const rollUp = await TIMERS.rollUp.load();
      await rollUp(ports);
    },
    close: ports.close,
  };
}
