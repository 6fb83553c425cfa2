import { endOf, periodOf, startOf, TIME_LEVELS, type TimeLevel } from "../model/board/periods.ts";
import type { BoardRow } from "../model/board/row.ts";
import { ranked, type Tally, TallySum } from "../model/board/tally.ts";
import type { Board } from "../ports/board.ts";
import { collect } from "../util/iterables.ts";

/** ISO times in UTC. `since` is inclusive and `until` exclusive. The board knows whole minutes: seconds are dropped. */
export interface TimeRange {
  since?: string;
  until?: string;
}

type Span = [level: TimeLevel, from: string | undefined, to: string | undefined];

/** Covers a range with the coarsest rows that fit: whole months in the middle, and finer rows toward its ends. */
function spansOf({ since, until }: TimeRange, depth: number = TIME_LEVELS.length - 1): Span[] {
  if (since && until && since >= until) return [];
  const level = TIME_LEVELS[depth] as TimeLevel;
  const span = (from?: string, to?: string): Span => [level, from && periodOf(level, from), to && periodOf(level, to)];
  if (depth === 0) return [span(since, until)];

  const first = since && (startOf(periodOf(level, since)) === since ? since : endOf(level, periodOf(level, since)));
  const last = until && startOf(periodOf(level, until));
  if (first && last && first >= last) return spansOf({ since, until }, depth - 1);
  return [
    ...(since ? spansOf({ since, until: first }, depth - 1) : []),
    span(first, last),
    ...(until ? spansOf({ since: last, until }, depth - 1) : []),
  ];
}

/** `upTo` leaves out the parts of a tally that follow it, which are far more to add up. */
export function summed(rows: readonly BoardRow[], upTo: keyof Tally = "lists"): Tally {
  const sum = new TallySum();
  for (const { tally } of rows) {
    sum.add({ ...tally, ...(upTo !== "lists" && { lists: {} }), ...(upTo === "totals" && { breakdowns: {} }) });
  }
  return ranked(sum.exact());
}

const wholeMinute = (time: string | undefined): string | undefined => time && startOf(periodOf("minute", time));

/** The fewest rows that cover a range. Undated posts are in no range, only in the whole. */
export async function rowsCovering(board: Board, { since, until }: TimeRange, only?: "totals"): Promise<BoardRow[]> {
  const reads = spansOf({ since: wholeMinute(since), until: wholeMinute(until) }).map((span) =>
    board.read(...span, only),
  );
  if (!since && !until) reads.push(board.read("undated", undefined, undefined, only));
  return (await Promise.all(reads.map(collect))).flat();
}

export async function readTally(board: Board, range: TimeRange = {}): Promise<Tally> {
  const tally = summed(await rowsCovering(board, range));
  delete tally.breakdowns.slots;
  return tally;
}
