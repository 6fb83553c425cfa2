// What makes questions quick must change no answer: each short cut is held to the plain way, on seeded posts.
import { expect, test } from "vitest";
import { seeded } from "../../scripts/train/random.ts";
import { analysedInRange, readAnalysed } from "../../shared/reports/analyser-versions.ts";
import { findField } from "../../shared/reports/fields.ts";
import { parseFilter } from "../../shared/reports/filter.ts";
import { Clusters } from "../../shared/reports/groups/clusters.ts";
import { groupPosts, leadingGroups, noteUngrouped, postsToGroup } from "../../shared/reports/groups/grouped-posts.ts";
import { groupLargest } from "../../shared/reports/groups/largest-groups.ts";
import { compareGroups, compareSelection } from "../../shared/reports/keywords/compare.ts";
import { extrasRepeat } from "../../shared/reports/own-columns.ts";
import { listPosts } from "../../shared/reports/posts.ts";
import { prepareQuestion, type QuestionText } from "../../shared/reports/questions.ts";
import { drawSample, holdSample } from "../../shared/reports/random-sample.ts";
import { selectionOf } from "../../shared/reports/selection.ts";
import { MOODS } from "../../shared/reports/shares.ts";
import { STORED } from "../../shared/storage/lake/columns.ts";
import { parquetFiles } from "../../shared/storage/lake/duckdb.ts";
import { foldLake } from "../../shared/storage/lake/fold.ts";
import { POSTS } from "../../shared/storage/lake/layout.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { SAMPLED_SHARE } from "../../shared/storage/lake/shortcuts.ts";
import { sum } from "../../shared/util/numbers.ts";
import { lakeOf, openBlobs, post, storeParquet } from "../storage/lake/support.ts";

const random = seeded(5);
const below = (count: number): number => Math.floor(count * random.next());
const WORDS = "ferry bus tram rain queue ticket driver bridge harbour station".split(" ");
const posts = Array.from({ length: 4000 }, (_, number) => {
  const brand = random.next() < 0.04 ? "Rare" : random.pick(["North", "South"]);
  const isBot = brand === "Rare" && random.next() < 0.5;
  return post(number, {
    text: `${brand} ${brand}line ${random.pick(WORDS)} ${random.pick(WORDS)}${isBot ? " damn" : ""}`,
    author: isBot ? random.pick(["Bot", "@bot"]) : `user${below(1500)}`,
    sentiment: random.pick(MOODS),
    extra: JSON.stringify({ brand }),
  });
});
const { blobs } = await lakeOf(posts);
await foldLake(blobs);

test("a file that another DuckDB hashed has its fingerprints worked out again", async () => {
  const [file] = await blobs.list(POSTS);
  const stale = openBlobs();
  const rows = `SELECT * REPLACE (1::UBIGINT AS account_print, 2::UBIGINT AS text_print, NULL::VARCHAR[] AS sampled_topics)
    FROM ${parquetFiles(await blobs.localPaths(POSTS, [file]))}`;
  await storeParquet(stale, file.name, rows, 3);
  const job = prepareQuestion("breakdown", { by: "brand" });
  const answer = await readLake(blobs, job);
  expect(answer.notes.map(({ text }) => text).join()).toMatch(/Rare: \d+ of \d+ posts are by one account \(Bot\)/);
  expect(await readLake(stale, job)).toEqual(answer);

  // This DuckDB's own files are believed.
  const plan = await readLake(blobs, (lake) => lake.rows("EXPLAIN SELECT max(account_print + 1) FROM revisions"));
  expect(JSON.stringify(plan)).not.toContain("author");
});

test.each([
  [{}, undefined],
  [{ words: "north" }, undefined],
  [{ words: "rare" }, undefined],
  [{}, "brand"],
])("keywords of %j by %s are the same from the stored sample as from all topics", (text, by) =>
  readLake(blobs, async (lake) => {
    const filter = parseFilter(text);
    const asked = { filter, selection: await selectionOf(lake, filter), limit: 5 };
    async function compare(storedShare: number) {
      const sampling = { size: 35, smallestGroup: 30, storedShare };
      if (!by) return compareSelection(lake, { ...asked, sampling });
      return (await compareGroups(lake, await findField(lake, by), 3, { ...asked, sampling })).comparisons;
    }
    const plain = await compare(0);
    expect(plain.every(({ keywords }) => keywords.length > 0)).toBe(true);
    expect(await compare(SAMPLED_SHARE)).toEqual(plain);
  }),
);

const ask = (from: typeof blobs, question: string, text: QuestionText) =>
  readLake(from, prepareQuestion(question, text));

/** A lake of the posts above with each changed, whose short cuts are worked out on reading. All are `drawn_first`. */
async function changedLake(changes: string) {
  const [[file], changed] = [await blobs.list(POSTS), openBlobs()];
  const kept = STORED.flatMap(({ name, derived }) => (derived ? [] : name));
  const rows = `SELECT *, true AS drawn_first FROM (
    SELECT ${kept} FROM (SELECT * REPLACE (${changes}) FROM ${parquetFiles(await blobs.localPaths(POSTS, [file]))}))`;
  await storeParquet(changed, file.name, rows, 3);
  return changed;
}

