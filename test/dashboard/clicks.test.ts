// A figure equals the posts behind it, in the real browser. `figures.test.ts` has many more cases, without one.
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ndjson, tweet } from "../support/tweets.ts";
import { dashboardOf } from "./in-process.ts";
import { MIXED_POSTS } from "./mixed-posts.ts";
import { CHROMIUM, download, lines, panel, postCount, query, settled, soon, total, visit } from "./support.ts";

const times = (length, make) => Array.from({ length }, (_, n) => make(n));
const ranks = (page, name) => lines(panel(page, name).locator("ol a"));
const editor = (page) => page.getByRole("form", { name: "Dates" });
const openEditor = (page) => page.getByRole("button", { name: "▾" }).click();

describe.skipIf(!CHROMIUM)("figures and their posts in Chromium", async () => {
  const mixed = CHROMIUM && (await dashboardOf(MIXED_POSTS));

  test("random clicks on rows, each narrowing the last, open as many posts as the row had", async () => {
    const page = await visit(`${mixed.url}?page=explore&hashtag=ferry&ask=hashtags`);
    const questions = page.getByRole("navigation", { name: "Question" });
    const clicks = fc.sample(fc.tuple(fc.constantFrom("Hashtags", "Topics", "Authors", "Places"), fc.nat()), {
      seed: 21,
      numRuns: 3,
    });
    for (const [question, chance] of clicks) {
      await questions.getByRole("link", { name: question }).click();
      await settled(page);
      const row = page.locator("tbody tr").nth(chance % (await page.locator("tbody tr").count()));
      const posts = await row.locator("td").nth(1).innerText();
      await row.getByRole("link").first().click();
      await settled(page);
      expect([await postCount(page), query(page).hashtag]).toEqual([posts, "ferry"]);
    }
    expect(await lines(total(page, "Posts"))).toEqual([expect.stringContaining("no reposts")]);
  });

  test("a post's author and place open that author and that town, and any field can be added", async () => {
    const page = await visit(`${mixed.url}?page=explore&until=2024-03-30T22:59Z`);
    await page.getByRole("link", { name: "@Smith, John" }).first().click();
    await soon(() => lines(page.locator(".byline a"))).toEqual(Array(3).fill("@Smith, John"));
    await page.getByLabel("And any field").fill("team=North, coast");
    await soon(() => page.locator('datalist option[value="team="]').count()).toBe(1);
    await page.keyboard.press("Enter");
    await soon(() => postCount(page)).toBe("1");

    await page.getByLabel("Words").fill("never applied");
    await page.getByRole("link", { name: "Clear all" }).click();
    await soon(() => page.getByLabel("Words").inputValue()).toBe("");
    await page.getByRole("link", { name: "Phoenix, Arizona" }).first().click();
    await soon(() => lines(page.locator(".facts a[title]"))).toEqual(Array(5).fill("Phoenix, Arizona, United States"));
  });

  test("a range keeps its seconds on Overview, in its links and in the date editor, in any zone", async () => {
    const range = { since: "2024-03-30T22:59:30Z", until: "2024-03-30T23:00:30Z" };
    const page = await visit(`${mixed.url}?${new URLSearchParams(range)}`, { timezoneId: "Europe/Berlin" });
    const posts = String((await mixed.api(`posts?${new URLSearchParams(range)}`)).total);
    await soon(() => lines(total(page, "Posts"))).toEqual([
      `Posts ${posts} 2 reposts included no change from ${posts}`,
    ]);

    await page.getByLabel("Time zone").selectOption({ label: "Europe/Berlin (yours)" });
    await page.getByRole("button", { name: "30 Mar 2024, 23:59:30 – 31 Mar 2024, 00:00:30 Europe/Berlin" }).click();
    await page.getByRole("button", { name: "Show this range" }).click();
    expect(query(page)).toEqual({ ...range, tz: "Europe/Berlin" });
    await settled(page);
    await total(page, "Posts").getByRole("link").click();
    await soon(() => panel(page, "The posts").innerText()).toMatch(
      new RegExp(`${posts} posts[^]+31 Mar 2024, 00:00:2\\d Europe/Berlin`),
    );

    await openEditor(page);
    await page.getByLabel("From (Europe/Berlin)").fill("2024-04-01T00:00:07");
    await page.keyboard.press("Enter");
    expect(await lines(editor(page).getByRole("alert"))).toEqual(['"Until" must be later than "From".']);
    await page.keyboard.press("Escape");
    await editor(page).waitFor({ state: "detached" });
    await openEditor(page);
    await page.getByLabel("Until (Europe/Berlin").fill("2024-04-01T00:00:07");
    await page.keyboard.press("Enter");
    await soon(() => query(page).until).toBe("2024-03-31T22:00:07Z");
  });

  test("nothing is compared with a time before collecting began, and the table of countries is as its note says", async () => {
    const page = await visit(`${mixed.url}?since=2024-03-30T22:58:10Z&until=2024-03-30T23:00:10Z`);
    await settled(page);
    expect(await page.locator(".change").count()).toBe(0);
    await panel(page, "Around the world").getByRole("button", { name: "Table" }).click();
    const row = page.getByRole("row", { name: "United States" });
    const posts = await row.locator("td").nth(1).innerText();
    await row.getByRole("link").first().click();
    await soon(() => lines(total(page, "Posts"))).toEqual([`Posts ${posts} no reposts`]);
  });

  test("a sheet of bare dates is drawn by day, keeps its interval, and pages without repeats as posts arrive", async () => {
    const dateOf = (day) => new Date(Date.UTC(2024, 0, 1 + day)).toISOString().slice(0, 10);
    const rowsOn = (day) =>
      times(day >= 10 && day < 15 ? 0 : 5, (n) => ({ text: `The ferry ${day} ${n}`, date: dateOf(day) }));
    const sheetOf = (days) => stringify(days.flatMap(rowsOn), { header: true });
    const sheet = await dashboardOf({ "days.csv": sheetOf(times(40, (day) => day)) });
    const page = await visit(`${sheet.url}?since=2024-01-20&until=2024-02-01`);
    const chart = panel(page, "over time");
    await soon(() => chart.innerText()).toContain("One bar is one day, in UTC.");
    await chart.getByRole("link", { name: "Day" }).click();
    await page.getByRole("navigation", { name: "Range" }).getByRole("link", { name: "All" }).click();
    await soon(() => postCount(page)).toBe("175");
    expect(query(page)).toEqual({ interval: "day" });
    await chart.getByRole("button", { name: "Table" }).click();
    const days = await download(page, page.getByRole("dialog"));
    const asked = (await sheet.api("ask/timeline?by=day")).rows;
    expect(days.map(({ since, posts }) => [since.slice(0, 10), Number(posts)])).toEqual(
      asked.map(({ period, posts }) => [period, posts]),
    );
    expect(days[12].note).toBe("No posts were collected");

    await page.keyboard.press("Escape");
    await total(page, "Posts").getByRole("link").click();
    const texts = () => settled(page).then(() => lines(page.locator(".posts .text")));
    const first = await texts();
    await sheet.load({ "more.csv": sheetOf([40]) });
    await page.getByRole("link", { name: "Older" }).click();
    const second = await texts();
    expect(new Set([...first, ...second]).size).toBe(40);
    expect(second[0]).toMatch(/^The ferry 35 /);
    await page.getByRole("link", { name: "Newer" }).click();
    expect(await texts()).toEqual(first);
  });

  test("lists that the board has cut are exact with the lake, and in no doubtful order without it", async () => {
    // Each minute has too many hashtags to keep. "zebra" is cut from all four, and "yak" from three.
    const minuteOf = (minute) => {
      const padding = times(150, (n) => `a${minute}_${n}`.padEnd(110, "x"));
      const tagged = [
        [...padding, "zebra", "yak"],
        ...times(10, () => ["top"]),
        ...times(minute === 0 ? 6 : 0, () => ["yak"]),
        ...times(minute === 1 ? 8 : 0, () => ["rival"]),
      ];
      return tagged.map((tags, n) => {
        const entities = { hashtags: tags.map((text) => ({ text })) };
        return tweet(100 * minute + n, "The ferry is here", { at: `2024-03-04T09:0${minute}:${10 + n}Z`, entities });
      });
    };
    const busy = await dashboardOf({ "busy.ndjson": ndjson(times(4, minuteOf).flat()) });
    const range = "?since=2024-03-04T09:00Z&until=2024-03-04T09:04Z";
    const page = await visit(busy.url + range);
    await soon(async () => (await ranks(page, "Top hashtags")).slice(0, 4)).toEqual([
      "#top 40 69.0%",
      "#yak 10 17.2%",
      "#rival 8 13.8%",
      "#zebra 4 6.9%",
    ]);
    const board = await visit(busy.boardOnly.url + range);
    await soon(() => ranks(board, "Top hashtags")).toEqual(["#top 40 69.0%", "#rival 8–11 tie", "#yak 7–10 tie"]);
  });

  test("panels that failed ask again when the server is back", async () => {
    const page = await visit(`${mixed.url}?page=explore`);
    await settled(page);
    await page.route("**/api/**", (route) => route.abort());
    await total(page, "Negative").getByRole("link").click();
    await soon(() => page.locator(".panel [role=alert]").count()).toBe(3);
    await page.unrouteAll();
    await soon(() => page.locator(".panel [role=alert]").count()).toBe(0);
    await soon(() => postCount(page)).toMatch(/^\d+$/);
  });
});
