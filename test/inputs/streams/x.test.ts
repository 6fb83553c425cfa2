import { expect, test } from "vitest";
import { authorization } from "../../../shared/inputs/streams/http.ts";
import { x } from "../../../shared/inputs/streams/x.ts";
import { readUsage, setCap } from "../../../shared/storage/bookkeeping/caps.ts";
import { DAY } from "../../../shared/util/durations.ts";
import { json, scratch, tattletale } from "../../support/cli.ts";
import { tweetId } from "../../support/tweets.ts";
import { answer, bench, loopback, until } from "./support.ts";

const env = { X_BEARER_TOKEN: "example-token" };
const line = (number) =>
  `${JSON.stringify({ data: { id: tweetId(number), text: `café ${number}` }, matching_rules: [] })}\r\n`;

/** Answers each connection with the next step, and later ones with 401. */
const scripted = (steps) => loopback({ http: (_, response) => (steps.shift() ?? refuse(401))(response) });
const refuse = (status, headers) => (response) => response.writeHead(status, headers).end();
const tear = (response) => response.destroy();

test("lines survive any cutting of the bytes, and each interruption is a gap", async () => {
  const server = await scripted([
    async (response) => {
      for (const byte of Buffer.from(`${line(1)}\r\n${line(2)}{"data":{"id":"12`)) {
        await new Promise((resolve) => response.write(Buffer.of(byte), () => setImmediate(resolve)));
      }
      setTimeout(() => response.destroy(), 100);
    },
    (response) => response.write(line(2) + line(3)),
    (response) => response.write(line(4)),
  ]);
  const { start, texts, readings, missed, said } = bench();
  await expect(start(x, { url: server.url, env, silence: 500 }).done).rejects.toThrow(/HTTP 401.*X_BEARER_TOKEN/);
  expect(await texts()).toEqual(["café 1", "café 2", "café 3", "café 4"]);
  expect((await readings()).every(({ kind }) => kind === "post")).toBe(true);
  expect(said).toContainEqual(expect.stringContaining("nothing came for 0.5 s"));
  const { gaps } = await missed();
  expect(gaps).toHaveLength(2);
  expect(Date.parse(gaps[1].to) - Date.parse(gaps[1].from)).toBeGreaterThanOrEqual(500);
  expect(server.requests[0]).toMatchObject({
    url: { pathname: "/2/tweets/search/stream" },
    headers: { authorization: "Bearer example-token" },
  });
});

test("the time between two runs is a gap, and withheld counts are kept as increases", async () => {
  const limits = (...totals) => totals.map((track) => `{"limit":{"track":${track}}}\r\n`).join("");
  const { url } = await scripted([
    (response) => response.write(limits(5, 4, 12) + line(1)),
    (response) => response.write(limits(3) + line(2)),
  ]);
  const { start, texts, missed } = bench();
  for (const count of [1, 2]) {
    const run = start(x, { url, env });
    await until(async () => expect(await texts()).toHaveLength(count));
    await run.stop();
  }
  const { gaps, withheld } = await missed();
  expect(gaps).toEqual([expect.objectContaining({ source: "x" })]);
  expect(withheld.map(({ count }) => count).sort()).toEqual([3, 5, 7]);
});

test("each kind of failure has the back-off that X asks for", async () => {
  const steps = [
    tear,
    tear,
    tear,
    ...Array(8).fill(refuse(503)),
    refuse(429),
    refuse(429),
    refuse(429, { "retry-after": "9" }),
  ];
  const { url } = await scripted(steps);
  const { start, waits } = bench();
  await expect(start(x, { url, env }).done).rejects.toThrow("HTTP 401");
  expect(waits.map((wait) => wait / 1000)).toEqual([0.25, 0.5, 0.75, 5, 10, 20, 40, 80, 160, 320, 320, 60, 120, 9]);
});

test("it connects at most 50 times in 15 minutes", async () => {
  const { url } = await scripted(Array(50).fill(tear));
  const { start, ports } = bench();
  const began = ports.clock.now();
  await expect(start(x, { url, env }).done).rejects.toThrow("HTTP 401");
  expect(ports.clock.now() - began).toBeGreaterThanOrEqual(15 * 60_000);
});

test("--track replaces its own rules and leaves the others alone", async () => {
  const rules = [
    { id: "1", value: "old", tag: "tattletale" },
    { id: "2", value: "kept", tag: "tattletale" },
    { id: "3", value: "theirs", tag: "another tool" },
    { id: "4", value: "shared" },
  ];
  const server = await loopback({
    http: ({ url, body }, response) =>
      url.pathname.endsWith("/rules") ? answer(response, body ? {} : { data: rules }) : refuse(401)(response),
  });
  await expect(bench().start(x, { url: server.url, env, track: ["kept", "new", "shared"] }).done).rejects.toThrow(
    "HTTP 401",
  );
  expect(server.requests.map(({ body }) => body).filter(Boolean)).toEqual([
    { add: [{ value: "new", tag: "tattletale" }] },
    { delete: { ids: ["1"] } },
  ]);
});

