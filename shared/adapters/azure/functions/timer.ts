import type { TimerFunctionOptions } from "@azure/functions";
import { TIMERS } from "../../../operations/timers.ts";
import { ensureMigrated, portsOf } from "./app-ports.ts";
import { withHeartbeat } from "./probes.ts";
import { DURABLE_CLIENT } from "./signals.ts";

const cron = (seconds: number): string => (seconds < 60 ? `*/${seconds} * * * * *` : `0 */${seconds / 60} * * * *`);

export function timerFunction(name: keyof typeof TIMERS): TimerFunctionOptions {
  const { everySeconds, load } = TIMERS[name];
  return {
    schedule: cron(everySeconds),
    // A run that was missed needs no record: the next one does its work.
    useMonitor: false,
    extraInputs: [DURABLE_CLIENT],
    handler: async (_timer, context) => {
      const ports = portsOf(context);
      await withHeartbeat(name, ports, async () => {
        await ensureMigrated(ports);
        await (await load())(ports);
      });
    },
  };
}
