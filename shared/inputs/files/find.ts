import type { Stats } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../../util/errors.ts";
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

const COLLECTION_FILE = "tattletale.db";
const byName = new Intl.Collator("en", { numeric: true }).compare;

/** Every file under the given paths, so that a missing one is reported before anything loads. */
export async function findInputs(paths: string[]): Promise<Input[]> {
  const inputs: Input[] = [];
  for (const path of paths) {
    if (path === "-") {
      if (!inputs.some((input) => input.path === "-")) inputs.push({ path, named: true });
      continue;
    }
    const stats = await stat(path).catch((error) => Promise.reject(unreadable(path, error)));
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
    const stats: Stats | undefined = await stat(path).catch(() => undefined);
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
