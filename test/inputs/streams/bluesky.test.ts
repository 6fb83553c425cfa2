import { setTimeout } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import WebSocket from "ws";
import { bluesky } from "../../../shared/inputs/streams/bluesky.ts";
import { tracker } from "../../../shared/inputs/streams/track.ts";
import { NO_FIGURES, toColumns } from "../../../shared/reports/overview/columns.ts";
import { readOutages } from "../../../shared/reports/overview/series.ts";
import { digest } from "../../../shared/util/digest.ts";
import { DAY, HOUR, MINUTE } from "../../../shared/util/durations.ts";
import { UnavailableError } from "../../../shared/util/errors.ts";
import { collection } from "../../support/quick-cli.ts";
import { ADA, accountEvent, asV2, commit } from "../../support/records.ts";
import { bench, loopback, sendAll, until } from "./support.ts";

const V2 = "/xrpc/network.bsky.jetstream.subscribeEvents";
const START = Date.parse("2025-01-15T12:00:00Z");

const post = (number, second = number) =>
  commit(`r${number}`, `post ${number}`, { at: new Date(START + second * 1000).toISOString() });
const posts = (count) => Array.from({ length: count }, (_, number) => post(number));
const textsOf = (events) => events.map((event) => event.commit.record.text).sort();
const cursorOf = ({ url }) => Number(url.searchParams.get("cursor"));

describe.each([
  ["v1", "/subscribe", "wantedCollections", (events, cursor) => events.filter((event) => event.time_us >= cursor)],
  [
    "v2",
    V2,
    "collections",
    (events, cursor) =>
      events.map((event, index) => asV2(event, index + 1)).filter(({ payload }) => payload.seq >= cursor),
  ],
])("Jetstream %s", (_, path, parameter, since) => {
  test("loses nothing to torn connections, a stall and a restart", async () => {
    const events = posts(30);
    const server = await loopback({
      socket(socket, request, number) {
        sendAll(socket, since(events, cursorOf(request)).slice(0, 8));
        if (number !== 1) socket.ping(() => socket.terminate());
      },
    });
    const { start, texts, missed, said } = bench();
    const options = { url: server.url + path, silence: 300 };
    const first = start(bluesky, options);
    await until(async () => expect(await texts()).toEqual(textsOf(events)));
    await first.stop();
    expect(said).toContainEqual(expect.stringContaining("nothing came for 0.3 s"));

    events.push(post(30), post(31));
    start(bluesky, options);
    await until(async () => expect(await texts()).toEqual(textsOf(events)));
    expect((await missed()).gaps).toEqual([]);
    expect(server.requests[0].url.search).toBe(`?${parameter}=app.bsky.feed.post`);
  });
});

test("an event that is a little out of order survives a cut", async () => {
  const events = [post(0, 5), post(1, 4.5)];
  const server = await loopback({
    socket(socket, request, number) {
      sendAll(socket, number === 0 ? [events[0]] : events.filter((event) => event.time_us >= cursorOf(request)));
      if (number === 0) socket.close();
    },
  });
  const { start, texts } = bench();
  start(bluesky, { url: server.url });
  await until(async () => expect(await texts()).toEqual(textsOf(events)));
});

test.each([
  ["silently", "/subscribe", (event) => event],
  ["with 400", V2, asV2],
])("a cursor that the server drops %s leaves a gap", async (_, path, wire) => {
  const server = await loopback({
    upgrade: (request) => (cursorOf(request) === 1 ? [400] : undefined),
    socket(socket, _, number) {
      sendAll(socket, [wire(post(number, number * 172_800))]);
      if (number === 0) socket.close();
    },
  });
  const { start, texts, missed } = bench();
  start(bluesky, { url: server.url + path });
  await until(async () => expect(await texts()).toHaveLength(2));
  expect((await missed()).gaps).toEqual([
    {
      source: "bluesky",
      from: "2025-01-15T12:00:00.000Z",
      to: "2025-01-17T12:00:00.000Z",
      cause: "Jetstream no longer had these events",
    },
  ]);
  expect(cursorOf(server.requests.at(-1))).toBe((START - 2000) * 1000);
});

