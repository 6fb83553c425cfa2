// Says what a cut-off erases, for `expire` and for a new or shorter `retainDays`.
import { SETTINGS_BLOB } from "../shared/model/settings.ts";
import { type ExpiryPlan, planExpiry } from "../shared/operations/expire/plan.ts";
import type { Ports } from "../shared/ports/index.ts";
import { GRACE_HOURS, retentionCutOff } from "../shared/reports/retention.ts";
import { cutOffText } from "../shared/storage/bookkeeping/cut-off.ts";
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

/** Asks whether a new or shorter `retainDays` may erase what is already stored. Anything but a yes ends the command. */
export async function confirmRetention(retainDays: number, file: string | undefined, ports: Ports): Promise<void> {
  const plan = await planExpiry(ports, retentionCutOff(retainDays, ports.clock.now()));
  say(
    `${file ?? `The collection's ${SETTINGS_BLOB}`} sets retainDays to ${retainDays}. That erases ${postsGoing(plan)}, and any older records in the raw archive. It can't be undone.`,
  );
  mentionUndated(plan);
  if (await isConfirmed("Erase them?")) return;
  throw new InputError(
    file
      ? "Nothing was erased, and the settings were not changed."
      : `Nothing was erased. To keep them, change retainDays in ${SETTINGS_BLOB} now: a command that cannot ask waits only ${GRACE_HOURS} hours.`,
  );
}
