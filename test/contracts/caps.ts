import { expect, test } from "vitest";
import { addUsage, readUsage, reserve, setCap } from "../../shared/storage/bookkeeping/caps.ts";
import { numbers } from "../support/numbers.ts";

export function capsContract(home) {
  const inMonth = (month) => ({ keyValues: home.ports.keyValues, clock: { now: () => Date.parse(`${month}-15`) } });

  test("callers who reserve at once get the cap between them, and no more", async () => {
    const stores = inMonth("2026-01");
    await setCap("sentiment", 25, stores);
    const reservations = await Promise.all(numbers(10).map(() => reserve("sentiment", [1, 1, 1, 1], stores)));
    expect(reservations.map(({ granted }) => granted).sort()).toEqual([0, 0, 0, 1, 4, 4, 4, 4, 4, 4]);
    expect(await readUsage("sentiment", stores)).toMatchObject({ used: 25, cap: 25, reached: true });

    await Promise.all(reservations.map(({ granted, settle }) => settle(Math.min(granted, 1))));
    expect(await readUsage("sentiment", stores)).toMatchObject({ used: 7 });
    expect(await readUsage("sentiment", inMonth("2026-02"))).toMatchObject({ used: 0, reached: false });
  });

  test("no count is lost when many add at once to a row that does not exist yet", async () => {
    const stores = inMonth("2026-03");
    await Promise.all(numbers(10).map((number) => addUsage("x", number + 1, stores)));
    expect(await readUsage("x", stores)).toMatchObject({ used: 55 });
  });
}