test("a rule that X refuses ends the run before any rule is deleted", async () => {
  const server = await loopback({
    http: ({ body }, response) =>
      answer(
        response,
        body
          ? { errors: [{ value: "(", title: "UnprocessableEntity" }] }
          : { data: [{ id: "1", value: "old", tag: "tattletale" }] },
      ),
  });
  await expect(bench().start(x, { url: server.url, env, track: ["("] }).done).rejects.toThrow(
    "X refused the rule (: UnprocessableEntity.",
  );
  expect(server.requests).toHaveLength(2);
});

test("a token is put only on a request that is encrypted or stays on this machine", () => {
  expect(() => authorization(new URL("http://api.example"), "example-token")).toThrow("not encrypted");
  expect(authorization(new URL("https://api.example"), "a")).toEqual({ authorization: "Bearer a" });
});

const lines = (from, count) => Array.from({ length: count }, (_, index) => line(from + index)).join("");

test("the default cap stops a stream, holds through a restart, and lifts when raised or in a new month", async () => {
  const server = await scripted([
    (response) => response.write(lines(0, 10_000)),
    (response) => response.write(lines(10_000, 2)),
    (response) => response.write(lines(10_002, 1)),
  ]);
  const { start, archive, ports, skip } = bench();
  const options = { url: server.url, env };
  for (const _ of ["first run", "restart"])
    await expect(start(x, options).done).rejects.toThrow(/cap of 10,000 posts for X \(about \$50\.00\).*caps x/);
  expect([server.requests.length, (await archive()).length]).toEqual([1, 10_000]);

  await setCap("x", 10_001, ports);
  await expect(start(x, options).done).rejects.toThrow("cap of 10,001 posts");
  expect(await archive()).toHaveLength(10_002);

  skip(31 * DAY);
  start(x, options);
  await until(async () => expect(await readUsage("x", ports)).toMatchObject({ used: 1, reached: false }));
});

test("the command counts what it paid for before it exits at the cap", async () => {
  const data = ["--data", scratch()];
  const { url } = await scripted([(response) => response.write(lines(0, 3))]);
  expect(await json(["caps", "x", "2", ...data])).toMatchObject([{ service: "x", used: 0, cap: 2 }]);
  const run = await tattletale(["stream", "x", "--url", url, "--lang", "all", "--json", ...data], { env });
  expect(run).toMatchObject({ status: 1, stderr: expect.stringContaining("cap of 2 posts") });
  expect(JSON.parse(run.stdout)).toEqual({ records: 3 });
  expect(await json(["counters", ...data])).toMatchObject({ posts: 3 });
  expect((await tattletale(["status", ...data])).stdout).toContain("cap of 2 posts");
});

test("expansions are asked for only by name, and count against the cap at their prices", async () => {
  const data = { id: tweetId(1), text: "café", author_id: "7" };
  const includes = { users: [{ id: "7" }], places: [{ id: "a1" }], tweets: [data, { id: tweetId(2), text: "quoted" }] };
  const server = await scripted([refuse(401), (response) => response.end(`${JSON.stringify({ data, includes })}\r\n`)]);
  const { start, ports } = bench();
  for (const expand of [undefined, ["authors", "Places"]])
    await expect(start(x, { url: server.url, env, expand }).done).rejects.toThrow("HTTP 401");
  const [plain, expanded] = server.requests.map(({ url }) => url.searchParams);
  expect([plain.get("expansions"), expanded.get("expansions")]).toEqual([null, "author_id,geo.place_id"]);
  expect(plain.get("tweet.fields")).toContain("author_id");
  expect(await readUsage("x", ports)).toMatchObject({ used: 5 });
  expect(() => start(x, { url: server.url, env, expand: ["media"] })).toThrow("authors, places, references");
});

test.each([{ title: "UsageCapExceeded" }, { type: "https://api.x.com/2/problems/usage-capped" }])(
  "X's own monthly cap ends the run, where another 429 is waited out (%j)",
  async (problem) => {
    const refusing = (body) => (response) => response.writeHead(429).end(JSON.stringify(body));
    const { url } = await scripted([refusing({ title: "ConnectionException" }), refusing(problem)]);
    const { start, waits, said } = bench();
    await expect(start(x, { url, env }).done).rejects.toThrow("X's own monthly cap");
    expect([waits, said]).toEqual([[60_000], [expect.stringContaining("HTTP 429, ConnectionException")]]);
  },
);
