// The classes in a column of codes, as people really type them.
import { labelsOf, type Meanings, moodsOf, plainLabel } from "../../reports/coding.ts";
import { figure } from "../../reports/notes.ts";
import { InputError } from "../../util/errors.ts";
import { plural, sum } from "../../util/numbers.ts";

/** The most that `ask agreement` compares. */
export const MOST_CLASSES = 100;
/** A class with fewer posts cannot be both learnt and checked. */
export const FEWEST_POSTS = 3;
const LONGEST_CODE = 200;

export interface Codes {
  /** Each class's name, as it was most often typed. */
  classes: string[];
  /** How many posts each has. */
  sizes: number[];
  /** The class of each cell that holds a code. */
  classOfCell: Map<string, number>;
}

export const listCodes = (codes: readonly string[], most = 8): string =>
  codes
    .slice(0, most)
    .map((code) => `"${code.slice(0, 40)}"`)
    .join(", ") + (codes.length > most ? ` and ${figure(codes.length - most)} more` : "");

export function refuseFreeText(column: string, reason: string): never {
  throw new InputError(
    `${column} looks like free text, ids or measurements, not codes: ${reason}. Name a column in which each coded post has one of a few classes.`,
  );
}

/** `pos` is `positive`, where both are used. */
function spelledOut(labels: ReadonlyMap<string, string>): Map<string, string> {
  const { moods } = moodsOf([...new Set(labels.values())]);
  const whole = (label: string): string =>
    [...moods.keys()].find(
      (other) => /^\p{L}{1,4}$/u.test(label) && moods.has(label) && other.length > 4 && other.startsWith(label),
    ) ?? label;
  return new Map([...labels].map(([cell, label]) => [cell, whole(label)]));
}

function refuseUnlearnable(column: string, { classes, sizes }: Codes): void {
  const posts = sum(sizes);
  if (posts === 0) throw new InputError(`No selected post has a code in ${column}.`);
  const inTinyClasses = sum(sizes.filter((size) => size < FEWEST_POSTS));
  if (classes.length > MOST_CLASSES || (classes.length > 10 && inTinyClasses > posts / 2)) {
    const limit = classes.length > MOST_CLASSES ? `, and at most ${MOST_CLASSES} can be learnt` : "";
    refuseFreeText(
      column,
      `${plural(posts, "post has", "posts have")} ${figure(classes.length)} different values${limit}`,
    );
  }
  if (classes.some(({ length }) => length > LONGEST_CODE))
    refuseFreeText(column, `a value has over ${LONGEST_CODE} characters`);
  if (classes.length === 1) {
    throw new InputError(
      `Every code in ${column} is ${listCodes(classes)}, and learning needs two classes. A blank means "not coded", so give the posts that you read and ruled out a code too, such as "no".`,
    );
  }
  if (sizes.filter((size) => size >= FEWEST_POSTS).length < 2) {
    const counts = classes.map((name, at) => `${listCodes([name])} has ${sizes[at]}`).join(", ");
    throw new InputError(
      `${column} has too few codes to learn from: ${counts}. Two classes need ${FEWEST_POSTS} posts each, and a useful model needs 50 or more of each.`,
    );
  }
}

/** `cells` counts the posts that have each. Throws an `InputError` if there is nothing to learn from them. */
export function readCodes(column: string, cells: ReadonlyMap<string, number>, meanings?: Meanings): Codes {
  const commonestFirst = [...cells]
    .sort(([a, many], [b, more]) => more - many || (a < b ? -1 : 1))
    .map(([cell]) => cell);
  const labelOfCell = spelledOut(labelsOf(commonestFirst, meanings));
  const labels = [...new Set(labelOfCell.values())].filter(Boolean);
  const placeOf = new Map(
    labels.sort(new Intl.Collator("en", { numeric: true }).compare).map((label, at) => [label, at]),
  );
  const codes: Codes = { classes: [...labels], sizes: labels.map(() => 0), classOfCell: new Map() };
  // The commonest spelling comes last, and so names the class.
  for (const [cell, label] of [...labelOfCell].reverse()) {
    const at = placeOf.get(label);
    if (at === undefined) continue;
    codes.classOfCell.set(cell, at);
    (codes.sizes[at] as number) += cells.get(cell) as number;
    if (plainLabel(cell) === label && /\p{L}/u.test(label)) codes.classes[at] = cell.replace(/\s+/g, " ").trim();
  }
  refuseUnlearnable(column, codes);
  return codes;
}
