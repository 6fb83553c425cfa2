// What the reader is looking at lives in the address, so reload, Back and a pasted link all restore it.
import { useEffect, useState } from "preact/hooks";

/** Parameters to set, or (when empty) to remove. A list repeats its parameter. */
export type Change = Readonly<Record<string, string | readonly string[] | undefined>>;

/** False in the Azure function, which serves only the pages that need no lake. */
export const hasLake: boolean = document.body.dataset.lake === "true";

export const param = (name: string): string | undefined => new URLSearchParams(location.search).get(name) || undefined;

export const repeatedParam = (name: string): string[] => new URLSearchParams(location.search).getAll(name);

export const params = (names: readonly string[]): Change =>
  Object.fromEntries(names.map((name) => [name, param(name)]));

export const without = (names: readonly string[]): Change => Object.fromEntries(names.map((name) => [name, undefined]));

export function queryOf(change: Change, base = ""): string {
  const query = new URLSearchParams(base);
  for (const [name, value] of Object.entries(change)) {
    const [first, ...more] = [value ?? []].flat();
    if (first) query.set(name, first);
    else query.delete(name);
    for (const text of more) query.append(name, text);
  }
  return `?${query.toString().replaceAll("%3A", ":")}`;
}

export const RANGE = ["since", "until", "last"] as const;

/** Which page of the posts is shown. */
export const PAGING = ["offset", "after", "before"] as const;

/** The address of this page with a change. */
export const here = (change: Change): string => queryOf(change, location.search);

/** The address of another page. The range, interval and zone go along, and so does `code`, the Azure function's key. */
export const pageAt = (page: string, change: Change = {}): string =>
  queryOf({ page: page === "overview" ? undefined : page, ...params([...RANGE, "interval", "tz", "code"]), ...change });

export function go(address: string): void {
  if (address === location.search) return;
  const page = param("page");
  history.pushState(null, "", address);
  if (page !== param("page")) scrollTo(0, 0);
  dispatchEvent(new PopStateEvent("popstate"));
}

function followLink(event: MouseEvent): void {
  const address = (event.target as Element).closest("a")?.getAttribute("href");
  if (!address?.startsWith("?") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(address);
}

/** Renders again whenever the address changes, and follows the app's own links without a reload. */
export function useAddress(): void {
  const [, setAddress] = useState(location.search);
  useEffect(() => {
    const changed = (): void => setAddress(location.search);
    addEventListener("popstate", changed);
    addEventListener("click", followLink);
    return () => {
      removeEventListener("popstate", changed);
      removeEventListener("click", followLink);
    };
  }, []);
}
