// A new or shorter `retainDays` erases what is already stored, so each command asks first or says that it is coming.
import { applyRetention, followRetention } from "../shared/operations/expire/retention.ts";
import type { Ports } from "../shared/ports/index.ts";
import {
  describePendingErasure,
  GRACE_HOURS,
  type PendingErasure,
  pendingErasure,
} from "../shared/reports/retention.ts";
import { loadSettings } from "../shared/storage/settings.ts";
import { sayOverProgress } from "./output/terminal.ts";

/** The end of the wait that each open collection has announced. */
const announced = new WeakMap<Ports, number>();

export function announceErasure(pending: Required<PendingErasure> | undefined, ports: Ports): void {
  if (!pending) return;
  const { retainDays, what, until } = pending;
  const now = ports.clock.now();
  if (until <= now)
    sayOverProgress(`The setting retainDays (${retainDays}) has waited ${GRACE_HOURS} hours, and now erases ${what}.`);
  else if (announced.get(ports) !== until) sayOverProgress(describePendingErasure(pending, now));
  announced.set(ports, until);
}

/** Gives true if the setting would erase at once, and a person is at hand and says yes. `file` is where it comes from. */
export async function askAboutRetention(retainDays: number | undefined, ports: Ports, file?: string): Promise<boolean> {
  const canAsk = process.stdin.isTTY && process.stderr.isTTY;
  if (!canAsk || retainDays === undefined || !(await pendingErasure(ports, retainDays))) return false;
  await (await import("./expiry.ts")).confirmRetention(retainDays, file, ports);
  return true;
}

/** For a command that runs for long, during which the settings may be edited. */
export async function watchRetention(ports: Ports): Promise<void> {
  announceErasure(await followRetention(ports), ports);
}

/** Comes before any work that could run upkeep, which asks nobody. Faulty settings are reported elsewhere. */
export async function takeUpRetention(ports: Ports, mayAsk: boolean): Promise<void> {
  const settings = await loadSettings(ports.blobs).catch(() => undefined);
  if (!settings) return;
  const isConfirmed = mayAsk && (await askAboutRetention(settings.retainDays, ports));
  announceErasure(await applyRetention(ports, settings.retainDays, isConfirmed), ports);
}
