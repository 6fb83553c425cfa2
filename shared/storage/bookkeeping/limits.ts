import { type KeyValueStore, updateValue } from "../../ports/key-values.ts";
import { collect } from "../../util/iterables.ts";

// Twitter's limit notices give running totals, for each of several connections that they don't name.
// The highest total of a day is the most that they prove, and taking it twice changes nothing.

const LIMITS = "limits";

export interface Limit {
  withheld: number;
  at?: string;
}

export async function noteLimits(keyValues: KeyValueStore, limits: readonly Limit[]): Promise<void> {
  const highest = new Map<string, number>();
  for (const { at, withheld } of limits) {
    const day = at?.slice(0, 10) ?? "undated";
    highest.set(day, Math.max(highest.get(day) ?? 0, withheld));
  }
  for (const [day, withheld] of highest) {
    await updateValue<number>(keyValues, LIMITS, day, (known = 0) => (withheld > known ? withheld : undefined));
  }
}

export async function readLimits(keyValues: KeyValueStore): Promise<{ day: string; atLeast: number }[]> {
  return (await collect(keyValues.list<number>(LIMITS))).map(({ key, value }) => ({ day: key, atLeast: value }));
}

export async function dropLimitsBefore(keyValues: KeyValueStore, before: string): Promise<void> {
  for await (const { key } of keyValues.list(LIMITS, { to: before.slice(0, 10) })) await keyValues.delete(LIMITS, key);
}
