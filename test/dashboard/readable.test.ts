import axe from "axe-core";
import { beforeAll, describe, expect, test } from "vitest";
import { ndjson, tweet } from "../support/tweets.ts";
import { ALL_IN_VIEW, coloursOf, everyPage, outOfView, tone } from "./every-page.ts";
import { dashboardOf } from "./in-process.ts";
import { MIXED_POSTS } from "./mixed-posts.ts";
import { CHROMIUM, lines, panel, postCount, settled, soon, visit } from "./support.ts";

const LONG_NAME = "a_name_that_goes_on_".repeat(6);
const LINKS = ["du3a.example", "http://du3a.example/", "https://du3a.example"];
const IN_FRANCE = [
  [4.84, 45.76], // Lyon
  [5.37, 43.3], // Marseille
];
const MYMENSINGH = [90.41, 24.75];

/** 70 stars, none of whom names another, each with three fans who name nobody else. */
const fans = Array.from({ length: 210 }, (_, n) =>
  tweet(5000 + n, "What a damn lovely show", {
    at: "2024-03-31T12:00:00Z",
    author: n === 0 ? LONG_NAME : `fan_${n}`,
    coordinates: { type: "Point", coordinates: n < 5 ? MYMENSINGH : IN_FRANCE[n % 2] },
    entities: {
      hashtags: [{ text: "show" }],
      urls: [{ expanded_url: LINKS[n % 3] }],
      user_mentions: [{ screen_name: `star_${String(Math.floor(n / 3)).padStart(2, "0")}` }],
    },
  }),
);

let url = null;
let api = null;
let boardOnly = null;
beforeAll(async () => {
  ({ url, api, boardOnly } = await dashboardOf({ ...MIXED_POSTS, "fans.ndjson": ndjson(fans) }));
});

test("each leader comes with its neighbours, in a community with them alone", async () => {
  const { nodes, ties, neighbours, neighbourTies } = await api("network?network=mentions&hashtag=show");
  expect([nodes.length, ties.length, neighbours.length]).toEqual([60, 0, 180]);
  expect(nodes.map(({ community }) => community)).toEqual(nodes.map((_, at) => at));
  const communities = new Map([...nodes, ...neighbours].map(({ id, community }) => [id, community]));
  expect(
    neighbourTies.filter(({ source, target }) => communities.get(source) === communities.get(target)),
  ).toHaveLength(180);
});

test("a question counts a link once, however it is spelt", async () => {
  const { rows } = await api("ask/breakdown?by=link&hashtag=show");
  expect(rows.map(Object.values)).toEqual([expect.arrayContaining(["https://du3a.example", 210])]);
});

test("large countries have outlines under the geocoder's names, in the function too", async () => {
  const regions = async (country) => Object.keys((await boardOnly.api(`outlines/${country}`)).topology.objects);
  for (const { name } of (await api("overview")).regions.filter(({ name }) => !name.startsWith("BD"))) {
    expect(await regions(name.slice(0, 2))).toContain(name.slice(3));
  }
  for (const [country, count] of Object.entries({ BR: 27, CA: 13, DE: 16, FR: 13, IN: 36, JP: 47, MX: 32, US: 51 })) {
    expect((await regions(country)).filter(Boolean), country).toHaveLength(count);
  }
  expect(await api("outlines/countries")).toEqual({ country: "countries", topology: null });
});

function contrast(...colours) {
  const linear = (hex) => ((Number.parseInt(hex, 16) / 255 + 0.055) / 1.055) ** 2.4;
  const [one, other] = colours.map((colour) => {
    const [red, green, blue] = colour.match(/\w\w/g).map(linear);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  });
  return Math.max(one / other, other / one);
}

/** What axe finds serious or critical on the page as it stands. */
async function seriousFaults(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

describe.skipIf(!CHROMIUM)("in a browser", () => {
  test("the network is coloured by community, and its table tells small ranks apart", async () => {
    const page = await visit(`${url}?page=network&hashtag=show`);
    await settled(page);
    expect(await lines(panel(page, "Links").locator("li bdi"))).toEqual(["du3a.example"]);
    await panel(page, "Users").getByRole("button").click();
    expect((await lines(page.locator("dialog td.figure")))[0]).toMatch(/^0\.\d{3}%$/);
    await page.keyboard.press("Escape");

    await page.getByRole("link", { name: "Mentions" }).click();
    const drawing = panel(page, "matters most");
    await soon(() => drawing.locator(".legend").innerText()).toMatch(/^@star_00\s+@star_01.+Other communities$/s);
    const tones = await Promise.all([1, 2, 10].map((number) => tone(page, `community-${number}`)));
    await soon(async () => Object.keys(await coloursOf(drawing.locator("canvas")))).toEqual(
      expect.arrayContaining(tones),
    );
  });

  test("a country opens into its regions, and land with no posts shows in the dark", async () => {
    const page = await visit(`${url}?map=posts&open=FR`, { colorScheme: "dark" });
    await settled(page);
    const map = panel(page, "by region").locator("canvas");
    await map.scrollIntoViewIfNeeded();
    const [land, coast, card] = await Promise.all(["land", "coast", "card"].map((name) => tone(page, name)));
    await soon(async () => (await coloursOf(map))[land]).toBeGreaterThan(10_000);
    expect(contrast(coast, card)).toBeGreaterThan(3);
    // Lyon's region lies to the south-east of the middle.
    const { width, height } = await map.boundingBox();
    await map.click({ position: { x: width / 2 + 0.13 * height, y: 0.58 * height } });
    await soon(() => postCount(page)).toBe("102");

    await page.goto(`${url}?map=posts&open=BD`);
    await panel(page, "by region").getByText("for want of an outline: Mymensingh Division").waitFor();
    expect(await lines(panel(page, "by region").locator("li bdi"))).toEqual(["Mymensingh Division"]);
  });

  test("a table keeps its figures in view at any width, and its whole row is a link", async () => {
    const page = await visit(`${url}?page=explore&ask=breakdown&by=author&author=${LONG_NAME}`);
    const figure = page.locator("td.figure").last();
    await figure.waitFor();
    for (const width of [1280, 320]) {
      await page.setViewportSize({ width, height: 900 });
      await soon(() => outOfView(page)).toEqual(ALL_IN_VIEW);
      await figure.scrollIntoViewIfNeeded();
      const { x, y } = await figure.boundingBox();
      const under = await page.evaluate(([x, y]) => document.elementFromPoint(x + 5, y + 5).closest("a")?.text, [x, y]);
      expect(under).toContain(LONG_NAME);
    }
  });

  test.each([
    ["light", 1280],
    ["dark", 320],
  ])("axe finds nothing serious on any page, and nothing is out of view: %s, %i px", async (colorScheme, width) => {
    const page = await visit(url, { colorScheme, viewport: { width, height: 800 }, reducedMotion: "reduce" });
    for await (const name of everyPage(page)) {
      await expect.soft(outOfView(page), name).resolves.toEqual(ALL_IN_VIEW);
      expect.soft(await seriousFaults(page), name).toEqual([]);
      if (name !== "Network") continue;
      await panel(page, "Users").getByRole("button").click();
      await page.getByRole("dialog").waitFor();
      expect.soft(await seriousFaults(page), "a table").toEqual([]);
      await page.keyboard.press("Escape");
    }
  });
});
