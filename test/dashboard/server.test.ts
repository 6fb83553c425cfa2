import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { tokenFor } from "../../shared/adapters/http/server.ts";
import { packageFile } from "../../shared/util/package-files.ts";
import { scratch, tattletale } from "../support/cli.ts";
import { json } from "../support/quick-cli.ts";
import { ndjson } from "../support/tweets.ts";
import { ingest, POSTS, serve, soon } from "./support.ts";

/** Unlike fetch, this sends any Host header. */
async function statusOf(url, headers = {}) {
  const [response] = await once(get(url, { headers }), "response");
  return response.resume().statusCode;
}

describe("serve", () => {
  let data = "";
  let url = "";
  const api = async (path) => (await fetch(`${url}api/${path}`)).json();
  beforeAll(async () => {
    data = scratch();
    await ingest(data, [
      ...POSTS,
      { id_str: "7", text: "This one has no date", user: { screen_name: "ed_example" }, lang: "en" },
    ]);
    ({ url } = await serve(data));
  });

  test("the board, the lake and the command line agree, with a range and without", async () => {
    expect(await api("counters")).toEqual(await json(["counters", "--data", data]));
    for (const range of ["", "since=2014-05-01T09:00Z&until=2015-06-01T09:01Z", "last=1h&interval=minute"]) {
      const [board, lake] = [await api(`overview?${range}`), await api(`summary?${range}`)];
      expect(board.totals).toMatchObject(lake.totals);
      expect(board.timeline).toEqual(lake.timeline);
    }
    expect(await api("overview")).toMatchObject({ totals: { posts: 46 }, undated: 1 });
    expect(await api("summary")).toMatchObject({ undated: 1 });
  });

  test("a time in which a filter matches nothing is a zero, not a gap", async () => {
    const { timeline } = await api("summary?words=timetable&interval=month");
    expect(timeline.columns.map(({ gap, figures }) => gap ?? figures.posts)).toEqual([0, "inferred", 10]);
  });

  test("ties what appears in the same posts", async () => {
    const { ties } = await api("network");
    expect(ties).toContainEqual({ source: "hashtag:ferry", target: "hashtag:sea", weight: 3 });
    expect(ties).toContainEqual({ source: "hashtag:tacos", target: "user:twitter/ada_example", weight: 20 });
  });

  test("describes its questions, and gives notes both as sentences and as data", async () => {
    const { questions } = await api("questions");
    expect(questions.find(({ name }) => name === "timeline")).toMatchObject({
      label: "Timeline",
      limit: null,
      options: { by: { choices: ["minute", "hour", "day", "month"] } },
    });
    const { notes, noteDetails } = await api("ask/places?limit=1");
    expect(notes).toContain("Only the first 1 are shown.");
    expect(noteDetails).toContainEqual(expect.objectContaining({ kind: "more-rows", values: { shown: 1 } }));
  });

  test("takes several conditions, which must all hold", async () => {
    const total = async (query) => (await api(`posts?${query}`)).total;
    expect([await total("where=hashtag=ferry"), await total("where=hashtag=ferry&where=hashtag=sea")]).toEqual([15, 3]);
  });

  test.each([
    ["ask/places?where=airline=United", 400, 'There is no field "airline"'],
    ["posts?placeBasis=--gps", 400, 'placeBasis must be one of coordinates, place, profile, unknown, not "--gps"'],
    ["overview?since=yesterday", 400, "since must be a date"],
    ["overview?since=2020&until=2019", 400, "must end after"],
    ["overview?last=1h&since=2020", 400, "either last"],
    ["overview?interval=week", 400, "interval must be one of"],
    ["counters?since=2020-01-01T00:00:30Z", 400, "by the minute"],
    ["posts?limit=1001", 400, "at most 1000"],
    ["posts?offset=-1", 400, "whole number"],
    ["ask/constructor", 400, "must be one of"],
    ["sql?query=SELECT+1", 404, "nothing at this address"],
  ])("refuses %s", async (path, status, message) => {
    const response = await fetch(`${url}api/${path}`);
    expect([response.status, (await response.json()).error]).toEqual([status, expect.stringContaining(message)]);
  });

  test("answers only to loopback names, and not to other sites' pages", async () => {
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
    expect(await statusOf(url, { host: "localhost:9000" })).toBe(200);
    for (const host of ["example.org", "127.0.0.1.example.org", "localhost.example.org:80"]) {
      expect(await statusOf(`${url}api/counters`, { host }), host).toBe(403);
    }
    expect(await statusOf(`${url}api/counters`, { "sec-fetch-site": "cross-site" })).toBe(403);
  });

  test("lets the page run only its own script", async () => {
    const { headers } = await fetch(url);
    expect(headers.get("content-security-policy")).toMatch(
      /^default-src 'none'; script-src 'sha256-[^']+'; style-src 'sha256-[^']+';/,
    );
    expect(Object.fromEntries(headers)).toMatchObject({
      "cache-control": "no-store",
      "referrer-policy": "no-referrer",
      "x-content-type-options": "nosniff",
    });
  });

  test("any address but loopback gets a token", () => {
    for (const host of ["127.0.0.1", "localhost", "::1"]) expect(tokenFor(host, undefined)).toBeUndefined();
    for (const host of ["0.0.0.0", "::", "192.0.2.1", "127.example.org"]) expect(tokenFor(host, "")).toHaveLength(32);
    expect(() => tokenFor("0.0.0.0", "short")).toThrow("at least 16");
  });

  test("with a token, answers nothing without it", async () => {
    const token = "a-token-for-this-test";
    const { origin } = new URL((await serve(data, { env: { TATTLETALE_TOKEN: token } })).url);
    for (const path of ["/", "/api/counters", "/api/posts?token=wrong"])
      expect(await statusOf(origin + path)).toBe(401);
    expect(await statusOf(`${origin}/api/counters`, { authorization: "Bearer wrong" })).toBe(401);
    expect(await statusOf(`${origin}/api/counters`, { authorization: `Bearer ${token}`, host: "example.org" })).toBe(
      200,
    );
  });

  test("says when its port is taken, or is no port", async () => {
    const { port } = new URL(url);
    expect(await tattletale(["serve", "--data", data, "--port", port])).toMatchObject({
      status: 1,
      stderr: `Port ${port} is in use. Stop what is using it, or choose another with --port.\n`,
    });
    expect((await tattletale(["serve", "--data", data, "--port", "http"])).status).toBe(2);
  });
});

