// Chooses the period whose files take a date's new posts. Quiet dates share their year's files, which keeps files few.
// A month or a date gets its own once it is busy, which limits how much a reader of one date finds in shared files.
import { monthOf, yearOf } from "./layout.ts";
import { UNDATED } from "./segments.ts";

export const BUSY_POSTS = 20_000;

type PostsByDate = ReadonlyMap<string, number>;

export interface Crowding {
  /** The posts to be placed. */
  fresh: PostsByDate;
  /** Those that are in years' and months' files already. */
  shared: PostsByDate;
  /** The periods that have files. */
  periods: ReadonlySet<string>;
}

/** The fresh posts' partitions, by the period that takes them. */
export function placeDates({ fresh, shared, periods }: Crowding, busyPosts: number): Map<string, string[]> {
  const standsAlone = (date: string): boolean =>
    date === UNDATED || periods.has(date) || (shared.get(date) ?? 0) + (fresh.get(date) ?? 0) >= busyPosts;
  const inMonths = new Map<string, number>();
  for (const [date, posts] of [...shared, ...[...fresh].filter(([each]) => !standsAlone(each))])
    inMonths.set(monthOf(date), (inMonths.get(monthOf(date)) ?? 0) + posts);

  const placed = new Map<string, string[]>();
  for (const date of [...fresh.keys()].sort()) {
    const month = monthOf(date);
    const isBusyMonth = periods.has(month) || (inMonths.get(month) ?? 0) >= busyPosts;
    const period = standsAlone(date) ? date : isBusyMonth ? month : yearOf(date);
    placed.set(period, [...(placed.get(period) ?? []), date]);
  }
  return placed;
}
