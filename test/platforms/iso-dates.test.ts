import { expect, test } from "vitest";
import { readDate } from "../../shared/platforms/table/dates.ts";

test("a plain ISO date reads as it does by the general rules, which a trailing space brings in", () => {
  const days = ["1970-01-01", "2020-02-29", "2021-02-29", "2021-03-28", "2021-10-31", "2021-04-31", "2021-05-00"];
  const clocks = ["T01:30:00", " 02:30:59.007", "T23:59:59Z", " 00:00:00.500+00:00", "T24:00:00", "T10:00:60"];
  for (const cell of days.flatMap((day) => clocks.map((clock) => day + clock)))
    for (const zone of [undefined, "Europe/Paris"])
      expect(readDate(cell, "dmy", zone), cell).toBe(readDate(`${cell} `, "dmy", zone));
  expect(readDate("2021-07-01 02:30:59.007", undefined, "Europe/Paris")).toBe(Date.UTC(2021, 6, 1, 0, 30, 59, 7));
});
