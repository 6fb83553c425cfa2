import type { InvocationContext } from "@azure/functions";
import { FORMAT, FORMAT_ROW, migrate } from "../../../operations/migrations.ts";
import type { Ports } from "../../../ports/index.ts";
import { azureConfig } from "../config.ts";
import { removalBy } from "../entity-blobs.ts";
import { type AzurePorts, azurePorts } from "../ports.ts";
import { durableEntities } from "./signals.ts";

let shared: AzurePorts | undefined;
let isKnownMigrated = false;

/** Connections last as long as the worker, and a durable client as long as its invocation. */
export function portsOf(context: InvocationContext): Ports {
  const signaller = durableEntities(context, () => shared as Ports);
  shared ??= azurePorts(azureConfig(), signaller);
  return {
    ...shared,
    entities: { ...shared.entities, ...signaller, remove: removalBy(signaller), keys: shared.entityKeys },
  };
}

/** Stages and timers call this first, so that they never work on data of an older format. */
export async function ensureMigrated(ports: Ports): Promise<void> {
  if (!isKnownMigrated) await migrate(ports);
  isKnownMigrated = true;
}

/** For an entity, which cannot wait for a migration. */
export async function isMigrated({ keyValues }: Ports): Promise<boolean> {
  isKnownMigrated ||= (await keyValues.get<number>(...FORMAT_ROW))?.value === FORMAT;
  return isKnownMigrated;
}
