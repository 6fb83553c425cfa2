// What a label, its values and its classes may be called.
import { OWN_PREFIX } from "../../model/columns.ts";
import { SCORE_SUFFIX } from "../../model/labels.ts";
import { BUILT_IN_FIELDS } from "../../reports/fields.ts";
import { columnNamed, comparableName, ownColumns } from "../../reports/own-columns.ts";
import { POST_COLUMNS } from "../../storage/lake/columns.ts";
import type { Lake } from "../../storage/lake/reader.ts";
import { UsageError } from "../../util/errors.ts";

const LONGEST_NAME = 40;
const TAKEN = new Set<string>([...BUILT_IN_FIELDS, ...POST_COLUMNS, OWN_PREFIX.slice(0, -1)]);

/** A name goes into file names, headers, URLs and `--where`, so it has no character that means something there. */
export function parseLabelName(typed: string): string {
  const name = typed.normalize("NFC").trim();
  if (!/^\p{L}[\p{L}\p{M}\p{N}_-]*$/u.test(name) || name.length > LONGEST_NAME) {
    throw new UsageError(
      `A label cannot be called "${typed}". Its name starts with a letter, and has up to ${LONGEST_NAME} letters, digits, _ and -.`,
    );
  }
  if (!TAKEN.has(comparableName(name))) return name;
  throw new UsageError(`"${name}" is Tattletale's own field. Give the label another name, such as my_${name}.`);
}

export async function refuseClashingName(lake: Lake, name: string): Promise<void> {
  const same = lake.labels.all.find(({ description }) => comparableName(description.name) === comparableName(name));
  if (same && same.description.name !== name) {
    throw new UsageError(
      `There is a label "${same.description.name}", and names ignore letter case. Spell it that way to replace it, or choose another name.`,
    );
  }
  // An export that is loaded again brings each label back as a column, which must not stop the label being made again.
  if (!same && columnNamed(await ownColumns(lake), name)) {
    throw new UsageError(`"${name}" is a column of your table. Give the label another name, such as ${name}_label.`);
  }
}

/** A model's names for its classes, as the ends of field names: `Severe toxic` is `severe_toxic`. No two are equal. */
export function classNames(given: readonly string[]): string[] {
  const taken = new Set([SCORE_SUFFIX.slice(1)]);
  return given.map((each) => {
    const stem = comparableName(each).replace(/[^\p{L}\p{M}\p{N}_-]+/gu, "_") || "class";
    let name = stem;
    for (let copy = 2; taken.has(name); copy++) name = `${stem}_${copy}`;
    taken.add(name);
    return name;
  });
}
