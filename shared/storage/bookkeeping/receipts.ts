import { RUN_ID_LENGTH } from "../../model/run-ids.ts";
import type { KeyValueStore } from "../../ports/key-values.ts";

const COUNTED = ["records", "stored", "duplicates", "filtered", "notices", "rejected", "removed"] as const;

/** The middle five add up to `records`. `removed` counts stored posts that were taken away. */
export type RecordCounts = Record<(typeof COUNTED)[number], number> & {
  /** Those of the `filtered` that were older than the cut-off. Left out if there are none. */
  expired?: number;
};

export const noCounts = (): RecordCounts => ({
  records: 0,
  stored: 0,
  duplicates: 0,
  filtered: 0,
  notices: 0,
  rejected: 0,
  removed: 0,
});

export function addCounts(sum: RecordCounts, counts: RecordCounts): void {
  for (const name of COUNTED) sum[name] += counts[name];
  if (counts.expired) sum.expired = (sum.expired ?? 0) + counts.expired;
}

export function countExpired(counts: RecordCounts, posts: number): void {
  if (posts === 0) return;
  counts.filtered += posts;
  counts.expired = (counts.expired ?? 0) + posts;
}

export interface FileCounts {
  counts: RecordCounts;
  leftOut?: BlobReceipt["leftOut"];
}

/** Written last by `store`, under its batch's id. `batches` are those that it sent on, each with a receipt to come. */
export interface Receipt {
  at: number;
  counts: RecordCounts;
  batches: string[];
  /** For a pack: what `counts` holds of each file, by its place in the job's `origins`. */
  files?: [origin: number, FileCounts][];
}

/** Written last by `language`, under its run's id. */
export interface BlobReceipt extends Receipt {
  blob: string;
  leftOut: [lang: string, posts: number][];
}

export const RECEIPTS = "receipts";

/** The first receipt stands, so that all who wait for it read the same. */
export async function writeReceipt(keyValues: KeyValueStore, id: string, receipt: Receipt): Promise<void> {
  await keyValues.swap(RECEIPTS, id, receipt, undefined);
}

export const readReceipt = async (keyValues: KeyValueStore, id: string): Promise<Receipt | BlobReceipt | undefined> =>
  (await keyValues.get<Receipt | BlobReceipt>(RECEIPTS, id))?.value;

export interface RunReceipts {
  run: string;
  receipts: Map<string, Receipt | BlobReceipt>;
  /** Batches that were sent and have no receipt yet. */
  missing: string[];
}

export async function* receiptsByRun(keyValues: KeyValueStore): AsyncIterable<RunReceipts> {
  const summed = (run: string, receipts: RunReceipts["receipts"]): RunReceipts => ({
    run,
    receipts,
    missing: [...receipts.values()].flatMap(({ batches }) => batches).filter((id) => !receipts.has(id)),
  });
  let run = "";
  let receipts: RunReceipts["receipts"] = new Map();
  for await (const { key, value } of keyValues.list<Receipt>(RECEIPTS)) {
    if (!run || !key.startsWith(run)) {
      if (run) yield summed(run, receipts);
      run = key.slice(0, RUN_ID_LENGTH);
      receipts = new Map();
    }
    receipts.set(key, value);
  }
  if (run) yield summed(run, receipts);
}

/** Batches that were sent and are not stored yet: they are in a queue, in a Join or among the dead letters. */
export async function unfinishedBatches(keyValues: KeyValueStore): Promise<{ id: string; blob?: string }[]> {
  const batches: { id: string; blob?: string }[] = [];
  for await (const { run, receipts, missing } of receiptsByRun(keyValues)) {
    for (const id of missing) batches.push({ id, blob: (receipts.get(run) as BlobReceipt | undefined)?.blob });
  }
  return batches;
}
