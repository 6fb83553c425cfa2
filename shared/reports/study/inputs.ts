// The files and streams behind a report.
import type { KeyValueStore } from "../../ports/key-values.ts";
import { MANIFESTS, type Manifest } from "../../storage/archive/manifests.ts";
import { type LoadedFile, listLoadedFiles } from "../../storage/bookkeeping/loaded-files.ts";
import { flagOf } from "../../util/errors.ts";

export interface StudyInput {
  /** Null for the posts that were stored before files were recorded. */
  name: string | null;
  /** How many of the selected posts have it, or a member of it, as their `file`. */
  posts: number;
  /** Each set of options that some of its records are now read with, as they are typed. */
  options: string[];
  /** One for each content that it has had, oldest first. A stream has none. */
  loads: Omit<LoadedFile, "name" | "place" | "options">[];
  /** Its languages have been changed since its last load, so that load's count of posts left out no longer holds. */
  isRefiltered: boolean;
}

function optionsText(options: object): string {
  const typed = Object.entries(options).flatMap(([name, value]) => {
    if (!value) return [];
    if (value === true) return flagOf(name);
    const isMap = typeof value === "object" && !Array.isArray(value);
    return `${flagOf(name)} ${isMap ? Object.entries(value).map((pair) => pair.join("=")) : value}`;
  });
  return typed.sort().join(" ");
}

const languagesText = (lang: unknown): string => [lang].flat().sort().join();

/** Every file that was loaded is listed, since one with none of the selected posts may have given them columns. */
export async function inputsOf(
  keyValues: KeyValueStore,
  postsByFile: readonly [string | null, number][],
): Promise<StudyInput[]> {
  const inputs = new Map<string | null, StudyInput>();
  const lastOptions = new Map<string | null, LoadedFile["options"]>();
  function inputNamed(name: string | null): StudyInput {
    const input = inputs.get(name) ?? { name, posts: 0, options: [], loads: [], isRefiltered: false };
    inputs.set(name, input);
    return input;
  }
  /** The loaded file of this name, or else the archive that has such a member. */
  function ownerOf(file: string | null): string | null {
    const parts = file?.split("/") ?? [];
    const names = parts.map((_, at) => parts.slice(0, parts.length - at).join("/"));
    return names.find((name) => lastOptions.has(name)) ?? file;
  }

  for (const { name, place: _, options, ...load } of await listLoadedFiles(keyValues)) {
    inputNamed(name).loads.push(load);
    lastOptions.set(name, options);
  }
  for (const [file, posts] of postsByFile) inputNamed(ownerOf(file)).posts += posts;
  for await (const { value: manifest } of keyValues.list<Manifest>(MANIFESTS)) {
    for (const source of manifest.merged ? [] : (manifest.sources ?? [{ from: 0 }])) {
      const input = inputs.get(ownerOf(source.name ?? null));
      if (!input || source.moved) continue;
      const atLoad = lastOptions.get(input.name);
      const options = optionsText({ ...atLoad, ...manifest.options });
      if (!input.options.includes(options)) input.options.push(options);
      if (atLoad && languagesText(atLoad.lang) !== languagesText(manifest.options.lang)) input.isRefiltered = true;
    }
  }
  return [...inputs.values()];
}
