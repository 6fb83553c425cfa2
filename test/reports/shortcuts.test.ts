// What makes questions quick must change no answer: each short cut is held to the plain way, on seeded posts.
import { expect, test } from "vitest";
import { seeded } from "../../scripts/train/random.ts";
import { findField } from "../../shared/reports/fields.ts";
import { parseFilter } from "../../shared/reports/filter.ts";
import { Clusters } from "../../shared/reports/groups/clusters.ts";
import { compareGroups, compareSelection } from "../../shared/reports/keywords/compare.ts";
import { listPosts } from "../../shared/reports/posts.ts";
import { prepareQuestion } from "../../shared/reports/questions.ts";
import { drawSample, holdSample } from "../../shared/reports/random-sample.ts";
import { selectionOf } from "../../shared/reports/selection.ts";
import { MOODS } from "../../shared/reports/shares.ts";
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
