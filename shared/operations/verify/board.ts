import { isDeepStrictEqual } from "node:util";
import { type Facts, minuteOf } from "../../model/board/facts.ts";
import { MEASURES } from "../../model/board/measures.ts";
import { periodOf, TIME_LEVELS, type TimeLevel } from "../../model/board/periods.ts";
import type { BoardPlace, BoardRow } from "../../model/board/row.ts";
import {
  BREAKDOWNS,
  type Breakdown,
  isEmpty,
  LISTS,
  ranked,
  type Tally,
  TallySum,
  topOf,
} from "../../model/board/tally.ts";
import type { Board } from "../../ports/board.ts";
import { rolledUp } from "../../storage/roll-up.ts";
import type { BoardDifference } from "./difference.ts";

const NOTHING: Tally = new TallySum().exact();

function describe(shown: Tally | undefined, exact: Tally, source: string): string | undefined {
  const expected = ranked(exact);
  if (!shown) return isEmpty(expected) ? undefined : `the row is missing; ${source} ${expected.totals[0]} posts`;
  // A row that was stored before a measure was added does not know it, which is no fault.
  const known = Math.min(shown.totals.length, expected.totals.length);
  const groupsOf = ({ breakdowns }: Tally, name: Breakdown): unknown =>
    breakdowns[name]?.map(([group, counts]) => [group, counts.slice(0, known)]);
  const faults = [
    ...MEASURES.slice(0, known).flatMap((name, at) =>
      shown.totals[at] === expected.totals[at]
        ? []
        : `${name} is ${shown.totals[at]} but ${source} ${expected.totals[at]}`,
    ),
    ...BREAKDOWNS.flatMap((name) =>
      isDeepStrictEqual(groupsOf(shown, name), groupsOf(expected, name)) ? [] : `${name} differ`,
    ),
    // Version 0.1.0 cut every list, and listed each spelling of an author apart. Such a row is right too.
    ...LISTS.flatMap((name) =>
      isDeepStrictEqual(shown.lists[name], expected.lists[name]) ||
      isDeepStrictEqual(shown.lists[name], topOf(exact.lists[name]))
        ? []
        : `${name} differ`,
    ),
  ];
  return faults.length > 0 ? faults.join("; ") : undefined;
}

interface Group<Value> {
  period: string;
  values: Value[];
}

async function* grouped<Value>(
  values: AsyncIterable<Value>,
  periodOfValue: (value: Value) => string,
): AsyncIterable<Group<Value>> {
  let group: Group<Value> | undefined;
  for await (const value of values) {
    const period = periodOfValue(value);
    if (group && group.period !== period) yield group;
    if (group?.period !== period) group = { period, values: [] };
    group.values.push(value);
  }
  if (group) yield group;
}

/** Walks two sequences in period order together, so that only one period is in memory. */
async function* paired<Left, Right>(
  left: AsyncIterable<Group<Left>>,
  right: AsyncIterable<Group<Right>>,
): AsyncIterable<[string, Left[], Right[]]> {
  const lefts = left[Symbol.asyncIterator]();
  const rights = right[Symbol.asyncIterator]();
  let [a, b] = [
    (await lefts.next()).value as Group<Left> | undefined,
    (await rights.next()).value as Group<Right> | undefined,
  ];
  while (a || b) {
    const period = [a?.period, b?.period].sort()[0] as string;
    yield [period, a?.period === period ? a.values : [], b?.period === period ? b.values : []];
    if (a?.period === period) a = (await lefts.next()).value;
    if (b?.period === period) b = (await rights.next()).value;
  }
}

async function* counterRows(board: Board): AsyncIterable<BoardRow> {
  yield* board.read("undated");
  yield* board.read("minute");
}

/** Tallies posts that come in order of minute and shard. */
async function* recount(posts: AsyncIterable<Facts>): AsyncIterable<{ period: string; shard: string; sum: TallySum }> {
  let counter: { period: string; shard: string; sum: TallySum } | undefined;
  for await (const facts of posts) {
    const period = minuteOf(facts.at);
    if (counter?.period !== period || counter.shard !== facts.shard) {
      if (counter) yield counter;
      counter = { period, shard: facts.shard, sum: new TallySum() };
    }
    counter.sum.addPost(facts);
  }
  if (counter) yield counter;
}

/** Holds each Counter's row against the lake's posts, which come in order of minute (undated first) and shard. */
export async function counterDifferences(board: Board, posts: AsyncIterable<Facts>): Promise<BoardDifference[]> {
  const differences: BoardDifference[] = [];
  const byPeriod = ({ period }: { period: string }): string => period;
  for await (const [period, sums, rows] of paired(
    grouped(recount(posts), byPeriod),
    grouped(counterRows(board), byPeriod),
  )) {
    for (const shard of new Set([...sums, ...rows].map((each) => each.shard))) {
      const exact = sums.find((each) => each.shard === shard)?.sum.exact() ?? NOTHING;
      const row = rows.find((each) => each.shard === shard);
      const what = describe(row?.tally, exact, "the lake has");
      const place: BoardPlace = { level: period ? "minute" : "undated", period, shard };
      if (what) differences.push({ in: "board", place, what, version: row?.version ?? 0, exact });
    }
  }
  return differences;
}

/** Holds each hour, day and month against the rows below it. */
export async function rollUpDifferences(board: Board): Promise<BoardDifference[]> {
  const differences: BoardDifference[] = [];
  for (const [at, level] of TIME_LEVELS.slice(1).entries()) {
    const below = TIME_LEVELS[at] as TimeLevel;
    const parentOf = ({ period }: BoardRow): string => periodOf(level, period);
    for await (const [period, children, [row]] of paired(
      grouped(board.read(below), parentOf),
      grouped(board.read(level), parentOf),
    )) {
      const what = describe(row?.tally, rolledUp(children), `its ${below}s have`);
      if (what)
        differences.push({ in: "board", place: { level, period, shard: "0" }, what, version: row?.version ?? 0 });
    }
  }
  return differences;
}
