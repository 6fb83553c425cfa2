import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeXML } from "entities/decode";
import { expect, test } from "vitest";
import { captionOf } from "../../shared/reports/charts/figure.ts";
import { pngOf } from "../../shared/reports/charts/png.ts";
import { svgOf } from "../../shared/reports/charts/svg.ts";
import { wrap } from "../../shared/reports/charts/text.ts";
import { lakeOf, post } from "../storage/lake/support.ts";
import { scratch } from "../support/cli.ts";
import { tattletale } from "../support/quick-cli.ts";

const columns = [
  { key: "name", title: "Name", type: "text" },
  { key: "share", title: "Share", type: "share" },
  { key: "positive", title: "Positive", type: "count" },
  { key: "negative", title: "Negative", type: "count" },
];
const answerOf = (rows, chart = {}) => ({
  title: "A title",
  columns,
  rows,
  behind: [],
  notes: [],
  chart: { type: "bars", category: "name", values: ["share"], ...chart },
});
const named = (...names) => answerOf(names.map((name) => ({ name, share: 0.5 })));
const textsIn = (svg) => [...svg.matchAll(/<text[^>]*>([^<]*)</g)].map(([, text]) => decodeXML(text));
const barsIn = (svg) =>
  [...svg.matchAll(/d="M([\d.]+) [\d.]+l([\d.]+) 0l0 14l/g)].map(([, left, width]) => ({ left: +left, width: +width }));

test("bars and whiskers stand where their values are", () => {
  const rows = [
    { name: "a", share: 0.4, low: 0.3, high: 0.6 },
    { name: "b", share: 0.1, low: null, high: null },
  ];
  const svg = svgOf(answerOf(rows, { interval: { low: "low", high: "high" } }), {});
  const [a, b] = barsIn(svg);
  expect(a.width / b.width).toBeCloseTo(4, 1);
  const whiskers = [...svg.matchAll(/d="M([\d.]+) ([\d.]+)L([\d.]+) \2"[^>]*stroke-width="1.3"/g)];
  const valueAt = (x) => (((x - a.left) / a.width) * 0.4).toFixed(2);
  expect(whiskers.map(([, from, , to]) => [valueAt(from), valueAt(to)])).toEqual([["0.30", "0.60"]]);
  expect(textsIn(svg)).toEqual(expect.arrayContaining(["a", "40.0%", "Share", "Whiskers are 95% intervals."]));
});

test("panels share a scale, and stacked shares fill the axis whatever the group's size", () => {
  const rows = [
    { group: "x", name: "a", share: 0.8, positive: 30, negative: 10 },
    { group: "y", name: "b", share: 0.2, positive: 1, negative: 1 },
  ];
  const [x, y] = barsIn(svgOf(answerOf(rows, { series: "group" }), {}));
  expect(x.width / y.width).toBeCloseTo(4, 1);
  const svg = svgOf(answerOf(rows, { type: "stacked-bars", values: ["positive", "negative"], asShares: true }), {});
  const bars = barsIn(svg).slice(0, 4);
  expect(bars.map(({ width }) => (width / (2 * bars[1].width)).toFixed(2))).toEqual(["0.75", "0.50", "0.25", "0.50"]);
  expect(textsIn(svg)).toEqual(expect.arrayContaining(["n = 40", "n = 2", "Positive", "Negative"]));
});

test("a line breaks where nothing was collected", () => {
  const rows = [3, 4, 0, 5, 6].map((positive, at) => ({ name: `2024-03-0${at + 1}`, positive, partial: at === 2 }));
  const pieces = (partial) =>
    /d="([^"]*)"[^>]*stroke-width="1.8"/
      .exec(svgOf(answerOf(rows, { type: "lines", values: ["positive"], partial }), {}))[1]
      .match(/M/g).length;
  expect([pieces(undefined), pieces("partial")]).toEqual([1, 2]);
});

test("users' text stays text, in labels, headings, legends and captions", () => {
  const texts = ['</text><script>"', "{a|b} {value}", "$& &amp;", "__proto__", "<style>x</style>"];
  const rows = texts.map((name) => ({ name, period: "2024-03-01", share: 0.5 }));
  for (const chart of [{}, { series: "name" }, { type: "lines", category: "period", series: "name" }]) {
    const svg = svgOf({ ...answerOf(rows, chart), title: texts.join() }, { subtitle: texts[0] });
    expect(svg).not.toMatch(/<script|<style/);
    expect(textsIn(svg)).toEqual(expect.arrayContaining(texts));
  }
  expect(Object.keys(Object.prototype)).toEqual([]);
  expect(textsIn(svgOf(named("a\u0000b\u202ec\uffff\ud800"), {}))).toContain("a bc\ufffd");
});

test("a caption has the selection and what was left out, and a chart says what it does not draw", () => {
  const answer = named(...Array.from({ length: 70 }, (_, at) => `row ${at}`));
  answer.notes = [{ kind: "left-out", text: "Reposts are left out." }];
  expect(textsIn(svgOf(answer, captionOf(answer, "Selection: x")))).toEqual(
    expect.arrayContaining(["A title", "Selection: x", "60 of the answer's 70 rows are drawn. Reposts are left out."]),
  );
  expect(textsIn(svgOf(named(), {}))).toEqual(["Nothing was found."]);
});

test("text is broken between words, and never inside an emoji", () => {
  const measure = (text) => [...new Intl.Segmenter().segment(text)].length;
  expect(wrap(measure, "one two three four", 8, 3)).toEqual(["one two", "three", "four"]);
  expect(wrap(measure, "👍🏽👍🏽👍🏽👍🏽👍🏽", 2, 2)).toEqual(["👍🏽👍🏽", "👍🏽👍🏽…"]);
});

test("a PNG draws other scripts and emoji, and names a character that no font has", () => {
  const { content, missing } = pngOf(named("Привет Ελλάδα שלום", "ok 👍🏽 🇮🇪", "no \u{5ffff}\u{50001}"), {});
  expect([content.toString("latin1", 1, 4), content.readUInt32BE(16)]).toEqual(["PNG", 2160]);
  expect(missing).toEqual(["\u{50001}"]);
});

test("--chart writes a file beside the usual answer, and refuses another kind before any work", async () => {
  const { data } = await lakeOf([post(1, { text: "damn ferry \u{50001}" }), post(2, { text: "nice ferry" })]);
  const [svg, png, pdf] = ["a.svg", "a.PNG", "a.pdf"].map((name) => join(scratch(), name));
  const ask = (...args) => tattletale(["ask", ...args, ...data]);
  const [lines, posts, refused] = await Promise.all([
    ask("timeline", "--words", "ferry", "--json", "--chart", svg),
    ask("posts", "--chart", png),
    ask("posts", "--chart", pdf),
  ]);
  expect(JSON.parse(lines.stdout)[0].posts).toBeGreaterThan(0);
  expect(textsIn(readFileSync(svg, "utf8"))).toEqual(expect.arrayContaining(["Selection: matching ferry", "Vulgar"]));
  expect([posts.status, existsSync(png)]).toEqual([0, true]);
  expect(posts.stderr).toContain("No font on this machine has \u{50001}");
  expect([refused.status, refused.stdout, existsSync(pdf)]).toEqual([2, "", false]);
});
