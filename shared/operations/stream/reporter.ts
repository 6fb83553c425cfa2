import type { Ports } from "../../ports/index.ts";
import { type Connection, HEARTBEAT, type SourceState, saveSource } from "../../storage/bookkeeping/live-sources.ts";

type Progress = Pick<SourceState, "heardAt" | "records">;

/** Keeps a stream's row among the live sources up to date. */
export class SourceReporter {
  readonly #ports: Ports;
  #state: Omit<SourceState, keyof Progress | "savedAt">;
  /** Why the records cannot be archived, and since when. */
  #hold: { cause: string; since: number } | undefined;
  #changed = new AbortController();

  constructor(source: Pick<SourceState, "name" | "track" | "languages">, ports: Ports) {
    const now = ports.clock.now();
    this.#ports = ports;
    this.#state = { version: 1, ...source, connection: "connecting", since: now, startedAt: now };
  }

  set(connection: Connection, cause?: string, retryAt?: number): void {
    const since = connection === this.#state.connection ? this.#state.since : this.#ports.clock.now();
    this.#state = { ...this.#state, connection, since, cause, retryAt };
    this.#changed.abort();
  }

  /** With no cause, the hold is over. */
  hold(cause?: string): void {
    this.#hold = cause === undefined ? undefined : { cause, since: this.#hold?.since ?? this.#ports.clock.now() };
  }

  /** Saves at every change and heartbeat, and once more when `ended` aborts. */
  async run(progress: () => Progress, ended: AbortSignal): Promise<void> {
    const { clock, keyValues } = this.#ports;
    ended.addEventListener("abort", () => this.#changed.abort());
    for (;;) {
      const isLast = ended.aborted;
      this.#changed = new AbortController();
      const hold = this.#state.connection === "connected" &&
        this.#hold && { connection: "holding" as const, ...this.#hold };
      // A report that can't be written must not end the stream. Readers see that the row has grown old.
      await saveSource(keyValues, { ...this.#state, ...hold, ...progress(), savedAt: clock.now() }).catch(
        () => undefined,
      );
      if (isLast) return;
      await clock.sleep(HEARTBEAT, this.#changed.signal);
    }
  }
}
