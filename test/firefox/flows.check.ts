import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ALL_IN_VIEW, coloursOf, outOfView } from "../dashboard/every-page.ts";
import { dashboardOf } from "../dashboard/in-process.ts";
import { POSTS, serve, soon } from "../dashboard/support.ts";
import { scratch } from "../support/cli.ts";
import { ndjson } from "../support/tweets.ts";
import { click, launchFirefox, texts, visit } from "./firefox.ts";

let firefox = null;
let downloads = null;
let url = null;
let empty = null;
beforeAll(async () => {
  downloads = scratch();
  [firefox, { url }, empty] = await Promise.all([
    launchFirefox(downloads),
    dashboardOf({ "posts.ndjson": ndjson(POSTS) }),
    serve(scratch()),
  ]);
});
afterAll(() => firefox?.close());

const postCount = async (page) => (await texts(page, ".totals b"))[0];
const saved = (name) => readFileSync(join(downloads, name), "utf8");

test("every page draws its charts, and fits a phone", async () => {
  const page = await visit(firefox, url, 320);
  for (const [address, hasCharts] of Object.entries({
    overview: true,
    explore: true,
    "compare&by=author": true,
    network: true,
    pipeline: false,
    load: false,
  })) {
    await page.goto(`${url}?page=${address}`);
    await page.waitForSelector(hasCharts ? ".canvas canvas" : ".panel, .drop");
    await soon(() => texts(page, "[aria-busy=true]")).toEqual([]);
    expect(await outOfView(page), address).toEqual(ALL_IN_VIEW);
    expect(await texts(page, ".state.failed"), address).toEqual([]);
    for (const chart of await page.$$(".canvas")) {
      await soon(async () => Object.keys(await coloursOf(await chart.$("canvas")))).not.toEqual([]);
    }
  }
});

test("a region leads to its posts, a search narrows them, and Back returns", async () => {
  const page = await visit(firefox, `${url}?map=posts`);
  await soon(() => postCount(page)).toBe("45");
  await click(page, ".split .ranking a", "United Kingdom");
  await click(page, ".split .ranking a", "Scotland");
  await soon(() => postCount(page)).toBe("15");
  await click(page, "input[name=words]");
  await page.keyboard.type("lovely");
  await page.keyboard.press("Enter");
  await soon(() => postCount(page)).toBe("3");
  await page.evaluate(() => history.back());
  await soon(() => postCount(page)).toBe("15");
});

test("a list opens as a table, which downloads, and whose rows lead to posts", async () => {
  const page = await visit(firefox, `${url}?page=network`);
  await click(page, ".panel:last-child button", "Table");
  await click(page, "dialog button", "Download CSV");
  await soon(() => saved("links.csv")).toContain("https://example.org/times,0.");
  await click(page, "dialog td.figure");
  await soon(() => postCount(page)).toBe("10");
});

test("a file is loaded from the page", async () => {
  const file = join(scratch(), "ferry.csv");
  writeFileSync(file, "text,date\nWhat a lovely calm sea,2024-03-01\nThe ferry is late again today,2024-03-02\n");
  const page = await visit(firefox, `${empty.url}?page=load`);
  await (await page.waitForSelector("input[type=file]")).uploadFile(file);
  await click(page, ".actions button.main:enabled");
  await click(page, "a", "See the posts");
  await soon(() => postCount(page)).toBe("2");
});
