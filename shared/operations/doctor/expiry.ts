import type { Ports } from "../../ports/index.ts";
import { retentionOf } from "../../reports/retention.ts";
import { cutOffText } from "../../storage/bookkeeping/cut-off.ts";
import { type Finding, failureOf, ok, warning } from "./check.ts";

/** Warns while the collection holds posts that its cut-off or `retainDays` says it should not, or is about to erase. */
export async function examineExpiry(ports: Ports): Promise<Finding> {
  const retention = await retentionOf(ports);
  if (retention?.warning) {
    const { detail, fixes } = failureOf(retention.warning.replace(/^Warning: the/, "The"));
    // The setting may be a slip, so erasing must not read as the one way to mend it.
    return warning(detail, ...fixes.map((fix) => ({ ...fix, advice: "To erase them now" })));
  }
  return ok(retention?.before ? `The cut-off is ${cutOffText(retention.before)}.` : "Nothing has expired.");
}
