import { expect, test } from "vitest";
import { isIdle, readBacklog, waitForRoom } from "../../shared/pipeline/backlog.ts";

/** `home.holdSignals(count)` leaves that many signals with the entities, and `home.runSignals()` runs them all. */
export function entitiesContract(home) {
  test("signals count as waiting until they have run, and not as messages", async () => {
    expect(await home.ports.entities.waiting()).toBe(0);
    await home.holdSignals(3);
    expect(await readBacklog(home.ports)).toMatchObject({ signals: 3, waiting: 3 });
    expect(await isIdle(home.ports)).toBe(false);
    await home.runSignals();
    expect(await readBacklog(home.ports)).toMatchObject({ signals: 0, waiting: 0 });
    expect(await isIdle(home.ports)).toBe(true);
  });

  test("a producer is not held back by a few signals", async () => {
    await home.holdSignals(3);
    const clock = { sleep: () => Promise.reject(new Error("held back")) };
    await expect(waitForRoom({ ...home.ports, clock })).resolves.toBeUndefined();
    await home.runSignals();
  });
}
