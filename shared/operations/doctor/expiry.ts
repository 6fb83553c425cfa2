import type { Ports } from "../../ports/index.ts";
import { retentionOf } from "../../reports/retention.ts";
import { cutOffText } from "../../storage/bookkeeping/cut-off.ts";
import { type Finding, failureOf, ok } from "./check.ts";

/** Warns while the collection holds posts that its cut-off or `retainDays` says it should not, or is about to erase. */
export async function examineExpiry(ports: Ports): Promise<Finding> {
  const retention = await retentionOf(ports);
  if (retention?.warning) return { ...failureOf(retention.warning), status: "warning" };
  return ok(retention?.before ? `The cut-off is ${cutOffText(retention.before)}.` : "Nothing has expired.");
}
