import type { QueueServiceClient } from "@azure/storage-queue";
import type { Lazy } from "./clients.ts";
import { TASK_HUB } from "./config.ts";
import { call, isMissing, when } from "./failures.ts";

/** A signal stays in one of these until its entity has run and saved its state. */
export const CONTROL_QUEUES = Array.from(
  { length: TASK_HUB.partitions },
  (_, partition) => `${TASK_HUB.name}-control-${String(partition).padStart(2, "0")}`,
);

/** Queue Storage's count is approximate, but never too low. The queues do not exist until the function app has first started. */
export async function signalsByQueue(service: Lazy<QueueServiceClient>): Promise<number[]> {
  const properties = await Promise.all(
    CONTROL_QUEUES.map((name) =>
      call("Queue Storage", async (abortSignal) =>
        (await service()).getQueueClient(name).getProperties({ abortSignal }).catch(when(isMissing, undefined)),
      ),
    ),
  );
  return properties.map((queue) => queue?.approximateMessagesCount ?? 0);
}

export const instanceIdOf = (entity: string, key: string): string => `@${entity}@${key}`;
