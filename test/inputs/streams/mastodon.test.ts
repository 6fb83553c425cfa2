import { expect, test } from "vitest";
import { mastodon } from "../../../shared/inputs/streams/mastodon.ts";
import { frame, status } from "../../support/records.ts";
import { answer, bench, loopback, sendAll, until } from "./support.ts";

const env = { MASTODON_ACCESS_TOKEN: "example-token" };
const toots = (from, to) =>
  Array.from({ length: to - from + 1 }, (_, index) => status(from + index, `toot ${from + index}`));
const textsOf = (statuses) => statuses.map(({ content }) => content).sort();
const updates = (statuses) => statuses.map((each) => frame("update", each));

/** The 40 statuses next after `min_id`, newest first. */
function timeline(statuses) {
  return ({ url }, response) => {
    if (!url.pathname.includes("timelines")) return response.writeHead(404).end();
    const after = url.searchParams.get("min_id");
    const page = after ? statuses.filter(({ id }) => Number(id) > Number(after)).slice(0, 40) : statuses.slice(-40);
    answer(response, page.reverse());
  };
}

test("after a cut it catches up in pages, through a throttle, and notes what it cannot get back", async () => {
  const all = toots(1, 110);
  let pages = 0;
  const server = await loopback({
    http(request, response) {
      if (request.url.pathname.includes("timelines") && ++pages === 2)
        response.writeHead(429, { "retry-after": "90" }).end();
      else timeline(all)(request, response);
    },
    socket(socket, _, number) {
      sendAll(socket, number === 0 ? updates(all.slice(0, 9)) : [...updates(toots(111, 111)), frame("delete", "3")]);
      if (number === 0) socket.close();
    },
  });
  const { start, texts, readings, missed, waits, archive, said } = bench();
  start(mastodon, { url: server.url, env });
  await until(async () => expect(await texts()).toEqual(textsOf(toots(1, 111))));
  await until(async () =>
    expect(await readings()).toContainEqual({
      kind: "notice",
      notice: { type: "delete", key: `mastodon:${server.host}/3` },
    }),
  );
  expect(await readings()).toContainEqual(expect.objectContaining({ key: `mastodon:${server.host}/3` }));
  expect(waits).toEqual([250, 90_000]);
  expect((await missed()).gaps).toEqual([
    expect.objectContaining({ cause: expect.stringContaining("deletes and edits were missed") }),
  ]);
  expect(server.requests.every(({ headers }) => headers.authorization === "Bearer example-token")).toBe(true);
  expect([await archive(), said].join()).not.toContain("example-token");
});

test("where catching up is switched off, the gap says that posts were missed", async () => {
  const server = await loopback({
    socket(socket, _, number) {
      sendAll(socket, updates(toots(number + 1, number + 1)));
      if (number === 0) socket.close();
    },
  });
  const { start, texts, missed } = bench();
  start(mastodon, { url: server.url, env });
  await until(async () => expect(await texts()).toHaveLength(2));
  expect((await missed()).gaps.map(({ cause }) => cause)).toEqual([
    expect.stringContaining("refused to give the missed posts"),
  ]);
});

test("hashtags are followed on the host that the server names, and each is caught up, even if none was seen", async () => {
  const subscriptions = [];
  const streaming = await loopback({
    socket: (socket, _, number) =>
      socket.on("message", (message) => {
        subscriptions.push(JSON.parse(message));
        if (number === 0) socket.close();
      }),
  });
  const missedOne = status(BigInt(Date.now() + 60_000) << 16n, "missed");
  const server = await loopback({
    http: (request, response) =>
      request.url.pathname === "/api/v2/instance"
        ? answer(response, { configuration: { urls: { streaming: `ws://${streaming.host}` } } })
        : timeline(request.url.pathname.endsWith("/tag/owls") ? [status(1, "old"), missedOne] : [])(request, response),
  });
  const { start, texts } = bench();
  start(mastodon, { url: server.url, track: ["#birds", "owls"], env });
  await until(async () => expect(await texts()).toEqual(["missed"]));
  expect(streaming.requests[0].url.search).toBe("?stream=hashtag&tag=birds");
  expect(subscriptions[0]).toEqual({ type: "subscribe", stream: "hashtag", tag: "owls" });
});

test("a quiet timeline is left alone while it answers pings, and replaced when it stops", async () => {
  let pings = 0;
  const server = await loopback({
    autoPong: false,
    socket: (socket) => socket.on("ping", () => ++pings <= 4 && socket.pong()),
  });
  const { start, said } = bench();
  start(mastodon, { url: server.url, env, silence: 400 });
  await until(() => expect(said).toContainEqual(expect.stringContaining("nothing came")));
  expect(pings).toBeGreaterThan(4);
});

test("--once reads what is new since the last pass, with no token", async () => {
  const all = toots(1, 50);
  const { url } = await loopback({ http: timeline(all) });
  const { start, texts } = bench();
  expect(await start(mastodon, { url, once: true }).done).toBe(40);
  all.push(...toots(51, 140));
  expect(await start(mastodon, { url, once: true }).done).toBe(90);
  expect(await texts()).toEqual(textsOf(toots(11, 140)));
});

