import { beforeAll, describe, expect, test } from "vitest";
import { openLocalPorts } from "../../shared/adapters/local/ports.ts";
import { keepGap } from "../../shared/storage/bookkeeping/gaps.ts";
import { scratch } from "../support/cli.ts";
import { json } from "../support/quick-cli.ts";
import { tweet } from "../support/tweets.ts";
import {
  CHROMIUM,
  download,
  ingest,
  lines,
  POSTS,
  panel,
  postCount,
  query,
  serve,
  settled,
  soon,
  total,
  visit,
} from "./support.ts";

const ranks = (page, name) => lines(panel(page, name).locator("ol a"));
const posts = (page) => lines(panel(page, "The posts").locator(".text"));

describe.skipIf(!CHROMIUM)("the dashboard in Chromium", () => {
  let data = "";
  let url = "";
  beforeAll(async () => {
    data = scratch();
    await ingest(data, POSTS);
    ({ url } = await serve(data));
  });

  test("Overview opens on old data, with its gap, places and lists, masked until asked", async () => {
    const page = await visit(url);
    await soon(() => postCount(page)).toBe("45");
    expect(await lines(total(page, "Vulgar posts"))).toEqual(["Vulgar posts 26.7% 12 of 45 checked"]);
    expect(await ranks(page, "Around the world")).toEqual(["United Kingdom 80.0% of 15", "United States 0.0% of 20"]);
    expect(await panel(page, "Around the world").innerText()).toContain("10 of 45 posts (22.2%) have no known place");
    expect(await ranks(page, "Trending hashtags")).toEqual(["#tacos 20 66.7%"]);
    expect(await ranks(page, "Top swearers")).toEqual(["@bo_example 9 75.0%", "@cy_example 3 25.0%"]);
    expect(await ranks(page, "Top swear words")).toEqual(["f*** 12 100.0%"]);
    expect(await page.getByText("Invented data").count()).toBe(0);

    await panel(page, "over time").getByRole("button", { name: "Table" }).click();
    const periods = await download(page, page.getByRole("dialog"));
    expect(periods[0]).toMatchObject({ since: "2014-05-01T09:00:00Z", posts: "15", vulgar: "12" });
    expect(periods[1]).toMatchObject({ until: "2015-06-01T09:00:00Z", posts: "0", note: "No posts were collected" });
    await page.keyboard.press("Escape");

    await page.getByRole("button", { name: "Show swear words" }).click();
    await soon(() => ranks(page, "Top swear words")).toEqual(["fuck 12 100.0%"]);
    await panel(page, "Top swear words").getByRole("link").click();
    await soon(() => posts(page)).toEqual(Array(12).fill("I hate this fucking awful ferry #ferry"));
  });

  test("the map ranks places as `ask places` does, and misses as many posts", async () => {
    const folder = scratch();
    const from = (first, count, vulgar, lat, lon) =>
      Array.from({ length: count }, (_, n) =>
        tweet(first + n, n < vulgar ? "This fucking ferry" : "This ferry", {
          coordinates: { type: "Point", coordinates: [lon, lat] },
        }),
      );
    await ingest(folder, [
      ...from(100, 20, 2, 30.27, -97.74),
      ...from(200, 7, 5, 55.86, -4.25),
      ...from(300, 3, 1, 48.86, 2.35),
      ...from(400, 1, 1, 53.35, -6.26),
      tweet(500, "From nowhere"),
      tweet(501, "RT @ada_example: From nowhere", { retweeted_status: tweet(500, "From nowhere") }),
    ]);
    const asked = await json(["ask", "places", "--data", folder]);
    expect(asked.map(({ country }) => country)).toEqual(["GB", "US", "FR", "IE"]);
    const page = await visit((await serve(folder)).url);
    await soon(async () => (await ranks(page, "Around the world")).map((line) => line.replace(/ \d.*/, ""))).toEqual([
      "United Kingdom",
      "United States",
      "France",
      "Ireland",
    ]);
    expect(await panel(page, "Around the world").innerText()).toContain("1 of 32 posts");
  });

  test("the map opens into regions, and the chart zooms", async () => {
    const page = await visit(`${url}?since=2015-06-01T09:01Z&until=2015-06-01T09:02Z`);
    await soon(() => postCount(page)).toBe("10");
    await page.getByRole("navigation", { name: "Range" }).getByRole("link", { name: "All" }).click();
    await soon(() => postCount(page)).toBe("45");

    const map = panel(page, "Around the world").locator("canvas");
    const { width, height } = await map.boundingBox();
    await map.click({ position: { x: width * 0.21, y: height * 0.24 } });
    await soon(() => ranks(page, "United States by region")).toEqual(["Texas 0.0% of 20"]);

    await settled(page);
    const chart = panel(page, "over time").locator("canvas").first();
    await chart.hover({ position: { x: 100, y: 100 } });
    await soon(() => lines(page.locator(".tip:visible"))).toEqual([
      expect.stringMatching(/^1 May 2014.* Posts 15 .* Vulgar 80.0% of 15$/),
    ]);
    const box = await chart.boundingBox();
    await page.mouse.move(box.x + box.width * 0.4, box.y + 100);
    await page.mouse.down();
    await page.mouse.move(box.x + box.width * 0.95, box.y + 100, { steps: 4 });
    await page.mouse.up();
    await soon(() => postCount(page)).toBe("30");
    expect(query(page)).toMatchObject({ since: "2015-06-01T09:00:00Z", until: "2015-06-01T09:02:00Z" });
  });

  test("Explore keeps its filters in the address, through reload and Back, by keyboard", async () => {
    const page = await visit(`${url}?page=explore`);
    await page.getByLabel("Words").fill("fucking");
    await page.keyboard.press("Enter");
    await soon(() => postCount(page)).toBe("12");
    await page.getByLabel("Author").fill("@cy_example");
    await page.keyboard.press("Enter");
    await soon(() => postCount(page)).toBe("3");
    expect(query(page)).toEqual({ page: "explore", words: "fucking", author: "@cy_example" });

    await page.reload();
    await soon(() => posts(page)).toEqual(Array(3).fill("I hate this f****** awful ferry #ferry"));
    expect(await page.getByLabel("Words").inputValue()).toBe("f******");
    expect(await page.locator("main").innerText()).not.toContain("fuck");
    await page.goBack();
    await soon(() => postCount(page)).toBe("12");
    await page.getByRole("link", { name: "Clear all" }).press("Enter");
    await soon(() => postCount(page)).toBe("45");
    await page.getByRole("link", { name: "Older" }).click();
    await soon(() => panel(page, "The posts").locator("footer").innerText()).toContain("21–40");
  });

  test("Explore answers every standing question, and a row filters the page", async () => {
    const page = await visit(`${url}?page=explore`);
    const firstRow = async () => (await lines(page.locator("tbody tr")))[0];
    for (const [question, row] of [
      ["Places", /^United Kingdom 15 15 12/],
      ["Moods", /^negative/],
      ["Hashtags", /^ferry 15 15 12/],
      ["Topics", /^awful/],
      ["Bigrams", /^United Kingdom awful ferry 12/],
      ["Timeline", /^2014-05 15 /],
      ["Authors", /^bo_example 9/],
    ]) {
      await page.getByRole("navigation", { name: "Question" }).getByRole("link", { name: question }).click();
      await soon(firstRow).toMatch(row);
    }
    expect(await download(page, panel(page, "foulest"))).toMatchObject([
      { author: "bo_example" },
      { author: "cy_example", posts: "6" },
    ]);
    await page.getByRole("cell", { name: "cy_example" }).getByRole("link").click();
    await soon(() => postCount(page)).toBe("6");
    await page.getByRole("link", { name: "Word", exact: true }).click();
    await page.getByLabel("Word to look for").fill("lovely");
    await page.keyboard.press("Enter");
    await soon(firstRow).toMatch(/^United Kingdom 3 3/);
  });

  test("a row under a hashtag filter adds a condition, which can be removed", async () => {
    const page = await visit(`${url}?page=explore&ask=hashtags&hashtag=ferry,sea&where=kind!=repost`);
    await page.getByRole("cell", { name: "ferry", exact: true }).getByRole("link").click();
    await page.getByRole("link", { name: "Where kind!=repost" }).click();
    await soon(() => new URL(page.url()).searchParams.getAll("where")).toEqual(["hashtag=ferry"]);
    await soon(() => postCount(page)).toBe("15");
  });

  test("a filter that matches nothing, or makes no sense, says what to do", async () => {
    const page = await visit(`${url}?page=explore&words=zeppelin`);
    await soon(() => panel(page, "The posts").innerText()).toContain("No post matches. Remove a filter");
    await page.getByLabel("Country").fill("Narnia");
    await page.keyboard.press("Enter");
    await soon(() => lines(panel(page, "The posts").getByRole("alert"))).toEqual([
      'country must be two-letter country codes such as US,GB, or names such as France, not "Narnia". Try again',
    ]);
  });

  test("Network ranks and draws users, hashtags and links, and leads to their posts", async () => {
    const page = await visit(`${url}?page=network`);
    await soon(async () => (await ranks(page, "Users"))[0]).toMatch(/^@ada_example/);
    expect((await ranks(page, "Hashtags")).map((rank) => rank.split(" ")[0]).sort()).toEqual([
      "#ferry",
      "#sea",
      "#tacos",
    ]);
    await panel(page, "matters most").locator("canvas").waitFor();
    await panel(page, "Links").getByRole("link", { name: "example.org/times" }).click();
    await soon(() => postCount(page)).toBe("10");
    await page.goBack();
    await panel(page, "Users").getByRole("link", { name: "@ada_example" }).click();
    // She wrote 20 and is named in 10.
    await soon(() => postCount(page)).toBe("30");
  });

  test("Pipeline shows every stage, a dead letter as it comes, and a stream's gap", async () => {
    const page = await visit(`${url}?page=pipeline`);
    await soon(() => page.getByRole("heading", { level: 1 }).innerText()).toBe("All caught up.");
    expect(await page.locator(".step").count()).toBe(10);
    const ports = openLocalPorts(data);
    await keepGap(ports.keyValues, {
      source: "bluesky",
      from: "2016-01-01T10:00:00Z",
      to: "2016-01-01T12:00:00Z",
      cause: "Stopped",
    });
    // The server fails on this until it is a dead letter.
    await ports.bus.send("publish", [{}]);
    ports.close();
    await soon(() => lines(page.locator(".step.stuck h3"))).toEqual(["Publish"]);
    expect(await lines(panel(page, "What was missed").locator("tbody tr"))).toEqual([
      "1 Jan 2016, 10:00–12:00 bluesky 2 hours Stopped",
    ]);
  });

  test("every page fits a phone, in the dark", async () => {
    const page = await visit(url, { viewport: { width: 360, height: 740 }, colorScheme: "dark" });
    for (const name of ["Overview", "Explore", "Network", "Pipeline"]) {
      await page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name }).click();
      await soon(() => page.title()).toBe(`${name} · Tattletale`);
      await soon(() => page.locator("[aria-busy=true]").count()).toBe(0);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(360);
    }
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await background()).toBe("rgb(19, 18, 24)");
    await page.getByRole("button", { name: "Use the light theme" }).click();
    await page.reload();
    await soon(background).toBe("rgb(246, 244, 239)");
  });

  test("an empty page fills as posts arrive, keeps markup as text, and recovers from a stopped server", async () => {
    const data = scratch();
    const server = await serve(data);
    const page = await visit(server.url);
    await page.getByText("Nothing to tell yet").waitFor();

    const markup = '<img src=x onerror="alert(1)"></script><b>bold</b>';
    const text = `=1+1 this shit ${markup} {a|b}`;
    const entities = {
      hashtags: [{ text: markup }],
      urls: [{ expanded_url: "javascript:alert(1)" }],
      user_mentions: [],
    };
    await ingest(data, [tweet(1, text, { at: new Date().toISOString(), author: markup, entities })]);
    await soon(() => ranks(page, "Top swearers")).toEqual([`@${markup} 1 100.0%`]);
    await ingest(data, [tweet(2, "Hello again", { at: new Date().toISOString() })]);
    await soon(() => postCount(page)).toBe("2");
    expect(await page.locator(".freshness").innerText()).toBe("Live");

    await panel(page, "Top swearers").getByRole("link").click();
    await soon(() => posts(page)).toEqual([text.replace("shit", "s***")]);
    expect((await download(page, panel(page, "The posts")))[0].text).toBe(`'${text.replace("shit", "s***")}`);
    const injected = () => page.locator("main :is(img, script, a[href^=javascript])").count();
    expect(await injected()).toBe(0);

    await page.goto(`${server.url}?page=network`);
    await soon(async () => (await ranks(page, "Hashtags"))[0]).toContain(markup);
    expect(await injected()).toBe(0);

    await page.getByRole("link", { name: "Overview" }).click();
    await soon(() => postCount(page)).toBe("2");
    server.child.kill("SIGINT");
    expect((await server.done).status).toBe(0);
    await soon(() => panel(page, "over time").getByRole("alert").innerText()).toContain("The server is not answering");
    await serve(data, { args: ["--port", new URL(server.url).port] });
    await soon(() => page.getByRole("alert").count()).toBe(0);
  });

  test("with a token, the address opens the page and then leaves the token out", async () => {
    const server = await serve(data, { env: { TATTLETALE_TOKEN: "a-token-for-this-test" } });
    const page = await visit(`${server.url}&map=mood`);
    await soon(() => postCount(page)).toBe("45");
    expect(query(page)).toEqual({ map: "mood" });
  });
});
