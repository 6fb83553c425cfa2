import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../support/cli.ts";
import { json, tattletale } from "../support/quick-cli.ts";

test("explains a text, with no collection and without making one", async () => {
  const cwd = scratch();
  const { status, stdout } = await tattletale(["analyse", "I hate this f*cking printer", "--point", "-33.87,151.21"], {
    cwd,
  });
  expect(status).toBe(0);
  expect(stdout).toMatch(/Language +en\n/);
  expect(stdout).toMatch(/Sentiment +negative .*\n.*hate -/);
  expect(stdout).toContain('"f*cking" counts as fuck (masked)');
  expect(stdout).toMatch(/country AU.*locality Sydney/);
  expect(readdirSync(cwd)).toEqual([]);
});

test("uses the collection's settings, and prints a post's columns as JSON", async () => {
  const data = scratch();
  writeFileSync(join(data, "settings.json"), '{"swearWords":{"add":["frak"]}}');
  expect(
    await json(["analyse", "Frak, we left it in Paris", "--entities", "--location", "Kenya", "--data", data]),
  ).toMatchObject({
    lang: "en",
    swear_words: ["frak"],
    entities: [{ name: "Paris", type: "place" }],
    country: "KE",
    place_basis: "profile",
  });
});

test("gives a language that is not covered no mood and no swear count", async () => {
  const result = await json(["analyse", "Hindi ko alam kung bakit palaging umuulan dito"], { cwd: scratch() });
  expect([result.lang, result.sentiment, result.swear_count]).toEqual(["tl", undefined, undefined]);
});

test("says why Hindi in Latin letters has no mood and no swear count", async () => {
  const { stdout } = await tattletale(["analyse", "aaj ka din accha tha yaar", "--lang", "hi"], { cwd: scratch() });
  expect(stdout).toMatch(/Sentiment +unknown: mood in Hindi is read only in Devanagari/);
  expect(stdout).toMatch(/Swear words +unknown: swearing is read only in en, /);
  expect(stdout).toMatch(/Topics +din, accha, din accha\n/);
});

test("explains swearing in the text's own language", async () => {
  const result = await json(["analyse", "Je ne sais pas pourquoi ce con de bus est en retard"], { cwd: scratch() });
  expect(result.why.swears).toEqual([{ text: "con", word: "con", spelling: "listed" }]);
});

test("calls no outside service, and says so when the settings choose one", async () => {
  const data = scratch();
  writeFileSync(join(data, "settings.json"), '{"services":{"sentiment":"azure"}}');
  const { stdout, stderr } = await tattletale(["analyse", "I love this", "--data", data]);
  expect(stdout).toMatch(/analysed_by +sentiment-en@\S+ text@/);
  expect(stderr).toContain("azure-language");
});

test.each([
  [[], 2, /Give a text/],
  [["--point", "151,-33"], 2, /latitude/],
  [["hello", "--settings", "missing.json"], 1, /missing\.json/],
])("refuses %j", async (args, expected, message) => {
  const { status, stderr } = await tattletale(["analyse", ...args], { cwd: scratch() });
  expect([status, stderr]).toEqual([expected, expect.stringMatching(message)]);
});