test("it backs off, waits as long as it is told, and gives up on a wrong address", async () => {
  const answers = [[503], [503], [429, "Retry-After: 42\r\n"], [404]];
  const server = await loopback({ upgrade: () => answers.shift() });
  const { start, waits } = bench();
  await expect(start(bluesky, { url: server.url }).done).rejects.toThrow(/HTTP 404.*--url/);
  expect(waits).toEqual([1000, 2000, 42_000]);
});

test("--track keeps matching posts, their edits, and every delete and account event", async () => {
  const kept = [
    commit("a", "My XBOX broke"),
    commit("b", "no word of it", { tags: ["xbox"] }),
    commit("c"),
    commit("a", "all mended", { operation: "update" }),
    commit("e", "now about an xbox", { operation: "update" }),
    accountEvent(ADA, "deleted"),
  ];
  const dropped = [commit("d", "xboxes"), commit("d", "still no word of it", { operation: "update" })];
  const server = await loopback({ socket: (socket) => sendAll(socket, [...dropped, ...kept]) });
  const { start, archive } = bench();
  start(bluesky, { url: server.url, track: ["xbox"] });
  await until(async () => expect((await archive()).sort()).toEqual(kept.map((event) => JSON.stringify(event)).sort()));
});

test.each([
  ["world cup", "the CUP of the world", true],
  ["world cup", "world peace", false],
  ["café", "#Cafe\u0301!", true],
  ["caf", "café", false],
  ["#go", "go home", false],
  ["c++", "C++20", true],
  ["a.c", "abc", false],
  ["桜", "上野で桜を見た", true],
  ["xbox", "新しいxboxを", true],
])("--track %s on %j is %s", (phrase, text, matches) => {
  expect(tracker([phrase])(text)).toBe(matches);
});

const serving = (events) =>
  loopback({
    socket: (socket, request) =>
      sendAll(
        socket,
        events.filter((event) => event.time_us >= cursorOf(request)),
      ),
  });

test("the cursor stays behind a chunk that could not be archived", async () => {
  const { url } = await serving(posts(20));
  const { start, texts, ports } = bench();
  vi.spyOn(ports.blobs, "create").mockRejectedValueOnce(new Error("broken"));
  await expect(start(bluesky, { url }).done).rejects.toThrow("broken");
  start(bluesky, { url });
  await until(async () => expect(await texts()).toEqual(textsOf(posts(20))));
});

test.each([
  ["gathers for longer once it has a cursor to resume from", 1, true],
  ["that cannot resume never does", undefined, false],
])("a quiet source %s", async (_, position, gathers) => {
  const { start, archive, waits } = bench();
  async function read(session) {
    await session.take(["1"], position);
    await until(async () => expect(await archive()).toEqual(["1"]));
    await session.take(["2"], position);
    await until(async () => expect(await archive()).toHaveLength(2));
  }
  await start(() => ({ name: "quiet", identity: "quiet", read }), { quietInterval: 1007 }).done;
  expect(waits.includes(1000)).toBe(gathers);
});

test("an outage of the archive is waited out", async () => {
  const { url } = await serving(posts(20));
  const { start, texts, ports, said } = bench();
  vi.spyOn(ports.blobs, "create").mockRejectedValueOnce(new UnavailableError("The disk is full."));
  start(bluesky, { url });
  await until(async () => expect(await texts()).toEqual(textsOf(posts(20))));
  expect(said).toContain("bluesky: holding back. The disk is full.");
});

