import { expect, onTestFinished, test } from "vitest";
import { mastodonHistory } from "../../../shared/inputs/history/mastodon.ts";
import { start } from "../../support/cli.ts";
import { collection } from "../../support/quick-cli.ts";
import { status } from "../../support/records.ts";
import { answer, loopback, until } from "../streams/support.ts";
import { collector, refuse } from "./support.ts";

const START = Date.parse("2025-01-01T00:00:00Z");
const HOUR = 3_600_000;

const toot = (hour, fields) =>
  status(BigInt(START + hour * HOUR) << 16n, `<p>This is what I saw in hour ${hour}</p>`, {
    created_at: new Date(START + hour * HOUR).toISOString(),
    visibility: "public",
    ...fields,
  });

const toots = (count, fieldsOf) => Array.from({ length: count }, (_, hour) => toot(hour, fieldsOf?.(hour))).reverse();

async function server(statuses, { instance = {}, account, first = () => false } = {}) {
  const mock = await loopback({
    http(request, response) {
      const { pathname, searchParams: query } = request.url;
      if (pathname.endsWith("/instance")) return answer(response, instance);
      if (pathname.endsWith("/lookup")) return account ? answer(response, account) : refuse(response, 404);
      if (first(request, response)) return;
      const isWithin = ({ id }) =>
        (!query.has("max_id") || id < query.get("max_id")) && id > (query.get("min_id") ?? "");
      answer(response, statuses.filter(isWithin).slice(0, 40));
    },
  });
  const pages = () => mock.requests.filter(({ url }) => url.searchParams.has("limit"));
  return { ...mock, pages, history: (options) => mastodonHistory({ url: mock.url, env: {}, ...options }) };
}

test("it skips ahead to --until, and stops at --since", async () => {
  const { history, pages } = await server(toots(2000));
  const { run, texts } = collector();
  const times = { since: START + 500 * HOUR, until: START + 503 * HOUR };
  await run(history({ hashtag: "#birds", ...times }), times);
  expect(await texts()).toEqual([500, 501, 502].map((hour) => `This is what I saw in hour ${hour}`));
  expect(pages().map(({ url }) => url.pathname)).toEqual(Array(2).fill("/api/v1/timelines/tag/birds"));
});

test("a server whose ids hold no time is paged one by one", async () => {
  const { history } = await server(toots(200, (hour) => ({ id: `A${String(hour).padStart(4, "0")}` })));
  const times = { since: START + 50 * HOUR, until: START + 60 * HOUR };
  expect(await collector().run(history({ hashtag: "birds", ...times }), times)).toMatchObject({ posts: 10 });
});

test("only public and unlisted posts are archived, whatever the token can see", async () => {
  const secret = (visibility) => ({ visibility, content: "<p>a secret</p>" });
  const statuses = [
    toot(6, { quote: { state: "accepted", quoted_status: toot(0, secret("private")) } }),
    toot(5, { reblog: toot(0, secret("private")) }),
    toot(4, secret("direct")),
    toot(3, secret("private")),
    toot(2, { visibility: "unlisted" }),
  ];
  const { history, host, requests } = await server(statuses, { account: { id: "7", acct: "ada", statuses_count: 9 } });
  const { run, archive, said } = collector();
  const result = await run(history({ author: `@ada@${host}`, env: { MASTODON_ACCESS_TOKEN: "example-token" } }));
  expect(result).toMatchObject({ posts: 2, notGiven: [expect.stringMatching(/^4 posts of the 9/)] });
  expect((await archive()).join()).not.toMatch(/secret|example-token/);
  expect(said).toEqual([expect.stringContaining("left out 3 posts")]);
  expect(requests[0].url.search).toBe("?acct=ada");
  expect(requests[1].headers.authorization).toBe("Bearer example-token");
});

test("it says what a server withholds, and why it refuses", async () => {
  const timelines_access = { hashtag_feeds: { local: "authenticated", remote: "disabled" } };
  const closed = await server([], { instance: { configuration: { timelines_access } } });
  expect((await collector().run(closed.history({ hashtag: "birds" }))).notGiven).toEqual([
    expect.stringContaining("Set MASTODON_ACCESS_TOKEN"),
    expect.stringContaining("has disabled them"),
  ]);
  await expect(collector().run(closed.history({ author: "nobody" }))).rejects.toThrow("knows no account nobody");

  const remote = await server([], { account: { id: "7", acct: "bo@far.example" } });
  const { notGiven } = await collector().run(remote.history({ author: "https://far.example/@bo" }));
  expect(notGiven).toEqual([expect.stringContaining("--url far.example")]);

  const locked = await server([], { first: (_, response) => refuse(response, 422, { error: "Sign in" }) });
  await expect(collector().run(locked.history({ hashtag: "birds" }))).rejects.toThrow(/Sign in.*MASTODON_ACCESS_TOKEN/);
});

test("it keeps to 300 requests in five minutes where the server sends no headers, and to the headers where it does", async () => {
  let hour = 400;
  const { history } = await server([], {
    first(_, response) {
      if (hour === 50) response.setHeader("x-ratelimit-remaining", "0");
      response.setHeader("x-ratelimit-reset", new Date(Date.now() + 900_000).toISOString());
      return answer(response, --hour > 0 ? [toot(hour)] : []);
    },
  });
  const { run, waits } = collector();
  expect(await run(history({ hashtag: "birds" }))).toMatchObject({ posts: 399 });
  expect(waits.filter((wait) => wait > 60_000).map((wait) => Math.round(wait / 300_000))).toEqual([1, 3]);
});

test("the command resumes after a kill, and counts once beside a stream", async () => {
  let isStalled = true;
  const { url, pages } = await server(toots(150), { first: () => isStalled && pages().length > 2 });
  const data = collection();
  const args = ["collect", "mastodon", "--url", url, "--hashtag", "birds"];
  const killed = start(data.args(args));
  onTestFinished(() => void killed.child.kill("SIGKILL"));
  await until(() => expect(pages()).toHaveLength(3));
  await until(() => expect(data.database((db) => db.serialize().includes('"posts":80'))).toBe(true));
  killed.child.kill("SIGKILL");
  await killed.done;

  isStalled = false;
  const { stdout, stderr } = await data.run([...args, "--json"]);
  expect(stderr).toMatch(/resuming after 80 posts.*120 posts so far, at 2025-01-02T06:00Z/s);
  expect(JSON.parse(stdout)).toMatchObject({ posts: 150, records: 70, at_limit: false, not_given: [] });
  await data.json("stream", "mastodon", "--url", url, "--track", "birds", "--once");
  expect(await data.json("counters")).toMatchObject({ posts: 150 });
});

test.each([
  [["mastodon", "--hashtag", "birds"], "Name the Mastodon server"],
  [["mastodon", "--url", "LOOPBACK", "--search", "birds"], "exactly one of --hashtag, --author"],
  [["bluesky", "--url", "LOOPBACK", "--author", "ada"], "a whole handle"],
  [["bluesky", "--url", "LOOPBACK", "--search", "a", "--since", "2025-02", "--until", "2025-02"], "must be later"],
])("collect %j says what is wrong", async (args, message) => {
  const { url, requests } = await loopback({});
  const result = await collection().run(["collect", ...args.map((arg) => arg.replace("LOOPBACK", url))]);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(requests).toEqual([]);
});
