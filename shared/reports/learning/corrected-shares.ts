// The shares of a learnt label's values in groups of posts, corrected for its errors as `ask agreement` does it.
import type { Lake, Parameters } from "../../storage/lake/reader.ts";
import type { Row } from "../../storage/lake/values.ts";
import { sum } from "../../util/numbers.ts";
import { figure, methodNote, type Note } from "../notes.ts";
import { columnNamed, jsonPointer, ownColumns } from "../own-columns.ts";
import type { AnswerColumn } from "../questions/question.ts";
import type { Share } from "../statistics/clustered-share.ts";
import { correctedShares } from "../statistics/confusion.ts";
import type { LearntLabel } from "./learnt-label.ts";

/** With fewer randomly coded posts, a group's interval would take in nearly every share. */
const FEWEST_CHECKED = 10;

/** Posts of one group that are alike in all that the correction needs. */
export interface Tally {
  value: string;
  asIfUncoded: string;
  isCoded: boolean;
  isChosen: boolean;
  posts: number;
}

export interface GroupShares {
  posts: number;
  /** The coded posts that were drawn at random. */
  checked: number;
  /** Undefined if the shares cannot be corrected. */
  correctedShareOf(value: string): Share | undefined;
}

/**
 * Only the group's own coded posts are used. A model errs differently where the classes are mixed differently, so a
 * correction from all groups together would pull them towards each other.
 */
export function correctGroup(tallies: readonly Tally[]): GroupShares {
  const postsIn = (some: readonly Tally[]): number => sum(some.map(({ posts }) => posts));
  const coded = tallies.filter(({ isCoded }) => isCoded);
  const sample = coded.filter(({ isChosen }) => !isChosen);
  const [posts, checked, uncoded] = [postsIn(tallies), postsIn(sample), postsIn(tallies) - postsIn(coded)];
  if (posts === 0 || (checked < FEWEST_CHECKED && uncoded > 0))
    return { posts, checked, correctedShareOf: () => undefined };
  const strata = [...new Set(tallies.map(({ asIfUncoded }) => asIfUncoded))];
  // The last place stands for any value that the group lacks.
  const values = [...new Set([...strata, ...tallies.map(({ value }) => value)]), undefined];
  const byStratum = (some: readonly Tally[]): number[] =>
    values.map((stratum) => postsIn(some.filter(({ asIfUncoded }) => asIfUncoded === stratum)));
  const matrix = values.map((value) => byStratum(sample.filter((tally) => tally.value === value)));
  const shares = correctedShares(matrix, byStratum(tallies));
  function correctedShareOf(value: string): Share {
    const { share, low, high } = shares.at(values.indexOf(value)) as Share;
    // The chosen posts are no sample, but their codes are known.
    const known = postsIn(coded.filter((tally) => tally.value === value));
    const possible = (estimate: number): number =>
      Math.min((known + uncoded) / posts, Math.max(known / posts, estimate));
    return { share: possible(share), low: possible(low), high: possible(high) };
  }
  return { posts, checked, correctedShareOf };
}

/** SQL on `revisions` for the columns that `correctGroups` reads. */
export const tallyColumns = ({ value, asIfUncoded, isCoded, isChosen }: LearntLabel): string =>
  `${value} AS learnt_value, ${asIfUncoded} AS as_if_uncoded, ${isCoded} AS is_coded, ${isChosen} AS is_chosen`;

export interface Correction {
  /** The figures of a value in the group at `place`, for `CORRECTED_COLUMNS`. */
  cellsOf(place: number, value: string): Row;
  groups: ReadonlyMap<number, GroupShares>;
  notes: Note[];
}

export const CORRECTED_INTERVAL = { low: "corrected_low", high: "corrected_high" };

export const CORRECTED_COLUMN: AnswerColumn = {
  key: "corrected_share",
  title: "Corrected share",
  type: "share",
  interval: CORRECTED_INTERVAL,
};

/** Choosing by the label takes coded posts by their codes and the others by a guess, so neither stands for the other. */
export async function dependsOnCodes(lake: Lake, learnt: LearntLabel, sql: string): Promise<boolean> {
  const column = columnNamed(await ownColumns(lake), learnt.column);
  return [learnt.value, learnt.score, ...(column?.spellings.map(jsonPointer) ?? [])].some((part) => sql.includes(part));
}

/**
 * `from` is a query with a group's number as `place`, and the `tallyColumns`. `chosenBy` is the SQL that selected and
 * grouped its posts, and `unit` is what a group is called, if there are several.
 */
export async function correctGroups(
  lake: Lake,
  learnt: LearntLabel,
  { from, parameters, chosenBy, unit }: { from: string; parameters?: Parameters; chosenBy: string; unit?: string },
): Promise<Correction> {
  const tallies = await lake.rows<Tally & { place: number }>(
    `SELECT place, learnt_value AS value, as_if_uncoded AS asIfUncoded, is_coded AS isCoded, is_chosen AS isChosen, count(*) AS posts
    FROM (${from}) WHERE learnt_value IS NOT NULL GROUP BY ALL ORDER BY ALL`,
    parameters,
  );
  const isCircular = await dependsOnCodes(lake, learnt, chosenBy);
  const byPlace = new Map<number, Tally[]>();
  for (const { place, ...tally } of tallies) {
    const own = byPlace.get(place) ?? [];
    own.push({ ...tally, isChosen: tally.isChosen || isCircular });
    byPlace.set(place, own);
  }
  const groups = new Map([...byPlace].map(([place, own]) => [place, correctGroup(own)]));
  const uncorrected = [...groups.values()].filter(({ correctedShareOf }) => !correctedShareOf("")).length;
  const checked = sum([...groups.values()].map((group) => group.checked));

  const notes: Note[] = [];
  if (uncorrected < groups.size && !isCircular) {
    const text = `Corrected shares of ${learnt.name}, with their 95% intervals, are estimated from the ${figure(checked)} coded posts${unit ? `, each ${unit} from its own` : ""}. They hold only if those were drawn at random.`;
    notes.push({ ...methodNote(text), values: { corrected: learnt.name, checked } });
  }
  if (uncorrected > 0) {
    const where = unit ? ` in ${figure(uncorrected)} of ${figure(groups.size)} ${unit}s` : "";
    const reason = isCircular
      ? `the posts were selected or grouped by it or by ${learnt.column}`
      : `under ${FEWEST_CHECKED} of ${unit ? "their" : "the selected"} posts were coded at random`;
    notes.push({ kind: "caution", text: `Shares of ${learnt.name} cannot be corrected${where}, since ${reason}.` });
  }
  function cellsOf(place: number, value: string): Row {
    const { share = null, low = null, high = null } = groups.get(place)?.correctedShareOf(value) ?? {};
    return { corrected_share: share, corrected_low: low, corrected_high: high };
  }
  return { cellsOf, groups, notes };
}