test("a pipeline that is behind holds the stream back, which is not taken for silence", async () => {
  const events = posts(9000);
  const { url, requests } = await serving(events);
  const { start, archive, depths, said } = bench();
  // Silence is counted in the ticks of an interval, so it passes only when the test says, however slow the machine is.
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const pause = vi.spyOn(WebSocket.prototype, "pause");
  onTestFinished(() => {
    vi.useRealTimers();
    pause.mockRestore();
  });
  depths.mockResolvedValue([{ queue: "language", waiting: 1000, dead: 0 }]);
  start(bluesky, { url, silence: MINUTE });
  await until(() => {
    expect([pause.mock.contexts.at(-1)?.isPaused, depths.mock.calls.length > 2]).toEqual([true, true]);
    vi.advanceTimersByTime(10 * MINUTE);
  });
  expect(await archive()).toEqual([]);
  depths.mockResolvedValue([]);
  await until(async () => expect(new Set(await archive()).size).toBe(events.length));
  expect([requests.length, said.filter((message) => message.includes("nothing came"))]).toEqual([1, []]);
});

describe("a wrongly dated event", () => {
  const YEAR = 365 * 86_400;

  test.each([
    ["a century ahead", [100 * YEAR]],
    ["three in a row, a century ahead", [100 * YEAR, 100 * YEAR + 1, 100 * YEAR + 2]],
    ["ahead of its neighbours, but not of the clock", [3600]],
    ["a year behind", [-YEAR]],
  ])("costs no post and makes no gap: %s", async (_, seconds) => {
    const sound = posts(20);
    const wrong = seconds.map((second, index) => post(100 + index, second));
    const server = await loopback({
      socket(socket, request, number) {
        if (number > 0)
          return sendAll(
            socket,
            sound.filter((event) => event.time_us >= cursorOf(request)),
          );
        sendAll(socket, [...sound.slice(0, 10), ...wrong]);
        socket.close();
      },
    });
    const { start, texts, missed } = bench();
    start(bluesky, { url: server.url });
    await until(async () => expect(await texts()).toEqual(textsOf([...sound, ...wrong])));
    expect(cursorOf(server.requests[1])).toBe((START + 7000) * 1000);
    expect((await missed()).gaps).toEqual([]);
  });

  test("that an earlier version saved as the cursor is reported, and not resumed from", async () => {
    const server = await loopback({ socket: () => undefined });
    const { start, ports, said } = bench();
    const position = { time: Date.now() + YEAR * 1000, host: server.host };
    await ports.keyValues.put("cursors", digest('["bluesky","",[]]'), { version: 1, position });
    start(bluesky, { url: server.url });
    await until(() => expect(cursorOf(server.requests[0])).toBeLessThan(Date.now() * 1000));
    expect(said).toContainEqual(expect.stringContaining("dated in the future"));
  });

  test("that was saved as the cursor gives way to the newest stored post, and what has expired is a gap", async () => {
    const server = await loopback({ socket: () => undefined });
    const data = collection();
    const ahead = Date.now() + YEAR * 1000;
    await data.ingest([post(1), post(2, 600), post(3, (ahead - START) / 1000)], "--lang", "all");
    const { start, ports, missed } = bench(data.folder);
    const position = { time: ahead, host: server.host };
    await ports.keyValues.put("cursors", digest('["bluesky","",[]]'), { version: 1, position });
    start(bluesky, { url: server.url });
    await until(async () => expect((await missed()).gaps).toMatchObject([{ from: "2025-01-15T12:10:00.000Z" }]));
    expect(cursorOf(server.requests[0])).toBe((START + 9 * MINUTE) * 1000);
  });
});

test("a loss of half a minute is a gap, and is not drawn as zeros", async () => {
  const server = await loopback({
    socket(socket, _, number) {
      sendAll(socket, number === 0 ? [post(0, 8), post(1, 9)] : [post(2, 40)]);
      if (number === 0) socket.close();
    },
  });
  const { start, texts, missed, ports } = bench();
  start(bluesky, { url: server.url });
  await until(async () => expect(await texts()).toHaveLength(3));
  expect((await missed()).gaps).toMatchObject([{ from: "2025-01-15T12:00:09.000Z", to: "2025-01-15T12:00:40.000Z" }]);

  const buckets = new Map([START, START + 40_000].map((start) => [start, { ...NO_FIGURES, posts: 1 }]));
  const outages = await readOutages(ports.keyValues);
  const columns = toColumns(buckets, { interval: "10s", range: {}, outages, now: Date.now() });
  expect(columns.map((column) => column.gap ?? column.figures.posts)).toEqual([1, "recorded", 1]);
});