test("a refused token ends the run and names its variable", async () => {
  const { url } = await loopback({ upgrade: () => [401] });
  await expect(bench().start(mastodon, { url }).done).rejects.toThrow(/HTTP 401.*MASTODON_ACCESS_TOKEN/);
});

const tootAt = (time, text) => status(BigInt(time) << 16n, text, { created_at: new Date(time).toISOString() });

test.each([
  ["a minute", 60_000],
  ["a year", 365 * 86_400_000],
])("a post dated %s ahead hides no later post, from the stream or from --once", async (_, ahead) => {
  const all = [tootAt(Date.now() - 1000, "first"), tootAt(Date.now() + ahead, "future")];
  const addOne = (text) => all.splice(-1, 0, tootAt(Date.now() + 1000, text));
  const { url } = await loopback({
    http: timeline(all),
    socket: (socket, _, number) => number === 0 && sendAll(socket, updates(all)),
  });
  for (const once of [false, true]) {
    const { start, texts } = bench();
    for (const text of [`missed ${once}`, undefined]) {
      const run = start(mastodon, { url, env, once });
      await until(async () => expect(await texts()).toEqual(textsOf(all)));
      await (once ? run.done : run.stop());
      if (text) addOne(text);
    }
  }
});

const both = (access) => ({ local: access, remote: access });

test.each([
  [{ live_feeds: both("disabled") }, { env }, /no posts will come.*public timeline.*--track.*--url/],
  [{ live_feeds: both("disabled") }, { once: true }, /no posts will come.*--track/],
  [
    { hashtag_feeds: { local: "public", remote: "disabled" } },
    { env, track: ["owls"] },
    /no posts from other servers.*--url/,
  ],
  [{ live_feeds: { local: "authenticated" } }, { once: true }, /from its own accounts.*MASTODON_ACCESS_TOKEN/],
  [{ live_feeds: both("disabled"), hashtag_feeds: both("authenticated") }, { env, track: ["owls"] }, /^$/],
])("a server that withholds %j is reported once (%j)", async (timelines_access, options, warning) => {
  const { url } = await loopback({
    http: (request, response) =>
      answer(response, request.url.pathname === "/api/v2/instance" ? { configuration: { timelines_access } } : []),
    socket: (socket, _, number) => (number === 0 ? socket.close() : sendAll(socket, [frame("delete", "3")])),
  });
  const { start, said, archive } = bench();
  const { done } = start(mastodon, { url, ...options });
  await (options.once ? done : until(async () => expect(await archive()).toHaveLength(1)));
  const [first = "", ...repeats] = said.filter((line) => line.includes("will come"));
  expect([first, repeats]).toEqual([expect.stringMatching(warning), []]);
});

/** A server that always has two more posts, with a post for each second since yesterday. */
async function busyServer(isThrottled = () => false) {
  const began = Date.now() - 86_400_000;
  const nth = (number) => tootAt(began + number * 1000, `toot ${number}`);
  let pages = 0;
  const { url } = await loopback({
    http({ url }, response) {
      if (!url.pathname.includes("timelines")) return response.writeHead(404).end();
      if (isThrottled(++pages)) return response.writeHead(429).end();
      const after = url.searchParams.get("min_id");
      const last = after ? (Number(BigInt(after) >> 16n) - began) / 1000 : 0;
      answer(
        response,
        Array.from({ length: 2 }, (_, index) => nth(last + 2 - index)),
      );
    },
    socket(socket, _, number) {
      sendAll(socket, number === 0 ? updates([nth(0)]) : [frame("delete", "3")]);
      if (number === 0) socket.close();
    },
  });
  return { url, nth, pages: () => pages };
}

test.each([
  ["its share of the rate limit", () => false, 250, 500, "more posts were missed"],
  ["a second throttle", (page) => page > 2, 4, 4, "refused to give the missed posts (HTTP 429)"],
])("a catch-up ends at %s, and the rest is a gap", async (_, isThrottled, pages, fetched, cause) => {
  const server = await busyServer(isThrottled);
  const { start, missed, archive } = bench();
  start(mastodon, { url: server.url, env });
  const gap = expect.objectContaining({ from: server.nth(fetched).created_at, cause: expect.stringContaining(cause) });
  await until(async () => expect((await missed()).gaps).toContainEqual(gap));
  await until(async () => expect(await archive()).toContainEqual(expect.stringContaining('"delete"')));
  expect([server.pages(), (await archive()).length]).toEqual([pages, fetched + 2]);
});

test("--once ends on a busy server, and says that more is left", async () => {
  const { url } = await busyServer();
  const { start, said } = bench();
  expect(await start(mastodon, { url, once: true }).done).toBe(500);
  expect(said).toContainEqual(expect.stringContaining("The next pass goes on from here"));
});
