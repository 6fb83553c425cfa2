import type { TableClient } from "@azure/data-tables";
import type { QueueServiceClient } from "@azure/storage-queue";
import type { Lazy } from "./clients.ts";
import { TASK_HUB } from "./config.ts";
import { call, isMissing, statusOf, when } from "./failures.ts";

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

/** Read from the host's table, since the durable client can only list every instance at once. The host makes it at its first start. */
export async function entityKeys(instances: Lazy<TableClient>, entity: string, most: number): Promise<string[]> {
  const prefix = instanceIdOf(entity, "");
  const filter = `PartitionKey gt '${prefix}' and PartitionKey lt '${prefix}~'`;
  const keys: string[] = [];
  let continuationToken: string | undefined;
  do {
    const next = await call("Table Storage", async (abortSignal) =>
      (await instances())
        .listEntities({ queryOptions: { filter, select: ["PartitionKey"] }, abortSignal })
        .byPage({ continuationToken })
        .next()
        .catch(when((error) => statusOf(error) === 404, undefined)),
    );
    for (const { partitionKey } of next?.value ?? []) keys.push(partitionKey.slice(prefix.length));
    continuationToken = next?.value?.continuationToken;
  } while (continuationToken && keys.length < most);
  return keys.slice(0, most);
}
