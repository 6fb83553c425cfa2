// A word index must change no answer.
import { expect, test } from "vitest";
import { seeded } from "../../scripts/train/random.ts";
import { parseFilter } from "../../shared/reports/filter.ts";
import { prepareQuestion } from "../../shared/reports/questions.ts";
import { selectionOf } from "../../shared/reports/selection.ts";
import { MOODS } from "../../shared/reports/shares.ts";
import { rankTopics } from "../../shared/reports/topic-rows.ts";
import { foldLake } from "../../shared/storage/lake/fold.ts";
import { POSTS } from "../../shared/storage/lake/layout.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { appendSegment } from "../../shared/storage/lake/segments.ts";
import { IndexBuilder } from "../../shared/storage/lake/words/build.ts";
import { PartIndex, WORD_INDEXES } from "../../shared/storage/lake/words/format.ts";
import { updateWordIndexes } from "../../shared/storage/lake/words/update.ts";
import { lakeOf, post, rowOf, tombstoneOf, wrapped } from "../storage/lake/support.ts";
import { saying } from "../support/chatter.ts";

const random = seeded(11);
const below = (count: number): number => Math.floor(count * random.next());
const WORDS = "ferries bus trams rain queue tickets driver bridge café harbour station damn covid19 the".split(" ");
const rareWord = (): string => `zo${String.fromCharCode(97 + below(26), 97 + below(26))}`;

function invent(number: number, day: number) {
  const words = Array.from({ length: below(7) }, () => (random.next() < 0.5 ? random.pick(WORDS) : rareWord()));
  const isBot = random.next() < 0.1;
  return post(number, {
    ...saying(isBot ? "The damn night ferry timetable, Café" : `${day === 1 ? "the " : ""}${words.join(" ")}`),
    created_at: `2020-03-0${day}T09:00:00.000Z`,
    author: isBot ? "bot" : `user${below(500)}`,
    kind: random.pick(["post", "post", "reply", "repost"]),
    sentiment: isBot ? "negative" : random.pick(MOODS),
    country: isBot ? "IE" : random.pick(["GB", "GB", "GB", "IE", undefined, ...(number % 40 === 0 ? ["FR"] : [])]),
  });
}

// Of four parts, the third's index is cut short and the fourth has none. Then posts are added, changed and deleted.
const posts = Array.from({ length: 3000 }, (_, number) => invent(number, 1 + (number % 4)));
const { blobs } = await lakeOf(posts);
await foldLake(blobs, 100);
await updateWordIndexes(blobs, { largeLakeBytes: 0 });
const [, , third, fourth] = await blobs.list(WORD_INDEXES);
await blobs.put(third.name, (await blobs.get(third.name)).subarray(0, 1000));
await blobs.delete(fourth.name);
await appendSegment(blobs, [
  ...Array.from({ length: 200 }, (_, at) => rowOf(invent(2900 + at, 1 + (at % 4)), 2)),
  ...posts.slice(0, 100).map((each) => tombstoneOf(each, 2)),
]);
const withoutIndexes = wrapped(blobs, { list: async (folder) => (folder === WORD_INDEXES ? [] : blobs.list(folder)) });

test.each([
  ["topics", { reposts: "yes" }],
  ["bigrams", { words: "cafe OR bus -rain", limit: "4" }],
  ["term", { word: "the" }],
  ["keywords", { by: "topic", groups: "33", limit: "2" }],
  ["keywords", { words: "night", until: "2020-03-02" }],
])("%s %j is the same with and without word indexes", async (name, text) => {
  const job = prepareQuestion(name, text);
  const plain = await readLake(withoutIndexes, job);
  expect(plain.rows.length).toBeGreaterThan(0);
  await readLake(
    blobs,
    async (lake) => {
      expect(await job(lake)).toEqual(plain);
      expect(lake.indexed.parts.map(({ needsTexts }) => needsTexts)).toEqual([name === "term" || undefined, undefined]);
    },
    { range: parseFilter(text) },
  );
});

