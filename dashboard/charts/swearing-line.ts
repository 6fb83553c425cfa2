import type { Figures } from "../../shared/reports/overview/columns.ts";
import { FEWEST } from "../format.ts";

type Counts = Pick<Figures, "checked" | "vulgar">;

export const isSmall = (period: Counts | undefined): boolean => !!period?.checked && period.checked < FEWEST;

/**
 * The vulgar share to draw for each period. One with too few checked posts is pooled with the nearest such periods on
 * both sides until there are enough. Busy periods stay out of the pools, so that they don't colour their neighbours.
 */
export function vulgarShares(periods: readonly (Counts | undefined)[]): (number | undefined)[] {
  const small = periods.filter(isSmall) as Counts[];
  const pooled = small.map((own, at) => {
    let { checked, vulgar } = own;
    for (let reach = 1; checked < FEWEST && reach < small.length; reach++) {
      for (const neighbour of [small[at - reach], small[at + reach]]) {
        checked += neighbour?.checked ?? 0;
        vulgar += neighbour?.vulgar ?? 0;
      }
    }
    return vulgar / checked;
  });
  let next = 0;
  return periods.map((period) => {
    if (!period?.checked) return undefined;
    return isSmall(period) ? pooled[next++] : period.vulgar / period.checked;
  });
}
