// Moves the horizon, behind which nothing need be remembered. It goes by proof and never by age.
import { type Horizon, isBehind, keyInEra } from "../../model/eras.ts";
import type { Ports } from "../../ports/index.ts";
import { updateValue } from "../../ports/key-values.ts";
import { ERAS, type Eras, FIRST_ERA, listTickets, readEras, TICKETS } from "../../storage/bookkeeping/eras.ts";
import { DAY } from "../../util/durations.ts";
import { collect } from "../../util/iterables.ts";

/** A horizon goes with every signal to a Counter, so it passes no more unfinished messages than this. */
const MOST_EXCEPTIONS = 20;
const LOOKS = { count: 5, milliseconds: 50 };

async function isStoreQueueEmpty({ bus }: Ports): Promise<boolean> {
  return (await bus.depths()).every(({ queue, waiting, dead }) => queue !== "store" || waiting + dead === 0);
}

/** A worker that had lost its lock may open a ticket for a message that is finished, and die. Nobody closes that one. */
async function closeAbandonedTickets(ports: Ports): Promise<void> {
  const { clock, keyValues } = ports;
  const old = (await collect(listTickets(keyValues))).filter(({ value }) => value.at < clock.now() - DAY);
  if (old.length === 0 || !(await isStoreQueueEmpty(ports))) return;
  for (const { key, etag } of old) await keyValues.delete(TICKETS, key, etag);
}

async function startEra(ports: Ports): Promise<void> {
  // Earlier versions opened no tickets, so a message that one of them left half stored must finish in era 0.
  if ((await readEras(ports.keyValues)).current === 0 && !(await isStoreQueueEmpty(ports))) return;
  await updateValue<Eras>(ports.keyValues, ...ERAS, (eras = FIRST_ERA) => ({ ...eras, current: eras.current + 1 }));
}

/** Moves `stored` past the eras that have ended, leaving out the messages that still have a ticket. */
async function passFinishedWork({ keyValues }: Ports): Promise<void> {
  const row = await keyValues.get<Eras>(...ERAS);
  if (!row || row.value.seenEmpty) return;
  const { current, stored } = row.value;
  const open = (await collect(listTickets(keyValues)))
    .map(({ key, value: { era } }) => ({ era, idempotencyKey: keyInEra(key, era) }))
    .filter(({ idempotencyKey }) => !isBehind(stored, idempotencyKey))
    .sort((a, b) => a.era - b.era);
  const era = Math.min(current, open[MOST_EXCEPTIONS]?.era ?? current) - 1;
  if (era <= (stored?.era ?? -1)) return;
  const except = open.filter((ticket) => ticket.era <= era).map(({ idempotencyKey }) => idempotencyKey);
  const horizon: Horizon = except.length > 0 ? { era, except } : { era };
  // This fails if a ticket has come too late for the listing: see `openTicket`.
  await keyValues.swap(...ERAS, { ...row.value, stored: horizon, seenEmpty: [] } satisfies Eras, row.etag);
}

/** Moves `settled` up to `stored` once each queue of signals has been empty. They need never be empty together. */
async function passRunSignals({ clock, entities, keyValues }: Ports): Promise<void> {
  const { stored, seenEmpty } = await readEras(keyValues);
  if (!seenEmpty) return;
  const empty = new Set(seenEmpty);
  let haveRun = false;
  for (let looks = 0; looks < LOOKS.count && !haveRun; looks++) {
    if (looks > 0) await clock.sleep(LOOKS.milliseconds);
    const backlogs = await entities.counterBacklogs();
    for (const [queue, signals] of backlogs.entries()) if (signals === 0) empty.add(queue);
    haveRun = backlogs.every((_, queue) => empty.has(queue));
  }
  const progress = haveRun ? { settled: stored, seenEmpty: undefined } : { seenEmpty: [...empty] };
  await updateValue<Eras>(keyValues, ...ERAS, (eras) =>
    eras && eras.stored?.era === stored?.era ? { ...eras, ...progress } : undefined,
  );
}

/** Ends the current era, and moves the horizon as far as can be proved. */
export async function settle(ports: Ports): Promise<void> {
  await closeAbandonedTickets(ports);
  await startEra(ports);
  await passFinishedWork(ports);
  await passRunSignals(ports);
}
