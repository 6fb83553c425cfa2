import type { Ports } from "../../ports/index.ts";
import { type KeyValueStore, updateValue } from "../../ports/key-values.ts";
import { loadOf, MANIFESTS, type Manifest } from "./manifests.ts";

const LAST_LOAD = ["state", "load"] as const;

async function lastInManifests(keyValues: KeyValueStore): Promise<number> {
  let last = 0;
  for await (const { value } of keyValues.list<Manifest>(MANIFESTS)) last = Math.max(last, loadOf(value) ?? 0);
  return last;
}

/**
 * The number for a table that is about to be loaded: the time, or more if that is needed to pass every earlier load.
 * The caller may use `count` numbers from there on.
 */
export async function nextLoad(keyValues: KeyValueStore, now: number, count = 1): Promise<number> {
  const last = (await keyValues.get<number>(...LAST_LOAD))?.value ?? (await lastInManifests(keyValues));
  const end = await updateValue<number>(
    keyValues,
    ...LAST_LOAD,
    (stored = last) => Math.max(stored + 1, now) + count - 1,
  );
  return (end as number) - count + 1;
}

/** Numbers one command's tables. It takes more numbers at a time as it goes, so that thousands cost few writes. */
export function loadNumbers({ clock, keyValues }: Pick<Ports, "clock" | "keyValues">): () => Promise<number> {
  let [given, next, left] = [0, 0, 0];
  return async () => {
    if (left === 0) {
      left = Math.ceil(++given / 4);
      given += left - 1;
      next = await nextLoad(keyValues, clock.now(), left);
    }
    left--;
    return next++;
  };
}
