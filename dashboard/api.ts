import { useEffect, useRef, useState } from "preact/hooks";
import type { Counted } from "../shared/adapters/http/lake-routes.ts";
import type { Masks } from "../shared/adapters/http/masks.ts";
import { filterParams } from "./links.ts";
import { learnMasks } from "./masks.ts";
import { type Change, param, queryOf } from "./view.ts";

export interface Fetched<Data> {
  /** The last that came. While `loading`, it answers an earlier question. */
  data?: Data;
  error?: string;
  loading: boolean;
  retry(): void;
}

const REST = 3;

/** Whether a request has failed for want of the server or its storage, since the last one that was answered. */
let wasAway = false;
const server = new EventTarget();

async function ask<Data>(address: string, signal: AbortSignal): Promise<Data> {
  const key = param("code");
  const response = await fetch(address, { signal, headers: key ? { "x-functions-key": key } : {} }).catch(() => {
    wasAway ||= !signal.aborted;
    throw new Error("The server is not answering. Check that it is still running.");
  });
  const body: { error?: string; masks?: Masks } | undefined = await response.json().catch(() => undefined);
  if (!response.ok || !body) {
    wasAway ||= response.status > 500 || (response.ok && !signal.aborted);
    throw new Error(body?.error ?? `The server answered with status ${response.status}. Try reloading the page.`);
  }
  if (wasAway) server.dispatchEvent(new Event("back"));
  wasAway = false;
  learnMasks(body.masks ?? []);
  return body as Data;
}

/**
 * Asks the API (given a path), and asks again when `revision` changes, or after a failure when the server is back.
 * A refresh waits for the request before it to end. With `rests` it then waits a few times as long as that took, so that
 * a page which follows a large live collection leaves the machine to the pipeline.
 */
export function useApi<Data>(
  path: string | undefined,
  query: Change = {},
  revision: unknown = undefined,
  { rests = false } = {},
): Fetched<Data> {
  const address = path && `api/${path}${queryOf(query)}`;
  const [result, setResult] = useState<{ address?: string; revision?: unknown; data?: Data; error?: string }>({});
  const running = useRef<AbortController | undefined>(undefined);
  const restUntil = useRef(0);
  const loading = result.address !== address;

  useEffect(
    () => () => {
      running.current?.abort();
      running.current = undefined;
    },
    [address],
  );
  useEffect(() => {
    // No revision equals a new object, so it is asked again. Unlike `retry`, this leaves the page in place meanwhile.
    const back = (): void => setResult((last) => (last.error ? { ...last, revision: {} } : last));
    server.addEventListener("back", back);
    return () => server.removeEventListener("back", back);
  }, []);
  useEffect(() => {
    if (!address || running.current) return;
    const startedAt = performance.now();
    // The pulse draws the page again every few seconds, which is when a rest is found to be over.
    if (!loading && (result.revision === revision || startedAt < restUntil.current)) return;
    running.current = new AbortController();
    const { signal } = running.current;
    const settle = (outcome: { data: Data } | { error: string }): void => {
      if (signal.aborted) return;
      running.current = undefined;
      if (rests) restUntil.current = performance.now() + REST * (performance.now() - startedAt);
      setResult((last) => ({ address, revision, data: last.address === address ? last.data : undefined, ...outcome }));
    };
    ask<Data>(address, signal).then(
      (data) => settle({ data }),
      (error: Error) => settle({ error: error.message }),
    );
  });

  return {
    data: result.data,
    error: loading ? undefined : result.error,
    loading,
    retry: () => setResult(({ data }) => ({ data })),
  };
}

/** Asks about the posts that the address selects. Give the answer to `postsBehind` for the link from any figure in it. */
export const useFigures = <Data>(
  path: string | undefined,
  options: Change,
  revision: unknown,
): Fetched<Data & Counted> => useApi(path, { ...filterParams(), ...options }, revision);

/** Counts up at every interval while the tab is in view. */
export function useTicks(milliseconds: number): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setTicks((count) => count + 1), milliseconds);
    return () => clearInterval(timer);
  }, [milliseconds]);
  return ticks;
}
