import { describe, expect, test } from "vitest";
import { parseFilter } from "../../shared/reports/filter.ts";
import { listPosts } from "../../shared/reports/posts.ts";
import { prepareQuestion, QUESTIONS } from "../../shared/reports/questions.ts";
import { selectionOf } from "../../shared/reports/selection.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { lakeOf, post } from "../storage/lake/support.ts";
import { start } from "../support/cli.ts";
import { json, tattletale } from "../support/quick-cli.ts";

let number = 0;
const several = (count, fields) => Array.from({ length: count }, () => post(number++, fields));
const angry = { sentiment: "negative", sentiment_score: -0.5 };
const texas = { country: "US", region: "Texas", locality: "Paris" };
const french = { lang: "fr", sentiment: undefined, sentiment_score: undefined, swear_count: undefined };

const { blobs, data } = await lakeOf([
  ...several(10, { text: "damn ferry #late", ...angry, ...texas }),
  ...several(90, { text: "nice ferry #late", ...texas }),
  ...several(1, { text: "damn damn bus", ...angry, country: "IE", author: "bo_example" }),
  ...several(2, { text: "damn rain", country: "GB", author: "cy_example" }),
  ...several(8, { text: "rain", country: "GB", locality: "Leeds" }),
  ...several(3, { text: "le ferry", ...french, country: "FR", locality: "Paris" }),
  ...several(4, { text: "sad ferry", ...angry, created_at: undefined }),
  ...several(30, { text: "damn bus #bus", ...angry, kind: "repost", author: "di_example", country: "IE" }),
]);

const ask = (name, text = {}, from = blobs) => readLake(from, prepareQuestion(name, text));
const pick = ({ rows }, ...keys) => rows.map((row) => keys.map((key) => row[key]));

test("places are ranked by the lower bound, and one post never leads", async () => {
  const answer = await ask("places");
  expect(pick(answer, "country", "posts", "checked", "vulgar", "swears", "rate")).toEqual([
    ["GB", 10, 10, 2, 2, 0.2],
    ["US", 100, 100, 10, 10, 0.1],
    ["IE", 1, 1, 1, 2, 1],
    ["FR", 3, 0, 0, 0, null],
  ]);
  // Wilson's interval for 2 of 10 and for 10 of 100, as tables give it.
  expect(answer.rows[0].rate_at_least).toBeCloseTo(0.0567, 4);
  expect(answer.rows[1].rate_at_least).toBeCloseTo(0.0552, 4);
  expect(answer.notes).toContainEqual({
    kind: "left-out",
    text: "Left out for having no place: 4 of 118 posts.",
    values: { lacking: "place", missing: 4, posts: 118 },
  });
});

test("a question about swearing that finds none points to the other questions", async () => {
  const points = async (name, text) => (await ask(name, text)).notes.some(({ text }) => text.includes("keywords"));
  for (const name of ["places", "sentiment", "hashtags", "topics", "authors"]) {
    expect([await points(name, { lang: "fr" }), await points(name, {})], name).toEqual([true, false]);
  }
});

test("towns of one name stay apart", async () => {
  expect(pick(await ask("places", { by: "locality" }), "country", "locality")).toEqual([
    ["US", "Paris"],
    ["GB", "Leeds"],
    ["FR", "Paris"],
  ]);
});

test("rankings count people's own words unless asked for reposts", async () => {
  const own = [
    ["ada_example", 10],
    ["bo_example", 2],
    ["cy_example", 2],
  ];
  expect(pick(await ask("authors"), "author", "swears")).toEqual(own);
  expect(pick(await ask("authors", { reposts: "yes" }), "author", "swears")).toEqual([["di_example", 30], ...own]);
  expect(pick(await ask("hashtags"), "hashtag", "posts", "vulgar")).toEqual([["late", 100, 10]]);
  expect(pick(await ask("hashtags", { kind: "repost" }), "hashtag", "vulgar")).toEqual([["bus", 30]]);
  expect(pick(await ask("topics", { limit: "3" }), "topic", "posts", "checked", "vulgar")).toEqual([
    ["damn", 13, 13, 13],
    ["damn ferry", 10, 10, 10],
    ["ferry", 107, 104, 10],
  ]);
  expect(pick(await ask("sentiment"), "sentiment", "posts", "vulgar")).toEqual([
    ["negative", 15, 11],
    ["neutral", 100, 2],
  ]);
});

