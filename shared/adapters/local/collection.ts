import { migrate } from "../../operations/migrations.ts";
import type { Collection } from "../../ports/index.ts";
import { InputError } from "../../util/errors.ts";
import { checkFolder, isReadOnly, lockFolder } from "./folder.ts";
import { type LocalPorts, openLocalPorts } from "./ports.ts";

export interface OpenOptions {
  /** Only commands that bring posts in should create a missing folder. */
  create?: boolean;
  /** The command can do its job without writing, as it must on a read-only mount. */
  onlyReads?: boolean;
}

export function collectionOf(ports: LocalPorts, unlock: () => void): Collection {
  const runner = () => import("./runner.ts");
  return {
    ports,
    name: ports.database.folder,
    whileWorking: async (job, options) => (await runner()).runPipeline(ports, job, options),
    async quiet(signal) {
      await (await runner()).untilQuiet(ports, signal);
      return { isStuck: false };
    },
    async close() {
      ports.close();
      unlock();
    },
  };
}

export async function openLocalCollection(
  folder: string,
  { create = false, onlyReads = false }: OpenOptions = {},
): Promise<Collection> {
  checkFolder(folder, create);
  if (isReadOnly(folder)) {
    if (onlyReads) return (await import("./read-only.ts")).openReadOnly(folder);
    throw new InputError(
      `${folder} is read-only, and this command writes. Check the folder's permissions, or work on a copy.`,
    );
  }
  const ports = openLocalPorts(folder);
  let unlock: (() => void) | undefined;
  try {
    unlock = lockFolder(folder, "shared");
    await migrate(ports);
    return collectionOf(ports, unlock);
  } catch (error) {
    ports.close();
    unlock?.();
    throw error;
  }
}
