import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { copyFile, open, rmdir } from "node:fs/promises";
import { dirname, join, resolve, sep } from "node:path";
import Sqlite from "better-sqlite3";
import type { BlobEntry, Blobs } from "../../ports/blobs.ts";
import { POSTS } from "../../storage/lake/layout.ts";
import { codeOf, InputError } from "../../util/errors.ts";
import { isAlive } from "../../util/processes.ts";
import type { Database } from "./database.ts";
import { DATABASE_FILE } from "./folder.ts";
import { asOutage } from "./outages.ts";

const TEMPORARY = "tmp";

async function sync(path: string, flags: string, bytes?: Uint8Array): Promise<void> {
  const file = await open(path, flags);
  try {
    if (bytes) await file.writeFile(bytes);
    await file.sync();
  } finally {
    await file.close();
  }
}

function unlessMissing<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** Removes the half-written files of processes that have died. */
export function sweepTemporaryFiles(folder: string): void {
  for (const name of unlessMissing(() => readdirSync(join(folder, TEMPORARY))) ?? []) {
    const pid = /^(\d+)-[\da-f-]{36}$/.exec(name)?.[1];
    if (pid && !isAlive(Number(pid))) rmSync(join(folder, TEMPORARY, name), { force: true });
  }
}

export function localBlobs(database: Pick<Database, "folder" | "transaction">): Blobs {
  const root = resolve(database.folder);

  function pathOf(name: string): string {
    const path = join(root, name);
    if (!path.startsWith(root + sep)) throw new InputError(`${name} is not the name of a blob.`);
    return path;
  }

  async function guarded<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      throw asOutage(error, database.folder);
    }
  }

  // SQLite's commits reach the disk before any file that depends on them. Otherwise a power cut could keep a lake
  // segment but lose its posts' revision numbers, which would then be used again.
  const syncCommits = (): Promise<void> => sync(join(root, `${DATABASE_FILE}-wal`), "r+");

  /** Fills and syncs a temporary file, and only then gives it its name. */
  const write = (
    name: string,
    fill: (path: string) => Promise<void>,
    { replace }: { replace: boolean },
  ): Promise<boolean> =>
    guarded(async () => {
      const path = pathOf(name);
      const temporary = join(root, TEMPORARY, `${process.pid}-${randomUUID()}`);
      for (const file of [path, temporary]) mkdirSync(dirname(file), { recursive: true });
      try {
        await fill(temporary);
        await syncCommits();
        const rename = (): boolean => {
          if (!replace && existsSync(path)) return false;
          renameSync(temporary, path);
          return true;
        };
        // The database's write lock stops another process from creating the file between the check and the rename.
        const written = replace ? rename() : database.transaction(rename);
        // Windows can't sync a folder, and has no need to.
        if (process.platform !== "win32") await sync(dirname(path), "r");
        return written;
      } finally {
        rmSync(temporary, { force: true });
      }
    });

  function entriesOf(folder: string): BlobEntry[] {
    const children = unlessMissing(() => readdirSync(join(root, folder), { withFileTypes: true })) ?? [];
    // File managers leave hidden files in the folders that people look into.
    return children
      .filter(({ name }) => !/^(\.|thumbs\.db$|desktop\.ini$)/i.test(name))
      .flatMap((child) => {
        const name = folder + child.name;
        if (child.isDirectory()) return entriesOf(`${name}/`);
        const stats = statSync(join(root, name), { throwIfNoEntry: false, bigint: true });
        return stats ? [{ name, size: Number(stats.size), etag: `${stats.ino}-${stats.mtimeNs}-${stats.size}` }] : [];
      });
  }

  return {
    diskBytes: Number.POSITIVE_INFINITY,

    get: (name) => guarded(() => unlessMissing(() => readFileSync(pathOf(name)))),

    async put(name, bytes) {
      await write(name, (path) => sync(path, "wx", bytes), { replace: true });
    },

    create: async (name, bytes) =>
      !existsSync(pathOf(name)) && write(name, (path) => sync(path, "wx", bytes), { replace: false }),

    async putFile(name, source) {
      await write(name, (path) => copyFile(source, path).then(() => sync(path, "r+")), { replace: true });
    },

    delete: (name) =>
      guarded(async () => {
        await syncCommits();
        rmSync(pathOf(name), { force: true });
        // Empty folders slow every listing. Only the lease's holder writes here, so nobody is about to use this one.
        if (name.startsWith(POSTS)) await rmdir(dirname(pathOf(name))).catch(() => undefined);
      }),

    list: (folder) => guarded(() => entriesOf(folder).sort((a, b) => (a.name < b.name ? -1 : 1))),

    async localPaths(_, entries) {
      const paths = entries.map(({ name }) => pathOf(name));
      return paths.every((path) => existsSync(path)) ? paths : undefined;
    },

    localBytes: async ({ name }) => (existsSync(pathOf(name)) ? pathOf(name) : undefined),

    // SQLite locks the empty file through the operating system, which releases it however the process dies.
    lease: (name) =>
      guarded(() => {
        const path = pathOf(`locks/${name}`);
        mkdirSync(dirname(path), { recursive: true });
        const lock = new Sqlite(path, { timeout: 0 });
        try {
          lock.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
          return { release: async () => void lock.close() };
        } catch (error) {
          lock.close();
          if (codeOf(error) === "SQLITE_BUSY") return undefined;
          throw error;
        }
      }),
  };
}
