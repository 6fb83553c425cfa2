// The filter in the address, and the links from figures to their posts.
import { FILTER_FIELDS, type FilterText } from "../shared/reports/filter.ts";
import { type Narrowing, narrow } from "../shared/reports/narrow.ts";
import { type Change, hasLake, here, PAGING, pageAt, param, params, repeatedParam, without } from "./view.ts";

/** `limit` is left out: it says how many rows to show, not which posts to count. */
const FILTER = [...Object.keys(FILTER_FIELDS).filter((name) => name !== "limit"), "last"];

/** The filter that leaves out reposts, as rankings of swearing do. */
export const OWN_WORDS = { kind: "post,reply,quote" } as const satisfies Narrowing;

/** The filter in the address, as the API takes it. */
export const filterParams = (): Change => ({ ...params(FILTER), where: repeatedParam("where") });

/** The address of this page with parts of its filter replaced, for a form. A figure's link comes from `postsBehind`. */
export const filtered = (change: Change): string => here({ ...without(PAGING), ...change });

/**
 * Where the posts behind a figure are, if they can be had. `answer` is the one that gave the figure, and names the posts
 * that were counted, whatever the address has become since. `by` is what the figure adds, such as `{ hashtag: "ferry" }`.
 */
export function postsBehind(answer: { filter: FilterText }, by: Narrowing = {}): string | undefined {
  if (!hasLake) return undefined;
  const change = { ...without(FILTER), ...narrow(answer.filter, by) };
  return param("page") === "explore" ? filtered(change) : pageAt("explore", change);
}
