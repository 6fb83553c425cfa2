// Removes what is kept only so that a repeated message does no harm, once it can do none.
import { RUN_ID_LENGTH } from "../../model/run-ids.ts";
import { counterKey } from "../../pipeline/counting/counters.ts";
import { withoutSettled } from "../../pipeline/counting/history.ts";
import type { Ports } from "../../ports/index.ts";
import type { KeyValueStore } from "../../ports/key-values.ts";
import type { PostDocument, Tagged } from "../../ports/post-store.ts";
import { MANIFESTS, type Manifest } from "../../storage/archive/manifests.ts";
import { BUSY_BATCHES, BUSY_COUNTERS, readEras } from "../../storage/bookkeeping/eras.ts";
import { receiptsByRun } from "../../storage/bookkeeping/receipts.ts";
import { eachAtOnce } from "../../util/concurrency.ts";
import { collect, slices } from "../../util/iterables.ts";

/** A stream makes about a thousand between two runs of upkeep. The rest of this works off those of earlier versions. */
const JOINS_AT_ONCE = 20_000;
const COUNTERS_AT_ONCE = 250;
const ROWS_AT_ONCE = 16;

const runOfBatch = (id: string): string => id.slice(0, RUN_ID_LENGTH);

/** Sorts batches by their run's receipt: those that it does not wait for, and those whose run has no receipt. */
async function byReceipt(keyValues: KeyValueStore, batches: readonly string[]): Promise<[string[], string[]]> {
  const awaited = new Map<string, string[]>();
  for await (const { run, receipts, missing } of receiptsByRun(keyValues))
    if (receipts.has(run)) awaited.set(run, missing);
  return [
    batches.filter((id) => awaited.get(runOfBatch(id))?.includes(id) === false),
    batches.filter((id) => !awaited.has(runOfBatch(id))),
  ];
}

async function finishedAmong(keyValues: KeyValueStore, batches: readonly string[]): Promise<string[]> {
  const [finished, unknown] = await byReceipt(keyValues, batches);
  if (unknown.length === 0) return finished;
  // A run stays in its blob's manifest until it has a receipt. So one with neither, looked for in that order, is over.
  const unread = new Set<string>();
  for await (const { value } of keyValues.list<Manifest>(MANIFESTS)) for (const run of value.unread) unread.add(run);
  const read = unknown.filter((id) => !unread.has(runOfBatch(id)));
  return [finished, ...(await byReceipt(keyValues, read))].flat();
}

/**
 * Removes the Joins of batches that have been stored. A half that comes later makes a new Join, which goes the same way.
 * The caller holds the lease.
 */
export async function pruneJoins({ entities, keyValues }: Ports): Promise<void> {
  const joins = (await entities.keys?.("join", JOINS_AT_ONCE)) ?? [];
  if (joins.length > 0) await entities.remove("join", await finishedAmong(keyValues, joins));
}

/** Tells busy Counters the horizon. Any other hears of it with its next batch. */
export async function pruneCounters({ entities, keyValues }: Ports): Promise<void> {
  const { settled } = await readEras(keyValues);
  if (!settled) return;
  const due = (await collect(keyValues.list<number>(BUSY_COUNTERS))).filter(({ value }) => value <= settled.era);
  for (const rows of slices(due, COUNTERS_AT_ONCE)) {
    await entities.signal(rows.map(({ key }) => ({ entity: "counter", key, message: { settled } })));
    await eachAtOnce(rows, ROWS_AT_ONCE, ({ key, etag }) => keyValues.delete(BUSY_COUNTERS, key, etag));
  }
}

/** For a collection whose Counters were busy before that was noted. */
export async function noteBusyCounters({ board, keyValues }: Ports): Promise<void> {
  for (const level of ["minute", "undated"] as const) {
    const keys: string[] = [];
    for await (const { period, shard, version } of board.read(level, undefined, undefined, "totals"))
      if (version >= BUSY_BATCHES) keys.push(counterKey(period, shard));
    await eachAtOnce(keys, ROWS_AT_ONCE, (key) => keyValues.put(BUSY_COUNTERS, key, 0));
  }
}

/** A document drops revisions whenever it is written. It is worth a write of its own only if it can drop this many. */
const REVISIONS_WORTH_A_WRITE = 2;

/** Passes on the pages of the post store, having dropped the settled revisions of documents that have many. */
export async function* withHistoriesPruned({ keyValues, posts }: Ports): AsyncIterable<PostDocument[]> {
  const { settled } = await readEras(keyValues);
  const isLong = (document: PostDocument): boolean =>
    document.revisions.length - withoutSettled(document, settled).revisions.length >= REVISIONS_WORTH_A_WRITE;
  const shortened = ({ document, etag }: Tagged): Tagged => ({
    document: { ...document, ...withoutSettled(document, settled) },
    etag,
  });
  for await (const page of posts.scan()) {
    const keys = page.filter(isLong).map(({ key }) => key);
    // A document that has changed meanwhile was pruned by whoever changed it.
    if (keys.length > 0) await posts.write([...(await posts.read(keys)).values()].map(shortened));
    yield page;
  }
}
