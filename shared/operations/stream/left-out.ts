import { liveRunId } from "../../model/run-ids.ts";
import type { Ports } from "../../ports/index.ts";
import { readReceipt } from "../../storage/bookkeeping/receipts.ts";
import { UnavailableError } from "../../util/errors.ts";

/** Well within the ten minutes for which a live run's receipts are kept. */
const INTERVAL = 30_000;

/** Gives out a stream's run ids, and adds up what the language filter left out of those runs. */
export class LeftOutTally {
  /** By language; the empty name is for posts with none. */
  readonly leftOut = new Map<string, number>();
  /** Posts that were older than the cut-off. */
  expired = 0;
  readonly #awaited = new Set<string>();
  readonly #ports: Ports;

  constructor(ports: Ports) {
    this.#ports = ports;
  }

  /** False while a chunk has yet to be filtered. */
  get isComplete(): boolean {
    return this.#awaited.size === 0;
  }

  next(): { run: string } {
    const run = liveRunId();
    this.#awaited.add(run);
    return { run };
  }

  /** Takes in the receipts that have come. An outage only puts that off: it must not stop the stream. */
  async look(): Promise<void> {
    try {
      for (const run of [...this.#awaited]) {
        const receipt = await readReceipt(this.#ports.keyValues, run);
        if (!receipt || !("leftOut" in receipt) || !this.#awaited.delete(run)) continue;
        this.expired += receipt.counts.expired ?? 0;
        for (const [lang, posts] of receipt.leftOut) this.leftOut.set(lang, (this.leftOut.get(lang) ?? 0) + posts);
      }
    } catch (error) {
      if (!(error instanceof UnavailableError)) throw error;
    }
  }

  /** Keeps looking while `work` runs. */
  async during<Result>(work: () => Promise<Result>): Promise<Result> {
    const ended = new AbortController();
    const watch = async (): Promise<void> => {
      while (!ended.signal.aborted) {
        await this.look();
        await this.#ports.clock.sleep(INTERVAL, ended.signal);
      }
    };
    const [result, watched] = await Promise.allSettled([work().finally(() => ended.abort()), watch()]);
    if (result.status === "rejected") throw result.reason;
    if (watched.status === "rejected") throw watched.reason;
    return result.value;
  }
}
