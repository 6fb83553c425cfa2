import { accessSync, constants, existsSync, statfsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type Finding, failed, ok, warning } from "../../operations/doctor/check.ts";
import { unlessThrown } from "../../util/errors.ts";
import { grouped } from "../../util/numbers.ts";
import { DATABASE_FILE } from "./folder.ts";

const TOO_LITTLE_BYTES = 100e6;
const ENOUGH_BYTES = 1e9;
const WRITTEN = ["", DATABASE_FILE, "raw", "index", "lake", "labels", "locks", "tmp"];

const megabytes = (bytes: number): string => `${grouped(Math.round(bytes / 1e6))} MB`;
const nearestExisting = (path: string): string =>
  existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
const isWritable = (path: string): boolean => unlessThrown(() => accessSync(path, constants.W_OK) ?? true) ?? false;

/** Looks at the disk that holds `folder`, or that would. */
export function examineDisk(folder: string): Finding {
  const place = nearestExisting(resolve(folder));
  if (!statSync(place).isDirectory())
    return failed(`${place} is a file.`, { advice: "Name a collection's folder with --data" });
  const paths = existsSync(folder) ? WRITTEN.map((name) => resolve(folder, name)).filter(existsSync) : [place];
  const closed = paths.find((path) => !isWritable(path));
  if (closed) {
    return failed(`${closed} cannot be written, so no posts can be loaded. Questions still work on a collection.`, {
      advice: "Give your account the right to write there, or name another folder with --data",
    });
  }
  const { bavail, bsize } = statfsSync(place);
  const free = bavail * bsize;
  const database = statSync(join(folder, DATABASE_FILE), { throwIfNoEntry: false })?.size ?? 0;
  const fix = { advice: `Free some space on the disk that holds ${place}` };
  if (free < TOO_LITTLE_BYTES) return failed(`Only ${megabytes(free)} are free.`, fix);
  if (free < database)
    return warning(
      `${megabytes(free)} are free, and forget needs ${megabytes(database)} to rewrite the database.`,
      fix,
    );
  if (free < ENOUGH_BYTES) return warning(`Only ${megabytes(free)} are free.`, fix);
  return ok(`${megabytes(free)} free, and writable.`);
}
