import { existsSync, readFileSync } from "node:fs";
import { InputError, messageOf } from "../../util/errors.ts";

/** The `connection` of every Service Bus trigger. The adapters read the same settings as the Functions host. */
export const BUS_CONNECTION = "TATTLETALE_BUS";

/**
 * Where the services are. The function app has each as an app setting, and the deployment gives each as an output,
 * named by its key here, for the command line.
 */
export const ENDPOINTS = {
  /** A host name: `NAME.servicebus.windows.net`. Reading queue depths takes the Data Owner role. */
  busNamespace: `${BUS_CONNECTION}__fullyQualifiedNamespace`,
  blobEndpoint: "TATTLETALE_BLOB_ENDPOINT",
  tableEndpoint: "TATTLETALE_TABLE_ENDPOINT",
  /** The queue service that holds the task hub. The command line reads its depths, with Storage Queue Data Reader. */
  queueEndpoint: "TATTLETALE_QUEUE_ENDPOINT",
  cosmosEndpoint: "TATTLETALE_COSMOS_ENDPOINT",
} as const;

/** The function app's other settings. */
export const APP_SETTINGS = {
  /** `system`, or the client id of a user-assigned managed identity. Unset, the Azure CLI's sign-in is used. */
  identity: "TATTLETALE_IDENTITY",
  /** `true` sends posts to `MOOD_TOPIC`. The deployment also gives it as the boolean output `routeByMood`. */
  routeByMood: "TATTLETALE_ROUTE_BY_MOOD",
} as const;

/** For emulators. Each takes the place of its service's endpoints, and no deployment sets one. */
export const CONNECTION_STRINGS = {
  bus: BUS_CONNECTION,
  storage: "TATTLETALE_STORAGE",
  cosmos: "TATTLETALE_COSMOS",
} as const;

/** Read by the command line only. */
export const CLI_SETTINGS = {
  /** The saved outputs of the deployment, if not `OUTPUTS_FILE`. */
  outputs: "TATTLETALE_AZURE_OUTPUTS",
  /** Where copies of the lake's files are kept, if not in the user's cache folder. */
  cache: "TATTLETALE_CACHE",
} as const;

/** The megabytes of temporary disk that an instance has. The template leaves it at that of Flex Consumption. */
export const DISK_SETTING = "TATTLETALE_DISK_MB";
const FLEX_DISK_MEGABYTES = 800;

const OUTPUTS_FILE = "azure-outputs.json";

/** The archive, the lake, and message bodies too large for the bus. */
export const CONTAINER = "tattletale";

export const TABLES = { board: "board", rows: "bookkeeping" } as const;

/**
 * Every path but the indexed ones is excluded (`/*`), which keeps a write cheap.
 * The account's consistency must be Strong: one process reads what another has just written.
 */
export const COSMOS = {
  database: "tattletale",
  container: "posts",
  partitionKey: "/id",
  indexedPaths: ["/account/?"],
} as const;

/** `durableTask.hubName` and `storageProvider.partitionCount` in host.json. Its control queues hold entity signals. */
export const TASK_HUB = { name: "tattletale", partitions: 4 } as const;

/**
 * Exists only with `routeByMood`; the app sends to it. Each subscription has one correlation filter,
 * on `label` (the message's subject) equal to its own name, and drops expired messages without dead-lettering them.
 */
export const MOOD_TOPIC = {
  name: "moods",
  subscriptions: ["positive", "neutral", "negative"],
  timeToLive: "P1D",
  maxSizeInMegabytes: 5120,
  /** `forget` hands back the messages ahead of one that it erases, and each time counts as a delivery. */
  maxDeliveryCount: 100,
} as const;

export type Address = { endpoint: string } | { connectionString: string };

export interface AzureConfig {
  /** For messages. */
  name: string;
  bus: Address;
  blobs: Address;
  tables: Address;
  queues: Address;
  cosmos: Address;
  identity?: string;
  routeByMood: boolean;
  cache?: string;
  diskBytes: number;
}

export type Environment = Readonly<Record<string, string | undefined>>;

