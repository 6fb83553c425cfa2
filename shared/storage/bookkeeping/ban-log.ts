// Bans are stored as a numbered log, so that a process reads each entry once. A merge copies small entries to the log's
// end, adds a mark that retires them, and only then deletes them. So a reader that misses one still meets its copy.
import type { KeyValueStore } from "../../ports/key-values.ts";
import { collect, slices } from "../../util/iterables.ts";

const BANS = "bans";
export const HASHES_AN_ENTRY = 2000;

export interface Entry {
  /** Left out by the programs that neither dated nor merged entries. */
  version?: 2;
  hashes: string[];
  /** Made by `forget`, not by a platform. */
  requested: boolean;
  /** For each of a platform's hashes, the day on which its notice arrived, counted from 1970. */
  days?: number[];
  /** Makes this a merge's mark: entries with lower numbers than `below` no longer count, but for those in `except`. */
  retires?: { below: number; except: number[] };
}

export type NumberedEntry = Entry & { number: number };

const keyOf = (number: number): string => String(number).padStart(10, "0");

export async function readEntries(keyValues: KeyValueStore, from = 0): Promise<NumberedEntry[]> {
  const rows = await collect(keyValues.list<Entry>(BANS, { from: keyOf(from) }));
  return rows.map(({ key, value }) => ({ ...value, number: Number(key) }));
}

/** The last entry is never deleted, so this never falls. */
export const nextNumber = (entries: readonly NumberedEntry[]): number => (entries.at(-1)?.number ?? -1) + 1;

/** Says whether the number was free. It may be free because a merge has retired it, and the entry then does not count. */
export const writeEntry = (keyValues: KeyValueStore, number: number, entry: Entry): Promise<boolean> =>
  keyValues.swap(BANS, keyOf(number), { version: 2, ...entry }, undefined);

/** Takes the whole log apart by the mark that reaches furthest. */
export function sortOut(log: readonly NumberedEntry[]): {
  live: NumberedEntry[];
  retired: NumberedEntry[];
  mark?: NumberedEntry;
} {
  let mark: NumberedEntry | undefined;
  for (const entry of log) if ((entry.retires?.below ?? 0) > (mark?.retires?.below ?? 0)) mark = entry;
  const [below, except] = [mark?.retires?.below ?? 0, new Set(mark?.retires?.except)];
  const isLive = ({ number }: NumberedEntry): boolean => number >= below || except.has(number);
  return { live: log.filter(isLive), retired: log.filter((entry) => !isLive(entry)), mark };
}

/** Full entries for hashes of one kind, oldest first, so that expiry touches few of them. */
function packed(dated: readonly [hash: string, day: number][], requested: boolean): Entry[] {
  const sorted = dated.toSorted(([, one], [, other]) => one - other);
  return slices(sorted, HASHES_AN_ENTRY).map((slice) => ({
    hashes: slice.map(([hash]) => hash),
    requested,
    days: requested ? undefined : slice.map(([, day]) => day),
  }));
}

export interface MergeDays {
  /** Given to the bans that have no day, since their notices came no later. */
  today: number;
  /** Platforms' bans of earlier days are dropped. */
  firstKept?: number;
}

/** Which of one kind's entries stay as they are, and what replaces the others. */
function planMerge(
  entries: readonly NumberedEntry[],
  requested: boolean,
  lastMark: number,
  { today, firstKept = 0 }: MergeDays,
): { kept: number[]; added: Entry[]; gains: boolean } {
  const own = entries.filter((entry) => entry.requested === requested && !entry.retires);
  const wanted = new Map<string, number>();
  let changesDays = false;
  for (const { hashes, days } of own) {
    for (const [at, hash] of hashes.entries()) {
      const day = days?.[at] ?? today;
      const hasExpired = !requested && day < firstKept;
      if (!hasExpired) wanted.set(hash, Math.max(day, wanted.get(hash) ?? 0));
      changesDays ||= hasExpired || !(requested || days);
    }
  }
  // One that follows the last mark may be from a merge that was killed before the entry had its copy in raw/.
  const stays = ({ number, hashes, days }: NumberedEntry): boolean =>
    number < lastMark &&
    hashes.length === HASHES_AN_ENTRY &&
    hashes.every((hash, at) => wanted.get(hash) === (requested ? today : days?.[at]));
  const kept = own.filter(stays).map(({ number }) => number);
  const moving = new Set(own.flatMap((entry) => (stays(entry) ? [] : entry.hashes)));
  const added = packed(
    [...wanted].filter(([hash]) => moving.has(hash)),
    requested,
  );
  return { kept, added, gains: changesDays || kept.length + added.length < own.length };
}

/** Leaves as few entries as will hold the bans that are kept. It is safe beside readers and writers, and can be repeated. */
export async function mergeBans(keyValues: KeyValueStore, days: MergeDays): Promise<void> {
  let log = await readEntries(keyValues);
  const { live, mark } = sortOut(log);
  const plans = [true, false].map((requested) => planMerge(live, requested, mark?.number ?? -1, days));
  if (plans.some(({ gains }) => gains)) {
    let next = nextNumber(log);
    const retires = { below: next, except: plans.flatMap(({ kept }) => kept) };
    for (const entry of [...plans.flatMap(({ added }) => added), { hashes: [], requested: false, retires }])
      while (!(await writeEntry(keyValues, next++, entry)));
    log = await readEntries(keyValues);
  }
  for (const { number } of sortOut(log).retired) await keyValues.delete(BANS, keyOf(number));
}
