// Each SDK is imported at first use, so that a function or command loads only those that it calls.

import type { Container } from "@azure/cosmos";
import type { TableClient } from "@azure/data-tables";
import type { TokenCredential } from "@azure/identity";
import type { ServiceBusAdministrationClient, ServiceBusClient } from "@azure/service-bus";
import type { ContainerClient } from "@azure/storage-blob";
import type { QueueServiceClient } from "@azure/storage-queue";
import { loadLibrary } from "../../util/late-libraries.ts";
import { lazy } from "../../util/lazy.ts";
import { type AzureConfig, CONTAINER, COSMOS, TABLES, TASK_HUB } from "./config.ts";
import { RETRIES } from "./failures.ts";

export type Lazy<Client> = () => Promise<Client>;

export interface Clients {
  credential: Lazy<TokenCredential>;
  bus: Lazy<ServiceBusClient>;
  busAdministration: Lazy<ServiceBusAdministrationClient>;
  container: Lazy<ContainerClient>;
  boardTable: Lazy<TableClient>;
  rowsTable: Lazy<TableClient>;
  /** The Durable host's own, with a row for each entity. */
  instancesTable: Lazy<TableClient>;
  queues: Lazy<QueueServiceClient>;
  posts: Lazy<Container>;
  close(): Promise<void>;
}

const serviceBusSdk = (): typeof import("@azure/service-bus") => loadLibrary("@azure/service-bus");

const delays = { retryDelayInMs: RETRIES.firstDelayMs, maxRetryDelayInMs: RETRIES.longestDelayMs };
const retryOptions = { maxRetries: RETRIES.count, ...delays };
/**
 * Cosmos DB asks for pauses of milliseconds, so the SDK's nine tries can be gone in a moment, and the one request
 * that gives up makes its whole batch start again. Let the time decide instead.
 */
const THROTTLING_RETRIES = { maxRetryAttemptCount: 3000, maxWaitTimeInSeconds: 30 };
const storageOptions = { retryOptions: { maxTries: RETRIES.count + 1, ...delays } };

/** Not DefaultAzureCredential: on a laptop it would probe the metadata address, and might sign in as someone else. */
async function credentialOf(identity: string | undefined): Promise<TokenCredential> {
  const { AzureCliCredential, ManagedIdentityCredential } = await import("@azure/identity");
  if (!identity) return new AzureCliCredential();
  return new ManagedIdentityCredential(identity === "system" ? {} : { clientId: identity });
}

/** The SDK's administration client insists on TLS, which an emulator does not speak. */
function withoutTls(client: ServiceBusAdministrationClient): void {
  client.pipeline.addPolicy({
    name: "emulator",
    sendRequest: (request, next) =>
      next(Object.assign(request, { url: request.url.replace("https:", "http:"), allowInsecureConnection: true })),
  });
}

export function azureClients({ bus, blobs, tables, queues, cosmos, identity }: AzureConfig): Clients {
  const credential = lazy(() => credentialOf(identity));
  const closers: (() => unknown)[] = [];

  const table = (name: string): Lazy<TableClient> =>
    lazy(async () => {
      const { TableClient } = await import("@azure/data-tables");
      if ("endpoint" in tables) {
        return new TableClient(tables.endpoint.replace(/\/$/, ""), name, await credential(), { retryOptions });
      }
      const options = { retryOptions, allowInsecureConnection: true };
      return TableClient.fromConnectionString(tables.connectionString, name, options);
    });

  return {
    credential,

    bus: lazy(async () => {
      const { ServiceBusClient, RetryMode } = serviceBusSdk();
      const options = { retryOptions: { ...retryOptions, mode: RetryMode.Exponential, timeoutInMs: 15_000 } };
      const client =
        "endpoint" in bus
          ? new ServiceBusClient(bus.endpoint, await credential(), options)
          : new ServiceBusClient(bus.connectionString, options);
      closers.push(() => client.close());
      return client;
    }),

    busAdministration: lazy(async () => {
      const { ServiceBusAdministrationClient: Client } = serviceBusSdk();
      if ("endpoint" in bus) return new Client(bus.endpoint, await credential(), { retryOptions });
      const client = new Client(bus.connectionString, { retryOptions });
      if (/UseDevelopmentEmulator=true/i.test(bus.connectionString)) withoutTls(client);
      return client;
    }),

    container: lazy(async () => {
      const { BlobServiceClient } = await import("@azure/storage-blob");
      const service =
        "endpoint" in blobs
          ? new BlobServiceClient(blobs.endpoint, await credential(), storageOptions)
          : BlobServiceClient.fromConnectionString(blobs.connectionString, storageOptions);
      return service.getContainerClient(CONTAINER);
    }),

    boardTable: table(TABLES.board),
    rowsTable: table(TABLES.rows),
    instancesTable: table(`${TASK_HUB.name}Instances`),

    queues: lazy(async () => {
      const { QueueServiceClient } = await import("@azure/storage-queue");
      return "endpoint" in queues
        ? new QueueServiceClient(queues.endpoint, await credential(), storageOptions)
        : QueueServiceClient.fromConnectionString(queues.connectionString, storageOptions);
    }),

    posts: lazy(async () => {
      const { CosmosClient } = await import("@azure/cosmos");
      const connectionPolicy = {
        // The account has one region, and with discovery on the SDK takes minutes to give up on it.
        enableEndpointDiscovery: false,
        retryOptions: THROTTLING_RETRIES,
      };
      const client = new CosmosClient(
        "endpoint" in cosmos
          ? { endpoint: cosmos.endpoint, aadCredentials: await credential(), connectionPolicy }
          : { connectionString: cosmos.connectionString, connectionPolicy },
      );
      closers.push(() => client.dispose());
      return client.database(COSMOS.database).container(COSMOS.container);
    }),

    async close() {
      await Promise.allSettled(closers.splice(0).map(async (close) => close()));
    },
  };
}
