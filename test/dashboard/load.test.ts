import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { forPage } from "../../dashboard/pages/load/wording.ts";
import { zipOf } from "../inputs/files/support.ts";
import { scratch } from "../support/cli.ts";
import { json, tattletale } from "../support/quick-cli.ts";
import { ndjson } from "../support/tweets.ts";
import { CHROMIUM, lines, POSTS, panel, postCount, serve, soon, visit } from "./support.ts";

const OWN = { "x-tattletale": "upload" };
const SURVEY = `Q1;Who;Date;Line
The ferry was fucking late again;ada;03/04/2024 10:00;North
What a lovely crossing we had;bo;04/04/2024 11:00;South
El barco llega tarde todos los días;cy;05/04/2024 12:00;North
`;

/** A server on a folder that does not exist yet, with a temporary folder of its own. */
async function newServer(env = {}, temporary = scratch()) {
  const data = join(scratch(), "new");
  const server = await serve(data, { env: { TMPDIR: temporary, ...env } });
  const address = `${new URL(server.url).origin}/api/uploads`;
  const call = async (method, path, body) => (await fetch(address + path, { method, headers: OWN, body })).json();
  const upload = async (name, bytes) => (await call("POST", `?${new URLSearchParams({ name })}`, bytes)).id;
  async function load(name, bytes, choices = {}) {
    const id = await upload(name, bytes);
    await call("POST", `/${id}/load`, JSON.stringify(choices));
    await soon(() => call("GET", `/${id}`)).toHaveProperty("outcome");
    return (await call("GET", `/${id}`)).outcome;
  }
  /** Sends the headers of an upload and one byte of it. */
  function begin(headers) {
    const sending = request(address, { method: "POST", headers: { "content-length": 1000, ...headers } });
    sending.on("error", () => undefined).write("x");
    return sending;
  }
  async function statusOf(headers) {
    const sending = begin(headers);
    const [{ statusCode }] = await once(sending, "response");
    sending.destroy();
    return statusCode;
  }
  return { ...server, data, temporary, call, upload, load, begin, statusOf, left: () => readdirSync(temporary) };
}

test.each([
  ['a.csv has no column "x", which --map names (it has: a, b).', 'a.csv has no column "x". Under “Columns”'],
  [
    "a.csv is not valid UTF-8. Name its encoding with --encoding, such as x.",
    "a.csv is not valid UTF-8. Choose the file's",
  ],
  [
    'the date "1/2/24" reads two ways: settle it with --date-order',
    'the date "1/2/24" reads two ways. Choose the “Date',
  ],
  ["cannot be read: name another with --map a=B, or none with --map a=", "cannot be read. Under “Columns”"],
])("the page names its own control for the option in: %s", (message, start) => {
  expect(forPage(message).slice(0, start.length)).toBe(start);
});

describe("uploads", () => {
  let server = null;
  beforeAll(async () => {
    server = await newServer();
  });

  test("are refused, before their bytes have come, unless they are from the own page and within the limit", async () => {
    const { statusOf, left, url } = server;
    expect(await statusOf({ "content-type": "text/plain", origin: new URL(url).origin })).toBe(403);
    for (const foreign of [
      { origin: "http://127.0.0.1:1" },
      { origin: "null" },
      { "sec-fetch-site": "same-site" },
      { host: "rebound.example", origin: "http://rebound.example", "sec-fetch-site": "same-origin" },
    ])
      expect(await statusOf({ ...OWN, ...foreign }), JSON.stringify(foreign)).toBe(403);
    expect(await statusOf({ ...OWN, "content-length": 4e9 + 1 })).toBe(413);
    const preflight = await fetch(`${url}api/uploads`, {
      method: "OPTIONS",
      headers: { origin: "http://127.0.0.1:1" },
    });
    expect([preflight.status, preflight.headers.get("access-control-allow-origin"), left()]).toEqual([403, null, []]);
  });

  test("leave nothing after a broken transfer or a failed load", async () => {
    const sending = server.begin(OWN);
    await soon(server.left).toHaveLength(1);
    sending.destroy();
    await soon(server.left).toEqual([]);
    expect(await server.load("empty.csv", "")).toEqual({ warnings: [], faults: ["empty.csv is empty."] });
    expect(server.left()).toEqual([]);
  });

  test("keep a name as text, and an archive's members under it", async () => {
    const { summary } = await server.load("../../-a\u202e'b.zip", zipOf({ "in/posts.ndjson": ndjson(POSTS) }));
    expect(summary.counts).toMatchObject({ records: 45, stored: 45 });
    const { posts } = await (
      await fetch(`${server.url}api/posts?where=${encodeURIComponent("file=-a 'b.zip/in/posts.ndjson")}`)
    ).json();
    expect(posts).toHaveLength(20);
  });

  test("need the token where there is one, and are removed at a stop or after a kill", async () => {
    await server.upload("kept.csv", SURVEY);
    server.child.kill("SIGKILL");
    await server.done;
    expect(server.left()).toHaveLength(1);

    const token = "a-token-for-this-test";
    const next = await newServer({ TATTLETALE_TOKEN: token }, server.temporary);
    expect([next.left(), await next.statusOf(OWN)]).toEqual([[], 401]);
    next.begin({ ...OWN, authorization: `Bearer ${token}` });
    await soon(next.left).toHaveLength(1);
    next.child.kill("SIGINT");
    expect([(await next.done).status, next.left()]).toEqual([0, []]);
  });
});

