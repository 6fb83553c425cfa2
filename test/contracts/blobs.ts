import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../support/cli.ts";
import { numbers } from "../support/numbers.ts";

export function blobsContract(home) {
  const put = (name, text) => home.ports.blobs.put(name, Buffer.from(text));
  const get = async (name) => (await home.ports.blobs.get(name))?.toString();

  test("a blob is read back, replaced and deleted", async () => {
    const name = "raw/year=2020/month=03/day=04/ab.ndjson.gz";
    expect(await get(name)).toBeUndefined();
    await home.ports.blobs.put(name, new TextEncoder().encode("a first").subarray(2));
    expect(await get(name)).toBe("first");
    await put(name, "");
    expect(await get(name)).toBe("");
    await home.ports.blobs.delete(name);
    await home.ports.blobs.delete(name);
    expect(await get(name)).toBeUndefined();
  });

  test("of many who create one name, one wins", async () => {
    const won = await Promise.all(numbers(8).map((n) => home.ports.blobs.create("race/one", Buffer.from(`${n}`))));
    expect(won.filter(Boolean)).toHaveLength(1);
    expect(await get("race/one")).toBe(`${won.indexOf(true)}`);
  });

  test("a file replaces a blob", async () => {
    const [path, bytes] = [join(scratch(), "part"), randomBytes(1_000_000)];
    writeFileSync(path, bytes);
    await put("files/part.parquet", "old");
    await home.ports.blobs.putFile("files/part.parquet", path);
    expect((await home.ports.blobs.get("files/part.parquet")).equals(bytes)).toBe(true);
  });

  test("a listing holds all below a folder in name order, and an ETag changes with the blob", async () => {
    for (const name of ["list/b", "list/a/z", "list/a-1", "listed/c"]) await put(name, name);
    const before = await home.ports.blobs.list("list/");
    expect(before.map(({ name, size }) => [name, size])).toEqual([
      ["list/a-1", 8],
      ["list/a/z", 8],
      ["list/b", 6],
    ]);
    await put("list/b", "LIST/B");
    const after = await home.ports.blobs.list("list/");
    expect(after.map(({ etag }, index) => etag === before[index].etag)).toEqual([true, true, false]);
    expect(await home.ports.blobs.list("nothing/")).toEqual([]);
  });

  test("local paths keep the blobs' names and follow their content", async () => {
    const { blobs } = home.ports;
    const paths = async () => blobs.localPaths("paths/", await blobs.list("paths/"));
    expect(await paths()).toEqual([]);
    await put("paths/date=2020-03-04/a.parquet", "one");
    await put("paths/date=2020-03-05/a.parquet", "two");
    expect((await paths())[0]).toMatch(/date=2020-03-04.a\.parquet$/);
    await put("paths/date=2020-03-04/a.parquet", "new");
    expect((await paths()).map((path) => readFileSync(path, "utf8"))).toEqual(["new", "two"]);
  });

  test("there are no local paths for a listing whose blob has gone", async () => {
    await put("gone/a", "a");
    const entries = await home.ports.blobs.list("gone/");
    await home.ports.blobs.delete("gone/a");
    expect(await home.ports.blobs.localPaths("gone/", entries)).toBeUndefined();
  });

  test("ranges of a blob come in their own places, and add up, until the blob has gone", async () => {
    const { blobs } = home.ports;
    await put("ranges/a", "0123456789");
    const [entry] = await blobs.list("ranges/");
    const to = join(scratch(), "copy");
    await blobs.localBytes(entry, [{ start: 8, end: 10 }], to);
    const path = await blobs.localBytes(entry, [{ start: 2, end: 4 }], to);
    expect(readFileSync(path, "latin1")).toMatch(/^..23....89$/);
    await blobs.delete("ranges/a");
    expect(await blobs.localBytes(entry, [{ start: 0, end: 1 }], to)).toBeUndefined();
  });

  test("a lease has one holder until it is released", async () => {
    const { blobs } = home.ports;
    const [held, other] = [await blobs.lease("compact"), await blobs.lease("other")];
    expect(await blobs.lease("compact")).toBeUndefined();
    await held.release();
    await other.release();
    await (await blobs.lease("compact")).release();
  });
}
