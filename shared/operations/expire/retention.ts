// Moves the cut-off as `retainDays` asks.

import type { Ports } from "../../ports/index.ts";
import { GRACE_HOURS, type PendingErasure, pendingErasure, retentionCutOff } from "../../reports/retention.ts";
import {
  changeCutOff,
  moveCutOff,
  RETENTION_WAIT,
  type RetentionWait,
  readCutOff,
} from "../../storage/bookkeeping/cut-off.ts";
import { loadSettings } from "../../storage/settings.ts";
import { HOUR } from "../../util/durations.ts";

async function putInForce({ clock, keyValues }: Ports, retainDays: number | undefined): Promise<void> {
  const cutOff = await readCutOff(keyValues);
  if (retainDays === undefined) {
    if (cutOff?.retainDays !== undefined) await changeCutOff(keyValues, () => ({ retainDays }));
    return;
  }
  const before = retentionCutOff(retainDays, clock.now());
  if (cutOff?.retainDays !== retainDays || cutOff.before < before)
    await moveCutOff(keyValues, { before, movedAt: clock.now(), retainDays });
}

/**
 * A new or shorter setting may be a slip, so unless it is confirmed it waits before it erases what is already stored.
 * Gives that erasure, while it waits and when its wait has just ended.
 */
export async function applyRetention(
  ports: Ports,
  retainDays: number | undefined,
  isConfirmed = false,
): Promise<Required<PendingErasure> | undefined> {
  const { clock, keyValues } = ports;
  const found = retainDays === undefined || isConfirmed ? undefined : await pendingErasure(ports, retainDays);
  const pending = found && { ...found, until: found.until ?? clock.now() + GRACE_HOURS * HOUR };
  if (pending && pending.until > clock.now()) {
    const wait: RetentionWait = { version: 1, retainDays: pending.retainDays, until: pending.until };
    if (found?.until === undefined) await keyValues.put(...RETENTION_WAIT, wait);
    // Any longer time that was in force until now goes on.
    await putInForce(ports, (await readCutOff(keyValues))?.retainDays);
  } else {
    await putInForce(ports, retainDays);
    if (await keyValues.get(...RETENTION_WAIT)) await keyValues.delete(...RETENTION_WAIT);
  }
  return pending;
}

/** Faulty settings move nothing, since the fault may lie in a change to `retainDays`. The stages report them. */
export async function followRetention(ports: Ports): Promise<Required<PendingErasure> | undefined> {
  const settings = await loadSettings(ports.blobs).catch(() => undefined);
  return settings && applyRetention(ports, settings.retainDays);
}