test("a search reaches the indexes of the dates that the lake is widened to", () =>
  readLake(
    blobs,
    async (lake) => {
      const filter = parseFilter({ words: "bridge" });
      const selections = [await selectionOf(lake, filter, { mayUseIndexes: true }), await selectionOf(lake, filter)];
      await lake.widen();
      const found = [];
      for (const { where, parameters } of selections)
        found.push(await lake.rows(`SELECT key FROM revisions WHERE ${where} ORDER BY key`, parameters));
      expect(found[0]).toEqual(found[1]);
      expect(lake.indexed.parts).toHaveLength(2);
    },
    { range: { until: "2020-03-02T00:00:00.000Z" } },
  ));

test.each([
  [2, false],
  [25, true],
  [60, false],
])("the first %d topics of each country are those of counting them all (only pairs: %s)", (limit, onlyPairs) =>
  readLake(blobs, async (lake) => {
    const counted = await lake.rows(`
      SELECT country AS group_key, topic, count(*) AS posts FROM topics WHERE words > ${Number(onlyPairs)} GROUP BY country, topic
      QUALIFY row_number() OVER (PARTITION BY country ORDER BY count(*) DESC, topic) <= ${limit} ORDER BY 1, 3 DESC, 2`);
    const all = await selectionOf(lake, {});
    expect(await rankTopics(lake, all, { group: "country", limit, onlyPairs })).toEqual(counted);
  }),
);

test("a garbled index, or another part's, changes no answer, and a thorough update replaces it", async () => {
  const { blobs } = await lakeOf(posts.slice(0, 1200));
  await foldLake(blobs, 100);
  const job = prepareQuestion("topics", {});
  const plain = await readLake(blobs, job);
  await updateWordIndexes(blobs, { largeLakeBytes: 0 });
  const names = (await blobs.list(WORD_INDEXES)).map(({ name }) => name);
  const sound = await Promise.all(names.map((name) => blobs.get(name)));
  await blobs.put(names[0], Buffer.from(sound[0].toString("latin1").replace("\nrain\n", "\nruin\n"), "latin1"));
  await blobs.put(names[1], sound[2]);
  await blobs.put(names[3], Buffer.alloc(0));
  const usedBy = async (lake) => ({ answer: await job(lake), indexes: lake.indexed.parts.length });
  expect(await readLake(blobs, usedBy)).toEqual({ answer: plain, indexes: names.length - 3 });

  await updateWordIndexes(blobs, { largeLakeBytes: 0, thorough: true });
  expect(await readLake(blobs, usedBy)).toEqual({ answer: plain, indexes: names.length });
});

test("a new part does not inherit an index from an earlier part of its name", async () => {
  const { blobs } = await lakeOf(posts.slice(0, 1));
  await foldLake(blobs);
  await updateWordIndexes(blobs, { largeLakeBytes: 0 });
  for (const { name } of await blobs.list(POSTS)) await blobs.delete(name);
  await appendSegment(blobs, [rowOf(posts[0])]);
  await foldLake(blobs);
  expect(await blobs.list(WORD_INDEXES)).toEqual([]);
});

test("an index gives back any list of topics, and is not made of those that it cannot hold", () => {
  function indexOf(lists: string[][]): Buffer | undefined {
    const builder = new IndexBuilder();
    for (const topics of lists) builder.add(Buffer.from(`${topics.join("\t")}\nA text, b é`), topics.length);
    return builder.finish();
  }
  const word = (): string => random.pick(["a", "b", "c", "É", "東京", "", rareWord(), `w${below(9000)}`]);
  const topic = (): string => Array.from({ length: 1 + below(3) }, word).join(" ");
  const lists = Array.from({ length: 3000 }, () => Array.from({ length: below(12) }, topic));
  const index = new PartIndex(new Uint8Array(indexOf(lists)).buffer);
  expect(lists.map((_, at) => index.topicsOf(at))).toEqual(lists);
  for (const unfit of ["a\tb", "a\0b", "a".repeat(70_000)]) expect(indexOf([[unfit], ["c"]])).toBeUndefined();
});
