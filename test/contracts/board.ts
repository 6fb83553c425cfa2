import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { TallySum } from "../../shared/model/board/tally.ts";
import { batchingWrites } from "../../shared/ports/board.ts";
import { collect } from "../../shared/util/iterables.ts";
import { numbers } from "../support/numbers.ts";

export function tallyOf(posts) {
  const sum = new TallySum();
  const facts = { shard: "0", lang: "en", sentiment: "negative", country: "NZ", hashtags: ["rain"], swears: ["damn"] };
  for (const _ of numbers(posts)) sum.addPost(facts);
  return sum.exact();
}

export function boardContract(home) {
  const rowOf = (level, period, fields) => ({ level, period, shard: "0", version: 1, tally: tallyOf(1), ...fields });
  const read = (...range) => collect(home.ports.board.read(...range));

  test("an older tally never replaces a newer one, and an equal version does", async () => {
    const write = (version, posts) =>
      home.ports.board.write(rowOf("hour", "2020-03-04T09", { version, tally: tallyOf(posts) }));
    await write(2, 7);
    await write(1, 3);
    expect(await read("hour")).toEqual([rowOf("hour", "2020-03-04T09", { version: 2, tally: tallyOf(7) })]);
    await write(2, 8);
    expect((await read("hour"))[0].tally).toEqual(tallyOf(8));
  });

  test("batched writes have all been made, in order, when the batch resolves", async () => {
    const { keyValues } = home.ports;
    await batchingWrites(home.ports, async (stores) => {
      for (const version of [1, 3, 2]) await stores.board.write(rowOf("day", "2020-03-04", { version }));
      await stores.keyValues.put("batched", "taken", 1);
      expect(await stores.keyValues.swap("batched", "taken", 2, undefined)).toBe(false);
      await stores.keyValues.put("batched", "kept", 3);
      await stores.keyValues.delete("batched", "taken");
    });
    expect(await read("day")).toMatchObject([{ version: 3 }]);
    expect(await collect(keyValues.list("batched"))).toMatchObject([{ key: "kept", value: 3 }]);
    await home.ports.board.remove(rowOf("day", "2020-03-04"));
  });

  test("a row's totals can be read alone", async () => {
    await home.ports.board.write(rowOf("hour", "2020-03-04T09", { version: 2, tally: tallyOf(7) }));
    const rows = await read("hour", undefined, undefined, "totals");
    expect(rows).toMatchObject([{ period: "2020-03-04T09", version: 2, tally: { totals: tallyOf(7).totals } }]);
  });

  test("the highest version wins a race", async () => {
    const versions = [3, 2 ** 40, 1, 8, 5];
    await Promise.all(versions.map((version) => home.ports.board.write(rowOf("month", "2020-03", { version }))));
    expect(await read("month")).toMatchObject([{ version: 2 ** 40 }]);
  });

  test("a range is read by period and then shard, as text", async () => {
    const places = ["2020-03-04T09:00 0", "2020-03-04T09:01 0", "2020-03-04T09:01 a", "2020-03-04T10:00 0"];
    for (const [period, shard] of places.toReversed().map((place) => place.split(" "))) {
      await home.ports.board.write(rowOf("minute", period, { shard }));
    }
    const between = async (from, to) => (await read("minute", from, to)).map((row) => `${row.period} ${row.shard}`);
    expect(await between()).toEqual(places);
    expect(await between("2020-03-04T09:01", "2020-03-04T10:00")).toEqual(places.slice(1, 3));
    expect(await between("2020-03-04T09", "2020-03-04T10")).toEqual(places.slice(0, 3));
    expect(await between("2020-03-04T09:00:30", "2020-03-04T10:00:30")).toEqual(places.slice(1));
  });

  test("undated rows are kept by shard, and can be removed", async () => {
    const rows = ["0", "f"].map((shard) => rowOf("undated", "", { shard }));
    for (const row of rows) await home.ports.board.write(row);
    expect(await read("undated")).toEqual(rows);
    await home.ports.board.remove(rows[0]);
    await home.ports.board.remove(rows[0]);
    expect(await read("undated")).toEqual([rows[1]]);
  });

  test("a very large tally, negative counts and an ancient date are kept", async () => {
    const tally = tallyOf(1);
    tally.totals[0] = -3;
    tally.breakdowns.regions = numbers(5000).map(() => [`US/${randomBytes(20).toString("hex")}`, tally.totals]);
    tally.lists.hashtags = { entries: numbers(100).map((n) => [`${"語".repeat(500)}${n}`, 1]), error: 2 };
    await home.ports.board.write(rowOf("day", "0001-01-01", { tally }));
    expect(await read("day")).toEqual([rowOf("day", "0001-01-01", { tally })]);
  });
}
