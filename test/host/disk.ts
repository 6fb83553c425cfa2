import { lstatSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CLI_SETTINGS, DISK_SETTING } from "../../shared/adapters/azure/config.ts";

const LOOK_MILLISECONDS = 5;

/** The space that the files below `path` take up. A hole in a file takes none. */
export function spaceUsed(path) {
  try {
    const stats = lstatSync(path);
    if (!stats.isDirectory()) return stats.blocks * 512;
    return readdirSync(path).reduce((sum, name) => sum + spaceUsed(join(path, name)), 0);
  } catch (error) {
    if (error.code === "ENOENT") return 0;
    throw error;
  }
}

/**
 * An instance's temporary disk. `env` makes it the worker's temporary folder and cache. Mounting a small file system
 * takes privileges, so the folder is measured while a function runs, and a run that overfills it fails when it ends.
 */
export function smallDisk(megabytes) {
  const folder = mkdtempSync(join(tmpdir(), "tattletale-disk-"));
  const disk = {
    bytes: megabytes * 1e6,
    /** The most that was seen in use. */
    peak: 0,
    env: { TMPDIR: folder, TEMP: folder, [CLI_SETTINGS.cache]: folder, [DISK_SETTING]: String(megabytes) },
    used: () => spaceUsed(folder),
    async watch(run) {
      let peak = 0;
      const look = () => {
        peak = Math.max(peak, disk.used());
        disk.peak = Math.max(disk.peak, peak);
      };
      const looking = setInterval(look, LOOK_MILLISECONDS);
      const result = await run.finally(() => clearInterval(looking));
      look();
      if (peak > disk.bytes) throw new Error(`ENOSPC: ${peak} bytes were put on a disk of ${disk.bytes}.`);
      return result;
    },
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
  return disk;
}
