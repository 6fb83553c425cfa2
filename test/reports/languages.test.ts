import { describe, expect, test } from "vitest";
import { describeLeftOut, leftOutFields } from "../../cli/output/left-out.ts";
import { moodLanguages } from "../../shared/analysers/coverage.ts";
import { notesOnAnalysers } from "../../shared/reports/analyser-versions.ts";
import { analysersUsed } from "../../shared/reports/study/analysers.ts";
import { accuraciesText } from "../../shared/reports/study/methods.ts";
import { askerOf, MOODS, several } from "./study.ts";

const figure = (lang, percent) => ({ measure: "F1", percent, data: "posts", size: 100, lang });
const ENTRIES = [
  { name: "large", version: "1", task: "sentiment", provider: "large", languages: ["en", "es", "fi"] },
  { name: "mood-en", version: "2", task: "sentiment", languages: ["en"], accuracy: [figure("en", 70)] },
  { name: "mood-es", version: "1", task: "sentiment", languages: ["es"], accuracy: [figure("es", 60)] },
  {
    name: "text",
    version: "2",
    task: "text",
    swearLanguages: ["en", "es", "de"],
    accuracy: [figure("en", 98), figure("de", 80)],
  },
];

describe("rows in different languages", async () => {
  // Both ferries have the same mix of languages. The countries and the days do not.
  const ask = await askerOf(
    several(120, (n) => ({
      lang: n < 60 ? "en" : "es",
      country: n < 60 ? "GB" : "ES",
      created_at: n < 60 ? "2024-03-04T12:00:00.000Z" : "2024-03-05T12:00:00.000Z",
      author: `a${n}`,
      text: `ferry ${n}`,
      sentiment: MOODS[n % 3],
      swear_count: 0,
      own: { ferry: n % 2 ? "red" : "blue" },
    })),
  );
  const cautioned = async (name, text) =>
    (await ask(name, text)).notes.flatMap(({ values }) => (values?.measure && values.languages ? values.measure : []));

  test("are said to be measured by different models, or different lists", async () => {
    const [note] = (await ask("breakdown", { by: "lang" })).notes.filter(({ values }) => values?.languages);
    expect(note.text).toMatch(/^Mood models differ between languages, .* English and Spanish/);
    expect(await cautioned("breakdown", { by: "country" })).toEqual(["mood"]);
    expect(await cautioned("term", { word: "ferry" })).toEqual(["mood"]);
    expect(await cautioned("timeline", { by: "day" })).toEqual(["mood", "swearing"]);
    expect(await cautioned("places")).toEqual(["swearing"]);
  });

  test("need no caution if the mix is the same, or one language is selected", async () => {
    expect(await cautioned("breakdown", { by: "ferry" })).toEqual([]);
    expect(await cautioned("breakdown", { by: "country", lang: "es" })).toEqual([]);
  });
});

test("a swearing question says that it found none only of posts that were checked and clean", async () => {
  const ask = await askerOf([
    { lang: "ja", sentiment: "positive", swear_count: undefined },
    { lang: "es", sentiment: "positive", swear_count: 0 },
    { lang: "nl", sentiment: undefined, swear_count: 1, swear_words: ["kut"] },
  ]);
  const finding = async (lang) => (await ask("sentiment", { lang })).notes.find(({ kind }) => kind === "finding").text;
  expect(await finding("es")).toContain("and found none. ");
  expect(await finding("ja")).toMatch(
    /none of these posts was checked for it\. Swearing is counted in English, .*Polish/,
  );
  expect(await finding("ja,es")).toContain("found none in the 1 of 2 posts that was checked");
  expect(await finding("nl")).toMatch(/^1 selected post has a swear word/);
});

