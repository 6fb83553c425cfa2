import { constants, existsSync, mkdtempSync, rmSync } from "node:fs";
import { chmod, copyFile, mkdir, readdir, symlink } from "node:fs/promises";
import { join, resolve } from "node:path";
import { migrate } from "../../operations/migrations.ts";
import type { Collection } from "../../ports/index.ts";
import { scratchPrefix } from "../../storage/lake/scratch.ts";
import { UnavailableError } from "../../util/errors.ts";
import { DATABASE_FILE } from "./folder.ts";
import { asOutage } from "./outages.ts";
import { type LocalPorts, openLocalPorts } from "./ports.ts";

async function migrated(ports: LocalPorts): Promise<LocalPorts> {
  try {
    await migrate(ports);
    return ports;
  } catch (error) {
    ports.close();
    throw error;
  }
}

/** Undefined if opening it takes a write: a migration is due, or a killed command left a log to recover. */
async function openInPlace(folder: string): Promise<LocalPorts | undefined> {
  // With no log, nobody has the database open, and SQLite need not make the files that coordinate its users.
  const access = existsSync(join(folder, `${DATABASE_FILE}-wal`)) ? "read" : "immutable";
  try {
    return await migrated(openLocalPorts(folder, undefined, access));
  } catch (error) {
    if (error instanceof UnavailableError) return undefined;
    throw error;
  }
}

/** Copies the database and links to the other files. A blob is only ever replaced whole, so no write reaches the original. */
async function makeWorkingCopy(from: string, to: string): Promise<void> {
  for (const entry of await readdir(from, { withFileTypes: true })) {
    const [source, target] = [resolve(from, entry.name), join(to, entry.name)];
    if (["locks", "tmp", `${DATABASE_FILE}-shm`].includes(entry.name)) continue;
    if (entry.isDirectory()) await mkdir(target).then(() => makeWorkingCopy(source, target));
    // Windows lets few users make links.
    else if (entry.name.startsWith(DATABASE_FILE) || process.platform === "win32")
      await copyFile(source, target, constants.COPYFILE_FICLONE).then(() => chmod(target, 0o600));
    else await symlink(source, target);
  }
}

async function openWorkingCopy(folder: string): Promise<LocalPorts> {
  const copy = mkdtempSync(scratchPrefix());
  process.once("exit", () => rmSync(copy, { recursive: true, force: true }));
  await makeWorkingCopy(folder, copy).catch((error: unknown) => Promise.reject(asOutage(error, copy)));
  return migrated(openLocalPorts(copy));
}

/** For commands that only read. Queued work stays queued, and no lease is needed since nothing is moved. */
export async function openReadOnly(folder: string): Promise<Collection> {
  const ports = (await openInPlace(folder)) ?? (await openWorkingCopy(folder));
  return {
    ports: { ...ports, blobs: { ...ports.blobs, lease: async () => ({ release: async () => undefined }) } },
    name: folder,
    isReadOnly: true,
    whileWorking: (job) => job(new AbortController().signal),
    quiet: async () => ({ isStuck: false }),
    close: async () => ports.close(),
  };
}