describe("a quiet subscription", () => {
  const QUIET = `/subscribe?wantedDids=${ADA}`;
  const postAt = (time) => commit(`r${time}`, "at last", { at: new Date(time).toISOString() });

  test.each([
    ["sends pings", false, (socket) => socket.ping()],
    ["answers pings", true, () => undefined],
  ])("is kept while the server %s", async (_, autoPong, poke) => {
    const server = await loopback({
      autoPong,
      async socket(socket) {
        for (let step = 0; step < 20; step++) await setTimeout(50).then(() => poke(socket));
        sendAll(socket, [postAt(Date.now())]);
      },
    });
    const { start, archive } = bench();
    start(bluesky, { url: server.url + QUIET, silence: 600 });
    await until(async () => expect(await archive()).toHaveLength(1));
    expect(server.requests).toHaveLength(1);
  });

  test("gets the post that came while it was stopped, before any event, and has no gap", async () => {
    const events = [];
    const server = await loopback({
      socket: (socket, request) =>
        cursorOf(request) &&
        sendAll(
          socket,
          events.filter((event) => event.time_us >= cursorOf(request)),
        ),
    });
    const { start, texts, missed, said, skip, ports } = bench();
    const first = start(bluesky, { url: server.url + QUIET });
    await until(() => expect(said).toContain("bluesky: connected."));
    await first.stop();
    skip(HOUR);
    events.push(postAt(ports.clock.now() - 1000));
    start(bluesky, { url: server.url + QUIET });
    await until(async () => expect(await texts()).toEqual(["at last"]));
    expect((await missed()).gaps).toEqual([]);
  });

  test("has no gap after days of pings, and one after days away", async () => {
    const clients = [];
    const server = await loopback({ socket: (socket) => clients.push(socket) });
    const { start, missed, said, skip, ports } = bench();
    const options = { url: server.url + QUIET, silence: 4 * DAY };
    const connected = (count) =>
      until(() => expect(said.filter((line) => line.endsWith("connected."))).toHaveLength(count));
    const first = start(bluesky, options);
    await connected(1);
    skip(3 * DAY);
    clients[0].ping();
    clients[0].close();
    await connected(2);
    await first.stop();
    expect(ports.clock.now() - cursorOf(server.requests[1]) / 1000).toBeLessThan(2 * MINUTE);
    expect((await missed()).gaps).toEqual([]);

    skip(2 * DAY);
    start(bluesky, options);
    await until(async () => expect((await missed()).gaps).toHaveLength(1));
    const [{ from, to }] = (await missed()).gaps;
    expect((Date.parse(to) - Date.parse(from)) / HOUR).toBeCloseTo(48 - 36, 1);
  });
});

test("a resynced account's history is passed over, also after a restart in the middle of it", async () => {
  const at = new Date(START).toISOString();
  const old = (name, fields) => commit(name, name, { at, createdAt: "2023-05-01T10:00:00Z", ...fields });
  const events = [
    { did: ADA, time_us: START * 1000, kind: "sync" },
    old("history1"),
    commit("missed", "missed", { at, createdAt: new Date(START - MINUTE).toISOString() }),
    old("history2"),
    old("backdated", { did: "did:plc:anotheraccount" }),
    old("edited", { operation: "update" }),
  ].map((event, index) => asV2(event, index + 1));
  const { url } = await loopback({
    socket: (socket, _, number) => sendAll(socket, number === 0 ? events.slice(0, 3) : events.slice(2)),
  });
  const { start, texts } = bench();
  for (const kept of [["missed"], ["backdated", "edited", "missed"]]) {
    const run = start(bluesky, { url: url + V2 });
    await until(async () => expect(await texts()).toEqual(kept));
    await run.stop();
  }
});