test("a spike in mood that came with another language says so", async () => {
  const at = (minutes) => new Date(Date.UTC(2024, 2, 4, 0, minutes)).toISOString();
  const ask = await askerOf(
    several(1440, (n) => ({
      created_at: at(3 * n),
      author: `a${n}`,
      text: `ferry ${n}`,
      ...(n >= 680 && n < 700
        ? { lang: "es", sentiment: "negative", analysed_by: "text@1" }
        : { lang: "en", sentiment: n % 20 ? "neutral" : "negative" }),
    })),
  );
  const causes = (await ask("spikes")).notes.flatMap(({ values }) => values?.cause ?? values?.measure ?? []);
  expect(causes).toEqual(expect.arrayContaining(["mood", "mixed-versions"]));
  expect(JSON.stringify((await ask("posts", { lang: "en" })).notes)).not.toContain("replay");
});

describe("posts that were not analysed alike", () => {
  const group = (lang, analysed_by, posts, scored = posts, checked = posts) => ({
    lang,
    analysed_by,
    posts,
    scored,
    checked,
  });
  const texts = (...groups) => notesOnAnalysers(groups, ENTRIES).map(({ text }) => text);

  test("get no note where each language has its one analyser, or none", () => {
    const today = [group("en", "mood-en@2 text@2", 5), group("es", "mood-es@1 text@2", 5)];
    expect(texts(...today, group("fi", "text@2", 5, 0, 0), group(null, "text@2", 5, 0, 0))).toEqual([]);
    expect(texts(group("en", null, 5))).toEqual([]);
  });

  test("are named by version, by analyser and by what they lack", () => {
    expect(texts(group("en", "mood-en@2 text@2", 5), group("en", "mood-en@1 text@2", 2), group("en", null, 1))).toEqual(
      [
        'These posts mix analyser versions: mood-en 2 (5 posts) and 1 (2 posts); 1 post is from before versions were recorded. "tattletale replay" analyses them all alike.',
      ],
    );
    expect(texts(group("es", "mood-es@1 text@2", 5), group("es", "large@1 text@2", 2))).toEqual([
      expect.stringMatching(/in Spanish comes from more than one analyser \(mood-es, large\).*replay/),
    ]);
    expect(texts(group("es", null, 3, 0, 0), group("de", null, 2, 0, 0), group("fi", null, 9, 0, 0))).toEqual([
      expect.stringMatching(/^3 of these posts, in Spanish, have no mood.*replay/),
      expect.stringMatching(/^5 of these posts, in Spanish and German, have no swear count.*replay/),
    ]);
  });

  test("do not credit a mood model with posts that it passed over", () => {
    const used = (scored) => analysersUsed([group("es", "mood-es@1", 5, scored)], ENTRIES).map(({ posts }) => posts);
    expect([used(0), used(2)]).toEqual([[], [2]]);
  });

  test("are given the accuracy of their own languages and versions only", () => {
    const groups = [group("es", "mood-es@1 text@2", 5), group("en", "mood-en@1 text@2", 5)];
    expect(analysersUsed(groups, ENTRIES).map(accuraciesText)).toEqual([
      "in Spanish, F1: 60% on posts, n = 100",
      "in English, F1: 98% on posts, n = 100; not measured in Spanish",
      "not measured in English",
    ]);
  });
});

test("a load says how many of the posts that it left out could have been read", () => {
  const leftOut = new Map(Object.entries({ fi: 3, es: 1200, "": 1 }));
  expect(describeLeftOut(leftOut, moodLanguages(ENTRIES))).toContain(
    "left out 1,204 posts (es 1,200, fi 3, no language 1). Tattletale can read the mood of 1,200 of them, and --lang all keeps them.",
  );
  expect(describeLeftOut(new Map([["fi", 3]]), moodLanguages(ENTRIES))).not.toContain("mood");
  expect(describeLeftOut(new Map([["hi", 3]]))).toContain("(Hindi only in Devanagari)");
  expect(leftOutFields(leftOut, moodLanguages(ENTRIES))).toEqual({
    left_out: { posts: 1204, readable: 1200, languages: { es: 1200, fi: 3, unknown: 1 }, option: "--lang all" },
  });
});
