// Overview says what a collection is about, and no more than its figures support.
import { stringify } from "csv-stringify/sync";
import { describe, expect, test, vi } from "vitest";
import { makeLabel } from "../support/labels.ts";
import { dashboardOf } from "./in-process.ts";
import { CHROMIUM, lines, panel, postCount, settled, soon, visit } from "./support.ts";

const { findingsOf, vulgarShares } = await (async () => {
  vi.stubGlobal("document", { body: { dataset: { lake: "true" } } });
  vi.stubGlobal("location", { search: "" });
  const page = {
    ...(await import("../../dashboard/pages/overview/findings.ts")),
    ...(await import("../../dashboard/charts/swearing-line.ts")),
  };
  vi.unstubAllGlobals();
  return page;
})();

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

describe("the headline", () => {
  const headlineOf = (totals, lists = {}) => {
    const none = { posts: 1000, positive: 0, neutral: 0, negative: 0, checked: 1000, vulgar: 0 };
    const { headline } = findingsOf({ filter: {}, totals: { ...none, ...totals }, lists }, undefined, String);
    return headline.map(({ before = "", figure, after }) => before + figure + after).join(" ");
  };
  const tagged = (posts, more) => ({ hashtags: { entries: [["ferry", posts]], ...more } });

  test("has swearing only where it is clearly common", () => {
    expect(headlineOf({ vulgar: 18 })).toBe("1,000 posts.");
    expect(headlineOf({ posts: 20, checked: 20, vulgar: 3 })).toBe("20 posts.");
    expect(headlineOf({ vulgar: 300 })).toBe("1,000 posts. 30.0% of posts swear.");
    expect(headlineOf({ checked: 100, vulgar: 60 })).toBe("1,000 posts.");
  });

  test("gives a mood only where most posts have one, and says what its share is of", () => {
    expect(headlineOf({ negative: 300, positive: 100 })).toBe("1,000 posts.");
    expect(headlineOf({ negative: 500, positive: 100, neutral: 200 })).toBe(
      "1,000 posts. 62.5% of scored posts read as negative, 12.5% as positive.",
    );
    expect(headlineOf({ positive: 200, negative: 100, neutral: 700 })).toContain("70.0% of posts read as neutral");
  });

  test("names a hashtag only if many posts carry it, and its count is exact", () => {
    expect(headlineOf({}, tagged(1000))).toBe("All posts carry #ferry.");
    expect(headlineOf({}, tagged(90))).toBe("1,000 posts.");
    expect(headlineOf({}, tagged(400, { error: 5, bounds: [{ atMost: 405, tier: 0 }] }))).toBe("1,000 posts.");
  });
});

test("the swearing line pools small periods with each other, and leaves a busy one its own share", () => {
  const [clean, foul] = [0, 2].map((vulgar) => ({ checked: 4, vulgar }));
  const periods = [
    clean,
    foul,
    clean,
    { checked: 100, vulgar: 90 },
    clean,
    undefined,
    clean,
    { checked: 0, vulgar: 0 },
  ];
  expect(vulgarShares(periods)).toEqual([2 / 12, 2 / 12, 2 / 12, 0.9, 0, undefined, 0, undefined]);
});

test("a spike among dates with no times lasts its whole day", async () => {
  const rowsOn = (day) =>
    times(day === 20 ? 60 : 4, (n) => ({
      text: `The ferry ${day} is ${n} minutes late`,
      date: new Date(Date.UTC(2024, 0, 1 + day)).toISOString().slice(0, 10),
    }));
  const { api } = await dashboardOf({ "days.csv": stringify(times(40, rowsOn).flat(), { header: true }) });
  const { spikes } = await api("story");
  expect(spikes).toMatchObject([{ start: "2024-01-21T00:00:00.000Z", end: "2024-01-22T00:00:00.000Z", posts: 60 }]);
});

describe.skipIf(!CHROMIUM)("an airline's posts in Chromium", () => {
  const TEXTS = [
    "lost my luggage, terrible service",
    "my luggage is late, awful",
    "thanks for the lovely crew",
    "which gate",
  ];
  const on = (day, n) => new Date(Date.UTC(2024, 0, 1 + day, 12, n)).toISOString();
  const rows = [
    ...times(160, (n) => ({ text: `@examplair ${TEXTS[n % 4]} on flight ${n}`, date: on(n >> 2, n % 4) })),
    ...times(40, (n) => ({
      text: `We are stranded by the ${n < 2 ? "fucking" : "horrible"} blizzard at gate ${n}`,
      date: on(20, n),
    })),
  ].map((row, n) => ({ ...row, author: `flyer${n % 150}`, likes: n }));

  test("lead with the airline, and the spike, themes and top posts lead to their posts", async () => {
    const { url, ports, boardOnly } = await dashboardOf({ "air.csv": stringify(rows, { header: true }) });
    const page = await visit(url);
    const headline = (of) => of.getByRole("heading", { level: 1 }).innerText();
    await soon(() => headline(page)).toMatch(
      /^80.0% of posts mention, answer or repost @examplair\. .* read as negative/,
    );
    await page.getByText("No themes yet").getByText("tattletale themes").waitFor();
    expect(await panel(page, "Spikes").innerText()).toContain("blizzard");
    expect((await lines(panel(page, "Top posts").locator("li")))[0]).toMatch(/^199 likes @flyer49 We are stranded/);
    for (const empty of ["hashtags", "Around the world", "Languages"]) expect(await panel(page, empty).count()).toBe(0);
    await page.getByRole("heading", { name: "One in 100 checked posts swears." }).waitFor();
    expect(await page.locator("main").innerText()).not.toContain("fuck");

    const spike = panel(page, "Spikes").getByRole("link");
    const posts = String(Number.parseInt(await spike.innerText(), 10));
    await spike.click();
    await soon(() => postCount(page)).toBe(posts);

    const themeOf = ({ text }) => ({ value: /luggage/.test(text) ? "luggage, lost" : "other", score: 1 });
    await makeLabel(ports, "theme", themeOf, { command: "themes" });
    await page.goto(url);
    await page.getByText("The largest theme is “luggage, lost”, with 40.0% of posts.").waitFor();
    await panel(page, "Themes").getByRole("link", { name: "luggage, lost" }).click();
    await soon(() => postCount(page)).toBe("80");

    const board = await visit(boardOnly.url);
    await settled(board);
    expect(await headline(board)).toMatch(/^200 posts\. .* read as negative/);
    expect([await board.getByRole("alert").count(), await panel(board, "Spikes").count()]).toEqual([0, 0]);
    await board.getByText("tattletale serve --azure").waitFor();
  });
});
