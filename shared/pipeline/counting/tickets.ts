import { type Horizon, isBehind, keyInEra } from "../../model/eras.ts";
import type { Ports } from "../../ports/index.ts";
import { updateValue } from "../../ports/key-values.ts";
import { ERAS, type Eras, readEras, TICKETS, type Ticket } from "../../storage/bookkeeping/eras.ts";

export interface OpenTicket {
  era: number;
  idempotencyKey: string;
  /** What may be forgotten. */
  settled?: Horizon;
  /** Call it once all that the message causes is durable. */
  close(): Promise<void>;
}

/**
 * Says that a message is being stored, which keeps the horizon from passing it. Every delivery gets the same
 * idempotency key until one has closed the ticket. A later one is a new batch, all of whose posts are duplicates.
 */
export async function openTicket(hash: string, { clock, keyValues }: Ports): Promise<OpenTicket> {
  for (;;) {
    const fresh: Ticket = { era: (await readEras(keyValues)).current, at: clock.now() };
    await keyValues.swap(TICKETS, hash, fresh, undefined);
    const ticket = await keyValues.get<Ticket>(TICKETS, hash);
    if (!ticket) continue;
    const { era } = ticket.value;
    let eras = await readEras(keyValues);
    // Its era has ended, so upkeep may have listed the tickets without it. Writing the row makes that upkeep give up.
    if (era < eras.current) eras = (await updateValue<Eras>(keyValues, ...ERAS, (same) => same)) ?? eras;

    const idempotencyKey = keyInEra(hash, era);
    const close = (): Promise<void> => keyValues.delete(TICKETS, hash, ticket.etag);
    if (!isBehind(eras.stored, idempotencyKey)) return { era, idempotencyKey, settled: eras.settled, close };
    // It was written too late, so no delivery has worked under it.
    await close();
  }
}