test("bigrams and a term are given by country, with the unplaced last", async () => {
  expect(pick(await ask("bigrams", { limit: "1" }), "country", "bigram", "posts")).toEqual([
    ["US", "damn ferry", 10],
    ["IE", "damn bus", 1],
    [null, "sad ferry", 4],
  ]);
  expect(pick(await ask("term", { word: "Ferry" }), "country", "posts", "negative", "mean_score")).toEqual([
    ["US", 100, 10, -0.05],
    ["FR", 3, 0, null],
    [null, 4, 4, -0.5],
  ]);
  expect(pick(await ask("term", { word: "damn", words: "bus, rain" }), "country", "posts")).toEqual([
    ["IE", 31],
    ["GB", 2],
  ]);
});

test("every row leads to exactly the posts that it counts, and an empty lake has no rows", async () => {
  const required = { term: { word: "damn bus" }, breakdown: { by: "country" } };
  const jobs = [
    ...Object.keys(QUESTIONS)
      .filter((name) => !["posts", "agreement", "keywords", "spikes", "copies"].includes(name))
      .map((name) => prepareQuestion(name, required[name] ?? {})),
    prepareQuestion("timeline", { split: "topic" }),
    prepareQuestion("breakdown", { by: "hour", tz: "Asia/Tokyo", rank: "vulgar" }),
    prepareQuestion("places", { by: "locality" }),
    prepareQuestion("topics", { topic: "late", where: ["country=US"] }),
    prepareQuestion("term", { word: "damn", words: "bus OR ferr* -nice, rain" }),
  ];
  await readLake(blobs, async (lake) => {
    for (const job of jobs) {
      const { rows, behind, title, columns, chart, notes } = await job(lake);
      expect(rows.length, title).toBeGreaterThan(0);
      const described = [...columns.map(({ key }) => key), chart.category, ...chart.values, chart.series ?? "posts"];
      expect(Object.keys(rows[0]), title).toEqual(expect.arrayContaining(described));
      expect(notes.map(({ text }) => text).join(), title).not.toContain("--");
      for (const [index, row] of rows.entries()) {
        expect((await listPosts(lake, await selectionOf(lake, parseFilter(behind[index])))).total, title).toBe(
          row.posts,
        );
      }
    }
  });
  await readLake((await lakeOf([])).blobs, async (lake) => {
    for (const job of jobs) expect((await job(lake)).rows).toEqual([]);
  });
});

describe("timeline", async () => {
  const HALF_HOUR = 1_800_000;
  const year = Array.from({ length: 365 * 48 }, (_, step) => new Date(Date.UTC(2018, 0, 1) + step * HALF_HOUR));
  const nearChanges = year.filter((at) =>
    /-(02-1[78]|03-1[012]|03-31|04-01|10-0[67]|11-0[345])T/.test(at.toISOString()),
  );
  const steady = await lakeOf(nearChanges.map((at, index) => post(index, { created_at: at.toISOString() })));

  test.each(["America/New_York", "America/Sao_Paulo", "America/Havana", "Australia/Lord_Howe", "Asia/Kathmandu"])(
    "equals a recount on the clocks of %s",
    async (tz) => {
      const clock = new Intl.DateTimeFormat("sv", { timeZone: tz, dateStyle: "short", timeStyle: "short" });
      for (const [by, length] of [
        ["month", 7],
        ["day", 10],
        ["hour", 13],
      ]) {
        const expected = new Map();
        const actual = new Map();
        const add = (counts, name, posts) => posts && counts.set(name, (counts.get(name) ?? 0) + posts);
        for (const at of nearChanges) add(expected, clock.format(at).replace(" ", "T").slice(0, length), 1);
        const { rows } = await ask("timeline", { by, tz }, steady.blobs);
        for (const { period, posts } of rows) add(actual, period.slice(0, length), posts);
        expect(actual).toEqual(expected);
        expect(new Set(rows.map(({ period }) => period)).size).toBe(rows.length);
      }
    },
  );

  test("has the repeated hour twice, and no hour that was skipped", async () => {
    const hours = async (since, until) =>
      pick(
        await ask("timeline", { by: "hour", tz: "America/New_York", since, until }, steady.blobs),
        "period",
        "posts",
      );
    expect(await hours("2018-11-04T05:30", "2018-11-04T07:00")).toEqual([
      ["2018-11-04T01:00-04:00", 1],
      ["2018-11-04T01:00-05:00", 2],
    ]);
    expect(await hours("2018-03-11T06:00", "2018-03-11T08:00")).toEqual([
      ["2018-03-11T01:00-05:00", 2],
      ["2018-03-11T03:00-04:00", 2],
    ]);
  });

  test("fills empty periods, counts reposts, and says what had no time", async () => {
    const answer = await ask("timeline", { since: "2020-03-04T08:59", until: "2020-03-04T09:02" });
    expect(pick(answer, "period", "posts", "vulgar", "mean_score")).toEqual([
      ["2020-03-04T08:59Z", 0, 0, null],
      ["2020-03-04T09:00Z", 144, 43, -0.1454],
      ["2020-03-04T09:01Z", 0, 0, null],
    ]);
    expect((await ask("timeline")).notes.map(({ text }) => text)).toContain(
      "Left out for having no time: 4 of 148 posts.",
    );
  });

  test("refuses an absurd number of periods, unless limited to the last few", async () => {
    await expect(ask("timeline", { by: "minute", since: "2000" })).rejects.toThrow("at most 100,000");
    expect(pick(await ask("timeline", { by: "minute", since: "2000", limit: "2" }), "posts")).toEqual([[0], [144]]);
  });
});

