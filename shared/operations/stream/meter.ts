import type { Ports } from "../../ports/index.ts";
import { addUsage, describeReachedCap, type PaidService, readUsage } from "../../storage/bookkeeping/caps.ts";
import { CapError } from "../../util/errors.ts";

/** Counts what a paid source sends in memory, so that reading never waits for the collection. */
export class Meter {
  readonly #service: PaidService;
  readonly #ports: Ports;
  #saved = { used: 0, cap: 0 };
  #unsaved = 0;

  constructor(service: PaidService, ports: Ports) {
    this.#service = service;
    this.#ports = ports;
  }

  add(units: number): void {
    this.#unsaved += units;
  }

  throwIfReached(): void {
    const { used, cap } = this.#saved;
    if (used + this.#unsaved >= cap) throw new CapError(describeReachedCap({ service: this.#service, cap }));
  }

  /** Also learns of other processes' use, a changed cap and a new month. */
  async save(): Promise<void> {
    const units = this.#unsaved;
    await addUsage(this.#service, units, this.#ports);
    this.#unsaved -= units;
    this.#saved.used += units;
    this.#saved = await readUsage(this.#service, this.#ports);
  }
}
