import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, rename, rm } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import pMap from "p-map";
import type { BlobEntry } from "../../ports/blobs.ts";
import { digest } from "../../util/digest.ts";
import { codeOf, UnavailableError } from "../../util/errors.ts";
import { type AzureConfig, CLI_SETTINGS } from "./config.ts";

/** Saves that version of a blob as `path`, and says whether it was still there. */
export type Download = (entry: BlobEntry, path: string) => Promise<boolean>;

function cacheHome({ cache, identity }: AzureConfig): string {
  if (cache) return cache;
  // A function app may write only to its temporary folder.
  if (identity) return join(tmpdir(), "tattletale");
  return join(process.env.XDG_CACHE_HOME || process.env.LOCALAPPDATA || join(homedir(), ".cache"), "tattletale");
}

const versionOf = ({ name, etag }: BlobEntry): string => digest(`${name}\n${etag}`);

/** Local copies of blobs, as `FOLDER HASH/VERSION HASH/blob name`: DuckDB reads partitions and formats from the name. */
export class BlobCache {
  readonly #root: string;

  constructor(config: AzureConfig) {
    this.#root = join(cacheHome(config), digest(JSON.stringify(config.blobs)));
  }

  async paths(
    folder: string,
    entries: readonly BlobEntry[],
    listing: readonly BlobEntry[],
    download: Download,
  ): Promise<string[] | undefined> {
    const home = join(this.#root, digest(folder));
    const copy = async (entry: BlobEntry): Promise<string | undefined> => {
      const path = join(home, versionOf(entry), ...entry.name.split(/[/\\]/).filter((part) => part !== ".."));
      if (existsSync(path)) return path;
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      const partial = join(home, versionOf(entry), randomUUID());
      try {
        if (!(await download(entry, partial))) return undefined;
        await rename(partial, path);
        return path;
      } finally {
        await rm(partial, { force: true });
      }
    };
    try {
      await mkdir(home, { recursive: true, mode: 0o700 });
      const current = new Set(listing.map(versionOf));
      for (const version of await readdir(home)) {
        if (!current.has(version)) await rm(join(home, version), { recursive: true, force: true, maxRetries: 2 });
      }
      const paths = await pMap(entries, copy, { concurrency: 8 });
      return paths.every((path) => path !== undefined) ? paths : undefined;
    } catch (cause) {
      // Another reader, with another listing, has dropped this copy.
      if (codeOf(cause) === "ENOENT") return undefined;
      if (!(cause as NodeJS.ErrnoException).syscall) throw cause;
      throw new UnavailableError(
        `The lake could not be copied to ${this.#root} (${codeOf(cause)}). Name another folder with ${CLI_SETTINGS.cache}.`,
        { cause },
      );
    }
  }

  clear(): Promise<void> {
    return rm(this.#root, { recursive: true, force: true });
  }
}
