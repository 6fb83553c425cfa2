import { migrate } from "../../operations/migrations.ts";
import { TIMERS } from "../../operations/timers.ts";
import type { Signaller } from "../../ports/entities.ts";
import type { Collection } from "../../ports/index.ts";
import { needPackages } from "../../util/optional-packages.ts";
import { type AzureConfig, commandLineConfig } from "./config.ts";
import { type Drained, drain } from "./drain.ts";
import { describeStall } from "./patience.ts";
import { azurePorts } from "./ports.ts";
import { AZURE_SDKS } from "./sdks.ts";
import { watchForStall } from "./stall.ts";

/** A command that has given up once does not sit through the same stall again. */
const SECOND_PATIENCE = 15_000;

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
  const said = new Set<Drained["outcome"]>();

  function mention(drained: Drained): void {
    if (said.has(drained.outcome)) return;
    said.add(drained.outcome);
    if (drained.outcome === "stuck")
      warn(
        `Stopped waiting, so figures may be short. ${describeStall(drained.place, drained.count, drained.milliseconds)}`,
      );
    else if (drained.outcome === "busy")
      warn(
        "Stopped waiting, because another producer keeps the pipeline busy. The board may take a moment to catch up.",
      );
  }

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
      const drained = await drain(ports, signal, said.has("stuck") ? SECOND_PATIENCE : undefined);
      mention(drained);
      const rollUp = await TIMERS.rollUp.load();
      await rollUp(ports);
      return { isStuck: drained.outcome === "stuck" };
    },
    close: ports.close,
  };
}
