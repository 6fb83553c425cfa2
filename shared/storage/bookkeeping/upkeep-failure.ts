import type { Ports } from "../../ports/index.ts";
import type { KeyValueStore } from "../../ports/key-values.ts";
import { messageOf } from "../../util/errors.ts";

/** Stands from the start of a run until one succeeds, so that a run that is killed leaves it too. */
const ROW = ["state", "upkeep-unfinished"] as const;
const LONGEST_CAUSE = 500;
/** One run may be under way, and one more may have been stopped by its user. */
const RUNS_WITHOUT_ALARM = 2;

interface Unfinished {
  since: number;
  runs: number;
  /** Of the latest run that threw. */
  cause?: string;
}

export interface UpkeepFailure {
  /** When the first of the runs began that have not succeeded. */
  since: string;
  runs: number;
  cause: string;
}

export const clearUpkeepFailure = (keyValues: KeyValueStore): Promise<void> => keyValues.delete(...ROW);

/** The caller holds the lease. */
export async function recordingFailure({ clock, keyValues }: Ports, run: () => Promise<void>): Promise<void> {
  const before = (await keyValues.get<Unfinished>(...ROW))?.value;
  const unfinished: Unfinished = { since: clock.now(), ...before, runs: (before?.runs ?? 0) + 1 };
  await keyValues.put(...ROW, unfinished);
  try {
    await run();
  } catch (error) {
    // The run's own error is the one to report.
    await keyValues
      .put(...ROW, { ...unfinished, cause: messageOf(error).slice(0, LONGEST_CAUSE) })
      .catch(() => undefined);
    throw error;
  }
  await clearUpkeepFailure(keyValues);
}

export async function readUpkeepFailure(keyValues: KeyValueStore): Promise<UpkeepFailure | null> {
  const row = (await keyValues.get<Unfinished>(...ROW))?.value;
  if (!row || (row.cause === undefined && row.runs <= RUNS_WITHOUT_ALARM)) return null;
  const cause = row.cause ?? "Each run was stopped before its end, as when it runs out of memory or time.";
  return { since: new Date(row.since).toISOString(), runs: row.runs, cause };
}
