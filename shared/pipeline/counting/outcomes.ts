import type { Item, StoreBatch } from "../../model/messages.ts";
import type { EnrichedPost } from "../../model/post.ts";
import { isLaterRun } from "../../model/run-ids.ts";
import {
  addCounts,
  countExpired,
  noCounts,
  type Receipt,
  type RecordCounts,
} from "../../storage/bookkeeping/receipts.ts";
import type { UpsertResult } from "./upsert.ts";
import { DELETED } from "./version.ts";

export type Outcome = UpsertResult & { item: Item<EnrichedPost> };

/** What an item adds to its run's counts. A post and its delete count by their order in the input, not of arrival. */
function countedAs({ item, change, deleted, blockedByRun }: Outcome, run: string): Partial<RecordCounts> {
  // A stub was counted as filtered when its blob was read, even if its cells have now changed a stored post.
  if (!item.post && !item.overtakes && (!change || change.after)) return {};
  if (!change || (item.post && !change.after)) {
    if (isLaterRun(blockedByRun, run)) return { stored: 1, removed: 1 };
    return deleted ? { filtered: 1 } : { duplicates: 1 };
  }
  if (change.after) return change.copy ? { duplicates: 1 } : { stored: 1 };
  if (!change.before) return item.overtakes ? { stored: 1, removed: 1 } : {};
  // The deleted post came later in the input than this delete, but reached the store first and was counted as stored.
  if (item.version === DELETED && isLaterRun(change.firstRun, run)) {
    return item.overtakes ? { filtered: 1, removed: 1 } : { stored: -1, filtered: 1 };
  }
  return { removed: 1, duplicates: item.overtakes ? 1 : 0 };
}

export function countsOf(outcomes: readonly Outcome[], run: string): RecordCounts {
  const counts = noCounts();
  for (const outcome of outcomes) {
    const added = countedAs(outcome, run);
    for (const name in added) counts[name as keyof RecordCounts] += added[name as keyof RecordCounts] ?? 0;
  }
  return counts;
}

/** Nothing for a batch that is not from a pack. An item with no outcome has expired on its way. */
export function countsByFile(
  outcomes: readonly Outcome[],
  { run, items, setAside = [] }: StoreBatch,
): Receipt["files"] {
  if (![...items, ...setAside].some(({ origin }) => origin !== undefined)) return undefined;
  const files = new Map<number, RecordCounts>();
  const countsAt = (origin = -1): RecordCounts =>
    files.get(origin) ?? (files.set(origin, noCounts()).get(origin) as RecordCounts);
  const outcomeOf = new Map(outcomes.map((outcome) => [outcome.item.key, outcome]));
  for (const { key, origin } of items) {
    const outcome = outcomeOf.get(key);
    if (outcome) addCounts(countsAt(origin), countsOf([outcome], run));
    else countExpired(countsAt(origin), 1);
  }
  for (const { origin } of setAside) countsAt(origin).rejected++;
  return Array.from(files, ([origin, counts]) => [origin, { counts }]);
}
