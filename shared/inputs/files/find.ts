import { type Stats, statSync } from "node:fs";
import { readdir, realpath } from "node:fs/promises";
import { join } from "node:path";
import { InputError, unlessThrown } from "../../util/errors.ts";
import { isAccountArchive, isTweetsFile } from "./account-archive.ts";
import { isMastodonArchive, isOutbox } from "./mastodon-archive.ts";
import { isHidden, unreadable } from "./member.ts";

export interface Input {
  /** `-` is standard input. */
  path: string;
  /** What to call it, where `path` is only that of a temporary copy. */
  name?: string;
  /** Left out for a pipe. */
  size?: number;
  /** Given on the command line, not found in a folder. */
  named: boolean;
}

/** What messages and the origins of its records call an input. */
export const nameOf = ({ name, path }: Input): string => name ?? (path === "-" ? "stdin" : path);

const COLLECTION_FILE = "tattletale.db";
const byName = new Intl.Collator("en", { numeric: true }).compare;

/** For thousands of files, waiting for each answer would take several times as long. */
function statsOf(path: string): Stats {
  try {
    return statSync(path);
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** Every file under the given paths, so that a missing one is reported before anything loads. */
export async function findInputs(paths: string[]): Promise<Input[]> {
  const inputs: Input[] = [];
  for (const path of paths) {
    if (path === "-") {
      if (!inputs.some((input) => input.path === "-")) inputs.push({ path, named: true });
      continue;
    }
    const stats = statsOf(path);
    if (!stats.isDirectory()) {
      inputs.push({ path, ...(stats.isFile() && { size: stats.size }), named: true });
      continue;
    }
    const before = inputs.length;
    for await (const input of walk(path, new Set())) inputs.push(input);
    if (inputs.length === before) throw new InputError(`${path} holds no files to load.`);
  }
  return inputs;
}

async function* walk(folder: string, visited: Set<string>): AsyncGenerator<Input> {
  const real = await realpath(folder);
  if (visited.has(real)) return;
  visited.add(real);
  const names = await readdir(folder).catch((error) => Promise.reject(unreadable(folder, error)));
  if (names.includes(COLLECTION_FILE)) return;
  for (const name of wanted(names).sort(byName)) {
    const path = join(folder, name);
    const stats = unlessThrown(() => statsOf(path));
    if (stats?.isDirectory()) yield* walk(path, visited);
    // A broken link is kept, so that reading it says what is missing.
    else if (!stats || stats.isFile()) yield { path, size: stats?.size ?? 0, named: false };
  }
}

/** Of an unpacked account archive, only the posts are wanted. */
function wanted(names: string[]): string[] {
  if (names.includes("Your archive.html") && names.includes("data")) return ["data"];
  if (isMastodonArchive(names)) return names.filter(isOutbox);
  return isAccountArchive(names) ? names.filter(isTweetsFile) : names.filter((name) => !isHidden(name));
}
