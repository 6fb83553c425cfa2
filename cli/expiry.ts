// Says what a cut-off erases, for `expire` and for a settings file that brings `retainDays`.
import { type ExpiryPlan, planExpiry } from "../shared/operations/expire/plan.ts";
import type { Ports } from "../shared/ports/index.ts";
import { retentionCutOff, wouldEraseNearlyAll } from "../shared/reports/retention.ts";
import { cutOffText, readCutOff } from "../shared/storage/bookkeeping/cut-off.ts";
import { InputError } from "../shared/util/errors.ts";
import { grouped, plural } from "../shared/util/numbers.ts";
import { isConfirmed } from "./confirm.ts";
import { say } from "./output/terminal.ts";

export const postsGoing = ({ expired, kept, before }: ExpiryPlan): string =>
  `${plural(expired, "stored post")} from before ${cutOffText(before)} (UTC), leaving ${kept > 0 ? grouped(kept) : "none"}`;

export function mentionUndated({ undatedExpired, undatedKept }: ExpiryPlan): void {
  if (undatedExpired > 0)
    say(`Among them ${plural(undatedExpired, "post has", "posts have")} no time, but had been loaded by then.`);
  if (undatedKept > 0) {
    say(
      `${plural(undatedKept, "post has", "posts have")} no time, and ${undatedKept === 1 ? "stays" : "stay"} until the cut-off passes the day of loading.`,
    );
  }
}

/** Says what a new or shorter `retainDays` erases at once, and asks if a person is at hand. Gives true for their yes. */
export async function announceRetention(retainDays: number, file: string, ports: Ports): Promise<boolean> {
  const cutOff = await readCutOff(ports.keyValues);
  if (retainDays >= (cutOff?.retainDays ?? Infinity)) return false;
  const plan = await planExpiry(ports, retentionCutOff(retainDays, ports.clock.now()));
  if (plan.expired === 0) return false;
  say(`${file} sets retainDays to ${retainDays}. That erases ${postsGoing(plan)}. It can't be undone.`);
  mentionUndated(plan);
  const refusal = "Nothing was erased, and the settings were not changed.";
  if (process.stdin.isTTY && process.stderr.isTTY) {
    if (await isConfirmed("Erase them?")) return true;
    throw new InputError(refusal);
  }
  if (!(await wouldEraseNearlyAll(ports, retainDays, cutOff))) return false;
  throw new InputError(
    `${refusal} If you mean to erase them, first run "tattletale expire --before ${cutOffText(plan.before)} --yes".`,
  );
}
