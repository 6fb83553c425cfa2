import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratch, start } from "../../support/cli.ts";
import { json, tattletale } from "../../support/quick-cli.ts";
import { ndjson, tweet, tweetId } from "../../support/tweets.ts";

const GLAD = "I love this, what a wonderful and happy day!";
const SAD = "I hate this awful, terrible service.";
const KEY = Buffer.from("an example key of thirty-two b..");
const env = { TATTLETALE_WEBHOOK_SECRET: `whsec_${KEY.toString("base64")}` };

const until = (condition) => vi.waitUntil(condition, { timeout: 60_000 });
const ingest = (data, ...tweets) => json(["ingest", "-", "--data", data], { input: ndjson(tweets) });

async function startTail(data, ...options) {
  const tail = start(["tail", "--data", data, ...options], { env });
  onTestFinished(() => tail.child.kill("SIGKILL"));
  await until(() => tail.output.stderr);
  return tail;
}

/** Gives `answers` in turn, and then 204. */
async function startReceiver(...answers) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const status = answers.shift() ?? 204;
    requests.push({ path: request.url, headers: request.headers, body, status });
    if (status !== "silence") response.writeHead(status, { location: "/elsewhere" }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const taken = () => requests.filter(({ status }) => status === 204).flatMap(({ body }) => JSON.parse(body).posts);
  return { url: `http://127.0.0.1:${server.address().port}/hook/private`, requests, taken };
}

test("tails show what another process stores, as JSON or as harmless lines", async () => {
  const data = scratch();
  const lines = await startTail(data, "--sentiment", "Negative");
  const objects = await startTail(data, "--json", "--limit", "2");
  await ingest(data, tweet(1, GLAD), tweet(2, `${SAD}\n\u001b[2J`), tweet(3, GLAD));

  const { status, stdout } = await objects.done;
  expect(status).toBe(0);
  expect(stdout.trim().split("\n").map(JSON.parse)).toMatchObject([
    { id: tweetId(1), revision: 1, sentiment: "positive", text: GLAD },
    { id: tweetId(2), sentiment: "negative" },
  ]);

  await until(() => lines.output.stdout);
  lines.child.kill("SIGINT");
  expect(await lines.done).toMatchObject({
    status: 0,
    stdout: `2020-03-04 09:00:00  negative  @ada_example: ${SAD} \\u001b[2J\n`,
  });
});

test("a webhook's requests are signed, and sent again until they are taken", async () => {
  const data = scratch();
  const receiver = await startReceiver(307, 500);
  const tail = await startTail(data, "--sentiment", "negative", "--webhook", receiver.url);
  await ingest(data, tweet(1, GLAD), tweet(2, SAD));
  await until(() => receiver.taken().length > 0);

  expect(receiver.taken()).toMatchObject([{ id: tweetId(2), text: SAD }]);
  expect(receiver.requests.map(({ path }) => path)).toEqual(Array(3).fill("/hook/private"));
  expect(new Set(receiver.requests.map(({ headers }) => headers["webhook-id"])).size).toBe(1);
  for (const { headers, body } of receiver.requests) {
    const content = `${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`;
    expect(headers["webhook-signature"]).toBe(`v1,${createHmac("sha256", KEY).update(content).digest("base64")}`);
    expect(Math.abs(headers["webhook-timestamp"] - Date.now() / 1000)).toBeLessThan(300);
  }
  expect(tail.output.stderr).toMatch(/answered 500\. Trying again in 2 s/);
  expect(tail.output.stderr).not.toContain("private");
});

test("a webhook's sender that is killed loses nothing, but what was forgotten meanwhile", async () => {
  const data = scratch();
  const receiver = await startReceiver("silence");
  const first = await startTail(data, "--webhook", receiver.url);
  await ingest(data, tweet(1, GLAD));
  await until(() => receiver.requests.length > 0);
  first.child.kill("SIGKILL");
  await ingest(data, tweet(2, SAD, { author: "bo_example" }), tweet(3, SAD));
  await json(["forget", "--author", "bo_example", "--yes", "--data", data]);

  await startTail(data, "--webhook", receiver.url);
  await until(() => receiver.taken().length >= 2);
  expect(receiver.taken().map(({ id }) => id)).toEqual([tweetId(1), tweetId(3)]);
});

test.each([
  [["--sentiment", "angry"], 2, /Choose from positive, neutral, negative/],
  [["--limit", "0"], 2, /whole number above 0/],
  [["--webhook", "nowhere"], 2, /needs an https:\/\/ address/],
  [["--webhook", "http://example.invalid/hook"], 2, /needs an https:\/\/ address/],
  [["--webhook", "https://example.invalid/hook"], 1, /Set TATTLETALE_WEBHOOK_SECRET/],
])("tail %j is refused", async (options, status, message) => {
  const result = await tattletale(["tail", "--data", scratch(), ...options], {
    env: { TATTLETALE_WEBHOOK_SECRET: "short" },
  });
  expect(result).toMatchObject({ status, stderr: expect.stringMatching(message) });
});
