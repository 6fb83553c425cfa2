import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { parse } from "csv-parse/sync";
import { chromium } from "playwright-core";
import { expect, onTestFinished, vi } from "vitest";
import { start } from "../support/cli.ts";
import { onFileFinished } from "../support/file-end.ts";
import { json } from "../support/quick-cli.ts";
import { ndjson, tweet } from "../support/tweets.ts";

const folders = (process.env.PATH ?? "").split(delimiter);

export const onPath = (...names) =>
  names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);

/** Undefined where there is no browser, and then its suites are skipped. */
export const CHROMIUM = process.env.CHROMIUM_PATH ?? onPath("chromium", "chromium-browser", "google-chrome");

const PATIENCE = 45_000;
let browser = null;

function launchBrowser() {
  onFileFinished(async () => {
    const launched = browser;
    browser = null;
    await (await launched).close();
  });
  return chromium.launch({
    executablePath: CHROMIUM,
    args: ["--disable-background-networking", "--disable-component-update", "--disable-gpu", "--disable-quic"],
  });
}

/** Retries an assertion on what `read` gives, since the page fills in its own time. */
export const soon = (read) => expect.poll(read, { timeout: PATIENCE, interval: 100 });

export const ingest = (data, records) =>
  json(["ingest", "-", "--lang", "all", "--data", data], { input: ndjson(records) });

/** Runs `serve` as a real process until the test file ends. */
export async function serve(data, { args = ["--port", "0"], env } = {}) {
  const server = start(["serve", "--data", data, ...args], { env });
  onFileFinished(() => {
    server.child.kill("SIGKILL");
    return server.done;
  });
  await vi.waitFor(() => expect(server.output.stdout, server.output.stderr).toMatch(/\n/), PATIENCE);
  return { ...server, url: server.output.stdout.trim() };
}

/** Opens a page. The test fails if it throws, breaks its security policy, shows a dialog or asks another site for anything. */
export async function visit(url, options = {}) {
  browser ??= launchBrowser();
  const page = await (await browser).newPage({ viewport: { width: 1280, height: 900 }, ...options });
  page.setDefaultTimeout(PATIENCE);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`));
  page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

export const panel = (page, name) => page.getByRole("region", { name });

/** The text of each match, on one line. */
export const lines = async (locator) => (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());

export const total = (page, name) =>
  page.getByRole("list", { name: "Totals" }).locator("li", { has: page.getByText(name, { exact: true }) });

export const postCount = (page) => total(page, "Posts").locator("b").innerText();

export const query = (page) => Object.fromEntries(new URL(page.url()).searchParams);

export async function download(page, within) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    within.getByRole("button", { name: "Download CSV" }).click(),
  ]);
  return parse(readFileSync(await file.path()), { bom: true, columns: true });
}

/** Waits until every panel shows the answer for the present address. */
export async function settled(page) {
  await page.locator(".panel").first().waitFor();
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
}

const at = (day, minute) => `${day}T09:${String(minute).padStart(2, "0")}:05Z`;
const from = (lat, lon) => ({ coordinates: { type: "Point", coordinates: [lon, lat] } });
const AUSTIN = from(30.27, -97.74);
const GLASGOW = from(55.86, -4.25);

/** 45 posts in two bursts, a year apart: 15 from Glasgow (12 vulgar), 20 from Austin (none), and 10 from nowhere. */
export const POSTS = [
  ...Array.from({ length: 15 }, (_, n) =>
    tweet(n, n < 12 ? "I hate this fucking awful ferry #ferry" : "What a lovely ferry #ferry #sea", {
      at: at("2014-05-01", 0),
      author: n < 9 ? "bo_example" : "cy_example",
      ...GLASGOW,
    }),
  ),
  ...Array.from({ length: 20 }, (_, n) =>
    tweet(100 + n, "I love these wonderful tacos #tacos", { at: at("2015-06-01", 0), ...AUSTIN }),
  ),
  ...Array.from({ length: 10 }, (_, n) =>
    tweet(200 + n, "@ada_example the timetable is at https://example.org/times", {
      at: at("2015-06-01", 1),
      author: "di_example",
      entities: {
        hashtags: [],
        urls: [{ url: "https://example.org/times", expanded_url: "https://example.org/times" }],
        user_mentions: [{ screen_name: "ada_example" }],
      },
    }),
  ),
];
