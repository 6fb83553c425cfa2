import type { InvocationContext, ServiceBusQueueFunctionOptions } from "@azure/functions";
import { saveActivity } from "../../../pipeline/activity.ts";
import { STAGES, type StageName } from "../../../pipeline/topology.ts";
import { type Delivery, runDelivery } from "../../../pipeline/trickle.ts";
import type { Ports } from "../../../ports/index.ts";
import { messageOf } from "../../../util/errors.ts";
import { BUS_CONNECTION } from "../config.ts";
import { withBodies } from "../large-bodies.ts";
import { ensureMigrated, portsOf } from "./app-ports.ts";
import { deliver } from "./deliver.ts";
import { withoutProbes } from "./probes.ts";
import { DURABLE_CLIENT } from "./signals.ts";

/** The host honours `dataType`, though the typings leave it out. */
type StageFunction = ServiceBusQueueFunctionOptions<Buffer | Buffer[] | undefined> & { dataType: "binary" };

/** These run `store` for a trickle, and so signal its Counters. */
const TAKE_TRICKLES: readonly StageName[] = ["archive", "language"];

const LULL_MILLISECONDS = 1000;
let lull: NodeJS.Timeout | undefined;

/** Counts are saved only now and then as work is done, and nothing tells an instance that it has had its last message. */
function saveActivityAtLull(ports: Ports): void {
  clearTimeout(lull);
  lull = setTimeout(() => saveActivity(ports), LULL_MILLISECONDS).unref();
}

function deliveryOf(context: InvocationContext): Delivery {
  const { deliveryCount, deliveryCountArray } = context.triggerMetadata ?? {};
  return {
    isFirst: ![deliveryCountArray ?? deliveryCount].flat().some((count) => Number(count) > 1),
    onDetour: (error) => context.warn(`A small chunk goes by the queues: ${messageOf(error)}`),
  };
}

export function stageFunction(name: StageName): StageFunction {
  const { queue, signals } = STAGES[name];
  return {
    connection: BUS_CONNECTION,
    queueName: queue,
    cardinality: queue === "posts" ? "many" : "one",
    // Text would be parsed as JSON, which rounds a 64-bit id.
    dataType: "binary",
    extraInputs: signals.length > 0 || TAKE_TRICKLES.includes(name) ? [DURABLE_CLIENT] : [],
    handler: (received, context) => {
      const ports = portsOf(context);
      return deliver([received ?? Buffer.alloc(0)].flat(), {
        async run(delivered) {
          const bodies = await withoutProbes(delivered, name, context);
          if (bodies.length === 0) return;
          await ensureMigrated(ports);
          return withBodies(bodies, ports.blobs, (whole) => runDelivery(name, whole, ports, deliveryOf(context)));
        },
        // A bus sends bytes as they are, whatever the queue.
        requeue: (bodies) => ports.bus.send(queue as "posts", bodies),
        warn: (message) => context.warn(message),
        clock: ports.clock,
      }).finally(() => saveActivityAtLull(ports));
    },
  };
}
