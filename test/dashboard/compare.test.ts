import { readFileSync } from "node:fs";
import { stringify } from "csv-stringify/sync";
import { describe, expect, test } from "vitest";
import { dashboardOf } from "./in-process.ts";
import { CHROMIUM, download, panel, postCount, query, settled, soon, visit } from "./support.ts";

/** "North, coast" has 40 posts, of which 30 are negative. South has 20, all positive. */
const rows = Array.from({ length: 60 }, (_, n) => ({
  text: n < 30 ? `I hate this awful shit ferry, trip ${n}` : `I love this wonderful ${n < 40 ? "ferry" : "tram"} ${n}`,
  date: `2024-03-0${1 + (n % 4)}T12:00:00Z`,
  team: n < 40 ? "North, coast" : "South",
  ticket: `T${n}`,
}));

async function saved(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}

/** The text that a browser finds in an SVG, which is an error message unless it is well formed. */
const textIn = (page, svg) =>
  page.evaluate(
    (svg) => {
      const root = new DOMParser().parseFromString(svg, "image/svg+xml");
      return root.querySelector("parsererror")?.textContent ?? root.documentElement.textContent;
    },
    svg.toString().replaceAll(" style=", " data-style="),
  );

describe.skipIf(!CHROMIUM)("Compare, charts and downloads in Chromium", async () => {
  const { url, boardOnly } = CHROMIUM ? await dashboardOf({ "a.csv": stringify(rows, { header: true }) }) : {};

  test("a column's groups are compared, a chart is saved, and a part of a bar opens its posts", async () => {
    const page = await visit(`${url}?page=compare`);
    await page.getByRole("link", { name: "team", exact: true }).click();
    await soon(() => page.locator(".panel canvas").count()).toBe(4);
    expect(query(page)).toEqual({ page: "compare", by: "team" });
    expect(await panel(page, "Keywords").locator("table").textContent()).toContain("tram");

    const mood = panel(page, "Mood");
    const svg = await saved(page, mood.getByRole("button", { name: "Save as SVG" }));
    expect(svg.name).toBe("mood-by-team.svg");
    expect(await textIn(page, svg.bytes)).toMatch(/Mood by team.*Whiskers are 95% intervals/s);
    const { bytes } = await saved(page, mood.getByRole("button", { name: "Save as PNG" }));
    expect([bytes.toString("latin1", 1, 4), bytes.readUInt32BE(16)]).toEqual(["PNG", 2160]);

    // The right of the first bar, which is under the legend.
    const canvas = mood.locator("canvas");
    await canvas.click({ position: { x: 0.8 * (await canvas.boundingBox()).width, y: 39 } });
    await soon(() => postCount(page)).toBe("30");
    expect(query(page)).toMatchObject({ page: "explore", sentiment: "negative" });
    await page.goBack();
    await soon(() => page.getByLabel("Compare by").inputValue()).toBe("team");
  });

  test("Explore downloads more than it shows, masked as the page is, and a question can be split", async () => {
    const page = await visit(`${url}?page=explore&ask=breakdown&by=ticket`);
    await soon(() => page.locator("tbody tr").count()).toBe(20);
    expect(await download(page, panel(page, "groups differ"))).toHaveLength(60);
    const posts = await download(page, panel(page, "The posts"));
    expect([posts.length, posts.filter(({ text }) => text.includes("s***")).length]).toEqual([60, 30]);
    await page.getByRole("button", { name: "Show swear words" }).click();
    const sheet = await saved(page, panel(page, "The posts").getByRole("button", { name: "Excel" }));
    expect([sheet.name, sheet.bytes.toString("latin1", 0, 2)]).toEqual(["posts.xlsx", "PK"]);
    const report = await saved(page, page.getByRole("button", { name: "Download the report" }));
    expect(report.bytes.toString()).toContain("60 posts");

    const volume = await saved(page, panel(page, "over time").getByRole("button", { name: "Save as SVG" }));
    expect(await textIn(page, volume.bytes)).toMatch(/over time.*Negative/is);

    await page.getByLabel("Grouped by").selectOption("team");
    await page.getByLabel("Split by").selectOption("sentiment");
    await settled(page);
    await page.getByRole("img", { name: "How does sentiment differ by team?" }).waitFor();
  });

  test("the Azure function says how to get Compare", async () => {
    const page = await visit(`${boardOnly.url}?page=compare&by=team`);
    await soon(() => page.locator("main").innerText()).toContain("serve --azure");
  });
});
