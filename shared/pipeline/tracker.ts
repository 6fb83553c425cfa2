import { newCommandId, runOf } from "../model/run-ids.ts";
import type { Ports } from "../ports/index.ts";
import {
  addCounts,
  type FileCounts,
  noCounts,
  type RecordCounts,
  readReceipt,
} from "../storage/bookkeeping/receipts.ts";
import { InputError } from "../util/errors.ts";

export interface RunSummary {
  counts: RecordCounts;
  /** Posts that the language filter left out, by language; the empty name is for posts with none. */
  leftOut: Map<string, number>;
  blobsWithRejects: Set<string>;
}

export const emptySummary = (): RunSummary => ({ counts: noCounts(), leftOut: new Map(), blobsWithRejects: new Set() });

function addTo(summary: RunSummary | undefined, { counts, leftOut = [] }: FileCounts, blob: string): void {
  if (!summary) return;
  addCounts(summary.counts, counts);
  if (counts.rejected > 0) summary.blobsWithRejects.add(blob);
  for (const [lang, posts] of leftOut) summary.leftOut.set(lang, (summary.leftOut.get(lang) ?? 0) + posts);
}

// Receipts come roughly in order, so each poll stops after this many that are not there yet.
const MISSES_A_LOOK = 24;
const STALL = 1500;
// Roughly how much of the work on a blob comes after it has been cut into batches.
const WORK_IN_BATCHES = 0.6;

/** Gives out one command's run ids, and adds up their receipts as they come. */
export class RunTracker {
  readonly command: string = newCommandId();
  readonly summary: RunSummary = emptySummary();
  readonly #ports: Ports;
  readonly #awaited = new Map<string, { blob?: string; part?: RunSummary | RunSummary[]; weight: number }>();
  #runs = 0;
  #runsDone = 0;
  #blobsRead = 0;
  #postsInBatches = 0;

  constructor(ports: Ports) {
    this.#ports = ports;
  }

  /** How much of the work on the runs so far is done, from 0 to 1. */
  get shareDone(): number {
    return this.#runsDone / (this.#runs || 1);
  }

  /** About how many posts the runs so far will have analysed, going by the blobs that have been read. */
  get postsExpected(): number {
    return (this.#postsInBatches * this.#runs) / (this.#blobsRead || 1);
  }

  /** The next run. Its counts are added to `part` as well, or for a pack, to one for each file. */
  next(part?: RunSummary | RunSummary[]): { run: string; shard: string } {
    const next = runOf(this.command, this.#runs++);
    this.#awaited.set(next.run, { part, weight: 1 });
    return next;
  }

  /** Takes in the receipts that have come, and says whether there were any. */
  async look(): Promise<boolean> {
    let misses = 0;
    let found = false;
    for (const [id, awaited] of this.#awaited) {
      const receipt = await readReceipt(this.#ports.keyValues, id);
      if (!receipt && ++misses >= MISSES_A_LOOK) break;
      if (!receipt || !this.#awaited.delete(id)) continue;
      found = true;
      const blob = "blob" in receipt ? receipt.blob : (awaited.blob as string);
      if ("blob" in receipt) {
        const { records, duplicates, filtered, notices, rejected } = receipt.counts;
        this.#blobsRead++;
        this.#postsInBatches += records - duplicates - filtered - notices - rejected;
      }
      const handedOn = receipt.batches.length > 0 ? awaited.weight * WORK_IN_BATCHES : 0;
      this.#runsDone += awaited.weight - handedOn;
      for (const batch of receipt.batches)
        this.#awaited.set(batch, { ...awaited, blob, weight: handedOn / receipt.batches.length });
      const whole = { counts: receipt.counts, leftOut: "leftOut" in receipt ? receipt.leftOut : [] };
      addTo(this.summary, whole, blob);
      const { part } = awaited;
      if (!Array.isArray(part)) addTo(part, whole, blob);
      else for (const [file, ofFile] of receipt.files ?? []) addTo(part[file], ofFile, blob);
    }
    return found;
  }

  /** Resolves when every run has all its receipts. Fails if one of its messages has become a dead letter. */
  async finish(signal?: AbortSignal, onProgress?: (summary: RunSummary) => void): Promise<RunSummary> {
    const { clock } = this.#ports;
    let progressAt = clock.now();
    for (;;) {
      signal?.throwIfAborted();
      if (await this.look()) {
        progressAt = clock.now();
        onProgress?.(this.summary);
      }
      if (this.#awaited.size === 0) return this.summary;
      if (clock.now() - progressAt >= STALL) {
        await this.#failOnDeadLetter();
        progressAt = clock.now();
      }
      await clock.sleep(20 + (clock.now() - progressAt) / 4, signal);
    }
  }

  async #failOnDeadLetter(): Promise<void> {
    const { bus } = this.#ports;
    for (const { queue, dead } of await bus.depths()) {
      if (dead === 0) continue;
      for await (const { body, cause } of bus.deadLetters(queue)) {
        if (!Buffer.from(body).includes(this.command)) continue;
        throw new InputError(
          `Some posts are held among the dead letters of [${queue}], and none is lost. Mend the cause, then run "tattletale dead-letters retry". The cause: ${cause}`,
        );
      }
    }
  }
}
