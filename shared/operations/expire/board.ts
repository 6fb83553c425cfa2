// Takes expired time off the board, and deletes its Counters.

import { pastAllOf, periodOf, startOf, TIME_LEVELS, type TimeLevel } from "../../model/board/periods.ts";
import type { BoardPlace, BoardRow } from "../../model/board/row.ts";
import { isEmpty } from "../../model/board/tally.ts";
import { liveShard } from "../../model/run-ids.ts";
import { isIdle } from "../../pipeline/backlog.ts";
import { counterKey } from "../../pipeline/counting/counters.ts";
import type { Board } from "../../ports/board.ts";
import type { Ports } from "../../ports/index.ts";
import { BUSY_COUNTERS } from "../../storage/bookkeeping/eras.ts";
import { markDirty, rollUp } from "../../storage/roll-up.ts";
import { eachAtOnce } from "../../util/concurrency.ts";
import { collect } from "../../util/iterables.ts";
import { sum } from "../../util/numbers.ts";

const ROWS_A_ROUND = 1000;
const REMOVALS_AT_ONCE = 16;
const ROLLED_UP = TIME_LEVELS.slice(1);

/** Up to `most` of the rows whose whole period has expired. */
async function expiredRows(board: Board, level: TimeLevel, before: string, most: number): Promise<BoardRow[]> {
  const rows: BoardRow[] = [];
  for await (const row of board.read(level, undefined, periodOf(level, before), "totals"))
    if (rows.push(row) === most) break;
  return rows;
}

/** The hour, day and month that the cut-off falls within. */
const partlyExpired = (before: string): { level: TimeLevel; period: string; shard: string }[] =>
  ROLLED_UP.map((level) => ({ level, period: periodOf(level, before), shard: "0" })).filter(
    ({ period }) => startOf(period) < before,
  );

const rowsWithin = (board: Board, level: TimeLevel, period: string): Promise<BoardRow[]> =>
  collect(board.read(level, period, pastAllOf(period), "totals"));

const below = (level: TimeLevel): TimeLevel => TIME_LEVELS[TIME_LEVELS.indexOf(level) - 1] as TimeLevel;

/**
 * Whether the board still counts expired posts, which a message or a roll-up that was under way can bring about.
 * A roll-up's version is the sum of its children's, so it is higher only if it takes in some that have been removed.
 */
export async function countsExpiredPosts(board: Board, before: string): Promise<boolean> {
  for (const level of TIME_LEVELS) if ((await expiredRows(board, level, before, 1)).length > 0) return true;
  for (const { level, period } of partlyExpired(before)) {
    const [row] = await rowsWithin(board, level, period);
    const children = row ? await rowsWithin(board, below(level), period) : [];
    if (row && row.version > sum(children.map(({ version }) => version))) return true;
  }
  return false;
}

/** A row is all that leads to its Counter, so the Counter goes first. */
async function removeRows({ board, entities }: Ports, places: readonly BoardPlace[]): Promise<void> {
  const counters = places.filter(({ level }) => level === "minute" || level === "undated");
  if (counters.length > 0)
    await entities.remove(
      "counter",
      counters.map(({ period, shard }) => counterKey(period, shard)),
    );
  await eachAtOnce(places, REMOVALS_AT_ONCE, (place) => board.remove(place));
}

export async function expireBoard(ports: Ports, before: string): Promise<void> {
  const { board, clock, keyValues } = ports;
  const empty = (await collect(board.read("undated"))).filter(({ tally }) => isEmpty(tally));
  // Only with nothing queued is an empty Counter known to have no more posts coming.
  if (empty.length > 0 && (await isIdle(ports))) {
    const unused = empty.filter(({ shard }) => shard !== liveShard(clock.now()));
    await removeRows(ports, unused);
  }

  if (!(await countsExpiredPosts(board, before))) return;
  // A period that is marked would be written again, as an empty row.
  await rollUp(ports);
  for (const level of TIME_LEVELS) {
    for (let isMore = true; isMore; ) {
      const rows = await expiredRows(board, level, before, ROWS_A_ROUND);
      await removeRows(ports, rows);
      isMore = rows.length === ROWS_A_ROUND;
    }
  }
  // Upkeep would signal these Counters, and so bring them back.
  const expired = { from: "0001", to: counterKey(periodOf("minute", before), "") };
  for await (const { key } of keyValues.list(BUSY_COUNTERS, expired)) await keyValues.delete(BUSY_COUNTERS, key);
  // These are removed and not overwritten, since their versions fall. The first mark makes a stop here harmless.
  const marked: { level: TimeLevel; period: string }[] = [];
  for (const place of partlyExpired(before)) {
    const { level, period } = place;
    if (marked.length > 0 || (await rowsWithin(board, below(level), period)).length > 0) {
      marked.push(place);
      await markDirty(keyValues, level, period);
    }
    await board.remove(place);
  }
  for (const { level, period } of marked) await markDirty(keyValues, level, period);
  await rollUp(ports);
}
