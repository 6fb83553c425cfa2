// Compares groups whose shares are estimates, known only with their intervals.
import { sum } from "../../util/numbers.ts";
import type { Share } from "./clustered-share.ts";
import { Z_95 } from "./distributions.ts";
import { type Difference, raoScott } from "./rao-scott.ts";

/** Widens an estimate's interval by that of an independent source of error, as Zou and Donner (2008) join intervals. */
export const widenedBy = ({ share, low, high }: Share, other: Share): Share => ({
  share,
  low: Math.max(0, share - Math.hypot(share - low, other.share - other.low)),
  high: Math.min(1, share + Math.hypot(high - share, other.high - other.share)),
});

/** How many independent posts would give Wilson intervals as wide as these, taken together. */
function effectiveSize(shares: readonly Share[]): number {
  const wanted = sum(shares.map(({ low, high }) => (high - low) ** 2));
  const squaredWidths = (size: number): number =>
    sum(
      shares.map(({ share }) => (Z_95 ** 2 * (4 * size * share * (1 - share) + Z_95 ** 2)) / (size + Z_95 ** 2) ** 2),
    );
  let [few, many] = [1e-3, 1e10];
  while (many / few > 1.000001) {
    const middle = Math.sqrt(few * many);
    if (squaredWidths(middle) > wanted) few = middle;
    else many = middle;
  }
  return few;
}

/** Pearson's test on each group's shares times its effective size. What its shares leave over is one more outcome. */
export function compareShares(groups: readonly (readonly Share[])[]): Difference | undefined {
  return raoScott(
    groups.map((shares) => {
      const rest = 1 - sum(shares.map(({ share }) => share));
      const size = effectiveSize(shares);
      return [...shares.map(({ share }) => share), rest > 1e-9 ? rest : 0].map((share) => share * size);
    }),
  );
}
