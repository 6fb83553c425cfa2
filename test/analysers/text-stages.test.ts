import { describe, expect, test } from "vitest";
import { geocode } from "../../shared/pipeline/stages/geocode.ts";
import { analyseText } from "../../shared/pipeline/stages/profanity.ts";
import { loadSettings, parseSettings } from "../../shared/storage/settings.ts";
import { InputError, UnavailableError } from "../../shared/util/errors.ts";

function portsWith(settings) {
  const sent = [];
  const bus = { send: async (queue, messages) => sent.push(...messages.map((message) => ({ queue, message }))) };
  return {
    sent,
    bus,
    keyValues: { get: async () => undefined },
    blobs: { get: async () => settings && Buffer.from(settings) },
  };
}

const item = (key, text, lang = "en") => Object.freeze({ key, version: "1", post: Object.freeze({ text, lang }) });
const batchOf = (items, rest) =>
  Object.freeze({ id: "b", run: "r", blob: "raw/x", shard: "0", items: Object.freeze(items), ...rest });

describe("settings", () => {
  test("may start with a byte order mark", () => {
    expect(parseSettings(Buffer.from('\ufeff{"version":1,"swearWords":{"add":[" frak "]}}')).swearWords).toEqual({
      add: ["frak"],
    });
  });

  test.each([
    ["{", /not JSON/],
    ["[]", /expected object/],
    ['{"swearwords":{}}', /swearwords/],
    ['{"swearWords":{"add":"frak"}}', /swearWords\.add/],
    ['{"noiseWords":{"allow":["ok",""]}}', /noiseWords\.allow\[1\]/],
    ['{"version":2}', /version/],
    ['{"services":{"urls":"azure"}}', /urls/],
    ['{"services":{"places":"google"}}', /built-in.*azure/],
  ])("%s is refused with its fault", (text, fault) => {
    expect(() => parseSettings(Buffer.from(text))).toThrow(InputError);
    expect(() => parseSettings(Buffer.from(text))).toThrow(fault);
  });

  test("are one object until the file changes", async () => {
    const load = (word) => loadSettings(portsWith(`{"swearWords":{"add":["${word}"]}}`).blobs);
    expect(await load("frak")).toBe(await load("frak"));
    expect((await load("zark")).swearWords.add).toEqual(["zark"]);
  });
});

describe("the profanity stage", () => {
  test("words each post by the settings, passes stubs, and sets aside a post that throws", async () => {
    const ports = portsWith('{"swearWords":{"add":["frak"]}}');
    const stub = { key: "stub", version: "1" };
    const earlier = { key: "earlier", cause: "?" };
    await analyseText(
      batchOf([item("a", "frak Paris"), stub, item("bad", null), item("b", "frak", "sv")], { setAside: [earlier] }),
      ports,
    );
    const [{ queue, message }] = ports.sent;
    expect(queue).toBe("store");
    expect(message.items.map(({ key, post }) => [key, post?.swear_count, post?.entities])).toEqual([
      ["a", 1, undefined],
      ["stub", undefined, undefined],
      ["b", undefined, undefined],
    ]);
    expect(message.setAside.map(({ key }) => key)).toEqual(["earlier", "bad"]);
  });

  test("finds names when the batch asks", async () => {
    const ports = portsWith();
    await analyseText(batchOf([item("a", "Off to Paris")], { entities: true }), ports);
    expect(ports.sent[0].message.items[0].post.entities).toEqual([{ name: "Paris", type: "place" }]);
  });

  test("waits for broken settings to be mended", async () => {
    const ports = portsWith("{");
    await expect(analyseText(batchOf([item("a", "hello")]), ports)).rejects.toThrow(UnavailableError);
    expect(ports.sent).toEqual([]);
  });
});

test("the geocode stage answers each hint in its place", async () => {
  const ports = portsWith();
  await geocode({ id: "b", hints: [null, { profile: "Kenya" }, { profile: "nowhere much" }, { profile: 7 }] }, ports);
  const places = [
    null,
    { country: "KE", place_basis: "profile", analysed_by: "places@2" },
    null,
    { failed: expect.any(String) },
  ];
  expect(ports.sent).toEqual([{ queue: "merge", message: { half: "geocode", id: "b", places } }]);
});
