// Moves the cut-off as `retainDays` asks.

import type { Ports } from "../../ports/index.ts";
import { retentionCutOff, wouldEraseNearlyAll } from "../../reports/retention.ts";
import { changeCutOff, moveCutOff, readCutOff } from "../../storage/bookkeeping/cut-off.ts";
import { loadSettings } from "../../storage/settings.ts";

/** A setting that would erase nearly all of a collection at once may be meant for another, so it waits to be confirmed. */
export async function applyRetention(ports: Ports, retainDays: number | undefined, isConfirmed = false): Promise<void> {
  const { clock, keyValues } = ports;
  const cutOff = await readCutOff(keyValues);
  if (retainDays === undefined) {
    if (cutOff?.retainDays !== undefined) await changeCutOff(keyValues, () => ({ retainDays }));
    return;
  }
  const before = retentionCutOff(retainDays, clock.now());
  if (cutOff?.retainDays === retainDays && cutOff.before >= before) return;
  if (isConfirmed || !(await wouldEraseNearlyAll(ports, retainDays, cutOff)))
    await moveCutOff(keyValues, { before, movedAt: clock.now(), retainDays });
  // The longer time that was in force until now goes on.
  else if (cutOff?.retainDays !== undefined) await applyRetention(ports, cutOff.retainDays);
}

/** Faulty settings move nothing, since the fault may lie in a change to `retainDays`. The stages report them. */
export async function followRetention(ports: Ports): Promise<void> {
  const settings = await loadSettings(ports.blobs).catch(() => undefined);
  if (settings) await applyRetention(ports, settings.retainDays);
}
