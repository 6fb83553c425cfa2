import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ALL_IN_VIEW, coloursOf, everyPage, outOfView } from "../dashboard/every-page.ts";
import { dashboardOf } from "../dashboard/in-process.ts";
import { download, lines, POSTS, panel, postCount, serve, settled, soon, visitIn } from "../dashboard/support.ts";
import { scratch } from "../support/cli.ts";
import { ndjson } from "../support/tweets.ts";
import { launchFirefox } from "./firefox.ts";

let firefox = null;
let url = null;
let empty = null;
beforeAll(async () => {
  [firefox, { url }, empty] = await Promise.all([
    launchFirefox(),
    dashboardOf({ "posts.ndjson": ndjson(POSTS) }),
    serve(scratch()),
  ]);
});
afterAll(() => firefox?.close());

test("every page draws its charts, and fits a phone", async () => {
  const page = await visitIn(firefox, url, { viewport: { width: 320, height: 700 } });
  let charts = 0;
  for await (const name of everyPage(page)) {
    await soon(() => outOfView(page)).toEqual(ALL_IN_VIEW);
    expect(await lines(page.locator(".state.failed")), name).toEqual([]);
    for (const chart of await page.locator(".canvas").all()) {
      await soon(async () => Object.keys(await coloursOf(chart.locator("canvas").first()))).not.toEqual([]);
      charts++;
    }
  }
  expect(charts).toBeGreaterThanOrEqual(4);
});

test("a region leads to its posts, a search narrows them, and Back returns", async () => {
  const page = await visitIn(firefox, `${url}?map=posts`);
  await soon(() => postCount(page)).toBe("45");
  await panel(page, "Around the world").getByRole("link", { name: "United Kingdom" }).click();
  await panel(page, "by region").getByRole("link", { name: "Scotland" }).click();
  await soon(() => postCount(page)).toBe("15");
  await page.getByLabel("Words").first().fill("lovely");
  await page.keyboard.press("Enter");
  await soon(() => postCount(page)).toBe("3");
  await page.evaluate(() => history.back());
  await soon(() => postCount(page)).toBe("15");
});

test("a list opens as a table, which downloads, and whose rows lead to posts", async () => {
  const page = await visitIn(firefox, `${url}?page=network`);
  await settled(page);
  await panel(page, "Links").getByRole("button").click();
  const table = page.getByRole("dialog");
  expect(await download(page, table)).toMatchObject([{ link: "https://example.org/times" }]);
  const { x, y } = await table.locator("td.figure").boundingBox();
  await page.mouse.click(x + 5, y + 5);
  await soon(() => postCount(page)).toBe("10");
});

test("a file is loaded from the page", async () => {
  const file = join(scratch(), "ferry.csv");
  writeFileSync(file, "text,date\nWhat a lovely calm sea,2024-03-01\nThe ferry is late again today,2024-03-02\n");
  const page = await visitIn(firefox, `${empty.url}?page=load`);
  await page.locator("input[type=file]").setInputFiles(file);
  await page.locator(".actions button.main").click();
  await page.getByRole("link", { name: "See the posts" }).click();
  await soon(() => postCount(page)).toBe("2");
});
