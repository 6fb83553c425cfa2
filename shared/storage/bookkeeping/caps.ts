// What the collection has used of each paid service this month, against its cap. Every process and function instance
// counts in the same row, with a conditional write.
import type { Ports } from "../../ports/index.ts";
import { updateValue } from "../../ports/key-values.ts";
import { plural } from "../../util/numbers.ts";

export const CAPS = "caps";
const VERSION = 1;

/** `dollars` is the list price of one unit. Each default cap comes to about $50 a month. */
export const PAID_SERVICES = {
  x: { title: "X", unit: "post", dollars: 0.005, defaultCap: 10_000 },
  sentiment: { title: "Azure AI Language", unit: "text", dollars: 0.001, defaultCap: 50_000 },
  places: { title: "Azure Maps", unit: "point", dollars: 0.0045, defaultCap: 10_000 },
} as const;

export type PaidService = keyof typeof PAID_SERVICES;
export const PAID_SERVICE_NAMES = Object.keys(PAID_SERVICES) as PaidService[];
export const isPaid = (name: string): name is PaidService => Object.hasOwn(PAID_SERVICES, name);

type Stores = Pick<Ports, "keyValues" | "clock">;

interface UsageRow {
  version: typeof VERSION;
  used: number;
  /** The cap under which a request was last refused. */
  refusedUnder?: number;
}

export interface Usage {
  service: PaidService;
  /** In UTC, as `2026-12`. */
  month: string;
  used: number;
  cap: number;
  reached: boolean;
}

const monthOf = ({ clock }: Stores): string => new Date(clock.now()).toISOString().slice(0, 7);

const capOf = async (service: PaidService, { keyValues }: Stores): Promise<number> =>
  (await keyValues.get<{ cap: number }>(CAPS, service))?.value.cap ?? PAID_SERVICES[service].defaultCap;

export const setCap = (service: PaidService, cap: number, { keyValues }: Stores): Promise<void> =>
  keyValues.put(CAPS, service, { version: VERSION, cap });

export async function readUsage(service: PaidService, stores: Stores): Promise<Usage> {
  const month = monthOf(stores);
  const [cap, row] = await Promise.all([
    capOf(service, stores),
    stores.keyValues.get<UsageRow>(CAPS, `${service}.${month}`),
  ]);
  const { used = 0, refusedUnder = -1 } = row?.value ?? {};
  return { service, month, used, cap, reached: refusedUnder >= cap || (used > 0 && used >= cap) };
}

export const readAllUsage = (stores: Stores): Promise<Usage[]> =>
  Promise.all(PAID_SERVICE_NAMES.map((service) => readUsage(service, stores)));

/** Counts units whatever the cap, for a service that sends first and bills afterwards. */
export async function addUsage(
  service: PaidService,
  units: number,
  stores: Stores,
  month = monthOf(stores),
): Promise<void> {
  if (units === 0) return;
  await updateValue<UsageRow>(stores.keyValues, CAPS, `${service}.${month}`, (row) => ({
    ...row,
    version: VERSION,
    used: (row?.used ?? 0) + units,
  }));
}

export interface Reservation {
  /** How many of the requests, from the first on, may be sent. */
  granted: number;
  /** Gives back whatever was reserved and not spent. */
  settle(spent: number): Promise<void>;
}

/** Counts requests before they are sent, so that callers working at once cannot pass the cap between them. */
export async function reserve(service: PaidService, costs: readonly number[], stores: Stores): Promise<Reservation> {
  const month = monthOf(stores);
  const cap = await capOf(service, stores);
  let [granted, units] = [0, 0];
  await updateValue<UsageRow>(stores.keyValues, CAPS, `${service}.${month}`, (row) => {
    const used = row?.used ?? 0;
    [granted, units] = [0, 0];
    for (const cost of costs) {
      if (used + units + cost > cap) break;
      granted++;
      units += cost;
    }
    const refusedUnder = granted < costs.length ? cap : row?.refusedUnder;
    if (units === 0 && refusedUnder === row?.refusedUnder) return undefined;
    return { version: VERSION, used: used + units, refusedUnder };
  });
  return { granted, settle: (spent) => addUsage(service, spent - units, stores, month) };
}

export const priceOf = (service: PaidService, units: number): string =>
  (units * PAID_SERVICES[service].dollars).toLocaleString("en-US", { style: "currency", currency: "USD" });

export function describeReachedCap({ service, cap }: Pick<Usage, "service" | "cap">): string {
  const { title, unit } = PAID_SERVICES[service];
  const reached = `This month's cap of ${plural(cap, unit)} for ${title} (about ${priceOf(service, cap)}) is reached.`;
  const raise = `"tattletale caps ${service} NUMBER" raises the cap, at about ${priceOf(service, 1000)} for 1,000`;
  return service === "x"
    ? `${reached} Every post that arrived is kept. ${raise}.`
    : `${reached} Further posts are kept, with only the built-in analysis. ${raise}, and "tattletale backfill ${service}" then sends them.`;
}
