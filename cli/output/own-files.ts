import { existsSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { DATABASE_FILE, hasArchive } from "../../shared/adapters/local/folder.ts";
import { InputError, unlessThrown } from "../../shared/util/errors.ts";

/** What a collection keeps in its folder. Some disks ignore letter case. */
const OWN_NAME = /^(tattletale\.db(-\w+)?|rebuilding\.ndjson.*|settings\.json|raw|index|lake|labels|locks|tmp)$/i;
const MOST_LINKS = 40;

/** Where a write to `path` lands, through any links, even if nothing is there yet. */
export function landingPlace(path: string, links = 0): string {
  const real = unlessThrown(() => realpathSync.native(path));
  if (real || dirname(path) === path) return real ?? path;
  const parent = landingPlace(dirname(path), links);
  const place = join(parent, basename(path));
  const target = links < MOST_LINKS ? unlessThrown(() => readlinkSync(place)) : undefined;
  return target ? landingPlace(isAbsolute(target) ? target : parent + sep + target, links + 1) : place;
}

const isCollection = (folder: string): boolean =>
  existsSync(join(folder, DATABASE_FILE)) || unlessThrown(() => hasArchive(folder)) === true;

/** The collection, whichever it is, that keeps its own data at `path`. */
function ownerOf(path: string): string | undefined {
  for (let place = path; dirname(place) !== place; place = dirname(place)) {
    if (OWN_NAME.test(basename(place)) && isCollection(dirname(place))) return dirname(place);
  }
  return undefined;
}

export function refuseOwnFile(path: string): void {
  // The path as given counts too: a collection's lake/ may itself be a link to another disk.
  const owner = ownerOf(landingPlace(path)) ?? ownerOf(path);
  if (owner) throw new InputError(`${path} is one of the collection ${owner}'s own files. Write somewhere else.`);
}
