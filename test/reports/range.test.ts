import { expect, test } from "vitest";
import { parseFilter } from "../../shared/reports/filter.ts";
import { prepareQuestion, QUESTIONS } from "../../shared/reports/questions.ts";
import { rangeOfTrending, trending } from "../../shared/reports/trending.ts";
import { foldLake } from "../../shared/storage/lake/fold.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { appendSegment } from "../../shared/storage/lake/segments.ts";
import { lakeOf, post, rowOf, tombstoneOf, wrapped } from "../storage/lake/support.ts";

const TEXTS = ["damn late ferry again today #late", "calm sea and a fine crossing", "sad bus stuck in rain #bus"];
const posts = Array.from({ length: 250 }, (_, number) =>
  post(number, {
    text: `${TEXTS[number % 3]} ${number < 100 ? "early" : "later"}`,
    created_at: number ? new Date(Date.UTC(2020, 2, 1, 0, 28 * number)).toISOString() : undefined,
    author: number === 1 ? "user1, user2" : `user${number % 11}`,
    sentiment: number % 3 === 1 ? "positive" : "negative",
    country: number % 2 ? "GB" : "IE",
    extra: JSON.stringify({ code: number % 2 ? "positive" : "negative", price: number === 2 ? "1,5" : "1.200" }),
  }),
);
const longBefore = post(999, { created_at: "2019-01-01T09:00:00.000Z", extra: JSON.stringify({ old: "yes" }) });
const { blobs } = await lakeOf([...posts, longBefore]);
// Every date counts as busy, and has a file of its own.
await foldLake(blobs, 1);
// Unfolded changes, inside the range and outside it.
await appendSegment(blobs, [
  tombstoneOf(posts[10], 2),
  rowOf(posts[11]),
  tombstoneOf(posts[120], 2),
  rowOf(posts[121]),
]);

const RANGE = { since: "2020-03-02T12:00Z", until: "2020-03-04" };
const ITS_DATES = ["03-02", "03-03"];
const NEAR_DATES = ["03-01", "03-02", "03-03", "03-04", "03-05"];
const ALL_DATES = ["01-01", ...NEAR_DATES, "undated"];

async function datesFetchedBy(job, range) {
  const dates = new Set();
  const localPaths = (folder, entries) => {
    if (folder === "lake/posts/")
      for (const { name } of entries) dates.add(/_20..-(..-..)/.exec(name)?.[1] ?? "undated");
    return blobs.localPaths(folder, entries);
  };
  expect(await readLake(wrapped(blobs, { localPaths }), job, { range })).toEqual(await readLake(blobs, job));
  return [...dates].sort();
}

const REQUIRED = { term: { word: "ferry" }, breakdown: { by: "hashtag" }, agreement: { column: "code" } };
const LOOK_FURTHER = { timeline: NEAR_DATES, spikes: NEAR_DATES, keywords: ALL_DATES };

test.each([
  ...Object.keys(QUESTIONS).map((name) => [name, REQUIRED[name] ?? {}, LOOK_FURTHER[name] ?? ITS_DATES]),
  ["breakdown", { by: "code" }, ITS_DATES],
  ["places", { where: ["price>1"] }, ITS_DATES],
  ["places", { where: ["price>1,100"] }, ALL_DATES],
  ["places", { where: ["old!=yes"] }, ALL_DATES],
  ["places", { author: "user1, user2" }, ALL_DATES],
])("%s %j answers a range as it would from the whole lake", async (name, options, dates) => {
  const job = prepareQuestion(name, { ...options, ...RANGE });
  expect(await datesFetchedBy(job, parseFilter(RANGE))).toEqual(dates);
});

test.each([
  [3_600_000, ["03-02", "03-03"]],
  [8e13, ["01-01", "03-01", "03-02", "03-03"]],
])("trending fetches the dates of a window of %d ms", async (window, dates) => {
  const request = { filter: {}, window, at: Date.parse("2020-03-03T00:00Z") };
  expect(await datesFetchedBy((lake) => trending(lake, request, 0), rangeOfTrending(request))).toEqual(dates);
});
