import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { describe, expect, it } from "vitest";
import { removeLabel } from "../../shared/operations/labels/edit.ts";
import { readCodes } from "../../shared/operations/learn/codes.ts";
import { exportPosts } from "../../shared/reports/export.ts";
import { parseFilter } from "../../shared/reports/filter.ts";
import { readLake } from "../../shared/storage/lake/reader.ts";
import { collect } from "../../shared/util/iterables.ts";
import { inventPosts, learnLabel, tableOf } from "../support/coded-posts.ts";
import { inProcess } from "../support/in-process.ts";
import { ask, query } from "../support/labels.ts";

const textOf = ({ notes }) => notes.map(({ text }) => text).join(" ");
const labelsOf = (ports) =>
  query(ports, "SELECT id, value, score FROM labels JOIN posts USING (key) WHERE name = 'reason' ORDER BY id");

const unsure = ({ blobs }, filter) =>
  readLake(blobs, async (lake) => {
    const { content } = await exportPosts(lake, { filter: parseFilter(filter), format: "csv", unsure: "Reason" });
    return parse((await collect(content)).join(""), { columns: true, bom: true });
  });

describe("codes", () => {
  const read = (cells, meanings) => readCodes("Code", new Map(Object.entries(cells)), meanings);

  it("are one class however they are typed, and are named by the commonest spelling", () => {
    const typed = {
      "Late flight": 5,
      " late_flight": 2,
      "LATE  FLIGHT.": 1,
      1: 3,
      "1.0": 4,
      NA: 90,
      " ": 7,
      pos: 2,
      Positive: 1,
    };
    expect(read(typed)).toMatchObject({ classes: ["1", "Late flight", "Positive"], sizes: [7, 8, 3] });
    const merged = read(
      { 0: 3, 1: 3, yse: 1, skip: 9 },
      new Map(Object.entries({ 0: "no", 1: "yes", yse: "yes", skip: "" })),
    );
    expect(merged).toMatchObject({ classes: ["no", "yes"], sizes: [3, 4] });
  });

  it.each([
    [{ "n/a": 4 }, "No selected post has a code in Code"],
    [{ x: 40, X: 3 }, /Every code in Code is "x".*such as "no"/],
    [{ yes: 40, no: 2 }, /too few codes to learn from: "no" has 2/],
    [Object.fromEntries(inventPosts(30).map(({ text }) => [text, 1])), /free text.*30 posts have 30 different values/],
    [Object.fromEntries(inventPosts(101).map(({ id }) => [id, 5])), /at most 100 can be learnt/],
  ])("are refused with the cause when there is nothing to learn (%#)", (cells, message) => {
    expect(() => read(cells)).toThrow(message);
  });
});

it("labels the rest, and every question judges and corrects the label by cross-validation", async () => {
  const { ports, load, command } = await inProcess();
  const posts = inventPosts(600);
  const typed = ({ reason }, at) => (at === 0 ? "refnud" : at % 7 ? reason : ` ${reason.toUpperCase()}`);
  await load(tableOf(posts, (post, at) => (at < 200 ? typed(post, at) : at % 5 ? "" : "NA")));
  const learning = await learnLabel(ports);
  expect(learning).toMatchObject({ column: "Code", posts: 600, coded: 200, chosen: 0, isWeak: false });
  expect(textOf(learning)).toContain('Under 3 posts are coded "refnud"');

  const labels = await labelsOf(ports);
  const given = new Map(labels.map(({ id, value }) => [id, value]));
  const rightIn = (some) => some.filter(({ id, reason }) => given.get(id) === reason).length / some.length;
  expect(rightIn(posts.slice(1, 200))).toBe(1);
  expect(labels.filter(({ value }) => value === "refnud")).toEqual([{ id: "p0", value: "refnud", score: 1 }]);
  expect(rightIn(posts.slice(200))).toBeGreaterThan(0.75);
  expect(Math.abs(rightIn(posts.slice(200)) - learning.accuracy)).toBeLessThan(0.08);

  const agreement = await ask(ports, "agreement", { column: "code", against: "reason" });
  expect(agreement.notes[0].values).toMatchObject({ f1: learning.f1, accuracy: learning.accuracy });
  const reversed = await ask(ports, "agreement", { column: "reason", against: "code" });
  expect(reversed.notes[0].values.accuracy).toBeLessThan(0.95);
  const { rows } = await ask(ports, "breakdown", { by: "reason" });
  for (const { label, corrected_share, corrected_low } of agreement.rows) {
    const row = rows.find(({ group }) => group === label);
    expect(row.corrected_share).toBeCloseTo(corrected_share, 9);
    expect(row.corrected_low).toBeGreaterThanOrEqual(corrected_low - 1e-9);
  }

  const split = await ask(ports, "breakdown", { by: "line", split: "reason" });
  expect(textOf(split)).toMatch(/The 2 groups differ in reason by more than chance.*"refund": \S+ for north against/);
  for (const { group, value, corrected_low, corrected_high } of split.rows.filter(({ value }) => value !== "refnud")) {
    const truth = posts.filter(({ line, reason }) => line === group && reason === value).length / 300;
    expect(truth).toBeGreaterThan(corrected_low);
    expect(truth).toBeLessThan(corrected_high);
  }
  expect((await ask(ports, "posts", { ...split.behind[0], limit: "999" })).rows).toHaveLength(split.rows[0].posts);
  const days = await ask(ports, "timeline", { split: "reason", by: "day" });
  const firstDay = await ask(ports, "breakdown", { by: "reason", until: "2024-03-02" });
  expect(days.rows[0].corrected_share).toBe(
    firstDay.rows.find(({ group }) => group === days.rows[0].group).corrected_share,
  );

  const circular = await ask(ports, "breakdown", { by: "reason", where: ["reason.score>0.9"] });
  expect(circular.rows[0].corrected_share).toBeNull();
  expect(textOf(circular)).toContain("selected or grouped by it");

  const printed = await command.json("learn", "--column", "CODE", "--as", "reason");
  expect(printed).toMatchObject({ f1: learning.f1, weak: false, classes: learning.classes });
  expect(await labelsOf(ports)).toEqual(labels);
});

