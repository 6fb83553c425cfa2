import { expect, test } from "vitest";
import { collect } from "../../shared/util/iterables.ts";
import { numbers } from "../support/numbers.ts";
import { AWKWARD_KEYS } from "./key-values.ts";

export const documentOf = (key, { text = "hello", ...fields } = {}) => ({
  key,
  version: "1",
  post: { id: key, source: "twitter", text, truncated: false, kind: "post", hashtags: [], mentions: [], urls: [] },
  revisions: [{ idempotencyKey: "upsert1", facts: { shard: "0", at: "2020-03-04T09:00:00" } }],
  ...fields,
});

export function postStoreContract(home) {
  const create = (...documents) => home.ports.posts.write(documents.map((document) => ({ document })));
  const read = async (key) => (await home.ports.posts.read([key])).get(key);

  test("documents are read back under any key, and missing ones left out", async () => {
    const documents = AWKWARD_KEYS.map((key) => documentOf(key));
    expect(await create(...documents)).toEqual([]);
    const found = await home.ports.posts.read([...AWKWARD_KEYS, "missing"]);
    expect(found.size).toBe(documents.length);
    expect(AWKWARD_KEYS.map((key) => found.get(key).document)).toEqual(documents);
  });

  test("nothing asked is nothing done", async () => {
    expect(await create()).toEqual([]);
    expect((await home.ports.posts.read([])).size).toBe(0);
    expect(await home.ports.posts.keysOfAccounts([])).toEqual([]);
  });

  test("a write that loses names its key, and its neighbours are written", async () => {
    await create(documentOf("taken"));
    expect(await create(documentOf("taken", { version: "2" }), documentOf("free"))).toEqual(["taken"]);
    expect((await read("taken")).document.version).toBe("1");
    expect(await read("free")).toBeDefined();
  });

  test("of many who replace one document, one wins", async () => {
    await create(documentOf("race"));
    const { etag } = await read("race");
    const lost = await Promise.all(
      numbers(8).map((n) => home.ports.posts.write([{ document: documentOf("race", { version: `v${n}` }), etag }])),
    );
    expect(lost.flat()).toHaveLength(7);
    expect((await read("race")).document.version).toBe(`v${lost.findIndex((keys) => keys.length === 0)}`);
  });

  test("a replaced document keeps nothing of the old one", async () => {
    await create(documentOf("erased", { account: "did:plc:erased" }));
    const document = { key: "erased", version: "9", revisions: [{ idempotencyKey: "upsert2" }] };
    await home.ports.posts.write([{ document, etag: (await read("erased")).etag }]);
    expect((await read("erased")).document).toEqual(document);
    expect(await home.ports.posts.keysOfAccounts(["did:plc:erased"])).toEqual([]);
  });

  test("a document is removed only as it was read, and its key can be used again", async () => {
    await create(documentOf("kept"), documentOf("removed", { account: "did:plc:removed" }));
    const asRead = await Promise.all(["kept", "removed"].map(async (key) => ({ key, etag: (await read(key)).etag })));
    await home.ports.posts.write([{ document: documentOf("kept", { version: "2" }), etag: asRead[0].etag }]);
    expect(await home.ports.posts.remove(asRead)).toEqual(["kept"]);
    expect([...(await home.ports.posts.read(["kept", "removed"])).keys()]).toEqual(["kept"]);
    expect(await home.ports.posts.keysOfAccounts(["did:plc:removed"])).toEqual([]);
    expect(await home.ports.posts.remove(asRead)).toEqual(["kept", "removed"]);
    expect(await create(documentOf("removed"))).toEqual([]);
    expect(await home.ports.posts.remove(asRead)).toEqual(["kept", "removed"]);
  });

  test("very long text and half an emoji are kept as they are", async () => {
    for (const text of ["long ".repeat(500_000), "cut \ud83d", "nul \0"]) {
      const key = text.slice(0, 3);
      await create(documentOf(key, { text }));
      expect((await read(key)).document.post.text === text).toBe(true);
    }
  });

  test("posts are found by account, and a scan sees each once", async () => {
    const account = (n) => `did:plc:'${n}`;
    await create(...numbers(12).map((n) => documentOf(`own${n}`, { account: account((n % 4) * 60) })));
    const keys = await home.ports.posts.keysOfAccounts(numbers(150).slice(1).map(account));
    expect(keys.sort()).toEqual(["own1", "own10", "own2", "own5", "own6", "own9"]);
    const scanned = (await collect(home.ports.posts.scan())).flat();
    expect(scanned.filter(({ key }) => key.startsWith("own"))).toHaveLength(12);
  });
}
