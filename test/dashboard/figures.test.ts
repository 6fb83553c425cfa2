// A figure equals the posts behind it. The figures come from the API, and their links from the page's own code.
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { parseFilter } from "../../shared/reports/filter.ts";
import { selectionOf } from "../../shared/reports/selection.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { makeLabel } from "../support/labels.ts";
import { dashboardOf } from "./in-process.ts";
import { MIXED_POSTS, START } from "./mixed-posts.ts";

vi.stubGlobal("document", { body: { dataset: { lake: "true" } } });
vi.stubGlobal("location", { search: "" });
const { queryOf } = await import("../../dashboard/view.ts");
const { filterParams, postsBehind } = await import("../../dashboard/links.ts");
const { TOTALS } = await import("../../dashboard/parts/totals.tsx");
const { CURSING, SWEARING_LISTS, TOP_HASHTAGS, TRENDING } = await import("../../dashboard/pages/overview/lists.tsx");
const { findingsOf } = await import("../../dashboard/pages/overview/findings.ts");
const { PEOPLE_LISTS, TOPICS } = await import("../../dashboard/pages/overview/story.tsx");
const { inTheme } = await import("../../dashboard/pages/overview/themes.tsx");
const { LENSES, postsIn, SWEARING } = await import("../../dashboard/pages/overview/lenses.ts");

const { api, ports } = await dashboardOf(MIXED_POSTS);
const themeOf = ({ text }) => ({ value: /ferry/.test(text) ? "ferry, sea" : "train", score: 1 });
await makeLabel(ports, "theme", (post) => !/timetable/.test(post.text) && themeOf(post), { command: "themes" });

/** Asks as the page at this address would. */
async function askFrom(address, path) {
  location.search = address;
  const [route, options] = path.split("?");
  const answer = await api(`${route}${queryOf(filterParams())}&${options ?? ""}`);
  expect(answer.error).toBeUndefined();
  return answer;
}

/** `measure` is SQL for what the figure counts of the posts behind it. */
const figure = (value, href, measure = "count(*)") => ({ value, href, measure });
const SWEARS = "coalesce(sum(swear_count), 0)";

const summaryFigures = (answer) => [
  ...TOTALS.map(({ label, part, filter }) =>
    figure(part(answer.totals), postsBehind(answer, filter), label === "Swear words" ? SWEARS : undefined),
  ),
  ...answer.timeline.columns.map(({ since, until, figures }) =>
    figure(figures?.posts ?? 0, postsBehind(answer, { since, until })),
  ),
];

function overviewFigures(answer) {
  const lists = [TOP_HASHTAGS, TRENDING, ...SWEARING_LISTS].flatMap(({ list, filter, columns }) =>
    (list(answer)?.entries ?? []).map(([name, count]) => {
      const uses = `sum(len([word FOR word IN swear_words IF word = '${name}']))`;
      return figure(count, postsBehind(answer, filter(name, answer)), { uses, "swear words": SWEARS }[columns[1]]);
    }),
  );
  const places = [...answer.countries, ...answer.regions].flatMap((place) => {
    const [country, region] = place.name.split("/");
    return [...LENSES.values()].flatMap((lens) => [
      figure(postsIn(lens, place), postsBehind(answer, { country, region, ...lens.scope })),
      figure(
        lens === SWEARING ? place.ownVulgar : lens.sample(place),
        postsBehind(answer, { country, region, ...lens.filter }),
      ),
    ]);
  });
  const moods = answer.moods.map(({ name, ownVulgar }) =>
    figure(ownVulgar, postsBehind(answer, { sentiment: name, ...CURSING })),
  );
  return [...summaryFigures(answer), ...lists, ...places, ...moods, ...findingFigures(answer)];
}

const entryFigure = (entry) => figure(entry.posts, postsBehind(entry));

const findingFigures = (overview, story) =>
  Object.values(findingsOf(overview, story, String))
    .flat()
    .map(entryFigure);

const storyFigures = (story) => [
  ...[TOPICS, ...PEOPLE_LISTS].flatMap((list) => list.entries(story).map(entryFigure)),
  ...story.spikes.map(entryFigure),
  ...story.themes.themes.map((theme) => figure(theme.posts, postsBehind(story, inTheme(story.themes.label, theme)))),
];

const rowFigures = ({ rows, behind }) =>
  rows.map(({ posts }, at) => figure(posts, postsBehind({ filter: behind[at] })));

// biome-ignore format: one list
const QUESTIONS = [
  "places?by=locality", "sentiment", "hashtags", "topics", "authors", "bigrams", "timeline?split=team", "term?word=ferry",
  "breakdown?by=team", "breakdown?by=hashtag", "breakdown?by=author", "breakdown?by=hour", "keywords?by=sentiment",
];

