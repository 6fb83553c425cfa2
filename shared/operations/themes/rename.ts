import type { Ports } from "../../ports/index.ts";
import { comparableName } from "../../reports/own-columns.ts";
import { summariseThemes } from "../../reports/themes/summary.ts";
import { readLake } from "../../storage/lake/reader.ts";
import { UsageError } from "../../util/errors.ts";
import { type Renames, renameValues } from "../labels/edit.ts";

/** A name of several words is long to type, so a part that no other name has will do. */
function themeMeantBy(typed: string, names: readonly string[]): string {
  const wanted = comparableName(typed);
  const exact = names.find((name) => comparableName(name) === wanted);
  const found = exact ? [exact] : names.filter((name) => comparableName(name).includes(wanted));
  if (found.length === 1) return found[0] as string;
  if (found.length > 1) throw new UsageError(`"${typed}" is in several names: ${found.join("; ")}. Give more of one.`);
  throw new UsageError(`No theme's name has "${typed}". The themes are: ${names.join("; ")}.`);
}

/** Themes that end up with one name become one. */
export async function renameThemes(ports: Ports, label: string, renames: Renames): Promise<void> {
  const { themes } = await readLake(ports.blobs, (lake) => summariseThemes(lake, label), { lean: true });
  const names = themes.map(({ name }) => name);
  await renameValues(
    ports,
    label,
    renames.map(([from, to]) => [themeMeantBy(from, names), to]),
  );
}
