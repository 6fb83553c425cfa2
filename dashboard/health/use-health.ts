import { createContext } from "preact";
import { useContext, useRef } from "preact/hooks";
import type { ServedHealth } from "../../shared/adapters/http/health-routes.ts";
import { useApi, useTicks } from "../api.ts";
import { hasLake } from "../view.ts";

// The Azure function is billed by the request, and asks Service Bus about every queue for this one.
const EVERY_MILLISECONDS = hasLake ? 2000 : 10_000;
const UNANSWERED_TICKS = 3;

export interface PageHealth {
  /** The last that came, which is out of date while there is an `error`. */
  data?: ServedHealth;
  /** Why the page cannot tell how things stand. */
  error?: string;
}

/** A server that hangs gives no error, so it is known by its silence. Ticks count only while the tab is in view. */
export function useHealthCheck(): PageHealth {
  const ticks = useTicks(EVERY_MILLISECONDS);
  const { data, error } = useApi<ServedHealth>("health", {}, ticks);
  const answered = useRef({ data, ticks });
  if (answered.current.data !== data) answered.current = { data, ticks };
  const isSilent = ticks - answered.current.ticks >= UNANSWERED_TICKS;
  const silence = "The server has stopped answering. It may be busy or suspended: if this lasts, start it again.";
  return { data, error: error ?? (isSilent ? silence : undefined) };
}

export const CurrentHealth = createContext<PageHealth>({});

export const useHealth = (): PageHealth => useContext(CurrentHealth);
