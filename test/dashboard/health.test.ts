import { execSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { openLocalPorts } from "../../shared/adapters/local/ports.ts";
import { archiveChunk } from "../../shared/pipeline/archive-chunk.ts";
import { readSources, saveSource } from "../../shared/storage/bookkeeping/live-sources.ts";
import { language, serve as serveService } from "../adapters/services/support.ts";
import { loopback, sendAll } from "../inputs/streams/support.ts";
import { scratch, start } from "../support/cli.ts";
import { json } from "../support/quick-cli.ts";
import { commit } from "../support/records.ts";
import { ndjson, tweet } from "../support/tweets.ts";
import { dashboardOf } from "./in-process.ts";
import { CHROMIUM, lines, POSTS, panel, postCount, serve, soon, visit } from "./support.ts";

/** Opens a page whose timers the test can move on, so that it need not wait for each poll. */
async function watch(url) {
  const page = await visit(new URL("api/pulse", url).href);
  await page.clock.install();
  await page.goto(url);
  const next = (selector) => async () => {
    await page.clock.runFor(1000);
    return (await lines(page.locator(selector))).join(" | ");
  };
  return { page, headline: next("h1"), warnings: next(".warning"), freshness: next(".masthead .freshness"), next };
}

const goTo = (page, name) => page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name }).click();

function portsOf(data) {
  const ports = openLocalPorts(data);
  onTestFinished(() => ports.close());
  return ports;
}

const enqueue = (ports, file, records) =>
  archiveChunk(
    { bytes: Buffer.from(ndjson(records)), origin: { file, lines: 1 } },
    { options: { lang: "all" } },
    ports,
  );

test("a stream that stops reporting is missing, until it is started again or a day has passed", async () => {
  const { keyValues } = portsOf(scratch());
  const run = (startedAt, savedAt, track = []) =>
    saveSource(keyValues, { version: 1, name: "x", track, connection: "connected", since: 0, startedAt, savedAt });
  const at = async (now) => (await readSources(keyValues, now)).map(({ connection }) => connection);
  await run(0, 1000);
  expect([await at(16_000), await at(16_001), await at(1000 + 86_400_000)]).toEqual([["connected"], ["missing"], []]);
  await run(500, 20_000, ["beside it"]);
  expect((await at(20_000)).sort()).toEqual(["connected", "missing"]);
  await run(19_000, 20_000);
  expect(await at(20_000)).toEqual(["connected", "connected"]);
});

