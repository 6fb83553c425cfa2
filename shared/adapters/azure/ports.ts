import { type Clock, systemClock } from "../../ports/clock.ts";
import type { Entities, Signaller } from "../../ports/entities.ts";
import type { Ports } from "../../ports/index.ts";
import { sum } from "../../util/numbers.ts";
import { outsideServices } from "../services/index.ts";
import { BlobCache } from "./blob-cache.ts";
import { azureBlobs } from "./blobs.ts";
import { azureBoard } from "./board.ts";
import { azureBus } from "./bus.ts";
import { azureClients } from "./clients.ts";
import type { AzureConfig } from "./config.ts";
import { drain } from "./drain.ts";
import { askEntitiesToTidy, removalBy } from "./entity-blobs.ts";
import { azureKeyValues } from "./key-values.ts";
import { azureMoodTopic } from "./mood-topic.ts";
import { azurePostStore } from "./post-store.ts";
import { ServiceBus } from "./service-bus.ts";
import { Table } from "./table.ts";
import { entityKeys, signalsByQueue } from "./task-hub.ts";

export interface AzurePorts extends Ports {
  /** Only the function app has the right to this, so only its ports have it as `entities.keys`. */
  entityKeys: NonNullable<Entities["keys"]>;
  close(): Promise<void>;
}

/**
 * Connects to nothing and loads no SDK until a port is used. Make one for a process:
 * a function gives each invocation its own durable client by replacing `entities.signal`.
 */
export function azurePorts(config: AzureConfig, signaller: Signaller, clock: Clock = systemClock): AzurePorts {
  const clients = azureClients(config);
  const cache = new BlobCache(config);
  const blobs = azureBlobs(clients.container, cache, config.diskBytes);
  const serviceBus = new ServiceBus(clients.bus);
  const bus = azureBus(serviceBus, clients.busAdministration, { blobs, clock });
  const posts = azurePostStore(clients.posts);
  const moodTopic = config.routeByMood ? azureMoodTopic(serviceBus, posts) : undefined;
  const entities: Entities = {
    ...signaller,
    waiting: async () => sum(await signalsByQueue(clients.queues)),
    counterBacklogs: () => signalsByQueue(clients.queues),
    remove: removalBy(signaller),
  };
  return {
    bus,
    entities,
    entityKeys: (entity, most) => entityKeys(clients.instancesTable, entity, most),
    blobs,
    keyValues: azureKeyValues(new Table(clients.rowsTable)),
    posts,
    board: azureBoard(new Table(clients.boardTable)),
    clock,
    services: outsideServices(clock),
    moodTopic,
    async purge() {
      await cache.clear();
      await (await import("../../storage/lake/scratch.ts")).sweepScratch();
      await moodTopic?.eraseDeleted();
      if (await askEntitiesToTidy({ blobs, bus })) await drain({ bus, clock, entities });
      await bus.removeOrphans(entities.waiting);
    },
    close: clients.close,
  };
}