export const SAVE_OUTPUTS = `az deployment group show -g GROUP -n main --query properties.outputs > ${OUTPUTS_FILE}`;

/** From environment variables alone, as the function app has them. */
export function azureConfig(env: Environment = process.env): AzureConfig {
  const address = (output: keyof typeof ENDPOINTS, service: keyof typeof CONNECTION_STRINGS): Address => {
    const connectionString = env[CONNECTION_STRINGS[service]];
    if (connectionString) return { connectionString };
    const endpoint = env[ENDPOINTS[output]];
    if (endpoint) return { endpoint };
    throw new InputError(
      `The deployment's ${output} is not known. Set ${ENDPOINTS[output]}, or save its outputs: ${SAVE_OUTPUTS}`,
    );
  };
  const megabytes = Number(env[DISK_SETTING] || FLEX_DISK_MEGABYTES);
  if (!(megabytes > 0)) throw new InputError(`${DISK_SETTING} must be a number of megabytes, such as 800.`);
  const bus = address("busNamespace", "bus");
  return {
    name: "endpoint" in bus ? `the deployment ${bus.endpoint.split(".")[0]}` : "the deployment",
    bus,
    blobs: address("blobEndpoint", "storage"),
    tables: address("tableEndpoint", "storage"),
    queues: address("queueEndpoint", "storage"),
    cosmos: address("cosmosEndpoint", "cosmos"),
    identity: env[APP_SETTINGS.identity] || undefined,
    // Bicep's string(true) is "True".
    routeByMood: env[APP_SETTINGS.routeByMood]?.toLowerCase() === "true",
    cache: env[CLI_SETTINGS.cache] || undefined,
    diskBytes: megabytes * 1e6,
  };
}

/** Gives a look-up of the saved outputs. */
export function readOutputs(file: string): (name: string) => string | undefined {
  let outputs: Map<string, { value?: unknown } | null>;
  try {
    const bytes = readFileSync(file);
    // Windows PowerShell's `>` writes UTF-16.
    const saved = JSON.parse(new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes));
    // Resource Manager changes the letter case of output names.
    outputs = new Map(Object.keys(saved).map((name) => [name.toLowerCase(), saved[name]]));
  } catch (cause) {
    throw new InputError(`${file} could not be read (${messageOf(cause)}). Save it with: ${SAVE_OUTPUTS}`, { cause });
  }
  return (name) => outputs.get(name.toLowerCase())?.value?.toString();
}

export const outputsFileOf = (env: Environment): string => env[CLI_SETTINGS.outputs] || OUTPUTS_FILE;

/** Whether the command line takes its addresses from the environment, and not from saved outputs. */
export const hasAddresses = (env: Environment): boolean =>
  !env[CLI_SETTINGS.outputs] && !!(env[ENDPOINTS.busNamespace] || env[CONNECTION_STRINGS.bus]);

/**
 * For the command line: a file that `CLI_SETTINGS.outputs` names, else the environment, else `OUTPUTS_FILE`.
 * Addresses come from one of them only, so that two deployments are never mixed.
 */
export function commandLineConfig(env: Environment = process.env): AzureConfig {
  if (hasAddresses(env)) return azureConfig(env);
  if (!env[CLI_SETTINGS.outputs] && !existsSync(OUTPUTS_FILE)) {
    throw new InputError(
      `--azure needs the deployment's outputs. Save them in this folder with: ${SAVE_OUTPUTS}\nOr set ${CLI_SETTINGS.outputs} to the ${OUTPUTS_FILE} that "npm run deploy" saved.`,
    );
  }
  const output = readOutputs(outputsFileOf(env));
  const settings = Object.entries({ ...ENDPOINTS, routeByMood: APP_SETTINGS.routeByMood });
  return azureConfig({
    ...Object.fromEntries(settings.map(([name, setting]) => [setting, output(name)])),
    [APP_SETTINGS.identity]: env[APP_SETTINGS.identity],
    [DISK_SETTING]: env[DISK_SETTING],
    [CLI_SETTINGS.cache]: env[CLI_SETTINGS.cache],
  });
}
