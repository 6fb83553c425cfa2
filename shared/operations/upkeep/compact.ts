import type { Ports } from "../../ports/index.ts";
import { mergeBans } from "../../storage/bookkeeping/ban-log.ts";
import { dayOf, readBans } from "../../storage/bookkeeping/bans.ts";
import { clearUpkeepFailure } from "../../storage/bookkeeping/upkeep-failure.ts";
import { foldLake } from "../../storage/lake/fold.ts";
import { foldHandles } from "../../storage/lake/fold-handles.ts";
import { updateWordIndexes } from "../../storage/lake/words/update.ts";
import { expiredHandles } from "../expire/handles.ts";
import { firstDayOfBans } from "../expire/limits.ts";
import { eraseExpiredResults } from "../expire/service-results.ts";
import { eraseFromPostStore } from "../forget/erase-history.ts";
import { eraseFromArchive } from "../forget/erase-raw.ts";
import { eraseFromLabels } from "../labels/erase.ts";
import { mergeSmallBlobs } from "./merge-raw.ts";
import { pruneJoins } from "./prune.ts";
import { pruneTombstones } from "./prune-tombstones.ts";

export interface Compaction {
  /** Lake segments folded into Parquet, and the dates that they touched. */
  segments: number;
  dates: number;
  /** Small raw blobs merged into larger ones. */
  merged: number;
  /** Raw records from which a deleted post was erased. */
  erased: number;
  /** Whether a message that is stuck in `[store]` kept deleted posts' histories from being erased. */
  isHeldUp: boolean;
}

/**
 * Erases what is deleted, then tidies. A step that fails stops no other that can do without it. The caller holds the lease.
 * `thorough` goes through the whole post store and the word indexes, which is too slow to do on a timer.
 */
export async function compact(ports: Ports, { thorough = false } = {}): Promise<Compaction> {
  const startedAt = ports.clock.now();
  const failures: unknown[] = [];
  const orElse = <Result>(step: Promise<Result>, nothingDone: Result): Promise<Result> =>
    step.catch((error: unknown) => {
      failures.push(error);
      return nothingDone;
    });
  // A Join that got a repeated half after its batch was stored holds those posts.
  await orElse(pruneJoins(ports), undefined);
  const erased = await orElse(eraseFromArchive(ports), 0);
  const isHeldUp = !(await orElse(eraseFromPostStore(ports, thorough), false));
  const folded = await orElse(foldLake(ports.blobs), undefined);
  await orElse(pruneTombstones(ports), undefined);
  const goes = folded && (await orElse(expiredHandles(ports), undefined));
  await orElse(
    readBans(ports.keyValues).then(({ all }) => foldHandles(ports.blobs, all, "all", { goes })),
    undefined,
  );
  // Labels and cached results are checked against the Parquet files alone, which a failed fold leaves out of date.
  if (folded) await orElse(eraseFromLabels(ports, thorough), undefined);
  if (folded) await orElse(eraseExpiredResults(ports), undefined);
  const merged = await orElse(mergeSmallBlobs(ports), 0);
  await orElse(updateWordIndexes(ports.blobs, { thorough }), undefined);
  // A step that failed may still need the bans that are due to expire.
  const firstKept = failures.length === 0 ? await firstDayOfBans(ports) : undefined;
  await orElse(mergeBans(ports.keyValues, { today: dayOf(ports.clock.now()), firstKept }), undefined);
  if (failures.length > 0) throw failures[0];
  await ports.keyValues.put("state", "compacted-at", startedAt);
  await clearUpkeepFailure(ports.keyValues);
  return { segments: 0, dates: 0, ...folded, merged, erased, isHeldUp };
}
