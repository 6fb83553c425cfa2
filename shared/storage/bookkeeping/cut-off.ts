// Expiry keeps one row, in place of a mark for each post: the time before which the collection holds nothing.
import { periodOf } from "../../model/board/periods.ts";
import { type KeyValueStore, updateValue } from "../../ports/key-values.ts";

export const EXPIRY = "expiry";
const ROW = [EXPIRY, "cutoff"] as const;

/** Stands while the archive holds records that had already expired when they came. */
export const LATE_ARRIVALS = ["state", "late-arrivals"] as const;

/** Stands while a new or shorter `retainDays` waits to erase what is already stored. A rebuild starts the wait again. */
export const RETENTION_WAIT = ["state", "retention-wait"] as const;

export interface RetentionWait {
  version: 1;
  retainDays: number;
  /** In milliseconds since 1970. */
  until: number;
}

export interface CutOff {
  version: 1;
  /** ISO 8601 in UTC: the first moment that is kept. */
  before: string;
  /** When `before` last changed, in milliseconds since 1970. */
  movedAt: number;
  /** Equals `before` once the erasing has caught up. */
  erasedBefore?: string;
  /** The erasing that is under way is to go through every store whole, and not leave any part to compaction. */
  isThorough?: true;
  /** The setting that moves it. */
  retainDays?: number;
  /** Some platforms' deletes have expired, so that only the cut-off keeps their posts out. */
  hasDroppedDeletes?: true;
}

export const readCutOff = async (keyValues: KeyValueStore): Promise<CutOff | undefined> =>
  (await keyValues.get<CutOff>(...ROW))?.value;

/** `change` gives the fields to replace, or nothing. Without a cut-off it is not called. */
export const changeCutOff = (
  keyValues: KeyValueStore,
  change: (cutOff: CutOff) => Partial<CutOff> | undefined,
): Promise<CutOff | undefined> =>
  updateValue<CutOff>(keyValues, ...ROW, (old) => {
    const fields = old && change(old);
    return fields && { ...(old as CutOff), ...fields };
  });

/** The cut-off never moves back: an earlier time changes only the other fields. */
export async function moveCutOff(
  keyValues: KeyValueStore,
  moved: Pick<CutOff, "before" | "movedAt" | "isThorough" | "retainDays">,
): Promise<CutOff> {
  return (await updateValue<CutOff>(keyValues, ...ROW, (old) => ({
    version: 1,
    ...old,
    ...moved,
    ...(old && old.before >= moved.before && { before: old.before, movedAt: old.movedAt }),
  }))) as CutOff;
}

export const removeCutOff = (keyValues: KeyValueStore): Promise<void> => keyValues.delete(...ROW);

/** Whether the whole minute of this time has expired. Its Counters are then deleted, and hear of no more posts. */
export const isInExpiredMinute = (time: string | undefined, before: string | undefined): boolean =>
  time !== undefined && before !== undefined && periodOf("minute", time) < periodOf("minute", before);

/** As short as it can be written: `2024-03-04` or `2024-03-04T09:30Z`. */
export const cutOffText = (before: string): string =>
  before
    .replace(".000Z", "Z")
    .replace(/(T\d\d:\d\d):00Z/, "$1Z")
    .replace("T00:00Z", "");