describe("on the command line", () => {
  test("ask prints a table, or rows as JSON", async () => {
    const { stdout, stderr } = await tattletale(["ask", "places", ...data]);
    expect(stdout).toMatch(/GB United Kingdom +│ +10 │ +10 │ +2 │ +2 │ +20\.0% │ +5\.7%/);
    expect(stderr).toMatch(/no place: 4 of 118.*\nReposts are left out; --reposts counts them.\n/);
    expect(await json(["ask", "authors", "--reposts", "--country", "IE", "--country", "GB", ...data])).toMatchObject([
      { author: "di_example" },
      { author: "bo_example" },
      { author: "cy_example" },
    ]);
    expect(await json(["ask", "posts", "--country", "FR", "--offset", "2", ...data])).toMatchObject([
      { text: "le ferry" },
    ]);
  });

  test("ask writes CSV with the fields of its JSON, and Markdown with its notes", async () => {
    const inFormat = async (format, ...args) =>
      (await tattletale(["ask", ...args, "--format", format, ...data])).stdout;
    expect(await inFormat("csv", "authors", "--where", "country!=US", "--where", "country!=GB")).toBe(
      "author,posts,checked,vulgar,swears,rate\nbo_example,1,1,1,2,1\n",
    );
    const markdown = await inFormat("Markdown", "authors");
    expect(markdown).toContain(
      "| --- | --: | --: | --: | --: | --: |\n| ada\\_example | 115 | 112 | 10 | 10 | 8.9% |\n",
    );
    expect(markdown).toMatch(/\|\n\n.*Ranked by swear words.*Reposts are left out.\n$/);
  });

  test("a timeline of years is by month, and its table cuts long silences short", async () => {
    const args = ["ask", "timeline", "--since", "2015", "--until", "2020-04", ...data];
    expect(await json(args)).toHaveLength(63);
    expect((await tattletale(args)).stdout).toMatch(/2015-01 .*\n.*… 60 more .*\n.*2020-02 .*\n.*2020-03 +│ +144 /);
  });

  test("a command finishes when nobody reads its messages", async () => {
    const { child, done } = start(["ask", "places", ...data]);
    child.stderr.destroy();
    expect(await done).toMatchObject({ status: 0, stdout: expect.stringContaining("United Kingdom") });
  });

  test("sql prints rows of any number, and DuckDB's own errors", async () => {
    expect(await json(["sql", "SELECT count(*) AS n, 1 AS n, 2 AS __proto__ FROM posts;", ...data])).toEqual(
      JSON.parse('[{"n": 148, "n:1": 1, "__proto__": 2}]'),
    );
    expect(await json(["sql", "SELECT 1 AS first; SELECT 2 AS last", ...data])).toEqual([{ last: 2 }]);
    expect(await json(["sql", "FROM range(5000)", ...data])).toHaveLength(5000);
    expect((await tattletale(["sql", "SELECT chr(27) || '[2J' AS text", ...data])).stdout).toContain("\\u001b[2J");
    const failed = await tattletale(["sql", "SELECT txet FROM posts", ...data]);
    expect(failed).toMatchObject({ status: 1, stdout: "", stderr: expect.stringMatching(/^Binder Error.*txet/) });
  });

  test.each([
    [["ask", "weather"], "must be one of places"],
    [["ask"], "Name a question"],
    [["ask", "term"], "Name the word"],
    [["ask", "topics", "--by", "day"], /--by is for .*places.*timeline.*, not topics/],
    [["ask", "timeline", "--tz", "Mars/Base"], "--tz must be a time zone"],
    [["ask", "places", "--author", ""], "--author was given no value"],
  ])("%j is wrong usage", async (args, message) => {
    expect(await tattletale([...args, ...data])).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });
});
