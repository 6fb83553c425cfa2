// The store stage's work is divided into numbered eras, so that "all that is finished" can be said in a few bytes.
// An idempotency key is the hash of a message and the era in which that message's work began.

/** The work of every era up to `era`, but for the idempotency keys in `except`. */
export interface Horizon {
  era: number;
  except?: string[];
}

/** A key of era 0 is the bare hash, as all keys were before there were eras. */
export const keyInEra = (hash: string, era: number): string => (era === 0 ? hash : `${hash}.${era}`);

export const eraOf = (idempotencyKey: string): number => Number(idempotencyKey.split(".")[1] ?? 0);

export const isBehind = (horizon: Horizon | undefined, idempotencyKey: string): boolean =>
  horizon !== undefined && eraOf(idempotencyKey) <= horizon.era && !horizon.except?.includes(idempotencyKey);