describe.skipIf(!CHROMIUM)("in Chromium", () => {
  test("a newcomer chooses a file by keyboard, corrects how it is read, and gets the summary of `ingest`", async () => {
    const { url, data, left, output } = await newServer({
      TATTLETALE_LANGUAGE_ENDPOINT: "",
      TATTLETALE_LANGUAGE_KEY: "",
    });
    const file = join(scratch(), "<b>survey.csv");
    writeFileSync(file, SURVEY);
    const page = await visit(url);
    const alerts = () => lines(page.getByRole("alert"));
    expect(output.stderr).toContain("drop a file on the page");

    const chosen = page.waitForEvent("filechooser");
    await page.getByLabel("Choose a file of posts").press("Space");
    await (await chosen).setFiles(file);
    await soon(alerts).toEqual([expect.stringMatching(/^<b>survey\.csv .* no column of post text .* Under “Columns”/)]);
    expect((await lines(panel(page, "Columns").locator(".samples")))[0]).toMatch(
      /^The ferry was f\*+ late again What a/,
    );
    await page.getByLabel("Read Q1 as").selectOption("Text");
    await soon(alerts).toEqual([expect.stringContaining("read two ways")]);
    await page.getByLabel("Date order").selectOption("dmy");
    await page.getByText("This leaves out 1 of the first 3 posts.").waitFor();
    await page.getByLabel("Read Who as").selectOption("Author");
    await page.getByLabel("Time zone").selectOption("Europe/Paris");
    await page.getByLabel("Spanish").check();
    await page.getByText("This keeps all of the first 3 posts.").waitFor();
    expect((await lines(panel(page, "The first posts").locator("li")))[0]).toMatch(/^ada · 3 Apr 2024, 08:00 UTC The/);

    await page.getByRole("button", { name: "Load the file" }).click();
    await page.getByRole("heading", { name: "<b>survey.csv is loaded." }).waitFor();
    const options = [
      file,
      "--map",
      "text=Q1,author=Who",
      "--date-order",
      "dmy",
      "--tz",
      "Europe/Paris",
      "--lang",
      "en,es",
    ];
    const { stdout } = await tattletale(["ingest", ...options, "--data", scratch()]);
    expect(await lines(panel(page, "Summary"))).toEqual([stdout.replace(/\s+/g, " ").trim()]);
    expect(left()).toEqual([]);
    expect(await json(["ingest", ...options, "--data", data])).toMatchObject({ stored: 0, duplicates: 3 });
    await page.getByRole("link", { name: "See the posts" }).click();
    await soon(() => postCount(page)).toBe("3");

    // Dropped on another page, and then cancelled.
    const dataTransfer = await page.evaluateHandle(
      (text) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], "again.csv"));
        return transfer;
      },
      readFileSync(file, "utf8"),
    );
    await page.dispatchEvent("main", "drop", { dataTransfer });
    await panel(page, "Columns").waitFor();
    // Overview may still have a question of its own under way, with a folder beside the upload.
    await soon(left).toHaveLength(1);
    await page.getByRole("button", { name: "Cancel" }).click();
    await soon(left).toEqual([]);

    // For want of the service's key this load cannot end. It is found again after a reload, and stopped.
    writeFileSync(join(data, "settings.json"), '{"services": {"sentiment": "azure"}}');
    const posts = { name: "posts.ndjson", mimeType: "text/plain", buffer: Buffer.from(ndjson(POSTS)) };
    await page.getByLabel("Choose a file of posts").setInputFiles(posts);
    await page.getByRole("button", { name: "Load the file" }).click();
    await page.getByText("The pipeline is paused").waitFor();
    await page.reload();
    await page.getByRole("heading", { name: "Loading posts.ndjson" }).waitFor();
    await page.getByRole("button", { name: "Stop" }).click();
    await soon(left).toEqual([]);
  });
});
