import type { KeyValueStore } from "../../ports/key-values.ts";
import { digest } from "../../util/digest.ts";
import { collect } from "../../util/iterables.ts";
import { readCutOff } from "./cut-off.ts";

/** A time in which a live source's posts were not collected. Times are ISO. */
export interface Gap {
  source: string;
  from: string;
  to: string;
  cause: string;
  /** Never stored: see `readUnknownTimes`. */
  hasExpired?: true;
}

/** Posts that matched, but that the platform says it did not send. */
export interface Withheld {
  source: string;
  at: string;
  count: number;
}

/** A gap is known by its start, so keeping it again after a restart only moves its end. */
export const keepGap = (keyValues: KeyValueStore, gap: Gap): Promise<void> =>
  keyValues.put("gaps", `${gap.from}_${digest(gap.source)}`, gap);

export const keepWithheld = (keyValues: KeyValueStore, withheld: Withheld): Promise<void> =>
  keyValues.put("withheld", `${withheld.at}_${digest(JSON.stringify(withheld))}`, withheld);

async function values<Value>(keyValues: KeyValueStore, table: string): Promise<Value[]> {
  return (await collect(keyValues.list<Value>(table))).map(({ value }) => value);
}

/** What the live sources missed, oldest first. */
export async function readGaps(keyValues: KeyValueStore): Promise<{ gaps: Gap[]; withheld: Withheld[] }> {
  const [gaps, withheld] = await Promise.all([values<Gap>(keyValues, "gaps"), values<Withheld>(keyValues, "withheld")]);
  return { gaps, withheld };
}

/** The gaps, and before them the time that has expired. A comparison must take none of it for a quiet time. */
export async function readUnknownTimes(keyValues: KeyValueStore): Promise<Gap[]> {
  const [gaps, cutOff] = await Promise.all([values<Gap>(keyValues, "gaps"), readCutOff(keyValues)]);
  if (!cutOff) return gaps;
  return [
    { source: "expire", from: "0000-01-01T00:00:00.000Z", to: cutOff.before, cause: "", hasExpired: true },
    ...gaps,
  ];
}

export async function dropGapsBefore(keyValues: KeyValueStore, before: string): Promise<void> {
  for await (const { key, value, etag } of keyValues.list<Gap>("gaps", { to: before }))
    if (value.to <= before) await keyValues.delete("gaps", key, etag);
  for await (const { key } of keyValues.list("withheld", { to: before })) await keyValues.delete("withheld", key);
}
