import { pastAllOf, periodOf, TIME_LEVELS, type TimeLevel } from "../model/board/periods.ts";
import type { BoardPlace } from "../model/board/row.ts";
import { ranked, type Tally, TallySum } from "../model/board/tally.ts";
import { type BoardStores, batchingWrites } from "../ports/board.ts";
import type { Ports } from "../ports/index.ts";
import { type KeyValue, type KeyValueStore, startingWith } from "../ports/key-values.ts";
import { collect } from "../util/iterables.ts";

const DIRTY_PERIODS = "marks";

/** Asks for an hour, day or month to be added up again. */
export const markDirty = (keyValues: KeyValueStore, level: TimeLevel, period: string): Promise<void> =>
  keyValues.put(DIRTY_PERIODS, `${level}:${period}`, true);

export async function markParentDirty(
  keyValues: KeyValueStore,
  { level, period }: Pick<BoardPlace, "level" | "period">,
): Promise<void> {
  const parent = level !== "undated" && TIME_LEVELS[TIME_LEVELS.indexOf(level) + 1];
  if (parent) await markDirty(keyValues, parent, periodOf(parent, period));
}

export async function hasDirtyPeriods(keyValues: KeyValueStore): Promise<boolean> {
  for await (const _ of keyValues.list(DIRTY_PERIODS)) return true;
  return false;
}

/** The sum of these rows. The row above them holds it, ranked. */
export function rolledUp(children: readonly { tally: Tally }[]): Tally {
  const sum = new TallySum();
  for (const { tally } of children) sum.add({ ...tally, breakdowns: { ...tally.breakdowns, slots: undefined } });
  return sum.exact();
}

async function addUp(
  { board, keyValues }: BoardStores,
  level: TimeLevel,
  { key, etag }: KeyValue<unknown>,
): Promise<void> {
  const period = key.slice(level.length + 1);
  const below = TIME_LEVELS[TIME_LEVELS.indexOf(level) - 1] as TimeLevel;
  const children = await collect(board.read(below, period, pastAllOf(period)));
  // Versions only rise, so their sum tells a newer reading of the children from an older one.
  const version = children.reduce((sum, child) => sum + child.version, 0);
  await board.write({ level, period, shard: "0", version, tally: ranked(rolledUp(children)) });
  await markParentDirty(keyValues, { level, period });
  // The mark stays if a child has changed since it was read.
  await keyValues.delete(DIRTY_PERIODS, key, etag);
}

/** Adds up every marked hour, then day, then month. */
export async function rollUp(ports: Ports): Promise<void> {
  for (const level of TIME_LEVELS.slice(1)) {
    await batchingWrites(ports, async (stores) => {
      for await (const mark of ports.keyValues.list(DIRTY_PERIODS, startingWith(`${level}:`)))
        await addUp(stores, level, mark);
    });
  }
}
