import type { ServiceBusQueueFunctionOptions } from "@azure/functions";
import { runStage } from "../../../pipeline/stages/run.ts";
import { STAGES, type StageName } from "../../../pipeline/topology.ts";
import { BUS_CONNECTION } from "../config.ts";
import { withBodies } from "../large-bodies.ts";
import { ensureMigrated, portsOf } from "./app-ports.ts";
import { deliver } from "./deliver.ts";
import { DURABLE_CLIENT } from "./signals.ts";

/** The host honours `dataType`, though the typings leave it out. */
type StageFunction = ServiceBusQueueFunctionOptions<Buffer | Buffer[] | undefined> & { dataType: "binary" };

export function stageFunction(name: StageName): StageFunction {
  const { queue, signals } = STAGES[name];
  return {
    connection: BUS_CONNECTION,
    queueName: queue,
    cardinality: queue === "posts" ? "many" : "one",
    // Text would be parsed as JSON, which rounds a 64-bit id.
    dataType: "binary",
    extraInputs: signals.length > 0 ? [DURABLE_CLIENT] : [],
    handler: (received, context) => {
      const ports = portsOf(context);
      return deliver([received ?? Buffer.alloc(0)].flat(), {
        async run(bodies) {
          await ensureMigrated(ports);
          return withBodies(bodies, ports.blobs, (whole) => runStage(name, whole, ports));
        },
        // A bus sends bytes as they are, whatever the queue.
        requeue: (bodies) => ports.bus.send(queue as "posts", bodies),
        warn: (message) => context.warn(message),
        clock: ports.clock,
      });
    },
  };
}