it("is not flattered by copies, and warns when the codes cannot be learnt", async () => {
  const { ports, load } = await inProcess();
  const copiesOf = ({ text }) => [
    text,
    `RT @ann: ${text}`,
    `${text.toUpperCase()} https://example.org/a`,
    `${text} indeed`,
  ];
  const posts = inventPosts(45, { signal: 0 }).flatMap((post) =>
    copiesOf(post).map((text, copy) => ({ ...post, text, id: `${post.id}-${copy}` })),
  );
  await load(tableOf(posts, ({ reason }) => reason));
  const learning = await learnLabel(ports);
  expect(learning.f1).toBeLessThan(0.5);
  expect(textOf(learning)).toContain("the model is too weak to use");
  expect(textOf(await ask(ports, "posts", { where: ["reason=food"] }))).toContain("too weak to use");
  const { rows } = await ask(ports, "breakdown", { by: "reason" });
  for (const { posts, corrected_low, corrected_high } of rows)
    expect([corrected_low, corrected_high]).toEqual([posts / 180, posts / 180]);
});

it("offers the least sure posts, and never takes them for a random sample when they come back", async () => {
  const { ports, load } = await inProcess();
  const originals = inventPosts(400);
  const posts = [...originals, ...originals.map((post) => ({ ...post, id: `${post.id}b`, text: `${post.text}!` }))];
  const reasonOf = new Map(posts.map(({ id, reason }) => [id, reason]));
  await load(tableOf(posts, ({ reason }, at) => (at < 120 ? reason : "")));
  await learnLabel(ports);

  const sheet = await unsure(ports, { limit: "30" });
  const originalsOf = (rows) => rows.map(({ id }) => Number.parseInt(id.slice(1), 10));
  expect(new Set(originalsOf(sheet).filter((at) => at >= 120)).size).toBe(30);
  const scores = sheet.map((row) => Number(row["reason.score"]));
  expect(scores).toEqual(scores.toSorted((a, b) => a - b));
  expect((await labelsOf(ports)).filter(({ score }) => score < scores.at(-1)).length).toBeLessThan(70);

  const coded = sheet.map((row) => ({ ...row, Code: reasonOf.get(row.id) }));
  await load(stringify(coded, { header: true }), { name: "next.csv" });
  const second = await unsure(ports, { limit: "20", where: ["line=north"] });
  expect(originalsOf(second).filter((at) => originalsOf(sheet).includes(at))).toEqual([]);
  // The sheet's marker is enough.
  await removeLabel(ports, "reason");
  expect(await learnLabel(ports)).toMatchObject({ posts: 800, coded: 150, chosen: 30 });

  // So are the scores, for codes that were copied into the first table.
  const copied = new Set([...sheet, ...(await unsure(ports, { limit: "25" }))].map(({ id }) => id));
  await load(tableOf(posts, ({ id, reason }, at) => (at < 120 || copied.has(id) ? reason : "")));
  const before = await ask(ports, "agreement", { column: "code", against: "reason" });
  expect(before.notes[0].values.posts).toBe(120);
  expect(await learnLabel(ports)).toMatchObject({ coded: 175, chosen: 55 });
  const again = await learnLabel(ports);
  expect([again.chosen, again.classes.reduce((all, { posts }) => all + posts, 0)]).toEqual([55, 120]);
});
