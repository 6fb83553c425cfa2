import type { Outgoing } from "../../../model/messages.ts";
import type { Blobs } from "../../../ports/blobs.ts";
import { type EntityAddress, LARGEST_INLINE, newStateBlob, removeOldStates } from "../entity-blobs.ts";
import { discardBody } from "../large-bodies.ts";
import { type Compressed, compress, decompress } from "./compression.ts";

export interface Saved<State> {
  state?: State;
  /** What could not be sent. While it holds anything, one `flush` is on its way. */
  outbox: Outgoing[];
}

/** An entity's state as the host keeps it: whole, or else as the name of a blob. */
export type Kept = (Compressed | { format: 2; blob: string }) & {
  /** How many times it has been written. */
  generation?: number;
  /** The tickets of large signals that it has applied, and whose blobs are still to be deleted. */
  spent?: string[];
};

export const blobOfState = (kept: Kept | undefined): string | undefined => (kept?.format === 2 ? kept.blob : undefined);

export async function loadState<State>(kept: Kept | undefined, blobs: Blobs): Promise<Saved<State>> {
  if (!kept) return { outbox: [] };
  if (kept.format !== 2) return decompress(kept);
  const bytes = await blobs.get(kept.blob);
  if (!bytes) throw new Error(`Its state, the blob ${kept.blob}, is missing.`);
  return decompress(JSON.parse(bytes.toString()));
}

/** What takes the place of `old`. `ticket` is that of the signal that was applied, if it had one. */
export async function keepState(
  saved: Saved<unknown>,
  { old, ticket, entity }: { old?: Kept; ticket?: string; entity: EntityAddress },
  blobs: Blobs,
): Promise<Kept> {
  const generation = (old?.generation ?? 0) + 1;
  const spent = ticket ? [...(old?.spent ?? []), ticket] : old?.spent;
  const whole = compress(saved);
  if (whole.gzip.length <= LARGEST_INLINE) return { ...whole, generation, spent };
  const blob = newStateBlob(entity, generation);
  await blobs.put(blob, Buffer.from(JSON.stringify(whole)));
  return { format: 2, blob, generation, spent };
}

/**
 * Deletes what `committed`, the state that this run began from, has no use for, and gives `current` without those
 * tickets. The run may yet be repeated, so whatever it has used up itself must stay.
 */
export async function tidy(committed: Kept, current: Kept, entity: EntityAddress, blobs: Blobs): Promise<Kept> {
  for (const ticket of committed.spent ?? []) await discardBody(Buffer.from(ticket), blobs);
  await removeOldStates(entity, { generation: committed.generation ?? 0, blob: blobOfState(committed) }, blobs);
  const spent = current.spent?.filter((ticket) => !committed.spent?.includes(ticket));
  return { ...current, spent: spent?.length ? spent : undefined };
}