const PANELS = [
  ...Array(4).fill(["overview", overviewFigures]),
  ...Array(2).fill(["story", storyFigures]),
  ...["summary", "summary?interval=day", "summary?interval=10s"].map((path) => [path, summaryFigures]),
  ...QUESTIONS.map((question) => [`ask/${question}`, rowFigures]),
];

/** What the page at each figure's link counts. One reading of the lake serves them all. */
const recount = (figures) =>
  readLake(ports.blobs, async (lake) => {
    const counts = [];
    for (const { href, measure } of figures) {
      location.search = href;
      const { where, parameters } = await selectionOf(lake, parseFilter(filterParams()));
      const [{ value }] = await lake.rows(`SELECT ${measure} AS value FROM revisions WHERE ${where}`, parameters);
      counts.push({ value, href, measure });
    }
    return counts;
  });

// biome-ignore format: one list
const FILTERS = [
  {}, { hashtag: "ferry" }, { hashtag: "#sea,late" }, { topic: "ferry" }, { author: "Smith, John" }, { author: "bo_example,John" },
  { country: "US,GB" }, { region: "arizona" }, { sentiment: "negative" }, { sentiment: "positive,neutral" }, { vulgar: "no" },
  { swear: "shit" }, { kind: "repost" }, { kind: "post,repost" }, { words: "ferry OR train" }, { mention: "ada_example" },
  { where: ["team=North, coast"] }, { where: ["hashtag!=train"] },
];
const second = fc.oneof(
  fc.nat(240),
  fc.nat(4).map((minute) => 60 * minute),
  fc.nat(250_000),
);
const timeAt = (seconds) => new Date(START + 1000 * seconds).toISOString();
const range = fc.oneof(
  fc.constantFrom({}, { last: "2d" }),
  fc.tuple(second, second).map(([a, b]) => ({ since: timeAt(Math.min(a, b)), until: timeAt(Math.max(a, b) + 60) })),
);

test("under any filter, range and zone, and after any clicks, each figure equals the posts that its link opens", async () => {
  let checked = 0;
  const property = fc.asyncProperty(
    fc.constantFrom(...FILTERS),
    range,
    fc.constantFrom(undefined, "Europe/Berlin", "Asia/Kathmandu"),
    fc.array(fc.tuple(fc.constantFrom(...PANELS), fc.nat()), { minLength: 2, maxLength: 3 }),
    async (filter, range, tz, clicks) => {
      let address = queryOf({ page: "explore", ...filter, ...range, tz });
      const figures = [];
      for (const [[path, figuresOf], chance] of clicks) {
        const shown = figuresOf(await askFrom(address, path));
        const every = Math.ceil(shown.length / 12);
        figures.push(...shown.filter((_, at) => at % every === chance % every));
        const open = shown.filter(({ value }) => value > 0);
        address = open[chance % open.length]?.href ?? address;
      }
      expect(await recount(figures)).toEqual(figures);
      checked += figures.filter(({ value }) => value > 0).length;
    },
  );
  await fc.assert(property, { seed: 21, numRuns: 12, endOnFailure: true });
  expect(checked).toBeGreaterThan(50);
});

test("every figure of Overview, which the board gives, equals its posts in the lake", async () => {
  const answer = await askFrom(queryOf({ tz: "Europe/Berlin" }), "overview?interval=day");
  const figures = overviewFigures(answer);
  expect(await recount(figures)).toEqual(figures);
  // A filter that leaves nothing out has the lake count the same page.
  const { filter: _, ...fromLake } = await askFrom("?tz=Europe/Berlin&where=source!=", "overview?interval=day");
  expect(answer).toMatchObject(fromLake);
});

test("every figure of what Overview says the posts are about equals its posts", async () => {
  for (const address of ["?", "?since=2024-03-30T22:58:10Z&until=2024-03-30T23:01:00Z"]) {
    const story = await askFrom(address, "story");
    const figures = [...storyFigures(story), ...findingFigures(await askFrom(address, "overview"), story)];
    expect(figures.length).toBeGreaterThan(15);
    expect(await recount(figures)).toEqual(figures);
  }
});

test("every node of the network opens posts, and only some of those that were selected", async () => {
  for (const address of ["?", "?hashtag=sea"]) {
    const answer = await askFrom(address, "network");
    const figures = answer.nodes.map(({ adds }) => figure(0, postsBehind(answer, adds)));
    const outside = figures.map((each) => ({
      ...each,
      measure: "count(*) FILTER (NOT list_contains(hashtags, 'sea'))",
    }));
    expect((await recount(figures)).filter(({ value }) => value === 0)).toEqual([]);
    if (address !== "?") expect(await recount(outside)).toEqual(outside);
  }
});

test("a name with a comma is one author, alone or in a quoted list, and other commas make a list", async () => {
  const total = async (author) => (await api(`posts${queryOf({ author })}`)).total;
  expect([await total("Smith, John"), await total('"Smith, John", John'), await total("John, Smith")]).toEqual([
    8, 16, 16,
  ]);
});
