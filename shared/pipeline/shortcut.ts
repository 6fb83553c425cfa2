import type { Ports } from "../ports/index.ts";
import { runEntity, runStageOn } from "./stages/run.ts";
import { ANALYSIS_STAGES, STAGES } from "./topology.ts";

/**
 * Ports for the first delivery of a blob's job. A send to an analysis stage runs that stage at once, so a batch is
 * not written out until it reaches `[store]`. The job stays in its queue all the while, so a crash repeats the blob.
 * Never use them for a later delivery: a durable Join may hold one half of a batch by then, and would hold it for good.
 */
export function withShortcut(ports: Ports): Ports {
  const states = new Map<string, unknown>();
  const direct: Ports = {
    ...ports,
    bus: {
      ...ports.bus,
      async send(queue, messages) {
        const stage = ANALYSIS_STAGES.find((name) => STAGES[name].queue === queue);
        if (!stage) return ports.bus.send(queue, messages);
        for (const message of messages) await runStageOn(stage, message, direct);
      },
    },
    entities: {
      ...ports.entities,
      async signal(signals) {
        for (const signal of signals) {
          const name = `${signal.entity}/${signal.key}`;
          const { state, send } = await runEntity(states.get(name), signal);
          states.set(name, state);
          for (const { queue, message } of send) await direct.bus.send(queue, [message]);
        }
      },
    },
  };
  return direct;
}