describe("npm start", () => {
  const script = packageFile("scripts/start.mjs");
  const standingIn = (folder) => ({ cwd: packageFile(), env: { ...process.env, INIT_CWD: folder } });
  const runIn = (folder, ...args) => promisify(execFile)(process.execPath, [script, ...args], standingIn(folder));

  test("loads the sample into its own folder, answers, and serves it labelled as invented", async () => {
    const folder = scratch();
    const child = spawn(process.execPath, [script], standingIn(folder));
    onTestFinished(() => void child.kill());
    let stdout = "";
    child.stdout.on("data", (text) => {
      stdout += text;
    });
    await soon(() => stdout).toMatch(/_example[\s\S]+\nhttp:\S+\n$/);
    expect(await (await fetch(`${stdout.trim().split("\n").at(-1)}api/pulse`)).json()).toMatchObject({
      invented: true,
    });
    expect([".tattletale-sample", ".tattletale"].map((name) => existsSync(join(folder, name)))).toEqual([true, false]);
    child.kill("SIGINT");
    expect((await once(child, "close"))[0]).toBe(0);

    const ofSample = await runIn(folder, "counters", "--json");
    expect(JSON.parse(ofSample.stdout).posts).toBeGreaterThan(1000);
    expect(ofSample.stderr).toContain("Using the invented sample");
    await expect(runIn(folder, "counters", "--data", ".tattletale")).rejects.toThrow("There is no collection");
    writeFileSync(join(folder, "posts.ndjson"), ndjson(POSTS));
    await runIn(folder, "ingest", "posts.ndjson");
    expect(JSON.parse((await runIn(folder, "counters", "--json")).stdout).posts).toBe(45);
  });

  test("runs any command where the user stands, and passes its exit status on", async () => {
    const folder = scratch();
    const run = (...args) => runIn(folder, ...args);
    writeFileSync(join(folder, "posts.ndjson"), ndjson(POSTS));
    expect(JSON.parse((await run("ingest", "posts.ndjson", "--json")).stdout)).toMatchObject({ stored: 45 });
    expect(existsSync(join(folder, ".tattletale"))).toBe(true);
    await expect(run("no-such-command")).rejects.toMatchObject({ code: 2 });
  });
});