describe.skipIf(!CHROMIUM)("in Chromium, the page says", () => {
  test("how a stream in another process is doing, and when its own server hangs", async () => {
    const data = scratch();
    let [mode, sent] = ["refusing", 0];
    const sockets = [];
    const jetstream = await loopback({
      upgrade: () => (mode === "refusing" ? [503, "Retry-After: 1\r\n"] : undefined),
      socket(socket) {
        const post = () => commit(`r${sent++}`, "The ferry is late again today", { at: new Date().toISOString() });
        const timer = setInterval(() => mode === "sending" && sendAll(socket, [post()]), 200);
        sockets.push(socket.on("close", () => clearInterval(timer)));
      },
    });
    const options = ["--track", "ferry", "--silence", "1", "--profiles", "none", "--data", data];
    const server = await serve(data);
    const stream = start(["stream", "bluesky", "--url", jetstream.url, ...options]);
    onTestFinished(() => void stream.child.kill("SIGKILL"));
    const { page, headline, warnings, freshness, next } = await watch(server.url);

    await soon(headline).toBe("No posts yet: a stream is not delivering.");
    await soon(next(".entries li")).toMatch(
      /^bluesky Not connected Down for .*503.* Follows “ferry”, and keeps English/,
    );
    mode = "sending";
    await soon(freshness).toBe("Live");

    mode = "silent";
    await soon(warnings).toMatch(/^bluesky: not connected\. Down for .*: nothing came for 1 s/);
    const connections = sockets.length;
    await soon(() => sockets.length).toBeGreaterThan(connections);
    await soon(freshness).toBe("bluesky: not connected");
    await goTo(page, "Pipeline");
    await soon(headline).toBe("Nothing is coming from bluesky.");
    mode = "sending";
    await soon(freshness).toBe("Live");

    server.child.kill("SIGSTOP");
    await soon(warnings).toContain("The server has stopped answering");
    expect([await freshness(), await headline()]).toEqual(["Not updating", "Pipeline"]);
    server.child.kill("SIGCONT");
    stream.child.kill("SIGINT");
    await soon(next(".entries li")).toMatch(/^bluesky Stopped/);
    await soon(freshness).toMatch(/^Newest post/);
  });

  test("why the pipeline is paused, and `serve` goes on once that is mended", async () => {
    const data = scratch();
    let isRefusing = true;
    const service = await serveService((request) => (isRefusing ? { status: 401, body: {} } : language(request)));
    const settings = join(data, "settings.json");
    await enqueue(portsOf(data), "ferries.ndjson", POSTS);
    writeFileSync(settings, '{"servces": {}}');
    const server = await serve(data, {
      env: { TATTLETALE_LANGUAGE_ENDPOINT: service.url, TATTLETALE_LANGUAGE_KEY: "example-key" },
    });
    const { page, headline, warnings } = await watch(`${server.url}?page=pipeline`);

    await soon(warnings).toMatch(/^The pipeline is paused.*settings\.json is not valid.*servces/);
    await soon(headline).toMatch(/^Paused, with \d+ messages? waiting/);
    writeFileSync(settings, '{"services": {"sentiment": "azure"}}');
    await soon(warnings).toMatch(/401.*Check TATTLETALE_LANGUAGE_KEY/);
    await goTo(page, "Overview");
    await soon(headline).toBe("Posts have come, but the pipeline is paused.");
    isRefusing = false;
    await soon(warnings).toBe("");
    await soon(() => postCount(page)).toBe("45");
    server.child.kill("SIGINT");
    expect((await server.done).status).toBe(0);
  });

  test("that signals are waiting, though every queue is empty", async () => {
    const { ports, url } = await dashboardOf({ "posts.ndjson": ndjson(POSTS.slice(0, 1)) });
    await ports.entities.signal([{ entity: "join", key: "ab", message: { erase: [] } }]);
    const { headline, next } = await watch(`${url}?page=pipeline`);
    await soon(headline).toBe("At work, with 1 message waiting.");
    await soon(next(".health")).toMatch(/Signals waiting for join and counter\W*1/);
  });

  test("what was filtered, rejected or dead-lettered, with commands that run as they stand", async () => {
    const [data, file] = [join(scratch(), "Ada's posts"), join(scratch(), "spanish.ndjson")];
    writeFileSync(file, `${ndjson([tweet(1, "Hoy el barco llega tarde otra vez", { lang: "es" })])}\n{"torn\n`);
    await json(["ingest", file, "--data", data]);
    const { page, headline, warnings, next } = await watch((await serve(data)).url);
    const paste = async (words) =>
      execSync(await page.locator("code", { hasText: words }).innerText(), { cwd: scratch(), stdio: "pipe" });

    await soon(headline).toBe("The language filter has left out every post.");
    expect(await page.locator("main").innerText()).toContain(
      "spanish.ndjson: of 2 records, 1 left out by the language filter (Spanish 1); 1 rejected.",
    );
    await paste("replay --lang all");
    await soon(next(".totals li:first-child b")).toBe("1");

    // A job whose blob is missing fails until it is a dead letter.
    const ports = portsOf(data);
    const blob = await enqueue({ ...ports, bus: { send: async () => undefined } }, "lost.ndjson", POSTS);
    const bytes = await ports.blobs.get(blob);
    rmSync(join(data, blob));
    const job = { blob, run: "0".repeat(18), options: { lang: "all" }, shard: "a", replayCount: 1, fullReplayCount: 1 };
    await ports.bus.send("language", [{ ...job, origin: { file: "lost.ndjson", lines: 7 } }]);
    await soon(warnings).toMatch(/^These figures may be short\. 1 message/);
    await page.getByRole("link", { name: "see the cause" }).click();
    await soon(() => lines(panel(page, "Dead letters").locator("li"))).toEqual([
      expect.stringMatching(/^lost\.ndjson, from line 7 language\/\d+ The raw blob .* is missing\.$/),
    ]);
    expect(await lines(panel(page, "Rejected records").locator("li"))).toEqual([
      expect.stringMatching(/spanish\.ndjson, line 3 the record is torn/),
    ]);
    await ports.blobs.put(blob, bytes);
    await paste("dead-letters retry");
    await soon(next(".entries li")).not.toContain("lost.ndjson");
  });

  test("that it needs its token, and takes it", async () => {
    const token = "a-token-for-this-test";
    const page = await visit(new URL((await serve(scratch(), { env: { TATTLETALE_TOKEN: token } })).url).origin);
    for (const [typed, answer] of [
      ["wrong", "That is not this server's token."],
      [token, "Nothing to tell yet."],
    ]) {
      await page.getByLabel("Or paste the token").fill(typed);
      await page.keyboard.press("Enter");
      await page.getByText(answer).waitFor();
    }
  });
});
