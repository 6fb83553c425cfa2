// The results of outside services are kept in the collection, so that no request is paid for twice.
import type { ResultOf, ServiceCache } from "../analysers/analyser.ts";
import type { Ports } from "../ports/index.ts";
import type { KeyValueStore } from "../ports/key-values.ts";
import type { Reply, Service, ServiceName, ServiceRequest, ServiceResult } from "../ports/services.ts";
import { isPaid, reserve } from "../storage/bookkeeping/caps.ts";
import { eachAtOnce } from "../util/concurrency.ts";
import { digest } from "../util/digest.ts";
import { slices } from "../util/iterables.ts";
import { sum } from "../util/numbers.ts";

export const SERVICE_CACHE = "answers";
const VERSION = 1;
export const ROWS_AT_ONCE = 32;
const CALLS_AT_ONCE = 8;

/** Kept under a digest of its request, so that no text or coordinate is stored. */
export interface CachedResult<Name extends ServiceName> {
  version: typeof VERSION;
  /** The result. The field's name is part of the stored format. */
  answer: ServiceResult<Name> | null;
}

export const keyOf = <Name extends ServiceName>(name: Name, request: ServiceRequest<Name>): string =>
  `${name}:${digest(JSON.stringify(request))}`;

/** Lets a stage skip the look-ups in a collection that never called the service. */
export const isInUse = async (name: ServiceName, keyValues: KeyValueStore): Promise<boolean> =>
  (await keyValues.get(SERVICE_CACHE, `in-use.${name}`)) !== undefined;

export interface LookUpOptions {
  /** Whether to call the service for the request with this key, if the cache lacks it. */
  mayCall(key: string): boolean;
  onReply?(key: string, reply: Reply<ServiceName>): void;
  /** Told when the month's cap keeps some requests from being sent. */
  onCap?(): void;
  signal?: AbortSignal;
}

/**
 * Finds each distinct request in the cache, or else sends it. A result is cached as soon as it comes.
 * A request beyond the month's cap gets no result, so its post goes on with the built-in analysis.
 */
export async function lookUp<Name extends ServiceName>(
  name: Name,
  requests: readonly ServiceRequest<Name>[],
  { clock, keyValues, services }: Pick<Ports, "clock" | "keyValues" | "services">,
  { mayCall, onReply, onCap, signal }: LookUpOptions,
): Promise<ResultOf<Name>> {
  const byKey = new Map(requests.map((request) => [keyOf(name, request), request]));
  const replies = new Map<string, Reply<Name>>();
  await eachAtOnce(byKey.keys(), ROWS_AT_ONCE, async (key) => {
    const row = await keyValues.get<CachedResult<Name>>(SERVICE_CACHE, key);
    if (row) replies.set(key, row.value.answer);
  });

  const missing = [...byKey].filter(([key]) => !replies.has(key) && mayCall(key));
  if (missing.length > 0) {
    const service: Service<Name> = await services[name]();
    if (!(await isInUse(name, keyValues))) await keyValues.put(SERVICE_CACHE, `in-use.${name}`, { version: VERSION });
    const costsOf = (batch: typeof missing): number[] => batch.map(([, request]) => service.unitsOf?.(request) ?? 1);
    const reservation = isPaid(name) ? await reserve(name, costsOf(missing), { clock, keyValues }) : undefined;
    const allowed = missing.slice(0, reservation?.granted);
    if (allowed.length < missing.length) onCap?.();
    let spent = 0;
    const call = async (batch: typeof missing): Promise<void> => {
      signal?.throwIfAborted();
      const received = await service.call(
        batch.map(([, request]) => request),
        signal,
      );
      spent += sum(costsOf(batch));
      await eachAtOnce(batch.entries(), ROWS_AT_ONCE, async ([at, [key]]) => {
        const answer = received[at];
        replies.set(key, answer);
        onReply?.(key, answer);
        if (answer !== undefined)
          await keyValues.put(SERVICE_CACHE, key, { version: VERSION, answer } satisfies CachedResult<Name>);
      });
    };
    await eachAtOnce(slices(allowed, service.batchSize), CALLS_AT_ONCE, call).finally(() => reservation?.settle(spent));
  }
  return (request) => replies.get(keyOf(name, request)) ?? undefined;
}

export const serviceCache = (ports: Ports): ServiceCache => ({
  isInUse: (name) => isInUse(name, ports.keyValues),
  lookUp: (name, requests, mayCall) => lookUp(name, requests, ports, { mayCall: () => mayCall }),
});