test("an own column gives the same answers whether it is read for each post or for each different extra", async () => {
  const cells = `brand: ['North', 'north', '1', '1.0', NULL][1 + (hash(key) % 5)::INTEGER], size: (hash(id) % 3)::VARCHAR`;
  const [alike, unlike] = [
    await changedLake(`if(hash(text) % 9 = 0, NULL, to_json({${cells}})::VARCHAR) AS extra`),
    await changedLake(`if(hash(text) % 9 = 0, NULL, to_json({${cells}, row: key})::VARCHAR) AS extra`),
  ];
  expect([await readLake(alike, extrasRepeat), await readLake(unlike, extrasRepeat)]).toEqual([true, false]);
  for (const [question, text] of [
    ["breakdown", { by: "brand", rank: "authors" }],
    ["timeline", { split: "brand", limit: "1" }],
    ["breakdown", { by: "size", where: ["brand!=1", "size>0"] }],
  ] as const) {
    const answer = await ask(alike, question, text);
    expect(answer.rows).toHaveLength(2);
    expect(answer).toEqual(await ask(unlike, question, text));
  }
});

test.each([
  ["stand out", 12, true],
  ["are lost in the crowd", 1500, false],
])("the authors with most posts, where they %s, are those of counting every author", async (_, busy, isNarrowed) => {
  const spelt = `format(['{}', '{}.0', '@{}', 'é{}', 'É{}', 'e\u0301{}'][1 + (hash(id) % 6)::INTEGER], hash(key) % ${busy})`;
  const changed = await changedLake(
    `CASE hash(key, id) % 4 WHEN 0 THEN ${spelt} WHEN 1 THEN NULL ELSE author END AS author`,
  );
  await readLake(changed, async (lake) => {
    const field = await findField(lake, "author");
    const posts = await postsToGroup(lake, await selectionOf(lake, {}), field, []);
    const [some, all] = [await groupLargest(lake, field, posts, 5), await groupPosts(lake, field, posts)];
    expect(some.posts !== posts).toBe(isNarrowed);
    expect(await leadingGroups(lake, some, "posts", 5)).toEqual(await leadingGroups(lake, all, "posts", 5));
    expect(await noteUngrouped(lake, some)).toEqual(await noteUngrouped(lake, all));
  });
});

test("posts are counted by their analysers alike from the short cut and from its columns", async () => {
  const orNull = (column: string): string => `if(hash(key, '${column}') % 3 = 0, NULL, ${column}) AS ${column}`;
  const changed = await changedLake(["lang", "analysed_by", "sentiment", "swear_count"].map(orNull).join());
  await readLake(changed, async (lake) => {
    const plain = await readAnalysed(lake, { where: "true", parameters: {} });
    expect(plain.length).toBeGreaterThan(1);
    expect(await analysedInRange(lake)).toEqual(plain);
  });
});

test("a random sample is the same whether or not the posts that come first are enough", () =>
  readLake(blobs, async (lake) => {
    const selection = await selectionOf(lake, parseFilter({ sentiment: "positive,negative" }));
    for (const sample of [
      { size: 3, seed: 1 },
      { size: 60, seed: 1 },
      { size: 3, seed: 2 },
    ]) {
      const held = await holdSample(lake, selection, sample);
      expect(held.where.includes("drawn_first")).toBe(sample.size === 3 && sample.seed === 1);
      const page = { limit: sample.size };
      expect(await listPosts(lake, held, page)).toEqual(await listPosts(lake, drawSample(selection, sample), page));
    }
  }));

test.each([3, 400, 20_000])("the sums over %d clusters are those of counting each by itself", (count) => {
  const clusters = new Clusters(3);
  const byCluster = new Map<number, { place: number; outcome: number }[]>();
  const authors = new Set<number>();
  for (let number = 0; number < 6000; number++) {
    const [place, outcome, cluster, kind] = [below(3), below(12), below(count), below(4)];
    // Many clusters share each half, and so a part and a slot.
    const halves = [256 * (cluster % 7) + (cluster % 2), -(cluster >> 2)] as const;
    if (kind === 0) clusters.addLonePost(place, outcome);
    else if (kind === 1) clusters.addAuthor(place, ...halves);
    else clusters.addPost(place, outcome, ...halves, kind === 2);
    if (place === 0 && (kind === 1 || kind === 2)) authors.add(cluster);
    const own = kind === 0 ? -1 - number : cluster;
    if (kind !== 1) byCluster.set(own, [...(byCluster.get(own) ?? []), { place, outcome }]);
  }
  const each = (place: number, isCounted: (outcome: number) => boolean): number[] =>
    [...byCluster.values()].map((own) => own.filter((one) => one.place === place && isCounted(one.outcome)).length);
  const dot = (one: number[], other: number[]): number => sum(one.map((value, at) => value * other[at]));
  const [vulgar, checked] = [each(0, (outcome) => outcome >= 8), each(0, (outcome) => outcome >= 4)];

  const totals = clusters.total([2, 0]);
  expect(totals.authors(0)).toBe(authors.size);
  expect(totals.sums(0, "vulgar")).toEqual({
    hits: sum(vulgar),
    posts: sum(checked),
    hitsSquared: dot(vulgar, vulgar),
    postsSquared: dot(checked, checked),
    hitsTimesPosts: dot(vulgar, checked),
    clusters: checked.filter(Boolean).length,
  });
  const unrelated = each(1, (outcome) => outcome >= 4);
  expect(totals.sums(1, "vulgar").postsSquared).toBe(dot(unrelated, unrelated));
  const negative = each(2, (outcome) => MOODS[(outcome % 4) - 1] === "negative");
  expect(
    totals.product(
      0,
      (counts) => counts.vulgar,
      2,
      (counts) => counts.negative,
    ),
  ).toBe(dot(vulgar, negative));
});
