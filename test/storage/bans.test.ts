import { rmSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { localKeyValues } from "../../shared/adapters/local/key-values.ts";
import { openLocalPorts } from "../../shared/adapters/local/ports.ts";
import { store } from "../../shared/pipeline/stages/store.ts";
import { HASHES_AN_ENTRY, mergeBans, readEntries } from "../../shared/storage/bookkeeping/ban-log.ts";
import { addBans, authorBan, readBans } from "../../shared/storage/bookkeeping/bans.ts";
import { seeded } from "../simulation/random.ts";
import { numbers } from "../support/numbers.ts";
import { collection } from "../support/quick-cli.ts";
import { accountEvent, commit } from "../support/records.ts";
import { post } from "./lake/support.ts";

test("a ban that comes between two deliveries of a batch is still taken off the board", async () => {
  const data = collection();
  const ports = openLocalPorts(data.folder);
  const item = (number, version, author) => ({ key: `twitter:${number}`, version, post: post(number, { author }) });
  const batch = (id, items) => ({ id, run: id, blob: "", shard: "0", items });
  const repeated = batch("0b", [item(1, "0.1", "cy_example"), item(2, "0.1", "ada_example")]);

  await store(batch("0a", [item(1, "0.2", "cy_example")]), ports);
  await store(repeated, ports);
  await addBans(ports.keyValues, [authorBan("cy_example")]);
  await store(repeated, ports);
  ports.close();

  expect(await data.json("verify")).toMatchObject({ posts: 1, differences: [] });
});

test("bans that compact has merged hold after a rebuild from raw/ alone", async () => {
  const data = collection();
  const [kept, ...gone] = numbers(4).map((number) => `did:plc:example${number}`);
  for (const did of gone) await data.ingest([accountEvent(did, "deleted")]);
  await data.json("compact");
  expect(data.files("raw/_bookkeeping/bans")).toHaveLength(2);
  rmSync(join(data.folder, "tattletale.db"));
  await data.json("rebuild");
  await data.ingest([kept, ...gone].map((did) => commit("a", "The ferry is late again", { did })));
  expect(await data.sql("SELECT author_id FROM posts")).toEqual([{ author_id: kept }]);
  expect(data.files("raw/_bookkeeping/bans")).toHaveLength(2);
});

/** Each store that `another` gives has its own memory of the bans, as another process would. */
function opened() {
  const data = collection();
  const ports = openLocalPorts(data.folder);
  onTestFinished(() => ports.close());
  return { data, ports, another: () => localKeyValues(ports.database) };
}

test("a merge packs old and new entries into few files, and drops only platforms' bans that are due", async () => {
  const { data, ports, another } = opened();
  const { keyValues } = ports;
  const reader = another();
  const many = numbers(HASHES_AN_ENTRY).map((number) => `many${number}`);
  const others = async () => [...(await readBans(reader)).all].filter((hash) => !hash.startsWith("many")).sort();
  await keyValues.put("bans", "0000000000", { hashes: ["undated"], requested: false });
  await keyValues.put("bans", "0000000001", { hashes: ["forgotten"], requested: true });
  await addBans(keyValues, ["early", "twice", "both"], 10);
  await addBans(keyValues, ["both"]);
  await addBans(keyValues, ["twice"], 12);
  await mergeBans(keyValues, { today: 20 });
  expect(await others()).toEqual(["both", "early", "forgotten", "twice", "undated"]);
  expect(data.files("raw/_bookkeeping/bans")).toHaveLength(3);

  await mergeBans(keyValues, { today: 21, firstKept: 12 });
  expect(await others()).toEqual(["both", "forgotten", "twice", "undated"]);
  await addBans(keyValues, many, 25);
  await mergeBans(keyValues, { today: 30, firstKept: 21 });
  expect(await others()).toEqual(["both", "forgotten"]);

  const full = (await readEntries(keyValues)).find(({ hashes }) => hashes.length === HASHES_AN_ENTRY);
  for (const hash of ["a", "b"]) await addBans(keyValues, [hash], 30);
  await mergeBans(keyValues, { today: 30 });
  const log = await readEntries(keyValues);
  expect([log.length, log[0]]).toEqual([4, full]);
  await mergeBans(keyValues, { today: 31 });
  expect(await readEntries(keyValues)).toEqual(log);
  expect((await readBans(reader)).all.size).toBe(HASHES_AN_ENTRY + 4);
});

test.each(numbers(20))("no reader misses a ban beside stalled writers and killed merges, seed %i", async (seed) => {
  const random = seeded(seed + 1);
  const { another } = opened();
  const stall = async () => {
    for (let turns = random.pick([0, 0, 1, 3, 80]); turns > 0; turns--) await setImmediate();
  };
  /** Lists a row at a time, as if each were a page, and dies at its nth write. */
  function slow(writes = Number.POSITIVE_INFINITY) {
    const store = another();
    const late =
      (write) =>
      async (...values) => {
        await stall();
        if (writes-- <= 0) throw new Error("killed");
        return write(...values);
      };
    async function* list(table, { from }) {
      for (;;) {
        await setImmediate();
        const { value: row } = await store.list(table, { from })[Symbol.asyncIterator]().next();
        if (!row) return;
        yield row;
        from = `${row.key}0`;
      }
    }
    return { ...store, list, swap: late(store.swap), delete: late(store.delete) };
  }
  const added = [];
  const readers = [another(), slow()];
  async function check(reader) {
    const due = [...added];
    expect([...(await readBans(reader)).all]).toEqual(expect.arrayContaining(due));
  }
  async function write(writer) {
    const store = slow();
    for (const number of numbers(8)) {
      await addBans(store, [`${writer}.${number}`], writer === 0 ? undefined : 1);
      added.push(`${writer}.${number}`);
      for (const reader of readers) await check(reader);
    }
  }
  let isWriting = true;
  async function merge() {
    while (isWriting) {
      await mergeBans(slow(random.below(12)), { today: 1 }).catch(({ message }) => expect(message).toBe("killed"));
      await check(readers[0]);
    }
  }
  await Promise.all([Promise.all(numbers(3).map(write)).finally(() => (isWriting = false)), merge(), merge()]);
  await mergeBans(another(), { today: 1 });
  expect((await readBans(another())).all.size).toBe(24);
  expect((await readEntries(another())).filter(({ retires }) => !retires)).toHaveLength(2);
});
